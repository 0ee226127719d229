// expect result: 71
RWStructuredBuffer<int> result;

struct Digits {
  int number(Digits other) { return get<3>() * 10 + other.get<4>() * 10 + (count < 3 && 2 > (1)); }
  template <int N>
  int get() { return N + count; }
  int count;
};

[numthreads(1, 1, 1)]
void main() {
  Digits digits = {0};
  result[0] = digits.number(digits);
}
