import type { Reflection } from './reflection.js';
import type { Settings, Stage, Target } from './settings.js';

export type * from './reflection.js';
export type * from './settings.js';

/** Bytes may be in any encoding that a file may. */
export type Source = string | Uint8Array;

/** Gives the file at `path`, or nothing if there is none. It is asked for each place where an include could be. */
export type FileReader = (path: string) => Source | null | undefined;

/** One shader. Its other keys are the command line's long options, without their dashes. */
export interface Shader extends Settings {
  /** Without it, the file at `path` is read. */
  source?: Source | undefined;
  /** The name in diagnostics. Quoted includes are looked for beside it. */
  path?: string | undefined;
}

export interface Request<T extends Target = Target> extends Shader {
  /** By default `spirv`. */
  target?: T | undefined;
  /** Without it, files come from the disk in node, and there are none in a browser. */
  readFile?: FileReader | undefined;
}

export interface Place {
  file: string;
  /** From 1; 0 if the place is the whole file, or nowhere. */
  line: number;
  /** In bytes of UTF-8, from 1. */
  column: number;
}

export interface Diagnostic extends Place {
  severity: 'error' | 'warning' | 'note';
  /** Stable between versions. For a warning, the word after `-W`. Notes have none. */
  name: string;
  message: string;
  /** How many bytes, from the column, it is about. */
  length: number;
  /** Text to put in place of those bytes, if there is a fix. */
  suggestion?: string;
  /** Outermost first. */
  includedFrom: Place[];
  notes: Diagnostic[];
}

export interface Report {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** The diagnostics as the command prints them. */
  messages: string;
  /** Every file read, the source first. */
  dependencies: string[];
}

export interface Failure extends Report {
  ok: false;
  output?: undefined;
  /** Known if the compile came as far as choosing an entry point. */
  stage?: Stage | undefined;
  reflection?: undefined;
}

export type Output<T extends Target> = T extends 'spirv' ? Uint8Array : string;

export interface Compiled<T extends Target = Target> extends Report {
  ok: true;
  output: Output<T>;
  /** A library of entry points has none. */
  stage: Stage | undefined;
  reflection: Reflection;
}

export interface Preprocessed extends Report {
  ok: true;
  output: string;
}

export type Result<T extends Target = Target> = Compiled<T> | Failure;

/** No method throws for a bad shader. A wrong option is a `UsageError`, and what `readFile` throws is passed on. */
export interface Compiler {
  readonly version: string;
  /** With this, `load` is quick. It can be posted to a worker. */
  readonly wasm: WebAssembly.Module;
  compile<T extends Target = 'spirv'>(request: Request<T>): Result<T>;
  /**
   * Compiles the stages of one program so that they fit each other. Each stage adds to `shared`, and gets a result.
   * Either all succeed or none does.
   */
  link<T extends Target = 'spirv', const Stages extends readonly Omit<Shader, 'target'>[] = Shader[]>(
    stages: Stages,
    shared?: Request<T>,
  ): { -readonly [Index in keyof Stages]: Result<T> };
  /** Reports the errors that do not depend on the target. */
  check(request: Request): Report;
  /** Expands includes and macros. */
  preprocess(request: Request): Preprocessed | Failure;
}

export interface LoadOptions {
  /** The address or the bytes of `hlsl2x.wasm.xz`, if it is not beside this module; or another compiler's `wasm`. */
  wasm?: URL | ArrayBuffer | Uint8Array | WebAssembly.Module;
}

/** A wrong option. The message says what is allowed. */
export class UsageError extends Error {
  override name = 'UsageError';
}
