// One instance of the WebAssembly module, driven through the C API.

import type { Exports, Pointer } from './loader.js';
import {
  UsageError,
  type Diagnostic,
  type FileReader,
  type Reflection,
  type Report,
  type Shader,
  type Source,
  type Stage,
} from './types.js';

const TASKS = { compile: 0, link: 0, check: 1, preprocess: 2 };
const FORMATS = { clang: 0, json: 2 };
const SUCCESS = 0;
const WORD = 4;

export type Task = keyof typeof TASKS;

export interface Outcome extends Report {
  output?: Source | undefined;
  stage?: Stage | undefined;
  reflection?: Reflection | undefined;
}

export class OutOfMemory extends Error {}

/** What the application's reader threw, which is no fault of the instance's. */
export class ReaderFailed extends Error {}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function bytesOf(source: unknown, what: string): Uint8Array {
  if (typeof source === 'string') return encoder.encode(source);
  // Not `instanceof`, which fails for the arrays of another realm, such as a test runner's.
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  throw new UsageError(`${what} must be a string or a Uint8Array${source instanceof Promise ? ', not a promise' : ''}`);
}

function checked(pointer: Pointer): Pointer {
  if (pointer === 0) throw new OutOfMemory();
  return pointer;
}

export class Instance {
  readonly #wasm: Exports;
  readonly #reader: Pointer;
  #readFile: FileReader | undefined;
  #readerFailure: ReaderFailed | undefined;
  /** What the present run has made, to be undone in reverse. */
  #undo: (() => void)[] = [];

  constructor(wasm: Exports) {
    this.#wasm = wasm;
    this.#reader = wasm.addFunction((_context, path, size) => this.#read(path, size), 'iiii');
  }

  get version(): string {
    return this.#text(this.#wasm._hlsl2x_version());
  }

  get settings(): string {
    return this.#text(checked(this.#wasm._hlsl2x_settings()));
  }

  get memoryBytes(): number {
    return this.#wasm.HEAPU8.length;
  }

