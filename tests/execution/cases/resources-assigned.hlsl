// buffer five: 5
// texture image rgba32f 2d 1x1: 1.0*4
// buffer result: 0*8
// expect result: 1 5 5 1  5 1 5 1
RWStructuredBuffer<int> result, five;
Texture2D<unorm float4> image;

[numthreads(1, 1, 1)]
void main() {
  RWStructuredBuffer<int> slots[2] = {result, result}, last;
  int count = 0;
  last = slots[count++] = five;
  result[0] = count;
  result[1] = last[0];
  result[2] = slots[0][0];

  Texture2D<float4> plain;
  plain = image;
  result[3] = plain[uint2(0, 0)].x;

  last = five;
  result[4] = last[0];
  last = count == 1 ? result : last;
  result[5] = last[0];
  if (count == 1) last = five;
  result[6] = last[0];
  int level = 0;
  result[7] = image.mips[level++][int2(level - 1, 0)].x;
}
