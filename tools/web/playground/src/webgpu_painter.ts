// Draws with WebGPU, knowing only the program's reflection.

import type { Reflection, Resource } from 'hlsl2x';

import { fillBuffer } from './buffers.js';
import type { Frame, Program } from './messages.js';
import { CARD_SIZE, testCard, valuesOf, type Painter } from './painter.js';

const FORMAT = 'rgba8unorm';
const ROW_ALIGNMENT = 256;

interface Bound {
  reflection: Reflection;
  pipeline: GPURenderPipeline;
  groups: GPUBindGroup[];
  buffers: Map<Resource, GPUBuffer>;
}

class WebGpuPainter implements Painter {
  readonly #device: GPUDevice;
  readonly #card: GPUTexture;
  #bound: Bound | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
    const size = [CARD_SIZE, CARD_SIZE];
    this.#card = device.createTexture({
      size,
      format: FORMAT,
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    device.queue.writeTexture({ texture: this.#card }, testCard(), { bytesPerRow: CARD_SIZE * 4 }, size);
  }

  async use(program: Program): Promise<void> {
    for (const buffer of this.#bound?.buffers.values() ?? []) buffer.destroy();
    this.#bound = undefined;
    this.#bound = await this.#checked(() => this.#bind(program));
  }

  async draw(frame: Frame): Promise<Uint8ClampedArray<ArrayBuffer>> {
    const device = this.#device,
      { width, height } = frame;
    const bytesPerRow = Math.ceil((width * 4) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const texture = device.createTexture({
      size: [width, height],
      format: FORMAT,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
    });
    const buffer = device.createBuffer({
      size: bytesPerRow * height,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    try {
      await this.#checked(() => {
        const encoder = device.createCommandEncoder();
        this.#encodePass(encoder, texture, frame);
        encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
        device.queue.submit([encoder.finish()]);
        return buffer.mapAsync(GPUMapMode.READ);
      });
      const mapped = buffer.getMappedRange(),
        pixels = new Uint8ClampedArray(width * height * 4);
      for (let row = 0; row < height; ++row)
        pixels.set(new Uint8Array(mapped, row * bytesPerRow, width * 4), row * width * 4);
      return pixels;
    } finally {
      texture.destroy();
      buffer.destroy();
    }
  }

  #encodePass(encoder: GPUCommandEncoder, target: GPUTexture, frame: Frame): void {
    if (!this.#bound) throw new Error('there is no program');
    const { reflection, pipeline, groups, buffers } = this.#bound;
    for (const [resource, buffer] of buffers)
      this.#device.queue.writeBuffer(buffer, 0, fillBuffer(reflection, resource, valuesOf(frame)));
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipeline);
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
    pass.draw(3);
    pass.end();
  }

  async #bind({ vertex, pixel }: Program): Promise<Bound> {
    const device = this.#device,
      { reflection } = pixel;
    const buffers = new Map<Resource, GPUBuffer>(),
      bindGroupLayouts: GPUBindGroupLayout[] = [];
    const groups = (reflection.bindGroupLayouts ?? []).map(described => {
      const layout = device.createBindGroupLayout(described);
      bindGroupLayouts.push(layout);
      const entries = described.entries.map(({ binding, sampler, texture, resource: name }) => {
        const resource = reflection.resources.find(each => each.name === name);
        if (sampler) return { binding, resource: this.#sampler(sampler.type === 'filtering' ? 'linear' : 'nearest') };
        if (texture || !resource) return { binding, resource: this.#card.createView() };
        const buffer = device.createBuffer({
          size: resource.bufferSize ?? 0,
          usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
        });
        buffers.set(resource, buffer);
        return { binding, resource: { buffer } };
      });
      return device.createBindGroup({ layout, entries });
    });
    const pipeline = await device.createRenderPipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts }),
      vertex: { module: device.createShaderModule({ code: vertex.code }) },
      fragment: { module: device.createShaderModule({ code: pixel.code }), targets: [{ format: FORMAT }] },
    });
    return { reflection, pipeline, groups, buffers };
  }

  #sampler(filter: GPUFilterMode): GPUSampler {
    return this.#device.createSampler({
      minFilter: filter,
      magFilter: filter,
      addressModeU: 'repeat',
      addressModeV: 'repeat',
    });
  }

  /** The first validation error says more than the failures that follow from it. */
  async #checked<T>(work: () => Promise<T>): Promise<T> {
    this.#device.pushErrorScope('validation');
    const result = work();
    const [error] = await Promise.all([this.#device.popErrorScope(), result.catch(() => undefined)]);
    if (error) throw new Error(error.message);
    return result;
  }
}

export async function startWebGpu(): Promise<Painter | undefined> {
  const adapter = 'gpu' in navigator ? await navigator.gpu.requestAdapter() : null;
  if (!adapter) return undefined;
  const requiredFeatures = (['subgroups', 'shader-f16'] as const).filter(feature => adapter.features.has(feature));
  return new WebGpuPainter(await adapter.requestDevice({ requiredFeatures }));
}
