#include "lower/expressions/formulas.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "lower/analysis/integer_ranges.h"
#include "lower/rewrites.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {

using namespace ir;

bool Formulas::mayBeNan(const Expr* value) const {
  HLSL2X_ENSURE_STACK(mayBeNan(value));
  if (support_.nanOperands || !isFloat(value->type->scalar) || numbers_.contains(value)) return false;
  if (value->is(ExprKind::Splat) || value->is(ExprKind::Convert)) return mayBeNan(value->operand(0));
  const std::optional<Constant> known = evaluate(value);
  return !known || llvm::any_of(*known, [](Scalar each) { return std::isnan(each.asFloat()); });
}

bool Formulas::needsFormula(const Expr* use) const {
  const auto takesNan = [&] { return llvm::any_of(use->operands, [&](const Expr* each) { return mayBeNan(each); }); };
  switch (use->intrinsic) {
    case Intrinsic::Lerp:
    case Intrinsic::SmoothStep: return true;
    case Intrinsic::Pow: return isSquare(use);
    case Intrinsic::Clamp:
      return holdsForAny(use->operand(1), BinaryOp::Greater, use->operand(2)) != false || takesNan();
    case Intrinsic::Min:
    case Intrinsic::Max:
    case Intrinsic::Saturate: return takesNan();
    default: return false;
  }
}

Expr* Formulas::restate(Expr* use) {
  if (!needsFormula(use)) return nullptr;
  b_.at(use);
  if (const std::optional<Constant> value = evaluate(use)) return b_.constant(use->type, *value);
  const llvm::SaveAndRestore precision(minPrecision_, use->minPrecision);
  if (use->is(Intrinsic::Pow)) use->operands = use->operands.take_front(1);
  const bool picks = use->is(Intrinsic::Min) || use->is(Intrinsic::Max);
  // With the constant last, a driver can drop the test for a NaN.
  if (picks && literalValue(use->operand(0))) std::swap(use->operand(0), use->operand(1));
  const bool givesNumber =
      use->is(Intrinsic::Saturate) || ((picks || use->is(Intrinsic::Clamp)) && !mayBeNan(use->operands.back()));

  const std::optional<FloatRange> range = support_.saturatingConversions ? std::nullopt : ranges_.of(use);
  Expr* result = nullptr;
  if (support_.formulasAsFunctions && !(use->is(Intrinsic::Pow) && isSimple(use->operand(0)))) {
    result = callFunction(use);
  } else {
    Block setup;
    if (!use->is(Intrinsic::Clamp)) makeReusable(b_, setup, use->operands);
    result = formula(use->intrinsic, use->operands, setup);
    result = b_.sequence(std::move(setup), result);
  }
  if (givesNumber) numbers_.insert(result);
  if (range) ranges_.set(result, range);
  return result;
}

Expr* Formulas::restateConversion(Expr* conversion) {
  Expr* value = conversion->operand(0);
  const Type* type = conversion->type;
  if (support_.saturatingConversions || !isFloat(value->type->scalar) || !isInteger(type->scalar)) return nullptr;
  b_.at(conversion);
  if (const std::optional<Constant> known = evaluate(conversion)) return b_.constant(type, *known);
  const IntegerRange limits = IntegerRange::of(type->scalar);
  const std::optional<FloatRange> range = ranges_.of(value);
  if (range && range->least >= limits.least && range->most < limits.most) return nullptr;

  // A half cannot hold the limits.
  if (value->type->scalar == ScalarKind::Half) value = b_.convert(value, ScalarKind::Float);
  const llvm::SaveAndRestore precision(minPrecision_, false);
  if (!support_.formulasAsFunctions) {
    Block setup;
    Expr* result = saturatingConversion(b_.reusable(setup, value), type);
    return b_.sequence(std::move(setup), result);
  }
  Function*& function = conversions_[{value->type, type}];
  if (function == nullptr) {
    function = b_.module.addFunction(b_.module.arena.save("hlsl_" + nameOf(type->scalar)), type, b_.range);
    function->defined = true;
    Expr* result = saturatingConversion(b_.use(b_.addParameter(function, "a", value->type)), type);
    function->body.push_back(b_.statement(StmtKind::Return, result));
  }
  return b_.at(conversion).call(function, value);
}

