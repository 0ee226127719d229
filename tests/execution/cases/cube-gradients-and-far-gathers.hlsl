// Each level of the cube holds its number. A gather's offsets reach further than a sample's.
// texture sky r32f cube 4x4x6 levels=3: 0.0*96 1.0*24 2.0*6
// texture strip r32f 32x1: 0.0..31.0
// sampler nearest:
// buffer reach: 20
// expect result: 0.0 1.0 2.0 1.0  13.0 14.0 14.0 13.0  21.0 22.0 22.0 21.0
TextureCube<float> sky;
Texture2D<float> strip;
SamplerState nearest;
StructuredBuffer<int> reach;
RWStructuredBuffer<float4> result;

[numthreads(1, 1, 1)] void main() {
  result[0] = float4(sky.SampleGrad(nearest, float3(1, 0, 0), float3(0, 0.5, 0), float3(0, 0, 0.5)),
                     sky.SampleGrad(nearest, float3(0, -2, 0), float3(2, 0, 0), float3(0, 0, 2)),
                     sky.SampleGrad(nearest, float3(0, 0, 1), float3(2, 0, 0), float3(0, 2, 0)),
                     sky.SampleGrad(nearest, float3(0, 0, -1), float3(0, 1, 0), float3(1, 0, 0)));
  result[1] = strip.Gather(nearest, float2(2.0 / 32, 0.5), int2(12, 0));
  result[2] = strip.Gather(nearest, float2(2.0 / 32, 0.5), int2(reach[0], 0));
}
