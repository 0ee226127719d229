// One place is reached by atomic operations, by plain ones, as part of a whole, and with both signs.
// buffer cells: 5 0.5 1 2 3  0 0.0 0 0 0
// buffer words: 3 7 1.0
// expect cells: 12 0.5 1 6 3  14 1.5 1 6 3
// expect words: -2 9 2.0
// expect result: 7 3 40 1.0
struct Cell { uint count; float weight; int3 sums; };
RWStructuredBuffer<Cell> cells;
RWByteAddressBuffer words;
RWStructuredBuffer<uint> result;
groupshared uint3 tallies[10];

[numthreads(1, 1, 1)] void main() {
  InterlockedAdd(cells[0].count, 7);
  InterlockedAdd(cells[0].sums.y, 4);
  Cell copy = cells[0];
  copy.weight += 1;
  cells[1] = copy;
  cells[1].count += 2;

  int before;
  words.InterlockedCompareExchange(4, 7, 9, result[0]);
  words.InterlockedMin(0, int(-2), before);
  result[1] = before;

  uint3 cleared[10] = (uint3[10])0;
  tallies = cleared;
  InterlockedOr(tallies[9].z, 40);
  cleared = tallies;
  result[2] = cleared[9].z;

  uint bits;
  words.InterlockedExchange(8, asuint(2.0), bits);
  result[3] = bits;
}