/// What is converted is always in range, since SPIR-V allows nothing else even where the result is not used.
Expr* Formulas::saturatingConversion(Expr* value, const Type* result) {
  const Type* type = value->type;
  const bool hasSign = isSigned(result->scalar);
  const int bits = static_cast<int>(bitWidth(result->scalar)) - (hasSign ? 1 : 0);
  const int digits =
      type->scalar == ScalarKind::Double ? std::numeric_limits<double>::digits : std::numeric_limits<float>::digits;
  const double end = std::ldexp(1.0, bits);

  Expr* number = b_.clone(value);
  // Otherwise the clamp gives a NaN its lower bound, which is zero.
  if (hasSign || !support_.nanOperands) {
    Expr* isNan = apply(Intrinsic::IsNan, withScalar(type, ScalarKind::Bool), b_.clone(value));
    numbers_.insert(number = choose(isNan, b_.zero(type), number));
  }
  Expr* largest = b_.number(type, end - std::ldexp(1.0, std::max(bits - digits, 0)));
  Expr* inRange = apply(Intrinsic::Clamp, type, {number, b_.number(type, hasSign ? -end : 0), largest});
  Expr* converted = b_.convert(inRange, result);
  if (bits <= digits) return converted;
  return choose(b_.binary(BinaryOp::GreaterEqual, b_.clone(value), b_.number(type, end)),
                b_.literal(result, {llvm::maxUIntN(bits)}), converted);
}

Expr* Formulas::callFunction(Expr* use) {
  ExprList arguments;
  std::vector<const Type*> types = {use->type};
  for (Expr* operand : use->operands) {
    arguments.push_back(operand->is(ExprKind::Splat) && operand != use->operand(0) ? operand->operand(0) : operand);
    types.push_back(arguments.back()->type);
  }
  Function*& function = functions_[{use->intrinsic, use->minPrecision, std::move(types)}];
  if (function == nullptr) {
    const llvm::StringRef stem = use->is(Intrinsic::Pow) ? "square" : infoOf(use->intrinsic).name;
    function = b_.module.addFunction(b_.module.arena.save("hlsl_" + stem + (use->minPrecision ? "16" : "")), use->type,
                                     b_.range);
    function->defined = true;
    function->minPrecision = use->minPrecision;
    ExprList operands;
    for (const Expr* argument : arguments) {
      Variable* parameter = b_.addParameter(function, llvm::Twine("abc"[operands.size()]), argument->type);
      parameter->minPrecision = use->minPrecision;
      operands.push_back(b_.convert(b_.use(parameter), use->type));
    }
    Expr* result = formula(use->intrinsic, operands, function->body);
    function->body.push_back(b_.statement(StmtKind::Return, result));
  }
  return b_.at(use).call(function, arguments);
}

Expr* Formulas::apply(Intrinsic intrinsic, const Type* result, llvm::ArrayRef<Expr*> operands) {
  Expr* use = b_.intrinsic(intrinsic, result, operands);
  use->minPrecision = minPrecision_;
  finish_(use);
  return use;
}

Expr* Formulas::choose(Expr* condition, Expr* then, Expr* otherwise) {
  if (condition->type->isScalar()) return b_.conditional(condition, then, otherwise);
  return apply(Intrinsic::Select, then->type, {condition, then, otherwise});
}

Expr* Formulas::formula(Intrinsic intrinsic, llvm::ArrayRef<Expr*> operands, Block& setup) {
  const Type* type = operands.front()->type;
  const auto operand = [&](unsigned index) { return b_.clone(operands[index]); };
  const auto compute = [&](BinaryOp op, Expr* left, Expr* right) {
    Expr* result = b_.binary(op, left, right);
    result->minPrecision = minPrecision_;
    return result;
  };
  const auto minus = [&](Expr* left, Expr* right) { return compute(BinaryOp::Subtract, left, right); };
  const auto times = [&](Expr* left, Expr* right) { return compute(BinaryOp::Multiply, left, right); };
  switch (intrinsic) {
    case Intrinsic::Lerp: return compute(BinaryOp::Add, operand(0), times(operand(2), minus(operand(1), operand(0))));
    case Intrinsic::Pow: return times(operand(0), operand(0));
    case Intrinsic::Clamp:
      return apply(Intrinsic::Min, type, {apply(Intrinsic::Max, type, operands.take_front(2)), operands[2]});
    case Intrinsic::SmoothStep: {
      Expr* share = compute(BinaryOp::Divide, minus(operand(2), operand(0)), minus(operand(1), operand(0)));
      Variable* t = b_.local(setup, "t", type, apply(Intrinsic::Saturate, type, share));
      t->minPrecision = minPrecision_;
      return times(b_.use(t), times(b_.use(t), minus(b_.number(type, 3), times(b_.number(type, 2), b_.use(t)))));
    }
    case Intrinsic::Saturate: {
      Expr* positive = choose(b_.binary(BinaryOp::Greater, operand(0), b_.zero(type)), operand(0), b_.zero(type));
      numbers_.insert(positive);
      return apply(Intrinsic::Min, type, {positive, b_.number(type, 1)});
    }
    default: {
      Expr* wins = b_.binary(intrinsic == Intrinsic::Min ? BinaryOp::Less : BinaryOp::Greater, operand(0), operand(1));
      return choose(apply(Intrinsic::IsNan, wins->type, operand(1)), operand(0), choose(wins, operand(0), operand(1)));
    }
  }
}

}  // namespace hlsl2x::lower
