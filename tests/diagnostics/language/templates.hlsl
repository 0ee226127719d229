template <typename T>
T member(T value) { return value.missing; }  // error[swizzle]: 'missing' is not a swizzle
template <typename T> T same(T a, T b) { return a; }  // note: is a template with no instance for these arguments
template <typename T, int N> struct List { T items[N]; };

void use() {
  member(1.0);         // note: in 'member<float>', which is first needed here
  same(1u, 1.0f);      // error[no-matching-function]: no version of 'same' takes (uint, float)
  List<float> few;     // error[template-arguments]: too few template arguments
  List<1, 2> swapped;  // error[template-arguments]: template argument 1 must be a type
  List<float, 2> fine;
}
template <> struct List<float, 2> {};  // error[specialisation]: already defined or in use

//--- -T lib_6_8
// A fault inside a struct is an error even where it is met while trying an overload.
template <typename T> struct Broken { T::missing field; using type = int; };  // error[not-a-scope]: 'float' is not a struct
template <typename T> typename Broken<T>::type choose(T) { return 1; }
int choose(int) { return 2; }
int use(float x) { return choose(x); }

//--- -T lib_6_8
template <int N>
struct Endless { static const int value = Endless<N + 1>::value; };  // error[limit-template-depth]: the limit is 1024
static const int value = Endless<0>::value;  // note: in 'Endless<0>'

//--- -T lib_6_8
// What no arguments could mend is an error even in a template that nothing uses.
float scale(float x) { return x; }
template <typename T> T misspelt(T x) { T y = scale(1) * facter; return y; }  // error[undeclared-name]: 'facter'
template <typename T> struct Pool {
  Handel first;  // error[unknown-type]: 'Handel'
  float3 uncalled() { return float3(1, 2); }  // error[initialiser-count]: too few
};

//--- -T lib_6_8
// Nothing that depends on the arguments is.
struct Base { int inherited; int method() { return 1; } template <typename T> T member() { return method() + inherited; } };
template <typename T> struct Derived : T { int get() { return this.inherited + T::count; } };
template <typename T, int N, template <typename> class Holder> struct Grid {
  using Cell = typename T::Cell;
  enum Side { Left = N, Right };
  struct Corner { T place; };
  static const int kCount = N * 2;
  T cells[kCount];
  Holder<Cell> held;
  int pick(T) { return Left; }
  int pick(Cell) { return Right; }
  Grid operator+(Grid other) { Grid sum = {cells, other.held}; return sum; }
  template <typename U> auto visit(U visitor, float weights[]) {
    const int size = sizeof(U) + N;
    float3 scratch[size];
    struct Local { T inner; } local = {cells[0]};
    static_assert(size > N, "");
    static int calls = size;
    if (N == 4) return float3(0, 0, 0)[3];
    if (N == 3) return foundByArguments(visitor) + pick(1) + this.pick(local) + Corner::more + weights[0];
  }
};
static const int broken = missing;  // error[undeclared-name]: 'missing'
static float notReportedAgain[broken];

//--- -T lib_6_8
enum Mode { Off };
struct Flags { enum Mode : 2; uint on : 1; };
typedef int Narrow : 1;  // error[bit-field]: a typedef

//--- -T lib_6_8
// An operand that is not evaluated instantiates no body, and an element's type is apart as a template's argument.
template <typename T> T declared() {}
static decltype(declared<int>()) counts[sizeof(declared<int>())];
template <typename T> struct Traits;
template <> struct Traits<int> {};
template <> struct Traits<decltype(counts[0])> {};

//--- -T lib_6_8
template <typename T> using Triple = T[3];
template <typename T> T third(Triple<T> items) { return items[2]; }
static const Triple<int> numbers = {1, 2, 3};
static_assert(sizeof(third(numbers)) == 4 && sizeof(numbers) == 12, "");

//--- -T lib_6_8 -HV 202x
template <typename T> void take(T resource) {}  // error[heap-element]: has no type of its own
void untyped() {
  take(ResourceDescriptorHeap[0]);  // note: in 'take<
  auto sampler = SamplerDescriptorHeap[0];  // error[heap-element]: 'SamplerDescriptorHeap[]'
}
