// DXIL runs here as SPIR-V, whose own division leaves the result undefined.
// skipped: dxil
// buffer divisors: 0 3
// expect results: -1 -1 2 1  -1 2 -1 1  -1 2 7 -1  7 7 7 -1  -1 -1 -1 -1
StructuredBuffer<uint> divisors;
RWStructuredBuffer<uint4> results;

[numthreads(1, 1, 1)]
void main() {
  const uint zero = divisors[0], three = divisors[1];
  results[0] = uint4(7 / zero, 7 % zero, 7 / three, 7 % three);
  results[1] = uint4(7 / uint2(zero, three), 7 % uint2(zero, three));
  results[2] = 7;
  results[2].xy /= uint2(zero, three);
  results[2].w %= zero;
  results[3] = uint4(7 / max(zero, 1), 7 / (zero | 1), 7 / (1u << zero), 7u / max(int(zero), -1));
  results[4] = uint4(7 / (2u << (three + 28)), 7 / uint(three * 0.25), 7 / max(zero, 0), three / uint(zero != 0));
}
