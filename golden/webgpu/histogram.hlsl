// args: -T cs_6_0 --storage-format heat=rgba8unorm
// targets: wgsl reflection
// reflection args: --target wgsl

struct Bin {
  uint count;
  float3 colour;
};
RWStructuredBuffer<Bin> bins : register(u0);
RWTexture2D<float4> heat : register(u1);
groupshared uint pending;

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
  InterlockedMax(pending, pixel.x % 4);
  GroupMemoryBarrierWithGroupSync();
  const uint rounds = pending;
  for (uint i = 0; i < rounds; ++i) {
    InterlockedAdd(bins[i].count, 1);
    DeviceMemoryBarrierWithGroupSync();
  }
  heat[pixel] = float4(bins[0].colour, 1);
}
