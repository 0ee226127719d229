import type { Target } from 'hlsl2x';

export type Language = 'hlsl' | 'wgsl' | 'glsl' | 'msl' | 'spirv' | 'json';

export const TARGETS: Record<Target, { title: string; extension: string; language: Language }> = {
  wgsl: { title: 'WGSL', extension: 'wgsl', language: 'wgsl' },
  webgl2: { title: 'WebGL 2', extension: 'essl', language: 'glsl' },
  glsl: { title: 'GLSL', extension: 'glsl', language: 'glsl' },
  essl: { title: 'GLSL ES', extension: 'essl', language: 'glsl' },
  'vulkan-glsl': { title: 'Vulkan GLSL', extension: 'vk.glsl', language: 'glsl' },
  msl: { title: 'Metal', extension: 'metal', language: 'msl' },
  spirv: { title: 'SPIR-V', extension: 'spv', language: 'spirv' },
};

export function isTarget(name: unknown): name is Target {
  return typeof name === 'string' && Object.hasOwn(TARGETS, name);
}
