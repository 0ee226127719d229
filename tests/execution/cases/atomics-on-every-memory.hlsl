// Metal has only a weak compare-and-exchange, and no address for a vector's component.
// refused: webgpu
// buffer totals: 0*4
// buffer raw: 7 1
// texture image r32u 2d 2x1: 0 3
// expect totals: 0 6 0 -3
// expect raw: 9 15
// expect image: 4 8
// expect result: 7 9 3 4
RWStructuredBuffer<int4> totals;
RWByteAddressBuffer raw;
RWTexture2D<uint> image;
RWStructuredBuffer<uint> result;
groupshared uint arrivals;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
  if (id == 0) arrivals = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(arrivals, 1);
  InterlockedAdd(totals[0].y, int(id));
  InterlockedMin(totals[0].w, -int(id));
  raw.InterlockedOr(4, 1u << id);
  InterlockedAdd(image[uint2(0, 0)], 1);
  GroupMemoryBarrierWithGroupSync();
  if (id != 0) return;
  raw.InterlockedCompareExchange(0, 7, 9, result[0]);
  raw.InterlockedCompareExchange(0, 7, 11, result[1]);
  InterlockedCompareExchange(image[uint2(1, 0)], 3, 8, result[2]);
  result[3] = arrivals;
}
