// buffer result: 0*13
// expect result: 1 2 2 3 7 8 20 21 3 1 1 5 1
RWStructuredBuffer<int> result;

// A template sees the overloads before it, and later ones only in the namespaces of its arguments.
struct Tag { int unused; };
int kind(float) { return 1; }
int kind(float2) { return 1; }
template <typename T> int kindOf(T value) { return kind(value); }
int kind(int) { return 2; }
int kind(int2) { return 2; }
int kind(Tag) { return 3; }

template <typename T> struct Box { T value; };
template <typename T, int N> struct Row { T values[N]; };
template <template <typename> class Holder, typename T> T held(Holder<T> holder) { return holder.value; }
template <template <typename, int> class Holder, typename T, int N> T last(Holder<T, N> holder) { return holder.values[N - 1]; }

// Nor does it see other later names, or those of a base that its arguments choose.
static const int level = 1;
typedef int Rounded;
struct Raised { static const int level = 2; };
template <typename T> struct Heir : T { int get() { return level; } };
namespace inner {
template <typename T> int levelOf() { return level; }
template <typename T> float rounded() { return (Rounded)1.5; }
static const int level = 2;
typedef float Rounded;
template <typename T> struct Five { static const int value = 5; };
template <typename T> struct Declared;
}
template <> struct inner::Declared<int> : Five<int> {};

int advance(inout int state) { return ++state; }
int combine(inout int state, int other) { return state++ * 9 + other; }

[numthreads(1, 1, 1)]
void main() {
  result[0] = kindOf(0);
  result[1] = kind(0);
  result[2] = kindOf(int2(0, 0));
  result[3] = kindOf((Tag)0);
  Box<int> box = {7};
  Row<int, 2> row = {0, 8};
  result[4] = held(box);
  result[5] = last(row);

  // A local is passed as it is when the last argument has been evaluated.
  int state = 1;
  result[6] = combine(state, advance(state));
  state = 1;
  result[7] = combine(state, state = 2) + 1;
  result[8] = state;

  result[9] = inner::levelOf<int>();
  result[10] = inner::rounded<int>() == 1;
  result[11] = inner::Declared<int>::value;
  Heir<Raised> heir;
  result[12] = heir.get();
}
