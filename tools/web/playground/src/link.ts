// A link carries the document in its fragment, which browsers send to no server.

import type { Target } from 'hlsl2x';

import { isTarget } from './targets.js';

export interface Shared {
  source: string;
  entry: string;
  target: Target;
}

const PREFIX = '#code=';
/** A short link can unpack to gigabytes. */
const MOST_BYTES = 2 << 20;
const TOO_LARGE = 'a link holds at most 2 MB of source';

export async function toFragment(shared: Shared): Promise<string> {
  const json = new Blob([JSON.stringify(shared)]);
  if (json.size > MOST_BYTES) throw new Error(TOO_LARGE);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), byte => String.fromCharCode(byte)).join(''));
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function unpack(text: string): Promise<unknown> {
  const packed = Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), byte => byte.charCodeAt(0));
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const pieces: BlobPart[] = [];
  for (let size = 0; size <= MOST_BYTES;) {
    const { done, value } = await reader.read();
    if (done) return JSON.parse(await new Blob(pieces).text());
    pieces.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new RangeError(TOO_LARGE);
}

/** Nothing if the fragment is not one of ours. Throws if it is, and cannot be read. */
export async function fromFragment(fragment: string): Promise<Shared | undefined> {
  if (!fragment.startsWith(PREFIX)) return undefined;
  const unpacked = await unpack(fragment.slice(PREFIX.length)).catch((error: unknown) => {
    if (error instanceof RangeError) throw error;
  });
  const { source, entry, target } = (unpacked ?? {}) as Partial<Record<keyof Shared, unknown>>;
  if (typeof source !== 'string' || typeof entry !== 'string' || !isTarget(target))
    throw new Error('it is damaged, or was cut short');
  return { source, entry, target };
}
