// buffer zero: 0.0
// expect result: 0.0 5.0 5.0 1.0  1.0 1.0 65504.0 0.0
StructuredBuffer<float> zero;
RWStructuredBuffer<float4> result;

[numthreads(1, 1, 1)] void main() {
  float nan = zero[0] / zero[0], infinity = 1 / zero[0];
  result[0] = float4(saturate(nan), min(nan, 5), max(5, nan), clamp(nan, 1, 2));
  result[1] = float4(isnan(nan), isinf(infinity), min(infinity, 65504), smoothstep(1, 2, nan));
}
