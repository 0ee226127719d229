// buffer seed: 19
// buffer result: 0*7
// expect result: 3 -3 0 0x5D0 1 -8 6
StructuredBuffer<int> seed;
RWStructuredBuffer<int> result;

struct Packed { uint low : 4; int middle : 4; uint high : 8; };
void halve(inout int value) { value /= 2; }

[numthreads(1, 1, 1)]
void main() {
  Packed packed = {seed[0], -3, 5};
  result[0] = packed.low;
  result[1] = packed.middle;
  result[2] = packed.low += 13;
  result[3] = packed.low | (packed.middle & 15) << 4 | packed.high << 8;
  result[4] = ++packed.low;
  packed.middle = 7;
  packed.middle++;
  result[5] = packed.middle;
  packed.high = 12;
  halve(packed.high);
  result[6] = packed.high;
}
