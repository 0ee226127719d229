#pragma once

namespace hlsl2x::dxcompiler {

inline constexpr const char* kLit = R"(
struct Light { float3 direction; uint kind; float2x3 rotation; };
struct BufferRange { uint first : 20; uint count : 12; half2 weights; };
cbuffer Frame : register(b1, space2) { row_major float4x4 view; Light lights[2]; double unused; }
StructuredBuffer<BufferRange> ranges : register(t4);
Texture2DArray<unorm float2> maps[] : register(t0, space1);
SamplerComparisonState shadows : register(s3);

[earlydepthstencil]
float4 main(float4 position : SV_Position, sample float2 uv : TEXCOORD3) : SV_Target1 {
  float shade = 0;
  [loop] for (uint i = 0; i < ranges[0].count; ++i) shade += maps[lights[i].kind].SampleCmpLevelZero(shadows, uv.xxx, 0.5);
  return mul(view, shade.xxxx);
}
)";

}  // namespace hlsl2x::dxcompiler
