// One message for each mistake, and parsing goes on after it.
float first() {
  float a = 1  // error[syntax]: expected ';' after '1'
  float b = (a + ;  // error[syntax]: expected an expression before ';'
  for (int i = 0; i < ; ++i) { a += i; }  // error[syntax]: expected an expression before ';'
  if (a b) { a = 2; } else { a = 3; }  // error[syntax]: expected
  goto done;  // error[reserved-word]: 'goto'
}
)  // error[syntax]: expected a declaration before ')'
float4 list[] = {1,, 2};  // error[syntax]: before ','
struct Light {
  Light(float power) {}  // error[not-in-hlsl]: constructors
};
struct Fog {
  float density;
}  // error[syntax]: expected ';' after '}'
float last() {  // note: to match this '{'
  return 1;  // error[syntax]: expected '}' at the end of the file
//--- -T lib_6_8
void lambda() {
  int f = [](int x) { return x; };  // error[not-in-hlsl]: lambdas
}
void many(int a, ...);  // error[not-in-hlsl]: variadic
//--- -T lib_6_8
float *pointer;            // error[not-in-hlsl]: pointers
void take(float &value);   // error[not-in-hlsl]: references
static int a = 09;         // error[invalid-number]: '09'
static float b = 1f;       // error[invalid-suffix]: 'f' on an integer
static int c = 0x10000000000000000;  // error[integer-too-large]: too large
Buffer<float> d : register(q0);          // error[register-syntax]: 'q0'
Buffer<float> e : register(t0, zone1);   // error[register-syntax]: 'space1'
cbuffer F { float f : packoffset(c0.q); }  // error[packoffset-syntax]: 'c2.y'
//--- -T lib_6_8 -HV 2018
template <typename T> T same(T x) { return x; }  // error[language-version]: templates need HLSL 2021
//--- -T lib_6_8
Texture2D map < string name = "map.dds"; >;       // warning[effects-syntax]: annotations
SamplerState point_clamp { Filter = MIN_MAG; };   // warning[effects-syntax]: state block
sampler old = sampler_state { Texture = <map>; }; // warning[effects-syntax]: sampler state
technique11 Main { pass P { SetPixelShader(NULL); } }  // warning[effects-syntax]: technique
//--- -T lib_6_8
// A line that breaks off is at fault, not the next.
void typing(float2 place) {
  float near = max(place.x,  // error[syntax]: expected an expression after ','
  return;
}
static float near 1;  // error[syntax]: expected ';' before '1'
static float far = ;  // error[syntax]: expected an expression before ';'
void scale(float by 2);  // error[syntax]: expected ')' before '2'
struct Open {  // note: to match this '{'
  float inside;  // error[syntax]: expected '}' at the end of the file
//--- -T lib_6_8
void outer() {
  void inner() {}  // error[misplaced-declaration]: is a '}' missing
}
//--- -T lib_6_8
EXPORT inline float3 shade() { return 0; }  // error[unknown-type]: 'EXPORT' is not a type, a modifier or a macro
DECLARE_TEXTURE(albedo);                    // error[unknown-type]: 'DECLARE_TEXTURE' is not
void typing(float2 place) {
  float size = length(place  // error[syntax]: expected ')' after 'place'
  float2 other;
  float across = place.  // error[syntax]: expected a member's name after '.'
  float2 last;
}
