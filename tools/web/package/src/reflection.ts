// Reflection's JSON, version 1. docs/reflection.md describes each key.

import type { Stage, Target } from './settings.js';

export type Component =
  'bool' | 'int16' | 'uint16' | 'int32' | 'uint32' | 'int64' | 'uint64' | 'float16' | 'float32' | 'float64';

/** JSON has no numbers for the last three. */
export type Scalar = number | 'inf' | '-inf' | 'nan';

export interface ArrayExtent {
  length: number;
  stride: number;
}

/** A type with its layout in one buffer. */
export type ReflectedType = {
  /** As HLSL spells it, without arrays. */
  name: string;
  /** In bytes, with the arrays. */
  size: number;
  /** Outermost first. */
  arrays?: ArrayExtent[];
} & (
  | { shape: 'scalar'; component: Component }
  | { shape: 'vector'; component: Component; columns: number }
  | { shape: 'matrix'; component: Component; rows: number; columns: number; rowMajor: boolean; matrixStride: number }
  | { shape: 'struct'; /** An index into `Reflection.structs`. */ struct: number }
);

export interface Member {
  name: string;
  /** From the start of its struct. */
  offset: number;
  type: ReflectedType;
  bitFields?: { name: string; firstBit: number; width: number; signed: boolean }[];
  /** The initialiser's scalars, a matrix row by row. No API applies them: the application must. */
  default?: Scalar[];
}

export interface Struct {
  name: string;
  size: number;
  members: Member[];
}

/** A WebGPU group and binding, a Vulkan descriptor, an OpenGL unit or block binding, or a Metal index. */
export interface Slot {
  set: number;
  binding: number;
}

export type ResourceKind =
  | 'constant-buffer'
  | 'texture-buffer'
  | 'push-constants'
  | 'shader-record'
  | 'structured-buffer'
  | 'byte-address-buffer'
  | 'typed-buffer'
  | 'texture'
  | 'sampler'
  | 'combined-texture-sampler'
  | 'subpass-input'
  | 'acceleration-structure'
  | 'buffer-sizes'
  | 'argument-buffer'
  | 'draw-parameters';

export type TextureView =
  'buffer' | '1d' | '1d-array' | '2d' | '2d-array' | '2d-ms' | '2d-ms-array' | '3d' | 'cube' | 'cube-array';

export interface Resource {
  name: string;
  /** The name by which the API finds it in the output. */
  outputName: string;
  type: string;
  kind: ResourceKind;
  writable: boolean;
  /** Only what is used needs binding. */
  used: boolean;
  heap?: boolean;
  /** The elements of an array; 0 if it is unbounded. */
  count: number;
  register?: { class: 'b' | 't' | 's' | 'u'; number: number; space: number };
  slot?: Slot;
  counterSlot?: Slot;
  /** The type in a constant buffer, or one element of a structured buffer. */
  contents?: ReflectedType;
  stride?: number;
  /** The bytes to allocate and bind for a constant buffer. */
  bufferSize?: number;
  view?: TextureView;
  /** The format that the view must have, in the API's words. */
  format?: string;
  /** OpenGL: the two resources to bind at this pair's unit. */
  texture?: string;
  sampler?: string;
  nearestSampler?: boolean;
  inArgumentBuffer?: boolean;
  samplerIndex?: number;
  sizeIndex?: number;
}

/** An input or output of a stage. */
export interface Varying {
  semantic: string;
  semanticIndex: number;
  outputName: string;
  type: string;
  location?: number;
}

export interface Tessellation {
  domain: 'tri' | 'quad' | 'isoline';
  partitioning?: 'integer' | 'pow2' | 'fractional_even' | 'fractional_odd';
  outputTopology?: 'point' | 'line' | 'triangle_cw' | 'triangle_ccw';
  inputControlPoints?: number;
  outputControlPoints?: number;
  maxFactor?: number;
}

export interface EntryPoint {
  name: string;
  outputName: string;
  stage: Stage;
  threadGroupSize?: [number, number, number];
  inputs: Varying[];
  outputs: Varying[];
  tessellation?: Tessellation;
}

/** A `vk::constant_id`. */
export interface Constant {
  name: string;
  id: number;
  component: Component;
  default: Scalar;
}

/** A feature or a piece of state, in the API's words. */
export interface ApiSetting {
  name: string;
  owner?: string;
  value?: string;
}

/** What the application must enable, check and set, besides binding the resources. */
export interface Requirements {
  api: string;
  version?: string;
  extensions: string[];
  webGlExtensions?: string[];
  features: ApiSetting[];
  limits: { name: string; least: number }[];
  state: ApiSetting[];
}

export type ViewDimension = '1d' | '2d' | '2d-array' | 'cube' | 'cube-array' | '3d';

export type StorageFormat =
  | `${'r' | 'rg' | 'rgba'}8${'unorm' | 'snorm' | 'uint' | 'sint'}`
  | `${'r' | 'rg' | 'rgba'}16${'unorm' | 'snorm' | 'uint' | 'sint' | 'float'}`
  | `${'r' | 'rg' | 'rgba'}32${'uint' | 'sint' | 'float'}`
  | 'bgra8unorm'
  | 'rgb10a2uint'
  | 'rgb10a2unorm'
  | 'rg11b10ufloat';

/** A `GPUBindGroupLayoutEntry`, which also says what to bind. */
export interface BindGroupEntry {
  binding: number;
  visibility: number;
  buffer?: { type: 'uniform' | 'storage' | 'read-only-storage'; minBindingSize: number };
  sampler?: { type: 'filtering' | 'non-filtering' | 'comparison' };
  texture?: {
    sampleType: 'float' | 'unfilterable-float' | 'depth' | 'sint' | 'uint';
    viewDimension: ViewDimension;
    multisampled: boolean;
  };
  storageTexture?: {
    access: 'write-only' | 'read-only' | 'read-write';
    format: StorageFormat;
    viewDimension: ViewDimension;
  };
  /** The name of the `Resource` that is bound here. */
  resource: string;
  /** What is bound is that buffer's counter. */
  counter?: boolean;
}

/** What `GPUDevice.createBindGroupLayout` takes. */
export interface BindGroupLayout {
  entries: BindGroupEntry[];
}

export interface Reflection {
  version: 1;
  target: Exclude<Target, 'webgl2'>;
  entryPoints: EntryPoint[];
  resources: Resource[];
  /** Each after those that it holds. */
  structs: Struct[];
  constants?: Constant[];
  requirements: Requirements;
  /** For WGSL: one for each group, from 0 to the last that is used. */
  bindGroupLayouts?: BindGroupLayout[];
}
