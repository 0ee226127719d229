// A change between min and full precision starts a register.
// buffer Frame: 1.0 _ _ _  2.0 3 _ _  4.0 5.0
// expect result: 1.0..5.0
cbuffer Frame { float a; min16float b; min16int c; float d; half e; };
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
  float values[5] = {a, b, c, d, e};
  for (int i = 0; i < 5; ++i) result[i] = values[i];
}
