// DXIL runs here as SPIR-V, and Metal on the CPU, whose own conversions do not give the zero.
// skipped: dxil metal
// buffer values: 0x7FC00000 0xFFC00001
// expect results: 0 0 0 0
StructuredBuffer<float2> values;
RWStructuredBuffer<uint4> results;

[numthreads(1, 1, 1)]
void main() { results[0] = uint4(int2(values[0]), uint2(values[0])); }
