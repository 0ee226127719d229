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
