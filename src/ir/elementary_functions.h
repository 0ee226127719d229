// The C library's functions of these names, with the same results on every system.
//
// Libraries differ in their last bits, which would change a compiled shader's bytes. These use only IEEE's basic
// operations, and carry about 100 bits up to the final rounding.
#pragma once

namespace hlsl2x::ir::elementary {

/// Past this, `sin`, `cos` and `tan` cannot find the angle's place in its turn.
inline constexpr double kLargestAngle = 0x1p40;

double acos(double x);
double asin(double x);
double atan(double x);
double atan2(double y, double x);
double cos(double angle);
double cosh(double x);
double exp(double x);
double exp2(double x);
double log(double x);
double log10(double x);
double log2(double x);
double pow(double base, double exponent);
double sin(double angle);
double sinh(double x);
double tan(double angle);
double tanh(double x);

}  // namespace hlsl2x::ir::elementary
