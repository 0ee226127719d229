// args: -T ps_6_0
// targets: glsl essl
// glsl args: --glsl-version 330
// essl args: --glsl-version 300
#include "opengl/sprite.hlsli"

Texture2DArray atlas : register(t0);
Texture2D<float> shadowMap : register(t1);
SamplerState smoothly : register(s0);
SamplerComparisonState shadowTest : register(s1);
SamplerState sharply : register(s2);

float4 main(Sprite sprite) : SV_Target {
  float3 place = float3(sprite.uv, sprite.layer);
  float lit = shadowMap.SampleCmpLevelZero(shadowTest, sprite.uv, 0.5);
  return float4(atlas.Sample(smoothly, place).rgb * tint * lit, atlas.Sample(sharply, place).a);
}
