// `this` is the object itself, so atomics through it count for every thread.
// buffer tallies: 0 0 0 0
// expect tallies: 4 6 4 22
// buffer result: 0*3
// expect result: 8 28 3
struct Tally {
  uint count, sum;
  void add(uint value) {
    InterlockedAdd(count, 1);
    InterlockedAdd(sum, value);
  }
  void addTwice(uint value) { add(value); }
};
struct Counter {
  uint value;
  uint readAfter() { touch(); return value; }
  void touch();
};
RWStructuredBuffer<Tally> tallies;
RWStructuredBuffer<uint> result;
groupshared Tally whole;
static Counter counter = {2};
void Counter::touch() { ++counter.value; }

void record(RWStructuredBuffer<Tally> into, uint value) { into[value / 4].addTwice(value); }

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
  if (index == 0) whole = (Tally)0;
  GroupMemoryBarrierWithGroupSync();
  whole.add(index);
  record(tallies, index);
  GroupMemoryBarrierWithGroupSync();
  if (index != 0) return;
  result[0] = whole.count;
  result[1] = whole.sum;
  result[2] = counter.readAfter();
}
