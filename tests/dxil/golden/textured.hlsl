// args: -T ps_6_0
cbuffer Material : register(b1) { float2 scale; float cutoff; };
Texture2D<float2> mask : register(t3);
SamplerState smooth;

[RootSignature("CBV(b1), DescriptorTable(SRV(t3)), StaticSampler(s0)")]
float main(float4 position : SV_Position, float2 uv : TEXCOORD1) : SV_Target {
  float2 texel = mask.Sample(smooth, uv * scale);
  clip(texel.y - cutoff);
  return texel.x;
}
