// What the page and its two workers say to each other.

import type { Diagnostic, Reflection, Target } from 'hlsl2x';

import type { BufferPlan } from './buffers.js';

export const SOURCE_PATH = 'shader.hlsl';

export type Api = 'WebGPU' | 'WebGL 2';

export interface CompileRequest {
  wasm: WebAssembly.Module;
  source: string;
  entry: string;
  target: Target;
  /** What the picture is drawn with, if anything. */
  api: Api | undefined;
}

export interface Stage {
  code: string;
  reflection: Reflection;
}

export interface Program {
  vertex: Stage;
  pixel: Stage;
}

export interface CompileReply {
  diagnostics: Diagnostic[];
  milliseconds: number;
  compiled?: { file: string | Uint8Array; text: string; reflection: string; buffers: BufferPlan[] };
  /** What to draw, or why there is nothing. Absent if the source has errors on every target. */
  picture?: Program | string;
}

export interface Frame {
  width: number;
  height: number;
  time: number;
  /** In pixels, from the top left. */
  mouse: [number, number];
}

export interface DrawCalls {
  start(): Promise<Api | undefined>;
  use(program: Program): Promise<void>;
  /** Gives opaque RGBA, from the top row down. */
  draw(frame: Frame): Promise<Uint8ClampedArray<ArrayBuffer>>;
}

export interface CompileCalls {
  compile(request: CompileRequest): Promise<CompileReply>;
}
