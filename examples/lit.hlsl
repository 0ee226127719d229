#include "include/lighting.hlsli"

cbuffer Frame : register(b0) {
  float4x4 worldToClip;
  float4x4 worldToShadow;
  Light sun;
  float fogDensity;
};

Texture2D<float4> albedo : register(t1);
Texture2D<float> shadowMap : register(t2);
SamplerState trilinear : register(s3);
SamplerComparisonState shadowTest : register(s4);

struct Surface {
  float4 clip : SV_Position;
  float3 world : POSITION;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
};

Surface VertexMain(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
  Surface surface = {mul(worldToClip, float4(position, 1)), position, normal, uv};
  return surface;
}

float4 PixelMain(Surface surface) : SV_Target {
  float3 light = diffuse(sun, normalize(surface.normal));
#if SHADOWS
  float3 shadow = mul(worldToShadow, float4(surface.world, 1)).xyz;
  light *= shadowMap.SampleCmpLevelZero(shadowTest, shadow.xy, shadow.z);
#endif
#if FOG
  light *= exp(-fogDensity * surface.clip.w);
#endif
  return albedo.Sample(trilinear, surface.uv) * float4(light, 1);
}
