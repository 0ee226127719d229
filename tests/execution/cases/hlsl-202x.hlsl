// args: -HV 202x
// expect result: 4 8 4 3 12 5
RWStructuredBuffer<uint> result;
groupshared uint total;

auto once(uint x) -> uint { return x; }
auto twice(uint x) { return once(x) * 2; }
template <typename A, typename B> auto sum(A a, B b) -> decltype(a + b) { return a + b; }
void add(groupshared uint place, uint amount) { InterlockedAdd(place, amount); }
static_assert(sizeof(1) == 4, "literals have a type");

[numthreads(1, 1, 1)]
void main() {
  result[0] = sizeof(1.0);
  result[1] = sizeof(5000000000);
  auto four = twice(2);
  result[2] = four;
  result[3] = (uint)(sum(1, 0.5) * 2);
  const auto three = uint3(1, 2, 3);
  result[4] = sizeof(three);
  total = 2;
  add(total, 3);
  result[5] = total;
}
