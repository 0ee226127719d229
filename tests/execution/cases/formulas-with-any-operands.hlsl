// Operands that other APIs' own functions leave undefined, known only at run time.
// buffer values: 0.0 1.0 0.25 3.0 0x7FC00000 16777215.0 0.3
// expect results: 0.84375 1.0 0.84375 0.0  1.0 3.0 1.0 0.0  1.0 1.0 1.0 1.0  0.0 0.0 1.0 0.25
// expect results: 16777215.0 9.0 -5.0 16.0
StructuredBuffer<float> values;
RWStructuredBuffer<float4> results;

static float calls = 3;
float next() { return ++calls; }

[numthreads(1, 1, 1)]
void main() {
  const float zero = values[0], one = values[1], quarter = values[2], three = values[3], nan = values[4];
  results[0] = float4(smoothstep(one, zero, float3(quarter, -one, quarter)), smoothstep(0.0, 1.0, nan));
  results[1] = float4(clamp(zero, three, one), clamp(int(zero), int(three), 5), clamp(nan, one, three), clamp(nan, 0.0, 1.0));
  results[2] = float4(min(nan, one), min(one, nan), max(float2(nan, one), float2(one, nan)));
  results[3] = float4(max(0.0, nan), saturate(float3(nan, three, quarter)));
  results[4] = float4(lerp(values[5], values[5], values[6]), pow(-three, 2), lerp(one, -one, three), pow(next(), 2));
}