  /** Each shader is a list of layers, whose settings apply in order. Call `release` next, unless the instance crashed. */
  run(task: Task, shaders: readonly (readonly Shader[])[], readFile: FileReader | undefined): Outcome[] {
    const wasm = this.#wasm;
    this.#readFile = readFile;
    // A compiler remembers the files that it has read, so each run gets its own.
    const compiler = checked(wasm._hlsl2x_compiler_create(readFile ? this.#reader : 0, 0));
    this.#undo.push(() => {
      wasm._hlsl2x_compiler_destroy(compiler);
    });
    const requests = shaders.map(layers => this.#request(task, layers));
    const results =
      task === 'link'
        ? this.#link(compiler, requests)
        : requests.map(request => checked(wasm._hlsl2x_compile(compiler, request)));
    for (const result of results)
      this.#undo.push(() => {
        wasm._hlsl2x_result_destroy(result);
      });
    if (this.#readerFailure) throw this.#readerFailure;
    return results.map(result => this.#outcome(task, result));
  }

  release(): void {
    for (const undo of this.#undo.splice(0).reverse()) undo();
    this.#readFile = this.#readerFailure = undefined;
  }

  #request(task: Task, layers: readonly Shader[]): Pointer {
    let source: Source | undefined, path: string | undefined;
    const settings: [string, unknown][] = [];
    for (const { source: ownSource, path: ownPath, ...own } of layers) {
      if (ownSource !== undefined || ownPath !== undefined) [source, path] = [ownSource, ownPath];
      settings.push(...Object.entries(own));
    }
    if (source === undefined && path === undefined) throw new UsageError('a shader needs a source or a path');

    const bytes = source === undefined ? undefined : bytesOf(source, 'a source');
    const request = checked(
      this.#wasm._hlsl2x_request_create(
        TASKS[task],
        path === undefined ? 0 : this.#string(path),
        bytes ? this.#copy(bytes) : 0,
        bytes?.length ?? 0,
      ),
    );
    this.#undo.push(() => {
      this.#wasm._hlsl2x_request_destroy(request);
    });
    for (const [name, values] of settings) {
      for (const value of [values].flat()) if (value !== undefined) this.#set(request, name, value);
    }
    return request;
  }

  #set(request: Pointer, name: string, value: unknown): void {
    if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean')
      throw new UsageError(`the option '${name}' takes strings, numbers or booleans`);
    const refusal = this.#wasm._hlsl2x_request_set(request, this.#string(name), this.#string(String(value)));
    if (refusal !== 0) throw new UsageError(this.#text(refusal));
  }

  #link(compiler: Pointer, requests: readonly Pointer[]): Pointer[] {
    const stages = this.#copy(new Uint8Array(Uint32Array.from(requests).buffer));
    const results = this.#allocate(requests.length * WORD);
    if (this.#wasm._hlsl2x_link(compiler, stages, requests.length, results) === 0) throw new OutOfMemory();
    return requests.map((_, index) => this.#word(results + index * WORD));
  }

  /** Nothing may be thrown through the compiler, which would not get to clean up. */
  #read(path: Pointer, size: Pointer): Pointer {
    if (this.#readerFailure) return 0;
    try {
      const source = this.#readFile?.(this.#text(path));
      if (source === undefined || source === null) return 0;
      const bytes = bytesOf(source, "readFile's result");
      const copy = this.#copy(bytes);
      this.#wasm.HEAPU32[size / WORD] = bytes.length;
      return copy;
    } catch (cause) {
      this.#readerFailure = new ReaderFailed('', { cause });
      return 0;
    }
  }

  #outcome(task: Task, result: Pointer): Outcome {
    const wasm = this.#wasm;
    const lines = this.#text(wasm._hlsl2x_result_diagnostics(result, FORMATS.json)).split('\n').slice(0, -1);
    const outcome: Outcome = {
      ok: wasm._hlsl2x_result_status(result) === SUCCESS,
      diagnostics: lines.map(line => JSON.parse(line) as Diagnostic),
      messages: this.#text(wasm._hlsl2x_result_diagnostics(result, FORMATS.clang)),
      dependencies: [],
    };
    for (let file; (file = wasm._hlsl2x_result_dependency(result, outcome.dependencies.length)) !== 0;)
      outcome.dependencies.push(this.#text(file));
    if (task === 'check') return outcome;

    const stage = wasm._hlsl2x_result_stage(result),
      reflection = wasm._hlsl2x_result_reflection(result);
    if (stage !== 0) outcome.stage = this.#text(stage) as Stage;
    if (reflection !== 0) outcome.reflection = JSON.parse(this.#text(reflection)) as Reflection;
    if (outcome.ok) {
      const size = this.#allocate(WORD),
        start = wasm._hlsl2x_result_output(result, size);
      const bytes = wasm.HEAPU8.subarray(start, start + this.#word(size));
      outcome.output = outcome.reflection?.target === 'spirv' ? bytes.slice() : decoder.decode(bytes);
    }
    return outcome;
  }

  #allocate(size: number): Pointer {
    const block = checked(this.#wasm._malloc(size));
    this.#undo.push(() => {
      this.#wasm._free(block);
    });
    return block;
  }

  /** The copy is followed by a zero. */
  #copy(bytes: Uint8Array): Pointer {
    const block = this.#allocate(bytes.length + 1);
    this.#wasm.HEAPU8.set(bytes, block);
    this.#wasm.HEAPU8[block + bytes.length] = 0;
    return block;
  }

  #string(text: string): Pointer {
    if (text.includes('\0')) throw new UsageError(`${JSON.stringify(text)} holds a NUL, which no path or option may`);
    return this.#copy(encoder.encode(text));
  }

  #text(start: Pointer): string {
    const memory = this.#wasm.HEAPU8;
    return decoder.decode(memory.subarray(start, memory.indexOf(0, start)));
  }

  #word(address: Pointer): number {
    return this.#wasm.HEAPU32[address / WORD] ?? 0;
  }
}
