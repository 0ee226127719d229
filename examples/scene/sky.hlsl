#include "surface.hlsli"

TextureCube sky : register(t0);
SamplerState clamped : register(s0);

Targets Sky(float4 position : SV_Position, float2 uv : TEXCOORD0, float3 ray : RAY) {
  Targets targets = {sky.Sample(clamped, ray), 0, 0, 0, 1};
  return targets;
}
