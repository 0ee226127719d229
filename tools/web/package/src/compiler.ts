import { Instance, OutOfMemory, ReaderFailed, type Outcome, type Task } from './instance.js';
import { instantiate, isStackOverflow, type Loader } from './loader.js';
import { UsageError, type Compiler, type FileReader, type LoadOptions, type Request, type Shader } from './types.js';
import { unpack } from './unpack.js';

/** WebAssembly's memory never shrinks, so an instance that a huge shader has grown past this is dropped. */
const MOST_IDLE_BYTES = 128 << 20;

export interface Host {
  loader: Loader;
  download(address: URL): Promise<ArrayBuffer | Uint8Array>;
  defaultReader?: FileReader;
}

function failure(file: string, name: string, message: string): Outcome {
  return {
    ok: false,
    diagnostics: [
      { severity: 'error', name, message, file, line: 0, column: 0, length: 0, includedFrom: [], notes: [] },
    ],
    messages: `${file}: error: ${message}\n`,
    dependencies: [],
  };
}

function describeCrash(error: unknown, file: string): Outcome {
  if (isStackOverflow(error)) {
    return failure(
      file,
      'limit-stack',
      "the shader nests too deeply for this JavaScript engine's stack; the hlsl2x command has a larger one",
    );
  }
  if (error instanceof OutOfMemory) return failure(file, 'out-of-memory', `out of memory while compiling '${file}'`);
  return failure(file, 'internal', `internal error: ${String(error)}`);
}

export async function createCompiler(host: Host, wasm: NonNullable<LoadOptions['wasm']>): Promise<Compiler> {
  const module =
    wasm instanceof WebAssembly.Module ? wasm : await unpack(wasm instanceof URL ? await host.download(wasm) : wasm);
  const newInstance = () => new Instance(instantiate(host.loader, module));
  let idle: Instance | undefined = newInstance();

  /** An instance that crashes is left in any state, so only one that returned is used again. */
  function run(
    task: Task,
    { readFile = host.defaultReader, ...shared }: Request,
    stages: readonly Shader[],
  ): Outcome[] {
    const instance = idle ?? newInstance();
    idle = undefined;
    const keep = () => {
      instance.release();
      if (instance.memoryBytes <= MOST_IDLE_BYTES) idle = instance;
    };
    try {
      const outcomes = instance.run(
        task,
        stages.map(stage => [shared, stage]),
        readFile,
      );
      keep();
      return outcomes;
    } catch (error) {
      if (!(error instanceof UsageError || error instanceof ReaderFailed))
        return stages.map(stage => describeCrash(error, stage.path ?? shared.path ?? '<source>'));
      keep();
      throw error instanceof ReaderFailed ? error.cause : error;
    }
  }

  function runOne(task: Task, request: Request): unknown {
    if (typeof request !== 'object') throw new UsageError(`${task} takes an object, as in { source, target: 'wgsl' }`);
    return run(task, request, [{}])[0];
  }

  return {
    version: idle.version,
    wasm: module,
    compile: (request: Request) => runOne('compile', request),
    check: (request: Request) => runOne('check', request),
    preprocess: (request: Request) => runOne('preprocess', request),
    link: (stages: readonly Shader[], shared: Request = {}) => run('link', shared, stages),
  } as Compiler;
}
