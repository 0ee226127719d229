// DXIL runs here as SPIR-V, whose own conversions leave these results undefined.
// skipped: dxil
// buffer values: -1.5 3.0e9 -3.0e9 5.0e9  0xFF800000 0x7F800000 2147483520.0 4294967040.0
// expect results: -1 0x7FFFFFFF 0x80000000 0x7FFFFFFF  0x80000000 0x7FFFFFFF 2147483520 0x7FFFFFFF
// expect results: 0 3000000000 0 0xFFFFFFFF  0 0xFFFFFFFF 2147483520 4294967040
// expect results: 0x80000000 0x7FFFFFFF 0 255  0 0xFFFFFFFF 0xFFFFFFFF 0
StructuredBuffer<float4> values;
RWStructuredBuffer<uint4> results;

[numthreads(1, 1, 1)]
void main() {
  results[0] = int4(values[0]);
  results[1] = int4(values[1]);
  results[2] = values[0];
  results[3] = values[1];
  int sum = 1;
  sum += values[0].w;
  results[4] = uint4(int(values[1].x), sum, uint2(saturate(values[1].xy) * 255 + 0.5));
  results[5] = uint4(clamp(values[0].x, -5, 5), saturate(values[0].y) * 5e9, uint1x2(values[0].wz));
}
