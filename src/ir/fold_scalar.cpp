// Arithmetic on single scalars.
#include <algorithm>
#include <cmath>
#include <limits>

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/MathExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"

namespace hlsl2x::ir {
namespace {

llvm::APFloat toHalf(double value) {
  llvm::APFloat half(value);
  bool inexact = false;
  half.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return half;
}

Scalar roundFloat(double value, ScalarKind kind) {
  // Processors differ in the sign of the NaN that they make.
  if (std::isnan(value)) return Scalar::ofFloat(std::numeric_limits<double>::quiet_NaN());
  if (bitWidth(kind) == 16) return Scalar::ofFloat(toHalf(value).convertToDouble());
  return Scalar::ofFloat(bitWidth(kind) == 32 ? static_cast<float>(value) : value);
}

Scalar wrapInteger(uint64_t value, ScalarKind kind) {
  const unsigned bits = bitWidth(kind);
  if (kind == ScalarKind::Bool) return {value != 0 ? 1U : 0U};
  return isSigned(kind) ? Scalar::ofInt(llvm::SignExtend64(value, bits)) : Scalar{value & llvm::maxUIntN(bits)};
}

/// Direct3D saturates, and turns NaN into zero.
Scalar truncateFloat(double value, ScalarKind kind) {
  const unsigned bits = bitWidth(kind);
  if (std::isnan(value)) return {0};
  if (!isSigned(kind)) {
    if (value >= std::ldexp(1.0, static_cast<int>(bits))) return {llvm::maxUIntN(bits)};
    return {value <= 0 ? 0 : static_cast<uint64_t>(value)};
  }
  const double limit = std::ldexp(1.0, static_cast<int>(bits) - 1);
  if (value >= limit) return Scalar::ofInt(llvm::maxIntN(bits));
  return Scalar::ofInt(static_cast<int64_t>(std::max(value, -limit)));
}

template <typename T>
Scalar compare(BinaryOp op, T left, T right) {
  const bool holds = op == BinaryOp::Less           ? left < right
                     : op == BinaryOp::LessEqual    ? left <= right
                     : op == BinaryOp::Greater      ? left > right
                     : op == BinaryOp::GreaterEqual ? left >= right
                     : op == BinaryOp::Equal        ? left == right
                                                    : left != right;
  return {holds ? 1U : 0U};
}

std::optional<double> floatArithmetic(BinaryOp op, double left, double right) {
  switch (op) {
    case BinaryOp::Add: return left + right;
    case BinaryOp::Subtract: return left - right;
    case BinaryOp::Multiply: return left * right;
    case BinaryOp::Divide: return left / right;
    case BinaryOp::Remainder: return std::fmod(left, right);
    default: return std::nullopt;
  }
}

std::optional<uint64_t> integerArithmetic(BinaryOp op, ScalarKind kind, Scalar left, Scalar right) {
  const unsigned count = right.bits & (bitWidth(kind) - 1);
  switch (op) {
    case BinaryOp::Add: return left.bits + right.bits;
    case BinaryOp::Subtract: return left.bits - right.bits;
    case BinaryOp::Multiply: return left.bits * right.bits;
    case BinaryOp::Divide:
    case BinaryOp::Remainder: {
      const bool divide = op == BinaryOp::Divide;
      if (right.bits == 0) return std::nullopt;
      if (!isSigned(kind)) return divide ? left.bits / right.bits : left.bits % right.bits;
      if (right.asInt() == -1) return divide ? 0 - left.bits : 0;  // The host traps on the least integer.
      return divide ? left.asInt() / right.asInt() : left.asInt() % right.asInt();
    }
    case BinaryOp::ShiftLeft: return left.bits << count;
    case BinaryOp::ShiftRight:
      return isSigned(kind) ? static_cast<uint64_t>(left.asInt() >> count) : left.bits >> count;
    case BinaryOp::And:
    case BinaryOp::LogicalAnd: return left.bits & right.bits;
    case BinaryOp::Or:
    case BinaryOp::LogicalOr: return left.bits | right.bits;
    case BinaryOp::Xor: return left.bits ^ right.bits;
    default: return std::nullopt;
  }
}

}  // namespace

Scalar convertScalar(Scalar value, ScalarKind from, ScalarKind to) {
  if (isFloat(from)) {
    if (to == ScalarKind::Bool) return {value.asFloat() != 0 ? 1U : 0U};
    return isFloat(to) ? roundFloat(value.asFloat(), to) : truncateFloat(value.asFloat(), to);
  }
  if (!isFloat(to)) return wrapInteger(value.bits, to);
  // Straight to float, since rounding a 64-bit integer twice can differ from rounding it once.
  if (bitWidth(to) == 32)
    return Scalar::ofFloat(isSigned(from) ? static_cast<float>(value.asInt()) : static_cast<float>(value.bits));
  return roundFloat(isSigned(from) ? static_cast<double>(value.asInt()) : static_cast<double>(value.bits), to);
}

uint64_t storedBits(Scalar value, ScalarKind kind) {
  if (isFloat(kind) && bitWidth(kind) == 16) return toHalf(value.asFloat()).bitcastToAPInt().getZExtValue();
  if (isFloat(kind) && bitWidth(kind) == 32) return std::bit_cast<uint32_t>(static_cast<float>(value.asFloat()));
  return value.bits & llvm::maxUIntN(bitWidth(kind));
}

Scalar fromStoredBits(uint64_t bits, ScalarKind kind) {
  if (!isFloat(kind)) return wrapInteger(bits, kind);
  if (bitWidth(kind) == 16)
    return Scalar::ofFloat(llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, bits & 0xFFFF)).convertToDouble());
  return bitWidth(kind) == 32 ? Scalar::ofFloat(std::bit_cast<float>(static_cast<uint32_t>(bits))) : Scalar{bits};
}

std::optional<Scalar> foldBinary(BinaryOp op, ScalarKind kind, Scalar left, Scalar right) {
  if (isComparison(op)) {
    if (isFloat(kind)) return compare(op, left.asFloat(), right.asFloat());
    return isSigned(kind) ? compare(op, left.asInt(), right.asInt()) : compare(op, left.bits, right.bits);
  }
  if (isFloat(kind)) {
    const std::optional<double> result = floatArithmetic(op, left.asFloat(), right.asFloat());
    return result ? std::optional(roundFloat(*result, kind)) : std::nullopt;
  }
  const std::optional<uint64_t> result = integerArithmetic(op, kind, left, right);
  return result ? std::optional(wrapInteger(*result, kind)) : std::nullopt;
}

}  // namespace hlsl2x::ir
