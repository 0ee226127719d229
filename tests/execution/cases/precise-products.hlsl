// buffer rows: 1.0 2.0 3.0  4.0 5.0 6.0
// expect result: 9.0 12.0 15.0 32.0  14.0 32.0 -3.0 6.0  14.0 32.0 32.0 77.0
StructuredBuffer<float3> rows;
RWStructuredBuffer<float4> result;

[numthreads(1, 1, 1)] void main() {
  float2x3 m = {rows[0], rows[1]};
  precise float4 a = float4(mul(rows[0].xy, m), dot(rows[0], rows[1]));
  precise float4 b = float4(mul(m, rows[0]), cross(rows[0], rows[1]).xy);
  precise float2x2 c = mul(m, transpose(m));
  result[0] = a;
  result[1] = b;
  result[2] = float4(c);
}
