// Runs the native program's own `main`, with the process's files, streams and environment.

import { fstatSync, readFileSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { fileURLToPath } from 'node:url';
import { workerData } from 'node:worker_threads';

import { instantiate, isStackOverflow, type NodeExports, type Transfer } from './loader.js';
import loader from './loader_node.cjs';
import { unpack } from './unpack.js';

const STANDARD_ERROR = 2;
const EXIT = { shaderFailed: 1, ourFault: 3 };
// As WebAssembly's C library numbers them.
const EAGAIN = 6;
const O_NOATIME = 0o1000000;

/** Another process that shares a pipe or a terminal may have made it non-blocking. */
function blocking(transfer: Transfer): Transfer {
  return (...operands) => {
    for (;;) {
      try {
        return transfer(...operands);
      } catch (error) {
        if ((error as { errno?: number }).errno !== EAGAIN) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }
    }
  };
}

/** Emscripten takes every standard stream for a terminal, and all that it opens for a regular file. */
function mendFiles({ FS }: NodeExports): void {
  for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = isatty(descriptor);
  const open = FS.open;
  FS.open = (path, flags, mode) => {
    // It refuses this flag, which only saves time.
    const stream = open(path, flags & ~O_NOATIME, mode),
      status = fstatSync(stream.nfd);
    stream.seekable = status.isFile() || status.isDirectory();
    return stream;
  };
  FS.read = blocking(FS.read);
  FS.write = blocking(FS.write);
}

function fail(status: number, message: string): number {
  writeSync(STANDARD_ERROR, `hlsl2x: error: ${message}\n`);
  return status;
}

async function run(words: string[]): Promise<number> {
  const path = fileURLToPath(new URL('./hlsl2x.wasm.xz', import.meta.url));
  const program = instantiate(loader, await unpack(readFileSync(path)), path);
  Object.assign(program.ENV, process.env, { _: path });
  mendFiles(program);
  try {
    return program.callMain(words);
  } catch (error) {
    if (isStackOverflow(error)) return fail(EXIT.shaderFailed, "the shader nests too deeply for node's stack");
    return fail(EXIT.ourFault, `internal error: ${String(error)}`);
  }
}

process.exit(await run(workerData as string[]));
