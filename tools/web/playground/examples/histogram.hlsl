// Atomics on plain integers, as Direct3D has them.
// For WGSL the atomic types are inferred.
Texture2D<float4> image : register(t0);
RWStructuredBuffer<uint> histogram : register(u0);

cbuffer Exposure : register(b0) {
  uint2 size;
  float leastLog;
  float logRange;
};

groupshared uint bins[256];

[numthreads(16, 16, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
  bins[thread] = 0;
  GroupMemoryBarrierWithGroupSync();

  if (all(pixel < size)) {
    float light = dot(image[pixel].rgb, float3(0.2126, 0.7152, 0.0722));
    uint bin = uint(saturate((log2(light) - leastLog) / logRange) * 255);
    InterlockedAdd(bins[bin], 1);
  }
  GroupMemoryBarrierWithGroupSync();

  InterlockedAdd(histogram[thread], bins[thread]);
}
