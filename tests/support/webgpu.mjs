// What the WebGPU hosts share. They request and bind only what reflection says. A shader is `{code, reflection}`.
import {Buffer} from 'node:buffer';

const gpu = globalThis.dawn ?? navigator.gpu;
const devices = new Map();

export const bytesOf = text => new Uint8Array(Buffer.from(text, 'base64'));
export const textOf = bytes => Buffer.from(bytes).toString('base64');

/** A device with what the shaders need and no more, or null if the adapter lacks a feature. */
export async function deviceFor(shaders, moreFeatures = []) {
  const needs = shaders.map(shader => shader.reflection.requirements);
  const requiredFeatures = [...new Set([...needs.flatMap(each => each.features.map(({name}) => name)), ...moreFeatures])];
  const requiredLimits = {};
  for (const {name, least} of needs.flatMap(each => each.limits))
    requiredLimits[name] = Math.max(requiredLimits[name] ?? 0, least);

  const key = JSON.stringify([requiredFeatures, requiredLimits]);
  if (!devices.has(key)) {
    const adapter = await gpu.requestAdapter();
    if (!adapter) throw new Error('there is no WebGPU adapter');
    const suits = requiredFeatures.every(name => adapter.features.has(name));
    devices.set(key, suits ? await adapter.requestDevice({requiredFeatures, requiredLimits}) : null);
  }
  return devices.get(key);
}

/** Runs the work, and throws the first thing that the device complains of. */
export async function validated(device, work) {
  device.pushErrorScope('validation');
  const [outcome] = await Promise.allSettled([(async () => work())()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}

export function stageOf(device, {code, reflection}) {
  return {module: device.createShaderModule({code}), entryPoint: reflection.entryPoints[0].outputName};
}

/**
 * The pipeline's layout, and `bind(pass, resourceFor)`, which asks for the resource of each entry and the stage's index.
 * Stages that were compiled apart each list their own entries.
 */
export function layOut(device, shaders) {
  const groups = [];
  shaders.forEach(({reflection}, stage) => reflection.bindGroupLayouts.forEach(({entries}, group) => {
    const known = groups[group] ??= new Map();
    for (const entry of entries) {
      const other = known.get(entry.binding);
      if (other && other.resource !== entry.resource) throw new Error(`${other.resource} and ${entry.resource} collide`);
      const isUsed = reflection.resources.some(({name, used}) => used && name === entry.resource);
      const chosen = other && (!isUsed || other.texture?.sampleType === 'float') ? other : {...entry, stage};
      known.set(entry.binding, {...chosen, visibility: entry.visibility | (other?.visibility ?? 0)});
    }
  }));
  const entries = groups.map(known => [...known.values()]);
  const bindGroupLayouts = entries.map(each => device.createBindGroupLayout({entries: each}));
  const bind = (pass, resourceFor) => bindGroupLayouts.forEach((layout, group) => {
    const bound = entries[group].map(entry => ({binding: entry.binding, resource: resourceFor(entry, entry.stage)}));
    pass.setBindGroup(group, device.createBindGroup({layout, entries: bound}));
  });
  return {layout: device.createPipelineLayout({bindGroupLayouts}), bind};
}

export const kindOf = (shader, entry) => shader.reflection.resources.find(({name}) => name === entry.resource).kind;

export function makeBuffer(device, bytes, usage, leastSize = 4) {
  const size = Math.max(Math.ceil(bytes.byteLength / 4) * 4, leastSize);
  const buffer = device.createBuffer({size, usage: usage | GPUBufferUsage.COPY_SRC, mappedAtCreation: true});
  new Uint8Array(buffer.getMappedRange()).set(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  buffer.unmap();
  return buffer;
}

export function submit(device, encode) {
  const encoder = device.createCommandEncoder();
  encode(encoder);
  device.queue.submit([encoder.finish()]);
}

async function download(device, size, copy) {
  const buffer = device.createBuffer({size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ});
  submit(device, encoder => copy(encoder, buffer));
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = new Uint8Array(buffer.getMappedRange()).slice();
  buffer.destroy();
  return bytes;
}

export function readBuffer(device, source) {
  return download(device, source.size, (encoder, buffer) => encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size));
}

/** Level 0, tightly packed. */
export async function readTexture(device, texture, texelSize) {
  const {width, height, depthOrArrayLayers: depth} = texture;
  const bytesPerRow = Math.ceil(width * texelSize / 256) * 256;
  const padded = await download(device, bytesPerRow * height * depth, (encoder, buffer) =>
    encoder.copyTextureToBuffer({texture}, {buffer, bytesPerRow, rowsPerImage: height}, [width, height, depth]));
  const rowAt = (_, row) => padded.subarray(row * bytesPerRow, row * bytesPerRow + width * texelSize);
  return Buffer.concat(Array.from({length: height * depth}, rowAt));
}
