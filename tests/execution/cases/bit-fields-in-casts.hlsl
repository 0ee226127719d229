// buffer seed: 0x4321 7
// buffer result: 0*12
// expect result: 1 2 0x43 0x4321 -3 0x4321 2 0x4321 7 0xF1 0x43 3
StructuredBuffer<int> seed;
RWStructuredBuffer<int> result;

struct Packed { uint low : 4; uint middle : 4; uint high : 24; };
struct Halves { uint low : 8; uint middle : 8; int high : 16; };
struct Holder { float weight; Packed items[2]; };
struct Pair { uint first : 20; uint second : 20; };
static const Packed kFolded = (Packed)0xF1;

[numthreads(1, 1, 1)]
void main() {
  const Packed packed = (Packed)seed[0];
  result[0] = packed.low;
  result[1] = packed.middle;
  result[2] = packed.high;
  result[3] = (uint)packed;
  result[4] = ((Halves)(-3 << 16)).high;
  const Holder holder = (Holder)seed[0];
  result[5] = (int)holder.weight;
  result[6] = holder.items[1].middle;
  const Pair pair = (Pair)int2(seed[0], seed[1]);
  result[7] = ((uint2)pair).x;
  result[8] = pair.second;
  result[9] = (uint)kFolded;
  result[10] = ((Halves)packed).middle;
  // A list gives each field its own value.
  const Packed listed = {1, 2, 3};
  result[11] = listed.high;
}
