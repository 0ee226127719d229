// Runs a Job of device.h on Dawn, and gives back the bytes of what it wrote.
import {bytesOf, deviceFor, kindOf, layOut, makeBuffer, readBuffer, readTexture, stageOf, submit, textOf, validated}
  from '../support/webgpu.mjs';

const kFillDepth = `
@group(0) @binding(0) var depths: texture_2d<f32>;
@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i / 2u) * 4.0 - 1.0, f32(i % 2u) * 4.0 - 1.0, 0.0, 1.0);
}
@fragment fn fill(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
  return textureLoad(depths, vec2u(at.xy), 0).x;
}`;

const channelsOf = format => format.indexOf('32');

/** Drops channels from each texel, or adds zeros. */
function withChannels(bytes, from, to) {
  if (from === to) return bytes;
  const result = new Uint8Array(bytes.length / from * to);
  for (let texel = 0; texel < bytes.length / from / 4; ++texel)
    result.set(bytes.subarray(texel * from * 4, (texel * from + Math.min(from, to)) * 4), texel * to * 4);
  return result;
}

/** WebGPU copies nothing into a depth texture of floats, so each level and layer is drawn. */
function asDepth(device, source) {
  const {width, height, depthOrArrayLayers, mipLevelCount} = source;
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT, format = 'depth32float';
  const texture = device.createTexture({size: [width, height, depthOrArrayLayers], mipLevelCount, format, usage});
  const module = device.createShaderModule({code: kFillDepth});
  const pipeline = device.createRenderPipeline({
    layout: 'auto', vertex: {module}, fragment: {module, targets: []},
    depthStencil: {format, depthWriteEnabled: true, depthCompare: 'always'},
  });
  for (let part = 0; part < mipLevelCount * depthOrArrayLayers; ++part) submit(device, encoder => {
    const view = {dimension: '2d', baseMipLevel: part % mipLevelCount, mipLevelCount: 1,
      baseArrayLayer: Math.floor(part / mipLevelCount), arrayLayerCount: 1};
    const pass = encoder.beginRenderPass({colorAttachments: [], depthStencilAttachment:
      {view: texture.createView(view), depthLoadOp: 'clear', depthClearValue: 0, depthStoreOp: 'store'}});
    const entries = [{binding: 0, resource: source.createView(view)}];
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries}));
    pass.draw(3);
    pass.end();
  });
  return texture;
}

function makeTexture(device, {bytes, format: given, size, levels, isVolume}, entry) {
  const format = entry.storageTexture?.format ?? given;
  const usage = GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST |
    (entry.storageTexture ? GPUTextureUsage.STORAGE_BINDING : GPUTextureUsage.TEXTURE_BINDING);
  const texture = device.createTexture({size, format, usage, mipLevelCount: levels, dimension: isVolume ? '3d' : '2d'});
  const texels = withChannels(bytesOf(bytes), channelsOf(given), channelsOf(format));
  for (let mipLevel = 0, offset = 0; mipLevel < levels; ++mipLevel) {
    const extent = size.map((each, axis) => axis === 2 && !isVolume ? each : Math.max(each >> mipLevel, 1));
    const bytesPerRow = extent[0] * channelsOf(format) * 4;
    device.queue.writeTexture({texture, mipLevel}, texels, {offset, bytesPerRow, rowsPerImage: extent[1]}, extent);
    offset += bytesPerRow * extent[1] * extent[2];
  }
  return entry.texture?.sampleType === 'depth' ? asDepth(device, texture) : texture;
}

function makeSampler(device, {linear, repeat, compareLess}, entry) {
  const filter = linear ? 'linear' : 'nearest', mode = repeat ? 'repeat' : 'clamp-to-edge';
  return device.createSampler({
    magFilter: filter, minFilter: filter, mipmapFilter: filter, addressModeU: mode, addressModeV: mode, addressModeW: mode,
    ...compareLess && entry.sampler.type === 'comparison' && {compare: 'less'},
  });
}

