// buffer given: 1 0 3
// expect result: 0 1 0xffffffff 1 0x3eaaaaab 0x40000000 2 0x80000000 1 0 4 0x3fc00000 256
StructuredBuffer<int> given;
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() {
  const bool yes = given[0];
  const uint zero = given[1];
  result[0] = (float)((yes ? 1 : 2) / 2);
  // Computed in 64 bits, and only then narrowed.
  result[1] = (1 << 40) >> 40;
  result[2] = (yes ? -2 : 2) / 2;
  result[3] = 0xFFFFFFFF > 0;
  result[4] = asuint(1.0 / 3);
  result[5] = asuint(sqrt(4));
  result[6] = max(1, 2);
  result[7] = yes ? 0x80000000 : 0;
  result[8] = zero - 1 > 0;
  result[9] = -1 > 0;
  result[10] = dot((yes ? 2 : 3).xx, 1);
  result[11] = asuint(given[2] * 0.5);
  result[12] = 1u << (given[2] + 5);
}
