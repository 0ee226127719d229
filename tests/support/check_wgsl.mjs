// Throws if the implementation refuses a shader, or if Dawn finds that its reflected layouts do not fit it.
import {deviceFor, layOut, stageOf, validated} from './webgpu.mjs';

export default async function check(shader) {
  const device = await deviceFor([shader]);
  if (!device) return;
  await validated(device, () => {
    const compute = stageOf(device, shader);
    if (!globalThis.dawn) return;
    const {layout} = layOut(device, [shader]);
    if (shader.reflection.entryPoints[0].stage === 'compute') device.createComputePipeline({layout, compute});
  });
}
