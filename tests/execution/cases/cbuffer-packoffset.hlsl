// Offsets may be out of order and leave gaps; a member without one comes after them all.
// buffer Frame: _ _ 1.0 2.0  _*12  3.0 4.0 5.0 6.0  7.0
// buffer $Globals: _*4 8.0 _*7 9.0 10.0
// expect result: 1.0..10.0
cbuffer Frame {
  float range : packoffset(c4.w);
  float last;
  float3 colour : packoffset(c4);
  float2 cone : packoffset(c0.z);
};
float loose;
float high : register(c3);
float low : register(c1);
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
  float values[10] = {cone, colour, range, last, low, high, loose};
  for (int i = 0; i < 10; ++i) result[i] = values[i];
}
