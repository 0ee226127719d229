// Arithmetic on constants rounds to their own width at each step, as it does at run time.
// expect result: 29 29 1 29.0
RWByteAddressBuffer result;

static const float kShare = 0.29;

[numthreads(1, 1, 1)]
void main() {
  const float share = 0.29, large = 16777216;
  result.Store(0, (int)(share * 100));
  result.Store(4, (uint)(kShare * 100));
  result.Store(8, large + 1 == large);
  result.Store<float>(12, floor(share * 100));
}
