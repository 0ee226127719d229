// buffer seed: 9 1
// buffer result: 0*9
// expect result: 2 4 1 3 3 2 4 6 3
StructuredBuffer<int> seed;
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main() {
  int n = 0, i;
  [unroll(2)] for (int k = 0; k < 5; ++k) ++n;
  result[0] = n;
  [unroll(3)] for (i = 1; i < seed[0]; ++i) {}
  result[1] = i;
  [unroll(3)] for (i = 0; i < seed[1]; ++i) {}
  result[2] = i;
  n = 0;
  [unroll(3)] for (i = seed[0]; i > 0; i -= 2) {
    ++n;
    if (i > 5) continue;
  }
  result[3] = n;
  n = 0;
  [unroll(3)] while (n < seed[0]) ++n;
  result[4] = n;
  n = 0;
  [unroll(2)] do { ++n; } while (n < seed[0]);
  result[5] = n;
  n = 0;
  [unroll(4)] for (;;) if (++n == seed[0]) break;
  result[6] = n;
  n = 0;
  for (i = 0; i < 3; ++i) {
    int left = seed[0];
    [unroll(2)] while (left-- > 0) ++n;
  }
  result[7] = n;
  n = 0;
  [unroll(8)] for (i = 0; i < 3; ++i) ++n;
  result[8] = n;
}
