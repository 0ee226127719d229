// Conditions that are the same in all threads, though they come from shared memory, statics and mixed structs.
// groups: 2 1 1
// buffer limits: 3 0
// expect result: 31*4 1041*4
RWStructuredBuffer<uint> limits;
RWStructuredBuffer<uint> result;
struct Ids { uint3 group : SV_GroupID; uint index : SV_GroupIndex; };
groupshared uint rounds, values[4];
static uint step;

uint passOn(uint value, uint index) {
  values[index] = value;
  GroupMemoryBarrierWithGroupSync();
  value = values[(index + step) % 4];
  GroupMemoryBarrierWithGroupSync();
  return value;
}

[numthreads(4, 1, 1)] void main(Ids ids, uint thread : SV_DispatchThreadID) {
  step = ids.group.x + 1;
  if (ids.index == 0) rounds = limits[0] + ids.group.x;
  GroupMemoryBarrierWithGroupSync();

  uint i = ids.index, value = 0;
  for (i = 0; i < rounds; ++i) value = passOn(value + 10, ids.index);
  if (thread / 4 == 1) value = passOn(value + 1000, ids.index);
  switch (limits[0]) {
    case 3: value = passOn(value + 1, ids.index); break;
    default: limits[1] = 1;
  }
  result[ids.group.x * 4 + ids.index] = value;
}
