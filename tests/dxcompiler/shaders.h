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

inline constexpr const char* kRays = R"(
struct Payload { float4 colour; };
cbuffer Sky : register(b2) { float4 sky; }
StructuredBuffer<float> depths : register(t1);
RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> image : register(u0);

[shader("miss")] void missed(inout Payload payload) { payload.colour = sky * depths[0]; }
[shader("raygeneration")] void cast() {
  Payload payload = {0, 0, 0, 0};
  TraceRay(scene, 0, 0xFF, 0, 1, 0, (RayDesc)1, payload);
  image[DispatchRaysIndex().xy] = payload.colour;
}
)";

}  // namespace hlsl2x::dxcompiler
