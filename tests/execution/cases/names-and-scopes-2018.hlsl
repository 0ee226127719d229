// args: -HV 2018
// expect result: 3 2 10 20 30 5 6 7 -1 9 100 11 12
RWStructuredBuffer<int> result;

namespace outer {
static const int value = 10;
int get() { return value; }
namespace inner {
static const int value = 20;
int get(int scale) { return value * scale; }
struct Tag { int number; };
int open(Tag tag) { return tag.number; }
}
}
static const int value = 30;

struct Light { int power; };
static Light Light = {5};
enum Flags { First = 2, Second = First * 2, Both = First | Second };
struct Shared { static int count; static int next() { return ++count; } };
int Shared::count = 6;

// The shader's own overloads are called only where no built-in one takes the arguments.
int max(int a, int b, int c) { return max(a, max(b, c)); }
float sign(float x) { return 50; }
float sign(struct Light light) { return 100; }
struct Wrapper { int first; struct { int inner; }; int sum() { return first + inner; } };

[numthreads(1, 1, 1)]
void main() {
  for (int i = 0; i < 3; ++i) {}
  result[0] = i;
  for (uint i = 0; i < 2; ++i) {}
  result[1] = i;
  result[2] = outer::get();
  {
    using namespace outer::inner;
    result[3] = get(1);
  }
  result[4] = ::value;
  result[5] = Light.power;
  result[6] = Both;
  result[7] = Shared::next();
  result[8] = sign(-1.0f);
  result[9] = max(3, 9, 4);
  result[10] = sign(Light);
  outer::inner::Tag tag = {11};
  result[11] = open(tag);
  Wrapper wrapper = {5, 0};
  wrapper.inner = 7;
  result[12] = wrapper.sum();
}
