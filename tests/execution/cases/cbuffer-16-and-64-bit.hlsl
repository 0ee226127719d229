// args: -enable-16bit-types
// needs: half int16 int64
// refused: es webgpu
// buffer Frame: 1.0h 2.0h 3.0h 4s 5l  6s _s _ _ _  7s _s 8.0 9l
// expect result: 1.0..9.0
cbuffer Frame { half a; half2 b; int16_t c; int64_t d; uint16_t e[2]; float f; uint64_t g; };
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
  float values[9] = {a, b, c, d, e, f, g};
  for (int i = 0; i < 9; ++i) result[i] = values[i];
}
