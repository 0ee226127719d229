#include "surface.hlsli"

// Direct3D gives each stage its own registers, so these are not the vertex shader's b0, b1 and t0.
cbuffer Lighting : register(b0) {
  float4x4 worldToShadow;
  float ambient;
  float3 toSun;
  float3 eye;
};
cbuffer Material : register(b1) {
  bool faceted;
  float2 mirrorAndGlow;
};
Texture2D albedo : register(t0);
Texture2D<float> shadowMap : register(t1);
TextureCube sky : register(t2);
SamplerState tiling : register(s0);
SamplerComparisonState shadowTest : register(s1);

float sunlight(float3 world, float3 normal) {
  float3 shadow = mul(worldToShadow, float4(world + 0.1 * normal, 1)).xyz;
  float2 uv = shadow.xy * float2(0.5, -0.5) + 0.5;
  return saturate(dot(normal, toSun)) * shadowMap.SampleCmpLevelZero(shadowTest, uv, shadow.z);
}

Targets Lit(Surface surface) {
  float3 facet = cross(ddx(surface.world), ddy(surface.world));
  float3 normal = normalize(faceted ? facet : surface.normal);
  float4 paint = albedo.Sample(tiling, surface.uv);
  float3 reflection = sky.Sample(tiling, reflect(surface.world - eye, normal)).rgb;
  clip(paint.a - 0.5);

  float3 colour = surface.colour * paint.rgb * lerp(ambient, 1, sunlight(surface.world, normal));
  colour = lerp(colour, reflection, mirrorAndGlow.x);
  Targets targets = {colour, 1, colour * mirrorAndGlow.y, 1};
  return targets;
}

[shader("pixel")] void DepthOnly() {}
