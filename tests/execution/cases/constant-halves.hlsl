// A constant half rounds to the nearest, and is never truncated.
// args: -enable-16bit-types
// needs: half
// refused: es
// expect result: 0x3aabs 0x3aabs 0x34cds 0x3c02s
RWStructuredBuffer<half> result;

static const half kFive = 5;
static const half kRatio = kFive / 6;

[numthreads(1, 1, 1)]
void main() {
  const half five = 5;
  const float wide = 0.3;
  result[0] = five / 6;
  result[1] = kRatio;
  result[2] = wide;
  // 1 + 7 / 4096, where halves are 4 / 4096 apart.
  result[3] = cross(half3(1, -7.0 / 4096, 0), half3(1, 1, 0)).z;
}
