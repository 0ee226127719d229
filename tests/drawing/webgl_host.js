// Draws `scene` with `programs` in WebGL 2, and leaves the picture in the page as base64. See scene.h for the data.
// It enables only the extensions that reflection lists, and sets only its state.

const gl = document.createElement('canvas').getContext('webgl2');
const extensions = [];
const bytesOf = text => Uint8Array.from(atob(text), character => character.charCodeAt(0));

function check(succeeded, what) {
  if (!succeeded) throw new Error(what);
}

/** GL_CW is gl.CW, and GL_CLIP_DISTANCE0 is an extension's CLIP_DISTANCE0_WEBGL. */
function enumerant(name) {
  const stem = name.slice('GL_'.length);
  const value = gl[stem] ?? extensions.map(extension => extension[stem + '_WEBGL']).find(found => found !== undefined);
  check(value !== undefined, `there is no ${name}`);
  return value;
}

function makeBuffer(target, data) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}

function makeTexture({width, height, texels, format, isCube, samples}) {
  const [internal, layout, type, Texels] = {
    rgba8: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array],
    r32uint: [gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, Uint32Array],
    depth32: [gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT],
  }[format];
  if (samples > 1) {
    const renderbuffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, internal, width, height);
    return renderbuffer;
  }
  const texture = gl.createTexture(), size = width * height * 4;
  gl.bindTexture(isCube ? gl.TEXTURE_CUBE_MAP : gl.TEXTURE_2D, texture);
  for (let face = 0; face < (isCube ? 6 : 1); ++face) {
    const data = texels ? new Texels(bytesOf(texels).slice(face * size, (face + 1) * size).buffer) : null;
    const target = isCube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : gl.TEXTURE_2D;
    gl.texImage2D(target, 0, internal, width, height, 0, layout, type, data);
  }
  return texture;
}

