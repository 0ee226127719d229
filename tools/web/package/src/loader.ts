// What Emscripten's loaders give. The functions that start with `_hlsl2x` are those of include/hlsl2x/hlsl2x.h.

export type Pointer = number;

export interface Exports {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  addFunction(callback: (context: Pointer, path: Pointer, size: Pointer) => Pointer, signature: string): Pointer;
  _malloc(size: number): Pointer;
  _free(block: Pointer): void;
  _hlsl2x_version(): Pointer;
  _hlsl2x_settings(): Pointer;
  _hlsl2x_compiler_create(reader: Pointer, context: Pointer): Pointer;
  _hlsl2x_compiler_destroy(compiler: Pointer): void;
  _hlsl2x_request_create(task: number, path: Pointer, source: Pointer, size: number): Pointer;
  _hlsl2x_request_set(request: Pointer, name: Pointer, value: Pointer): Pointer;
  _hlsl2x_request_destroy(request: Pointer): void;
  _hlsl2x_compile(compiler: Pointer, request: Pointer): Pointer;
  _hlsl2x_link(compiler: Pointer, stages: Pointer, count: number, results: Pointer): number;
  _hlsl2x_result_status(result: Pointer): number;
  _hlsl2x_result_output(result: Pointer, size: Pointer): Pointer;
  _hlsl2x_result_diagnostics(result: Pointer, format: number): Pointer;
  _hlsl2x_result_stage(result: Pointer): Pointer;
  _hlsl2x_result_reflection(result: Pointer): Pointer;
  _hlsl2x_result_dependency(result: Pointer, index: number): Pointer;
  _hlsl2x_result_destroy(result: Pointer): void;
}

export interface Stream {
  /** Node's descriptor. */
  nfd: number;
  tty: boolean;
  seekable: boolean;
}

export type Transfer = (stream: Stream, ...rest: unknown[]) => number;

export interface NodeExports extends Exports {
  callMain(words: string[]): number;
  ENV: Record<string, string | undefined>;
  FS: {
    getStream(descriptor: number): Stream;
    open: (path: string, flags: number, mode: number) => Stream;
    read: Transfer;
    write: Transfer;
  };
}

export interface LoaderOptions {
  compiled: WebAssembly.Module;
  printErr(line: string): void;
  thisProgram?: string;
}

/** Makes an instance, with a memory of its own. */
export type Loader<Loaded = Exports> = (options: LoaderOptions) => Loaded;

export function instantiate<Loaded>(loader: Loader<Loaded>, module: WebAssembly.Module, thisProgram?: string): Loaded {
  return loader({
    compiled: module,
    // The loader also throws whatever it would print.
    printErr: () => undefined,
    ...(thisProgram === undefined ? {} : { thisProgram }),
  });
}

/** Firefox has an error of its own for this. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && (error.name === 'InternalError' || /call stack/i.test(error.message));
}
