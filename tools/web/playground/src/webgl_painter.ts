// Draws with WebGL 2, knowing only the program's reflection.

import type { Reflection, Resource } from 'hlsl2x';

import { fillBuffer } from './buffers.js';
import type { Frame, Program, Stage } from './messages.js';
import { CARD_SIZE, testCard, valuesOf, type Painter } from './painter.js';

class WebGlPainter implements Painter {
  readonly #gl: WebGL2RenderingContext;
  readonly #card: WebGLTexture;
  readonly #buffers = new Map<Resource, WebGLBuffer>();
  #program: WebGLProgram | null = null;
  #reflection: Reflection | undefined;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#card = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.#card);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, CARD_SIZE, CARD_SIZE, 0, gl.RGBA, gl.UNSIGNED_BYTE, testCard());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  }

  use({ vertex, pixel }: Program): Promise<void> {
    const gl = this.#gl;
    gl.deleteProgram(this.#program);
    for (const buffer of this.#buffers.values()) gl.deleteBuffer(buffer);
    this.#buffers.clear();

    const program = (this.#program = gl.createProgram());
    this.#attach(program, gl.VERTEX_SHADER, vertex);
    this.#attach(program, gl.FRAGMENT_SHADER, pixel);
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? '');
    gl.useProgram(program);
    this.#reflection = pixel.reflection;
    for (const resource of pixel.reflection.resources) this.#bind(program, resource);
    return Promise.resolve();
  }

  /** The compiler's default puts Direct3D's top row first in the target, so the rows need no flip. */
  draw(frame: Frame): Promise<Uint8ClampedArray<ArrayBuffer>> {
    const gl = this.#gl,
      { width, height } = frame;
    if (!this.#reflection) throw new Error('there is no program');
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    for (const [resource, buffer] of this.#buffers) {
      gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, fillBuffer(this.#reflection, resource, valuesOf(frame)), gl.DYNAMIC_DRAW);
    }
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const pixels = new Uint8ClampedArray(width * height * 4);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const error = gl.getError();
    if (error !== gl.NO_ERROR)
      throw new Error(gl.isContextLost() ? 'the context was lost' : `error 0x${error.toString(16)}`);
    return Promise.resolve(pixels);
  }

  #attach(program: WebGLProgram, type: GLenum, { code, reflection }: Stage): void {
    const gl = this.#gl,
      shader = gl.createShader(type);
    if (!shader) throw new Error('the context was lost');
    for (const name of reflection.requirements.webGlExtensions ?? []) gl.getExtension(name);
    gl.shaderSource(shader, code);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    // It lasts as long as the program does.
    gl.deleteShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader) ?? '');
  }

  #bind(program: WebGLProgram, resource: Resource): void {
    const gl = this.#gl,
      { slot, outputName } = resource;
    if (!slot || !resource.used) return;
    if (resource.bufferSize) {
      const block = gl.getUniformBlockIndex(program, outputName),
        buffer = gl.createBuffer();
      if (block !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, block, slot.binding);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, slot.binding, buffer);
      this.#buffers.set(resource, buffer);
    } else if (resource.texture) {
      gl.activeTexture(gl.TEXTURE0 + slot.binding);
      gl.bindTexture(gl.TEXTURE_2D, this.#card);
      gl.uniform1i(gl.getUniformLocation(program, outputName), slot.binding);
    }
  }
}

export function startWebGl(): Painter | undefined {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2', {
    antialias: false,
    depth: false,
    premultipliedAlpha: false,
  });
  return gl ? new WebGlPainter(gl) : undefined;
}
