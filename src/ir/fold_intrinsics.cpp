// The values of pure intrinsics.
#include <bit>
#include <cmath>
#include <numbers>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "ir/elementary_functions.h"
#include "ir/fold.h"
#include "support/one_of.h"

namespace hlsl2x::ir {
namespace {

// As fmin and fmax, which may take either of two zeros with different signs.
double least(double a, double b) { return a == b ? (std::signbit(a) ? a : b) : std::fmin(a, b); }
double greatest(double a, double b) { return a == b ? (std::signbit(a) ? b : a) : std::fmax(a, b); }

std::optional<double> floatFunction(Intrinsic which, double a, double b, double c) {
  const bool takesAngle = isOneOf(which, Intrinsic::Sin, Intrinsic::Cos, Intrinsic::Tan);
  if (takesAngle && std::isfinite(a) && std::abs(a) > elementary::kLargestAngle) return std::nullopt;
  switch (which) {
    case Intrinsic::Abs: return std::fabs(a);
    case Intrinsic::Acos: return elementary::acos(a);
    case Intrinsic::Asin: return elementary::asin(a);
    case Intrinsic::Atan: return elementary::atan(a);
    case Intrinsic::Atan2: return elementary::atan2(a, b);
    case Intrinsic::Ceil: return std::ceil(a);
    case Intrinsic::Clamp: return least(greatest(a, b), c);
    case Intrinsic::Cos: return elementary::cos(a);
    case Intrinsic::Cosh: return elementary::cosh(a);
    case Intrinsic::Degrees: return a * (180 / std::numbers::pi);
    case Intrinsic::Exp: return elementary::exp(a);
    case Intrinsic::Exp2: return elementary::exp2(a);
    case Intrinsic::Floor: return std::floor(a);
    case Intrinsic::Fmod: return std::fmod(a, b);
    case Intrinsic::Frac: return a - std::floor(a);
    case Intrinsic::Lerp: return a + c * (b - a);
    case Intrinsic::Log: return elementary::log(a);
    case Intrinsic::Log10: return elementary::log10(a);
    case Intrinsic::Log2: return elementary::log2(a);
    case Intrinsic::Mad: return a * b + c;
    case Intrinsic::Max: return greatest(a, b);
    case Intrinsic::Min: return least(a, b);
    case Intrinsic::Pow: return elementary::pow(a, b);
    case Intrinsic::Radians: return a * (std::numbers::pi / 180);
    case Intrinsic::Rcp: return 1 / a;
    case Intrinsic::Round: return std::nearbyint(a);
    case Intrinsic::Rsqrt: return 1 / std::sqrt(a);
    case Intrinsic::Saturate: return least(greatest(a, 0.0), 1.0);
    case Intrinsic::Sign: return (a > 0 ? 1 : 0) - (a < 0 ? 1 : 0);
    case Intrinsic::Sin: return elementary::sin(a);
    case Intrinsic::Sinh: return elementary::sinh(a);
    case Intrinsic::Sqrt: return std::sqrt(a);
    case Intrinsic::Step: return b < a ? 0 : 1;
    case Intrinsic::Tan: return elementary::tan(a);
    case Intrinsic::Tanh: return elementary::tanh(a);
    case Intrinsic::Trunc: return std::trunc(a);
    default: return std::nullopt;
  }
}

std::optional<uint64_t> integerFunction(Intrinsic which, ScalarKind kind, Scalar a, Scalar b, Scalar c) {
  const auto less = [&](Scalar x, Scalar y) { return isSigned(kind) ? x.asInt() < y.asInt() : x.bits < y.bits; };
  const bool negative = less(a, {0});
  const uint64_t stored = storedBits(a, kind);
  switch (which) {
    case Intrinsic::Abs: return negative ? 0 - a.bits : a.bits;
    case Intrinsic::Clamp: return std::min(std::max(a, b, less), c, less).bits;
    case Intrinsic::CountBits: return std::popcount(stored);
    case Intrinsic::FirstBitHigh: return int64_t{63} - std::countl_zero(negative ? ~a.bits : a.bits);
    case Intrinsic::FirstBitLow: return stored == 0 ? int64_t{-1} : std::countr_zero(stored);
    case Intrinsic::Mad: return a.bits * b.bits + c.bits;
    case Intrinsic::Max: return std::max(a, b, less).bits;
    case Intrinsic::Min: return std::min(a, b, less).bits;
    case Intrinsic::ReverseBits: return llvm::reverseBits(stored) >> (64 - bitWidth(kind));
    case Intrinsic::Sign: return negative ? -1 : a.bits != 0 ? 1 : 0;
    default: return std::nullopt;
  }
}

std::optional<Scalar> foldComponent(const Expr& use, Scalar a, Scalar b, Scalar c) {
  const ScalarKind from = use.operand(0)->type->scalar;
  const ScalarKind to = use.type->scalar;
  if (use.is(Intrinsic::Select)) return a.bits != 0 ? b : c;
  if (use.is(Intrinsic::Bitcast)) {
    // A NaN's payload would not survive being held as a double.
    const Scalar cast = fromStoredBits(storedBits(a, from), to);
    return isFloat(to) && std::isnan(cast.asFloat()) ? std::nullopt : std::optional(cast);
  }
  if (isFloat(from)) {
    const std::optional<double> result = floatFunction(use.intrinsic, a.asFloat(), b.asFloat(), c.asFloat());
    return result ? std::optional(convertScalar(Scalar::ofFloat(*result), ScalarKind::Double, to)) : std::nullopt;
  }
  const std::optional<uint64_t> result = integerFunction(use.intrinsic, from, a, b, c);
  return result ? std::optional(convertScalar({*result}, ScalarKind::Int64, to)) : std::nullopt;
}

Scalar dot(ScalarKind kind, const Constant& left, const Constant& right) {
  Scalar sum = {0};
  for (const auto [x, y] : llvm::zip(left, right))
    sum = *foldBinary(BinaryOp::Add, kind, sum, *foldBinary(BinaryOp::Multiply, kind, x, y));
  return sum;
}

}  // namespace

std::optional<Constant> foldIntrinsic(const Expr& use, llvm::ArrayRef<Constant> operands) {
  if (operands.empty() || !use.type->isNumeric()) return std::nullopt;
  const Constant& first = operands[0];
  const ScalarKind kind = use.type->scalar;
  const auto isSet = [](Scalar value) { return value.bits != 0; };
  if (use.is(Intrinsic::All)) return Constant{Scalar::ofInt(llvm::all_of(first, isSet) ? 1 : 0)};
  if (use.is(Intrinsic::Any)) return Constant{Scalar::ofInt(llvm::any_of(first, isSet) ? 1 : 0)};
  if (use.is(Intrinsic::Dot)) return Constant{dot(kind, first, operands[1])};

  Constant result;
  if (use.is(Intrinsic::Length) || use.is(Intrinsic::Normalize)) {
    const double root = std::sqrt(dot(kind, first, first).asFloat());
    const Scalar length = convertScalar(Scalar::ofFloat(root), ScalarKind::Double, kind);
    if (use.is(Intrinsic::Length)) return Constant{length};
    for (const Scalar component : first) result.push_back(*foldBinary(BinaryOp::Divide, kind, component, length));
    return result;
  }
  for (unsigned index = 0; index < use.type->components(); ++index) {
    const auto at = [&](unsigned operand) {
      return operand < operands.size() && index < operands[operand].size() ? operands[operand][index] : Scalar{0};
    };
    const std::optional<Scalar> component = foldComponent(use, at(0), at(1), at(2));
    if (!component) return std::nullopt;
    result.push_back(*component);
  }
  return result;
}

}  // namespace hlsl2x::ir
