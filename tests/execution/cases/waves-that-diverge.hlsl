// Four threads fit in any wave. Lanes that part in a branch or a loop meet again after it.
// needs: wave
// buffer given: 5 7 5 9
// expect result: 26 10 0 10 2 5 26 1
// expect result: 26 16 5 7 1 9 26 0
// expect result: 26 10 12 10 2 5 26 1
// expect result: 26 16 17 9 1 9 26 0
StructuredBuffer<uint> given;
RWStructuredBuffer<uint> result;

uint sumOfLanes(uint value) { return WaveActiveSum(value); }

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
  const uint value = given[id], at = id * 8;
  result[at] = sumOfLanes(value);
  if (id % 2 == 0)
    result[at + 1] = sumOfLanes(value);
  else
    result[at + 1] = sumOfLanes(value);
  result[at + 2] = WavePrefixSum(value);
  for (uint wanted = 5; wanted < 10; ++wanted) {
    if (value != wanted) continue;
    result[at + 3] = WaveActiveSum(value);
    result[at + 4] = WaveActiveCountBits(true);
  }
  result[at + 5] = WaveReadLaneAt(value, id % 2 == 0 ? 0 : 3);
  result[at + 6] = sumOfLanes(value);
  result[at + 7] = WaveReadLaneAt(value == 5, id ^ 2);
}
