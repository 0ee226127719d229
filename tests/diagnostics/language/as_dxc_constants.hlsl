// args: dxc -T lib_6_5 -spirv
static const uint2 kSize = uint2(4, 2);
static const uint kTable[2] = {1, 2};
static const uint kRows = kSize.y;
static const float kScale = 2;
static float rows[kSize.y];  // error[not-constant]: a part of a vector
static float same_rows[kRows];  // error[not-constant]: a part of a vector
static float scaled[(int)kScale];  // error[not-constant]: a floating-point variable
static float chosen[true ? 2 : kSize.y];
static vector<float, kTable[1]> pair;  // error[not-constant]: a template argument
enum Level { Scaled = (int)kScale, Last = kSize.x };  // error[not-constant]: an enumerator
enum Full : int { Most = 0x7fffffff, Over };  // error[enum-value]: 2147483648
struct Bits { uint low : (kSize.x); };  // error[not-constant]: a bit-field
struct Flags { uint low : 3; };
uint size(Flags flags) { return sizeof(flags.low); }  // error[bit-field]: no size
void choose(uint value) {
  switch (value) { case kTable[0]: break; }  // error[not-constant]: a 'case'
}

//--- -T lib_6_8
static const uint2 kSize = uint2(4, 2);
static float rows[kSize.y];

//--- -T lib_6_8
struct Hit { float3 point; };  // error[modifier]: 'point' is a modifier

//--- dxc -T lib_6_5 -spirv
template <typename T> T length_of(T value) { return value.length; }  // error
template int length_of<int>(int);  // note: first needed here
template <typename T> struct Box { void open() { T item; item.lid; } };  // error
template struct Box<float>;  // note: first needed here
template <typename T> void pass(T value) {}
template void pass<float>(int);  // error[specialisation]: explicit instantiation
template struct Missing<int>;  // error[specialisation]: explicit instantiation
template <> int pass(uint value) { return 1; }  // error[specialisation]: no template 'pass' fits
void early() { pass(true); }
template <> void pass(bool value) {}  // error[specialisation]: already defined or in use
template <typename T> struct Box<T> {};  // error[specialisation]: specialises none
template <typename T = int> struct Twice;
template <typename T = int> struct Twice {};  // error[template-parameter]: already gives
template <typename T> struct Kind;
template <int N> struct Kind {};  // error[template-parameter]: has a type here

//--- dxc -T lib_6_5 -spirv
float widen(int value) { return static_cast<float>(value) + (float)(value); }  // error: 'static_cast'
static signed int whole;  // error[modifier]: 'signed'
typedef groupshared int Tile;  // error[modifier]: cannot be 'groupshared'
struct Light { void shine(); static const int kCount = 1; };
namespace sky { void Light::shine() {} }  // error[qualified-name]: a namespace around
using Light::kCount;  // error[misplaced-declaration]: cannot name the member
struct Lamp : const Light {};  // error[misplaced-declaration]: 'const' on a base
void add(groupshared int total) {}  // error[groupshared]

//--- dxc -T ps_6_0 -spirv
void again() { if (false) again(); }  // error[recursion] // note: the call is here
void main() { again(); }

//--- dxc -T vs_6_0 -spirv
void main([[vk::builtin("BaseVertex")]] float base : BASE) {}  // error[semantic-type]: not 'float'
