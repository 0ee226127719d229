// More globals than are worth passing one by one, of every kind.
// buffer first: 5
// buffer Scale: 2
// texture image r32u 1x1: 100
// expect result: 580 7
#define FOUR(f, n) f(n##0) f(n##1) f(n##2) f(n##3)
#define ALL(f) FOUR(f, a) FOUR(f, b) FOUR(f, c) FOUR(f, d) FOUR(f, e) FOUR(f, g) FOUR(f, h) FOUR(f, i) FOUR(f, j)
#define DECLARE(name) static uint name = first[0];
#define ADD(name) sum += name++;

StructuredBuffer<uint> first;
RWStructuredBuffer<uint> result;
Texture2D<uint> image;
cbuffer Scale { uint scale; };
groupshared uint total;
ALL(DECLARE)

uint texel() { return image[uint2(0, 0)]; }

void addAll() {
  uint sum = texel();
  ALL(ADD)
  total += sum;
}

void addTwice(uint image) {
  addAll();
  addAll();
  total += texel() - image * scale * 58;
}

[numthreads(1, 1, 1)] void main() {
  total = 0;
  addTwice(1);
  result[0] = total;
  result[1] = j3;
}
