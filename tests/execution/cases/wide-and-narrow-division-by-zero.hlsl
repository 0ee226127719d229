// DXIL runs here as SPIR-V, whose own division leaves the result undefined.
// args: -T cs_6_2 --enable-16bit-types
// needs: int64 int16
// refused: es webgpu
// skipped: dxil
// buffer divisors: 0 3
// expect wide: -1l 2l -1l 1l
// expect narrow: 65535 2 65535 1
StructuredBuffer<uint> divisors;
RWStructuredBuffer<uint64_t2> wide;
RWStructuredBuffer<uint2> narrow;

[numthreads(1, 1, 1)]
void main() {
  const uint2 divisor = uint2(divisors[0], divisors[1]);
  wide[0] = uint64_t(7) / uint64_t2(divisor);
  wide[1] = uint64_t(7) % uint64_t2(divisor);
  narrow[0] = uint16_t(7) / uint16_t2(divisor);
  narrow[1] = uint2(uint16_t(7) % uint16_t(divisor.x), uint16_t(7) % uint16_t(divisor.y));
}
