import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const WEB = fileURLToPath(new URL('..', import.meta.url));
export const ROOT = join(WEB, '../..');
/** What `tools/cross wasm` made. */
export const COMPILED = join(ROOT, 'build-wasm/web');
export const PACKAGE = join(ROOT, 'build-wasm/package');
export const PLAYGROUND = join(ROOT, 'build-wasm/playground');
