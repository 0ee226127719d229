// A long vector has the bytes and the alignment of its scalars, and threads may each write their own component.
// buffer records: 7  1..5  1 0 1 0 1 1  9   8  11..15  0 0 0 0 0 1  10
// expect records: 7  1..5  1 0 1 0 1 1  9   8  12 14 16 18 20  0 1 0 1 0 0  10
// expect sums: 142 143 360 52 4
struct Record {
  int before;
  vector<int, 5> numbers;
  vector<bool, 6> flags;
  int after;
};
RWStructuredBuffer<Record> records : register(u0);
RWStructuredBuffer<uint> sums : register(u1);
groupshared vector<uint, 72> everyone;

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  for (uint i = thread; i < 72; i += 4) everyone[i] = i;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(everyone[0], 1);
  GroupMemoryBarrierWithGroupSync();
  if (thread != 0) return;

  records[1].numbers += records[0].numbers;
  records[1].flags = !records[0].flags;
  vector<uint, 72> doubled = everyone * 2;
  sums[0] = doubled[71];
  sums[1] = (++doubled)[71];
  sums[2] = dot(min(doubled, 0) + 5, 1);
  sums[3] = sizeof(Record);
  sums[4] = everyone[0];
}
