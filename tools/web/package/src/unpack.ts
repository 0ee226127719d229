// The package holds the module as xz, which is a quarter smaller than gzip makes it. The build bundles the decoder here.

import xz from 'xz-decompress';

export async function unpack(packed: ArrayBuffer | Uint8Array): Promise<WebAssembly.Module> {
  const reader = new xz.XzReadableStream(
    new ReadableStream({
      start(controller) {
        controller.enqueue(new Uint8Array(packed));
        controller.close();
      },
    }),
  ).getReader();
  const pieces: BlobPart[] = [];
  try {
    for (let piece; !(piece = await reader.read()).done;) pieces.push(piece.value as BlobPart);
  } catch (cause) {
    throw new Error("what was loaded is not the package's hlsl2x.wasm.xz, or is damaged", { cause });
  }
  return WebAssembly.compile(await new Blob(pieces).arrayBuffer());
}