function makeSampler({repeats, compares} = {}, nearest) {
  const sampler = gl.createSampler();
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.samplerParameteri(sampler, filter, nearest ? gl.NEAREST : gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.samplerParameteri(sampler, axis, repeats ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  if (compares) gl.samplerParameteri(sampler, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  return sampler;
}

function link(shaders) {
  const program = gl.createProgram();
  for (const {code, reflection} of shaders) {
    const {webGlExtensions = [], limits} = reflection.requirements;
    for (const name of webGlExtensions) check(extensions[extensions.push(gl.getExtension(name)) - 1], `there is no ${name}`);
    for (const {name, least} of limits) check(gl.getParameter(enumerant(name)) >= least, `too little of ${name}`);
    const shader = gl.createShader(reflection.entryPoints[0].stage === 'vertex' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    gl.shaderSource(shader, code);
    gl.compileShader(shader);
    check(gl.getShaderParameter(shader, gl.COMPILE_STATUS), gl.getShaderInfoLog(shader) + code);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  check(gl.getProgramParameter(program, gl.LINK_STATUS), gl.getProgramInfoLog(program));
  return program;
}

function bind(resource, draw, buffers, program, textures) {
  const unit = resource.slot.binding;
  if (resource.bufferSize) {
    gl.bindBufferBase(gl.UNIFORM_BUFFER, unit, makeBuffer(gl.UNIFORM_BUFFER, bytesOf(buffers[resource.name])));
    const block = gl.getUniformBlockIndex(program, resource.outputName);
    if (block !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, block, unit);
    return;
  }
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(resource.view === 'cube' ? gl.TEXTURE_CUBE_MAP : gl.TEXTURE_2D, textures[draw.textures[resource.texture]]);
  const {sampler, nearestSampler} = resource;
  gl.bindSampler(unit, sampler || nearestSampler ? makeSampler(scene.samplers[sampler], nearestSampler) : null);
  gl.uniform1i(gl.getUniformLocation(program, resource.outputName), unit);
}

function bindMesh(mesh, inputs, rotatesIndices) {
  gl.bindVertexArray(gl.createVertexArray());
  for (const {semantic, semanticIndex, location} of inputs.filter(input => 'location' in input)) {
    const {components, values, isInteger, isPerInstance} = mesh.streams[semantic + semanticIndex];
    makeBuffer(gl.ARRAY_BUFFER, bytesOf(values));
    if (isInteger) gl.vertexAttribIPointer(location, components, gl.UNSIGNED_INT, 0, 0);
    else gl.vertexAttribPointer(location, components, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(location, isPerInstance ? 1 : 0);
    gl.enableVertexAttribArray(location);
  }
  const rotated = (_, i) => mesh.indices[i - i % 3 + (i + 1) % 3];
  makeBuffer(gl.ELEMENT_ARRAY_BUFFER, Uint32Array.from(rotatesIndices ? mesh.indices.map(rotated) : mesh.indices));
}

function run(draw, program, textures) {
  const shaders = programs[draw.program], mesh = scene.meshes[draw.mesh];
  gl.useProgram(program);
  shaders.forEach(({reflection}, stage) => {
    for (const resource of reflection.resources)
      if (resource.used && resource.slot) bind(resource, draw, draw.buffers[stage], program, textures);
  });
  const state = shaders.flatMap(shader => shader.reflection.requirements.state);
  for (const {name, value} of state) {
    if (name === 'glEnable') gl.enable(enumerant(value));
    else if (name === 'glFrontFace') gl.frontFace(enumerant(value));
    // Every draw here starts at vertex 0, which is what a uniform holds until it is set.
    else check(name === 'indexOrder' || name === 'hlsl_firstVertex', `this host cannot set ${name}`);
  }
  bindMesh(mesh, shaders[0].reflection.entryPoints[0].inputs, state.some(({name}) => name === 'indexOrder'));
  gl.drawElementsInstanced(gl.TRIANGLES, mesh.indices.length, gl.UNSIGNED_INT, 0, mesh.instances);
  for (const {name, value} of state) if (name === 'glEnable') gl.disable(enumerant(value));
  check(gl.getError() === gl.NO_ERROR, `a draw of '${draw.program}' failed`);
}

function bindTargets(targets, depth, textures) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const attach = (place, name) => {
    if (scene.textures[name].samples > 1) gl.framebufferRenderbuffer(gl.FRAMEBUFFER, place, gl.RENDERBUFFER, textures[name]);
    else gl.framebufferTexture2D(gl.FRAMEBUFFER, place, gl.TEXTURE_2D, textures[name], 0);
    return place;
  };
  gl.drawBuffers(targets.map((name, i) => attach(gl.COLOR_ATTACHMENT0 + i, name)));
  if (depth) attach(gl.DEPTH_ATTACHMENT, depth);
  return framebuffer;
}

function drawScene() {
  check(gl, 'there is no WebGL 2');
  const makeEach = (items, make) => Object.fromEntries(Object.entries(items).map(([name, item]) => [name, make(item)]));
  const textures = makeEach(scene.textures, makeTexture), linked = makeEach(programs, link);
  gl.enable(gl.CULL_FACE);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.LEQUAL);
  for (const {targets, resolved, depth, draws} of scene.passes) {
    const {width, height} = scene.textures[targets[0] ?? depth];
    const framebuffer = bindTargets(targets, depth, textures);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const draw of draws) run(draw, linked[draw.program], textures);
    resolved.forEach((name, i) => {
      bindTargets([name], '', textures);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
      gl.readBuffer(gl.COLOR_ATTACHMENT0 + i);
      gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    });
  }
  const {width, height} = scene.textures[scene.passes.at(-1).targets[0]];
  const picture = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  check(gl.getError() === gl.NO_ERROR, 'the frame failed');
  return btoa(Array.from(picture, byte => String.fromCharCode(byte)).join(''));
}

try {
  document.body.textContent = `picture:${drawScene()}`;
} catch (error) {
  document.body.textContent = error.stack;
}
