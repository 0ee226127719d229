// Accesses that reach into an element, or into one of an array of buffers, and do not copy it.
// args: -enable-16bit-types
// needs: int16 resource-indexing
// refused: es webgpu
// dxil-spirv leaves this to robust access, which the tests do not turn on.
// skipped: dxil
// buffer places: 0 1 2
// buffer tables: 100..133
// buffer lists[0]: 10
// buffer lists[1]: 20 21
// buffer halves: 1s 2s
// buffer pairs: 0*4
// expect lists[0]: 10
// expect lists[1]: 20 7
// expect halves: 1s 9s
// expect pairs: 0 0 5 6
// expect results: 103 0 100 0  0 21 2 0  0 6 102
struct Table {
  uint first;
  uint rest[33];
};
struct Pair {
  uint next, value;
};
StructuredBuffer<uint> places;
StructuredBuffer<Table> tables;
RWStructuredBuffer<uint> lists[2] : register(u0, space1);
RWByteAddressBuffer halves;
globallycoherent RWStructuredBuffer<Pair> pairs;
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
  const uint zero = places[0], one = places[1], two = places[2];
  results[0] = tables[zero].rest[two];
  results[1] = tables[one].rest[two];
  results[2] = tables[zero].first;
  results[3] = tables[one].first;

  results[4] = lists[zero][one];
  results[5] = lists[one][one];
  lists[zero][one] = 7;
  lists[one][one] = 7;

  results[6] = halves.Load<uint16_t>(one * 2);
  results[7] = halves.Load<uint16_t>(two * 2);
  halves.Store<uint16_t>(one * 2, 9);
  halves.Store<uint16_t>(two * 2, 9);

  // The first write changes the index of the second, so they cannot share a test.
  pairs[pairs[1].next + 1].next = 5;
  pairs[pairs[1].next + 1].value = 8;
  pairs[two].next = 9;
  pairs[two].value = 9;
  pairs[one].value = 6;
  results[8] = pairs[two].value;
  results[9] = pairs[one].value;

  uint step = zero;
  results[10] = (step++, tables[zero]).rest[step];
}
