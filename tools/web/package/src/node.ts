// The package's entry for node, where the compiler can read the disk itself.

import { readFile } from 'node:fs/promises';

import { createCompiler } from './compiler.js';
import loader from './loader_node.cjs';
import type { Compiler, LoadOptions } from './types.js';

export * from './types.js';

export function load(options: LoadOptions = {}): Promise<Compiler> {
  return createCompiler({ loader, download: readFile }, options.wasm ?? new URL('./hlsl2x.wasm.xz', import.meta.url));
}
