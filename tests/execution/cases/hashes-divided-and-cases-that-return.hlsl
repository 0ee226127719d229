// Forms that Metal's compilers get wrong, and that are restated for them.
// buffer seeds: 0x10004 1 2
// expect result: 2 2 3 2 1  10 21 21
StructuredBuffer<uint> seeds;
RWStructuredBuffer<uint> result;

uint upperBits(uint x) { return x * x >> 16; }

uint choose(uint which) {
  uint sum = 0;
  switch (which) {
    case 1: { return 10; }
    case 2: sum = 20; break;
    default: return 21;
  }
  sum += seeds[1];
  return sum;
}

[numthreads(1, 1, 1)] void main() {
  uint seed = seeds[0], next = 2;
  result[0] = (seed * seed >> 16) % 3;
  result[1] = (upperBits(seed).xx / 3).y;
  result[2] = upperBits(seed);
  result[next++] %= 5;
  result[next] = int(upperBits(seed)) % -3;
  result[4] = upperBits(seed) / (seeds[2] + 3);
  result[5] = choose(seeds[1]);
  result[6] = choose(seeds[2]);
  result[7] = choose(seed);
}
