// Zeros, infinities and arguments outside a function's domain go to the C library, since C fixes those results.
#include "ir/elementary_functions.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

namespace hlsl2x::ir::elementary {
namespace {

/// A sum of two doubles, of which `high` is the nearest double to the whole.
struct Wide {
  constexpr Wide(double whole, double rest = 0) : high(whole), low(rest) {}
  double high, low;
};

constexpr Wide kHalfPi(std::numbers::pi / 2, 0x1.1a62633145c07p-54);
constexpr Wide kLn2(std::numbers::ln2, 0x1.abc9e3b39803fp-56);
/// Below this, sinh(x) and tanh(x) round to x, and the series would lose bits.
constexpr double kTiny = 0x1p-28;
/// Two to this power is infinite as a double, and two to its negation is zero.
constexpr double kBeyondRange = 1100;

Wide exactSum(double a, double b) {
  const double sum = a + b, fromB = sum - a;
  return {sum, (a - (sum - fromB)) + (b - fromB)};
}

/// Dekker's method, since not every C library's fma is exact.
Wide exactProduct(double a, double b) {
  const auto halves = [](double x) {
    const double scaled = x * (0x1p27 + 1), upper = scaled - (scaled - x);
    return std::pair(upper, x - upper);
  };
  const auto [aUpper, aLower] = halves(a);
  const auto [bUpper, bLower] = halves(b);
  const double product = a * b;
  return {product, ((aUpper * bUpper - product) + aUpper * bLower + aLower * bUpper) + aLower * bLower};
}

Wide operator-(Wide a) { return {-a.high, -a.low}; }

Wide operator+(Wide a, Wide b) {
  const Wide highs = exactSum(a.high, b.high), lows = exactSum(a.low, b.low);
  const Wide partial = exactSum(highs.high, highs.low + lows.high);
  return exactSum(partial.high, partial.low + lows.low);
}

Wide operator-(Wide a, Wide b) { return a + -b; }

Wide operator*(Wide a, Wide b) {
  const Wide highs = exactProduct(a.high, b.high);
  return exactSum(highs.high, highs.low + (a.high * b.low + a.low * b.high));
}

Wide operator/(Wide a, Wide b) {
  const double estimate = a.high / b.high;
  return exactSum(estimate, (a - b * estimate).high / b.high);
}

Wide squareRoot(Wide a) {
  const double estimate = std::sqrt(a.high);
  return exactSum(estimate, (a - exactProduct(estimate, estimate)).high / (2 * estimate));
}

bool isOrdinary(double x) { return std::isfinite(x) && x != 0; }
bool matters(Wide term, Wide sum) { return std::abs(term.high) > std::abs(sum.high) * 0x1p-104; }

/// x + x s / 3 + x s^2 / 5 + ...: atan(x) if s is -x^2, and atanh(x) if it is x^2.
Wide oddSeries(Wide x, Wide s) {
  Wide sum = x;
  for (double divisor = 3; matters(x, sum); divisor += 2) {
    x = x * s;
    sum = sum + x / divisor;
  }
  return sum;
}

/// Of a positive number.
Wide binaryLogarithm(double x) {
  int exponent = 0;
  double fraction = std::frexp(x, &exponent);
  if (fraction < std::numbers::sqrt2 / 2) {
    fraction *= 2;
    --exponent;
  }
  const Wide ratio = Wide(fraction - 1) / exactSum(fraction, 1);
  return oddSeries(ratio, ratio * ratio) * 2 / kLn2 + exponent;
}

/// For an exponent within kBeyondRange.
Wide powerOfTwo(Wide exponent) {
  const double whole = std::round(exponent.high);
  const Wide rest = (exponent - whole) * kLn2;
  Wide sum = 1, term = 1;
  for (double n = 1; matters(term, sum); ++n) {
    term = term * rest / n;
    sum = sum + term;
  }
  return {std::ldexp(sum.high, static_cast<int>(whole)), std::ldexp(sum.low, static_cast<int>(whole))};
}

double withinRange(double exponent) { return std::clamp(exponent, -kBeyondRange, kBeyondRange); }

/// The sine of `angle` plus so many right angles.
Wide sine(double angle, int64_t rightAngles) {
  const double removed = std::round(angle / kHalfPi.high);
  const Wide rest = angle - kHalfPi * removed;
  const auto quadrant = static_cast<uint64_t>(static_cast<int64_t>(removed) + rightAngles) % 4;
  const bool isCosine = quadrant % 2 == 1;
  const Wide factor = -(rest * rest);
  Wide term = isCosine ? 1 : rest, sum = term;
  for (double n = isCosine ? 1 : 2; matters(term, sum); n += 2) {
    term = term * factor / (n * (n + 1));
    sum = sum + term;
  }
  return quadrant < 2 ? sum : -sum;
}

/// The angle of a point above the x axis, neither of whose coordinates is much above one.
Wide angleOf(Wide y, Wide x) {
  if (x.high < 0) return kHalfPi * 2 - angleOf(y, -x);
  if (y.high > x.high) return kHalfPi - angleOf(x, y);
  Wide slope = y / x;
  constexpr int kHalvings = 2;
  for (int step = 0; step < kHalvings; ++step) slope = slope / (1 + squareRoot(1 + slope * slope));
  return oddSeries(slope, -(slope * slope)) * (1 << kHalvings);
}

Wide otherSide(double x) { return squareRoot(1 - exactProduct(x, x)); }

/// Half of e^|x|, plus or minus half of its reciprocal.
Wide hyperbolic(double x, double sign) {
  const Wide exponent = withinRange(std::abs(x)) / kLn2;
  constexpr double kReciprocalVanishes = 60;
  const Wide half = powerOfTwo(exponent - 1);
  return exponent.high > kReciprocalVanishes ? half : half + sign / (half * 4);
}

}  // namespace

double acos(double x) { return std::abs(x) < 1 ? angleOf(otherSide(x), x).high : std::acos(x); }

double asin(double x) {
  return std::abs(x) < 1 ? std::copysign(angleOf(std::abs(x), otherSide(x)).high, x) : std::asin(x);
}

double atan(double x) { return atan2(x, 1); }

double atan2(double y, double x) {
  if (!isOrdinary(y) || !isOrdinary(x)) return std::atan2(y, x);
  const int scale = -std::max(std::ilogb(y), std::ilogb(x));
  return std::copysign(angleOf(std::ldexp(std::abs(y), scale), std::ldexp(x, scale)).high, y);
}

double cos(double angle) { return isOrdinary(angle) ? sine(angle, 1).high : std::cos(angle); }
double sin(double angle) { return isOrdinary(angle) ? sine(angle, 0).high : std::sin(angle); }
double tan(double angle) { return isOrdinary(angle) ? (sine(angle, 0) / sine(angle, 1)).high : std::tan(angle); }

double cosh(double x) { return std::isnan(x) ? x : hyperbolic(x, 1).high; }
double sinh(double x) { return std::abs(x) > kTiny ? std::copysign(hyperbolic(x, -1).high, x) : x; }

double tanh(double x) {
  constexpr double kRoundsToOne = 20;
  const double size = std::min(std::abs(x), kRoundsToOne);
  return size > kTiny ? std::copysign((hyperbolic(size, -1) / hyperbolic(size, 1)).high, x) : x;
}

double exp(double x) { return std::isnan(x) ? x : powerOfTwo(withinRange(x) / kLn2).high; }
double exp2(double x) { return std::isnan(x) ? x : powerOfTwo(withinRange(x)).high; }

double log(double x) { return isOrdinary(x) && x > 0 ? (binaryLogarithm(x) * kLn2).high : std::log(x); }
double log2(double x) { return isOrdinary(x) && x > 0 ? binaryLogarithm(x).high : std::log(x); }
double log10(double x) {
  return isOrdinary(x) && x > 0 ? (binaryLogarithm(x) / binaryLogarithm(10)).high : std::log(x);
}

double pow(double base, double exponent) {
  const bool isReal = base > 0 || exponent == std::trunc(exponent);
  if (!isOrdinary(base) || !isOrdinary(exponent) || !isReal) return std::pow(base, exponent);
  const Wide logarithm = binaryLogarithm(std::abs(base));
  const double estimate = logarithm.high * exponent;
  const bool isInRange = estimate != 0 && std::abs(estimate) < kBeyondRange;
  const double size = powerOfTwo(isInRange ? logarithm * exponent : withinRange(estimate)).high;
  return base < 0 && std::fmod(exponent, 2) != 0 ? -size : size;
}

}  // namespace hlsl2x::ir::elementary
