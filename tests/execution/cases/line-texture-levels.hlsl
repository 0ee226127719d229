// refused: es
// texture ramp r32f 1d 4: 1.0..4.0
// buffer levels: 0 1
// expect result: 4.0 1.0 3.0 0.0
Texture1D<float> ramp;
StructuredBuffer<int> levels;
RWStructuredBuffer<float4> result;

[numthreads(1, 1, 1)] void main() {
  uint width, count;
  ramp.GetDimensions(0, width, count);
  result[0] = float4(width, count, ramp.Load(int2(2, levels[0])), ramp.Load(int2(2, levels[1])));
}
