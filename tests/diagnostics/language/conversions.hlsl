struct A { float x; };
struct B { float x; };
enum Colour { Red };
enum class Mode { Fast };

void convert(float2 small, float4 large, A a, float3x3 m, Texture2D image, double precise_) {
  float4 widened = small;      // error[conversion]: cannot convert from 'float2' to 'float4'
  float2 cut = large;          // warning[conversion]: implicit truncation from 'float4' to 'float2'
  float narrowed = precise_;   // warning[conversion]: may lose data
  int rounded = 1.5;           // warning[literal-conversion]: drops the fraction
  B b = a;                     // error[conversion]: add a cast
  float4x4 grown = (float4x4)m;  // error[conversion]: cannot convert from 'float3x3' to 'float4x4'
  Colour colour = 0;           // error[conversion]: add a cast
  int mode = Mode::Fast;       // error[conversion]: add a cast
  float number = (float)image;  // error[conversion]: cannot convert from 'Texture2D<float4>' to 'float'
  float3 few = float3(small);  // error[initialiser-count]: too few elements for 'float3': it takes 3, and here are 2
  A many = {1, 2};             // error[initialiser-count]: too many elements
  float2 pairs[] = {1, 2, 3};  // error[initialiser-count]: 3 elements do not make a whole number of 'float2'
  A built = A(1, 2);           // error[constructor]: initialise 'A' with braces
  float2 comma = (small.x, 2); // warning[comma-in-init]: was a constructor meant?
}

//--- -T lib_6_8 -HV 2018
struct A { float x; };
struct B { float x; };
B sameLayout(A a) { return a; }
