// Functions that are exported, and others that another library defines.
struct Surface { float3 normal; bool lit; row_major float2x3 frame; };
typedef float Pair[2];
Texture2D image : register(t0);
SamplerState smooth : register(s0);
RWByteAddressBuffer results : register(u0);
cbuffer Frame : register(b0) { uint start; }
groupshared uint total;
static uint seed = start * 3;

Surface perturb(Surface surface, inout float3 normal, out bool2 signs, float2x2 turn);
float2x3 frameOf(bool3 axes, inout float weight);

export uint random() { return seed = seed * 5 + 1; }
export float4 fetch(float2 uv) { return image.Sample(smooth, uv); }
export min16float fetch(min16float u) { return u * 2; }
export bool2 compare(float2 a, inout float2 b, out Pair sums) {
  sums[0] = sums[1] = a.x + b.y;
  b = a;
  return a > 0;
}
export Surface turn(Surface surface, inout float2x3 frame, float2x2 by, uint row) {
  frame[row] = mul(by, surface.frame)[1];
  return surface;
}
export float2x2 scale(float by) { return by; }
export void add(uint amount) {
  InterlockedAdd(total, amount);
  GroupMemoryBarrierWithGroupSync();
}

[shader("compute")] [numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  Surface surface = (Surface)random();
  float3 normal = lane;
  bool2 signs;
  surface = perturb(surface, normal, signs, scale(2));
  results.Store(lane * 4, asuint(frameOf(signs.xyx, normal.z)[1][2] + normal.z + surface.frame[1].x));
}
