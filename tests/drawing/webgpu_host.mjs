// Draws `scene` with `programs` on Dawn, and gives the picture as base64. See scene.h for the data.
import {bytesOf, deviceFor, kindOf, layOut, makeBuffer, readTexture, stageOf, submit, textOf, validated}
  from '../support/webgpu.mjs';

const kFormats = {rgba8: 'rgba8unorm', r32uint: 'r32uint', depth32: 'depth32float'};

function makeTexture(device, {width, height, texels, format, isCube, samples}) {
  const size = [width, height, isCube ? 6 : 1];
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC |
    (texels ? GPUTextureUsage.COPY_DST : GPUTextureUsage.RENDER_ATTACHMENT);
  const texture = device.createTexture({size, format: kFormats[format], sampleCount: samples, usage});
  if (texels) device.queue.writeTexture({texture}, bytesOf(texels), {bytesPerRow: width * 4, rowsPerImage: height}, size);
  return texture;
}

function makeSampler(device, {repeats, compares}) {
  const mode = repeats ? 'repeat' : 'clamp-to-edge';
  return device.createSampler(
    {magFilter: 'linear', minFilter: 'linear', addressModeU: mode, addressModeV: mode, ...compares && {compare: 'less-equal'}});
}

function vertexBufferOf({components, isInteger, isPerInstance}, shaderLocation) {
  const format = (isInteger ? 'uint32' : 'float32') + (components > 1 ? `x${components}` : '');
  return {
    arrayStride: components * 4, stepMode: isPerInstance ? 'instance' : 'vertex',
    attributes: [{format, offset: 0, shaderLocation}],
  };
}

function run({device, scene, programs, textures}, {targets, depth}, draw, pass) {
  const shaders = programs[draw.program], mesh = scene.meshes[draw.mesh];
  const inputs = shaders[0].reflection.entryPoints[0].inputs.filter(input => 'location' in input);
  const streams = inputs.map(({semantic, semanticIndex}) => mesh.streams[semantic + semanticIndex]);
  const [vertex, fragment] = shaders.map(shader => stageOf(device, shader));
  const primitive = {cullMode: 'back'};
  for (const {owner, name, value} of shaders.flatMap(shader => shader.reflection.requirements.state)) {
    if (owner !== 'GPUPrimitiveState') throw new Error(`this host cannot set ${name}`);
    primitive[name] = value;
  }
  const {layout, bind} = layOut(device, shaders);
  pass.setPipeline(device.createRenderPipeline({
    layout, primitive,
    vertex: {...vertex, buffers: streams.map((stream, slot) => vertexBufferOf(stream, inputs[slot].location))},
    multisample: {count: textures[targets[0] ?? depth].sampleCount},
    ...fragment && {fragment: {...fragment, targets: targets.map(name => ({format: textures[name].format}))}},
    ...depth && {depthStencil: {format: textures[depth].format, depthWriteEnabled: true, depthCompare: 'less-equal'}},
  }));
  bind(pass, (entry, stage) => {
    if (entry.sampler) return makeSampler(device, scene.samplers[entry.resource]);
    if (entry.texture) return textures[draw.textures[entry.resource]].createView({dimension: entry.texture.viewDimension});
    // Every draw here starts at vertex 0 and instance 0.
    const bytes = kindOf(shaders[stage], entry) === 'draw-parameters' ? new Uint32Array(2) :
      bytesOf(draw.buffers[stage][entry.resource]);
    return {buffer: makeBuffer(device, bytes, GPUBufferUsage.UNIFORM)};
  });
  streams.forEach(({values}, slot) => pass.setVertexBuffer(slot, makeBuffer(device, bytesOf(values), GPUBufferUsage.VERTEX)));
  pass.setIndexBuffer(makeBuffer(device, Uint32Array.from(mesh.indices), GPUBufferUsage.INDEX), 'uint32');
  pass.drawIndexed(mesh.indices.length, mesh.instances);
}

function beginPass(encoder, {targets, resolved, depth}, textures) {
  const colorAttachments = targets.map((name, i) => ({
    view: textures[name].createView(), loadOp: 'clear', storeOp: 'store',
    ...resolved[i] && {resolveTarget: textures[resolved[i]].createView()},
  }));
  const cleared = {depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'store'};
  return encoder.beginRenderPass(
    {colorAttachments, ...depth && {depthStencilAttachment: {view: textures[depth].createView(), ...cleared}}});
}

export default async function drawScene({scene, programs}) {
  const device = await deviceFor(Object.values(programs).flat());
  if (!device) throw new Error('the adapter lacks a feature that the shaders need');
  return validated(device, async () => {
    const textures = Object.fromEntries(Object.entries(scene.textures).map(([name, each]) => [name, makeTexture(device, each)]));
    for (const step of scene.passes) submit(device, encoder => {
      const pass = beginPass(encoder, step, textures);
      for (const draw of step.draws) run({device, scene, programs, textures}, step, draw, pass);
      pass.end();
    });
    return textOf(await readTexture(device, textures[scene.passes.at(-1).targets[0]], 4));
  });
}
