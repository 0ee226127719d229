struct Pair { int a, b; };
cbuffer Frame { float time; }
StructuredBuffer<int> numbers;

void operate(bool2 mask, float3 v, float f, uint count, Pair pair, const int fixed, float2x2 m, bool flag) {
  bool2 both = mask && mask;  // error[vector-logic]: use 'and' // note: write it as a call
  float2 picked = mask ? 1 : 2;  // error[vector-logic]: use 'select' // note: write it as a call
  f = f & 1;                  // error[operand-type]: operator '&' needs integers, not 'float'
  pair + pair;                // error[operand-type]: needs a scalar, vector or matrix, not 'Pair'
  v + m;                      // error[operand-mismatch]: cannot combine 'float3' and 'float2x2'
  ++flag;                     // error[operand-type]: cannot change a 'bool'
  count = 1 << count;         // warning[ambig-lit-shift]: taken from its count
  count = 0x100000000;        // warning[constant-conversion]: loses its high bits
  f == 1;                     // warning[unused-comparison]: was '=' meant?
  if (count = 1) {}           // warning[parentheses]: was '==' meant?

  time = 0;                   // error[not-assignable]: 'time' is set by the application
  fixed = 1;                  // error[not-assignable]: 'fixed' is const
  numbers[0] = 1;             // error[not-assignable]: a 'StructuredBuffer<int>' is read-only
  v.xx = 1;                   // error[not-assignable]: repeats a component
  f + 1 = 2;                  // error[not-assignable]: this is a value

  f = v.w;                    // error[swizzle]: names a component that 'float3' does not have
  f = v.xg;                   // error[swizzle]: 'xg' is not a swizzle
  f = m._m00_11;              // error[swizzle]: is not a matrix swizzle
  f = v[3];                   // error[index-out-of-range]: index 3 is outside 'float3'
  f = f[0];                   // error[subscript]: a 'float' cannot be subscripted
  if (sizeof(v) > 12) f = v[3];
}
