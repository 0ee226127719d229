struct Cell {
  groupshared float heat;  // error[field-type]: cannot be of type 'groupshared float'
  float start = 1;         // error[field-initialiser]: unless it is static
  const int fixed;         // error[modifier]: a field cannot be 'const'
  float flags : 3;         // error[bit-field]: must be an integer or an enum
  uint wide : 33;          // error[bit-field]: from 1 to 32, not 33
  Cell inner;              // error[incomplete-type]: 'Cell' is not defined yet
  typedef float Heat;      // error[misplaced-declaration]: write 'using Name = Type;'
  void operator+=(Cell other) {}  // error[operator]: operator '+=' cannot be overloaded
};
struct Derived : float4 {};  // error[base-type]: cannot derive from 'float4'

RWBuffer<float> target : register(t0);                // error[register-class]: needs a 'u' register, not 't'
RWBuffer<float> twice : register(u0) : register(u1);  // error[register-conflict]: already has another 'u' register
float gain : packoffset(c0);                          // error[packoffset]: only the members of a cbuffer
RWBuffer<Derived> structs;                            // error[resource-element]: must be scalars or vectors
RWBuffer<double4> doubles;                            // error[resource-element]: must fit in four 32-bit values
ConstantBuffer<float4> loose;                         // error[resource-element]: must hold a struct
static uniform float undecided;                       // error[modifier]: cannot be used together
row_major float3 notAMatrix;                          // error[modifier-type]: applies only to matrices
vector<float, 5> tooLong;                             // error[component-count]: needs shader model 6.9
float16_t small;                                      // error[needs-16-bit-types]: -enable-16bit-types
static float sizeless[];                              // error[array-size]: needs a size or an initialiser
static float empty[0];                                // error[array-size]: at least 1
static float varying[gain];                           // error[not-constant]: must be an integer constant
static float huge[4096][4097];                        // error[limit-array-size]: the limit is 16777216
static const int itself = itself + 1;                 // error[own-initialiser]: used in its own initialiser
texture legacy;                                       // warning[effects-syntax]: 'legacy' is ignored
[[vk::constant_id(0)]] const float2 pair = 1;         // error[constant-id]: must be a scalar
[[vk::location(0)]] float placed;                     // error[attribute]: applies only to functions, parameters and fields
_Static_assert(sizeof(float3) == 16, "padded");       // error[static-assert]: static assertion failed: padded

void grow(inout out float x) {}      // error[modifier]: 'inout' and 'out' cannot be used together
void gap(int a = 1, int b) {}        // error[default-argument]: needs a default value
void fill(out float x);              // note: previous declaration is here
void fill(inout float x) { x = 1; }  // error[conflicting-declaration]: other 'in' and 'out' modifiers
[fast] void hinted() {               // warning[unknown-attributes]: 'fast' is ignored
  groupshared float scratch;         // error[groupshared]: a local variable cannot be groupshared
}

//--- -T lib_6_8
float brightness(struct Lamp lamp);
struct Lamp { float power; };
float brightness(Lamp lamp) { return lamp.power; }
static enum Unheard mode;  // error[unknown-type]: 'Unheard'

//--- -T lib_6_8
static const uint kBits = 3;
struct Packed {
  uint whole : kBits;  // warning[semantic-identifier-collision]: write '(kBits)'
  uint part : (kBits);
};
Texture2D maps [[vk::binding(3)]] [[vk::location(1)]] [2] : register(t0);  // error[attribute]: 'location' applies only to
float4 shade(float4 colour [[vk::location(2), vk::binding(0)]] : COLOR) { return colour; }  // error[attribute]: 'binding'
//--- -T lib_6_3
struct Tables { static const int kNeverDefined[]; };
int firstEntry() { return Tables::kNeverDefined[0]; }  // error[array-size]: needs a size
struct Tiles { static groupshared int cells[]; };
int firstCell() { return Tiles::cells[0]; }  // error[array-size]: needs a size
