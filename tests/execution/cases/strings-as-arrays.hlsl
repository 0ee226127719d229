// buffer seed: 1
// buffer result: 0*4
// expect result: 98 0 294 4
StructuredBuffer<int> seed;
RWStructuredBuffer<int> result;

template <typename Character, uint N> int sum(Character text[N]) {
  int total = 0;
  for (uint i = 0; i < N; ++i) total += text[i];
  return total;
}

[numthreads(1, 1, 1)]
void main() {
  using Code = int;
  result[0] = (Code)"abc"[seed[0]];
  result[1] = "abc"[3];
  result[2] = sum("a" "bc");
  result[3] = sizeof("abc");
}