/** `reads` gets a function for each thing that the shaders may write, which puts its bytes back in the job. */
function resourceFor(device, job, entry, stage, reads) {
  const usage = entry.buffer?.type === 'uniform' ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE;
  if (kindOf(job.shaders[stage], entry) === 'draw-parameters')
    return {buffer: makeBuffer(device, Uint32Array.of(job.draw.firstVertex, job.draw.firstInstance), usage)};
  const resource = job.resources[entry.resource] ?? job.resources[`${entry.resource}[0]`];
  if (!resource) throw new Error(`the case gives no resource '${entry.resource}'`);
  if (entry.sampler) return makeSampler(device, resource, entry);
  if (entry.counter) {
    const buffer = makeBuffer(device, Uint32Array.of(resource.counter), usage);
    reads.push(async () => [resource.counter] = new Uint32Array((await readBuffer(device, buffer)).buffer));
    return {buffer};
  }
  if (entry.buffer) {
    const buffer = makeBuffer(device, bytesOf(resource.bytes), usage, entry.buffer.minBindingSize);
    if (entry.buffer.type === 'storage') reads.push(async () => resource.bytes = textOf(await readBuffer(device, buffer)));
    return {buffer};
  }
  const texture = makeTexture(device, resource, entry), channels = channelsOf(texture.format);
  if (!entry.storageTexture) return texture.createView({dimension: entry.texture.viewDimension});
  reads.push(async () => resource.bytes =
    textOf(withChannels(await readTexture(device, texture, channels * 4), channels, channelsOf(resource.format))));
  return texture.createView({dimension: entry.storageTexture.viewDimension, mipLevelCount: 1});
}

function draw(device, job, layout, encoder, bind) {
  const {width, height, vertexCount, firstVertex, firstInstance, attributes} = job.draw;
  const [vertex, fragment] = job.shaders.map(shader => stageOf(device, shader)), format = 'rgba32float';
  const inputs = job.shaders[0].reflection.entryPoints[0].inputs.filter(input => 'location' in input);
  const buffers = inputs.map(({location}) =>
    ({arrayStride: 16, attributes: [{format: 'float32x4', offset: 0, shaderLocation: location}]}));
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = device.createTexture({size: [width, height], format, usage});
  const pass = encoder.beginRenderPass({colorAttachments: [{view: target.createView(), loadOp: 'clear', storeOp: 'store'}]});
  const {value: frontFace} = job.shaders[0].reflection.requirements.state.find(({name}) => name === 'frontFace');
  pass.setPipeline(device.createRenderPipeline(
    {layout, vertex: {...vertex, buffers}, fragment: {...fragment, targets: [{format}]}, primitive: {frontFace}}));
  inputs.forEach(({semantic, semanticIndex}, slot) => pass.setVertexBuffer(
    slot, makeBuffer(device, Float32Array.from(attributes[semantic + semanticIndex]), GPUBufferUsage.VERTEX)));
  bind(pass);
  pass.draw(vertexCount, 1, firstVertex, firstInstance);
  pass.end();
  return async () => job.pixels = textOf(await readTexture(device, target, 16));
}

export default async function run(job) {
  // The cases' textures all hold 32-bit floats.
  const device = await deviceFor(job.shaders, ['float32-filterable']);
  if (!device) throw new Error('the adapter lacks a feature that the shaders need');
  await validated(device, async () => {
    const reads = [], {layout, bind} = layOut(device, job.shaders);
    const bindAll = pass => bind(pass, (entry, stage) => resourceFor(device, job, entry, stage, reads));
    submit(device, encoder => {
      if (job.shaders.length > 1) return reads.push(draw(device, job, layout, encoder, bindAll));
      const pass = encoder.beginComputePass();
      pass.setPipeline(device.createComputePipeline({layout, compute: stageOf(device, job.shaders[0])}));
      bindAll(pass);
      pass.dispatchWorkgroups(...job.groups);
      pass.end();
    });
    for (const read of reads) await read();
  });
  return {resources: job.resources, pixels: job.pixels ?? ''};
}
