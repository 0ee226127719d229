// args: -E PixelMain
// targets: wgsl

cbuffer Sprite : register(b0) {
  float3 tint;
  float cutoff;  // Texels below it are holes.
  float weights[2];
  float2x2 turn;
};
Texture2D atlas : register(t0);
Texture2D shadows : register(t1);
SamplerState smoothly : register(s0);
SamplerComparisonState nearer : register(s1);

struct Varyings {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
  uint layer : LAYER;
};

void darken(inout float3 colour, float light) { colour *= light; }

float4 PixelMain(Varyings input) : SV_Target {
  float4 texel = atlas.Sample(smoothly, mul(turn, input.uv));
  clip(texel.a - cutoff);

  // Only the upper layers take shadows.
  if (input.layer > 0) darken(texel.rgb, shadows.SampleCmp(nearer, input.uv, input.position.z));
  texel.rgb *= input.layer == 2 ? tint : weights[1];
  return texel;
}
