// The package's entry for browsers, workers and anything else that is not node.

import { createCompiler } from './compiler.js';
import loader from './loader_web.mjs';
import type { Compiler, LoadOptions } from './types.js';

export * from './types.js';

async function download(address: URL): Promise<ArrayBuffer> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`cannot load ${address.href}: the server answered ${response.status}`);
  return response.arrayBuffer();
}

/** Loads the compiler. Keep it: its methods are synchronous, and each call reads its files afresh. */
export function load(options: LoadOptions = {}): Promise<Compiler> {
  // Bundlers know this form of address, and copy the file.
  const wasm = options.wasm ?? new URL('./hlsl2x.wasm.xz', import.meta.url);
  return createCompiler({ loader, download, defaultReader: () => undefined }, wasm);
}
