// An index counts the components of the swizzle before it, wherever the vector lives.
// buffer inputs: 1
// expect result: 4.0 4.0 1.0 9.0 3.0 8.0
StructuredBuffer<int> inputs;
RWStructuredBuffer<float> result;
groupshared float4 common;

void put(uint at, float value) { result[at] = value; }

[numthreads(1, 1, 1)]
void main() {
  const int one = inputs[0];
  float4 own = float4(1, 2, 3, 4) * one;
  put(0, own.zw[1]);
  put(1, own.zw[one]);
  common = own;
  common.wy[0] = 8;
  common.wy[one] = 9;
  for (int i = 0; i < 4; ++i) put(2 + i, common[i]);
}
