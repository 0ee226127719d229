// Makes a pixel shader into a program that covers the picture.

import type { Compiler, Reflection, Request, Resource, Varying } from 'hlsl2x';

import { boundWork } from './bound_work.js';
import { messageOf } from './errors.js';
import type { Api, Program } from './messages.js';

const SETTINGS = {
  WebGPU: { target: 'wgsl', language: 'wgsl' },
  'WebGL 2': { target: 'webgl2', language: 'glsl' },
} as const;

/** One triangle over the whole picture. Each of the pixel shader's inputs gets (u, v, 0, 1), or else zeros. */
function vertexShaderFor(inputs: readonly Varying[]): string {
  const own = inputs
    .filter(({ semantic }) => !/^SV_/i.test(semantic))
    .map((input, index) => ({ ...input, name: `v${index}` }));
  const outputs = own.map(
    ({ type, name, semantic, semanticIndex }) => `, out ${type} ${name} : ${semantic}${semanticIndex}`,
  );
  const stores = own.map(({ type, name }) => `${name} = (${type})${/x\d$|\]$/.test(type) ? '0' : 'float4(uv, 0, 1)'};`);
  return `void cover(uint corner : SV_VertexID, out float4 position : SV_Position${outputs.join('')}) {
    float2 uv = float2(corner & 1, corner >> 1) * 2;
    position = float4(uv * float2(2, -2) + float2(-1, 1), 0, 1);
    ${stores.join('\n')}
  }`;
}

function canBind({ kind, type, count }: Resource): boolean {
  if (count !== 1) return false;
  if (kind === 'constant-buffer' || kind === 'push-constants') return true;
  return type === 'SamplerState' || /^Texture2D<(?:float|half|min16float)\d?>$/.test(type);
}

function objectionTo({ entryPoints: [entry], resources }: Reflection): string | undefined {
  if (entry?.stage !== 'pixel')
    return `The picture shows pixel shaders, and this is a ${entry?.stage ?? 'library'} shader.`;
  const output = entry.outputs.find(({ location }) => location === 0);
  if (!output || !/float|half/.test(output.type)) return 'The picture shows SV_Target0, as floats.';
  const unbound = resources.find(resource => resource.used && !canBind(resource));
  return (
    unbound && `The picture binds constant buffers, 2D textures and samplers, but not ${unbound.type} ${unbound.name}.`
  );
}

/** The program, or why there is none, or nothing if the shader is wrong for any API. */
export function programFor(compiler: Compiler, shader: Request, api: Api): Program | string | undefined {
  const { target, language } = SETTINGS[api];
  // SPIR-V can express every stage, and reflects resources as the source declares them.
  const described = compiler.compile({ ...shader, target: 'spirv' });
  if (!described.ok) return undefined;
  const objection = objectionTo(described.reflection);
  if (objection) return objection;

  const cover = { source: vertexShaderFor(described.reflection.entryPoints[0]?.inputs ?? []), path: 'cover.hlsl' };
  const [vertex, pixel] = compiler.link([cover, shader], { target, 'native-vertex-id': true });
  if (!vertex.ok || !pixel.ok) {
    const error = [...pixel.diagnostics, ...vertex.diagnostics].find(({ severity }) => severity === 'error');
    return `${api} cannot draw this: ${error?.message ?? ''}`;
  }
  try {
    return {
      vertex: { code: vertex.output, reflection: vertex.reflection },
      pixel: { code: boundWork(pixel.output, language), reflection: pixel.reflection },
    };
  } catch (error) {
    return messageOf(error);
  }
}
