// Vulkan, on which DXIL runs too, and OpenGL leave the result undefined.
// skipped: vulkan glslang opengl es dxil
// buffer divisors: 0 3
// expect results: -1 -1 2 1  -1 2 -1 1  -1 2 7 -1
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
}
