// args: -T ps_6_0
// targets: essl msl
Texture2D<min16float4> albedo;
SamplerState smooth;
cbuffer Light { min16float3 tint; float exposure; };

float4 main(float2 uv : TEXCOORD0, min16float shade : SHADE) : SV_Target {
  min16float3 colour = albedo.Sample(smooth, uv).rgb * tint * saturate(shade);
  return float4(colour * 1e5f * exposure, 1);
}
