// A store to some components of a shared vector leaves the others to other threads.
// buffer cells: 0*8
// expect cells: 10 11 12 13  22 21 1 1
// expect result: 0 1 2 3  5 4 8 8  7 7 9 9  1 6 0 0
RWStructuredBuffer<uint4> cells;
RWStructuredBuffer<uint4> result;
groupshared uint4 each, halves, given, chain[2];

[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  each[t] = t;
  cells[0][t] = 10 + t;
  if (t == 0) {
    halves.xy = uint2(4, 5);
    halves.xy = halves.yx;
    cells[1].yx += uint2(21, 22);
  } else if (t == 1) {
    halves.zw = 7;
    given.xy = halves.zw++;
    given.zw = cells[1].zw++ + 9;
  }
  GroupMemoryBarrierWithGroupSync();
  if (t != 0) return;
  result[0] = each;
  result[1] = halves;
  result[2] = given;
  chain[0] = chain[1] = 0;
  chain[chain[0].x].xy = uint2(1, 6);
  result[3] = chain[0];
}
