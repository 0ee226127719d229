#include "lower/analysis/float_ranges.h"

#include <algorithm>
#include <cmath>

#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;
using Range = std::optional<FloatRange>;

/// The most by which rounding to a half can change a number, as a share of it, with room to spare.
constexpr double kRoundingError = 1.0 / 256;
/// Below it, no float of any width overflows.
constexpr double kLargestFollowed = 65000;

Range spanning(std::initializer_list<double> values) { return FloatRange{std::min(values), std::max(values)}; }

}  // namespace

Range FloatRanges::of(const Expr* expr) {
  HLSL2X_ENSURE_STACK(of(expr));
  if (const auto found = known_.find(expr); found != known_.end()) return found->second;
  Range range = isFloat(expr->type->scalar) ? compute(expr) : std::nullopt;
  const double limit = expr->type->scalar == ScalarKind::Half || expr->minPrecision ? kLargestFollowed : 1e30;
  if (range && !(range->least >= -limit && range->most <= limit)) range.reset();
  return known_[expr] = range;
}

Range FloatRanges::compute(const Expr* expr) {
  switch (expr->kind) {
    case ExprKind::Literal: return spanning({expr->value.asFloat()});
    case ExprKind::Zero: return FloatRange{};
    case ExprKind::Splat:
    case ExprKind::Swizzle: return of(expr->operand(0));
    case ExprKind::Convert:
      return expr->operand(0)->type->scalar == ScalarKind::Bool ? FloatRange{0, 1} : of(expr->operand(0));
    case ExprKind::Unary: {
      const Range operand = expr->unary == UnaryOp::Negate ? of(expr->operand(0)) : std::nullopt;
      return operand ? spanning({-operand->least, -operand->most}) : std::nullopt;
    }
    case ExprKind::Binary: return ofArithmetic(expr);
    case ExprKind::Intrinsic: return ofIntrinsic(expr);
    default: return std::nullopt;
  }
}

Range FloatRanges::ofArithmetic(const Expr* expr) {
  if (!expr->is(BinaryOp::Add) && !expr->is(BinaryOp::Multiply)) return std::nullopt;
  const Range a = of(expr->operand(0)), b = a ? of(expr->operand(1)) : std::nullopt;
  if (!b) return std::nullopt;
  const Range exact = expr->is(BinaryOp::Add)
                          ? FloatRange{a->least + b->least, a->most + b->most}
                          : spanning({a->least * b->least, a->least * b->most, a->most * b->least, a->most * b->most});
  return FloatRange{exact->least - std::abs(exact->least) * kRoundingError,
                    exact->most + std::abs(exact->most) * kRoundingError};
}

Range FloatRanges::ofIntrinsic(const Expr* use) {
  switch (use->intrinsic) {
    case Intrinsic::Saturate:
    case Intrinsic::Step: return FloatRange{0, 1};
    case Intrinsic::Clamp: {
      const Range low = of(use->operand(1)), high = of(use->operand(2));
      return low && high ? spanning({low->least, high->least, high->most}) : std::nullopt;
    }
    case Intrinsic::Floor:
    case Intrinsic::Ceil:
    case Intrinsic::Round:
    case Intrinsic::Trunc: {
      const Range operand = of(use->operand(0));
      return operand ? spanning({std::floor(operand->least), std::ceil(operand->most)}) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

}  // namespace hlsl2x::lower
