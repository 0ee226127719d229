// groups: 2 1 1
// buffer input: 1..16
// buffer totals: 0 0 0
// expect totals: 36 100 16
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> totals;
groupshared uint partial[8];

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex, uint group : SV_GroupID) {
  partial[lane] = input[id];
  InterlockedMax(totals[2], input[id]);
  for (uint stride = 4; stride > 0; stride /= 2) {
    GroupMemoryBarrierWithGroupSync();
    if (lane < stride) partial[lane] += partial[lane + stride];
  }
  if (lane == 0) totals[group] = partial[0];
}
