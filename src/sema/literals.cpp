// Before HLSL 202x an unsuffixed number has no width. It is computed in 64 bits, and takes the type that its use asks
// for.
#include "ir/fold.h"
#include "sema/conversions.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using ir::ExprKind;
using ir::ScalarKind;
using syntax::Suffix;

ScalarKind floatKindOf(const Context& cx, Suffix suffix) {
  const bool conforming = cx.version() > kHlsl2021;
  if (suffix == Suffix::Long) return ScalarKind::Double;
  if (suffix == Suffix::Half && (conforming || cx.options.language.enable16BitTypes)) return cx.halfKind();
  return suffix != Suffix::None || conforming ? ScalarKind::Float : ScalarKind::LiteralFloat;
}

ScalarKind legacyIntegerKind(const syntax::Expr& number) {
  switch (number.suffix) {
    case Suffix::None: return ScalarKind::LiteralInt;
    case Suffix::Long: return number.decimal ? ScalarKind::Int : ScalarKind::UInt;
    case Suffix::LongLong: return ScalarKind::Int64;
    case Suffix::UnsignedLongLong: return ScalarKind::UInt64;
    default: return ScalarKind::UInt;
  }
}

/// C's rule: the first type that holds the value.
ScalarKind conformingIntegerKind(const syntax::Expr& number) {
  const Suffix suffix = number.suffix;
  const bool isUnsigned =
      suffix == Suffix::Unsigned || suffix == Suffix::UnsignedLong || suffix == Suffix::UnsignedLongLong;
  if (suffix == Suffix::None || suffix == Suffix::Unsigned) {
    if (!isUnsigned && number.integer <= INT32_MAX) return ScalarKind::Int;
    if ((isUnsigned || !number.decimal) && number.integer <= UINT32_MAX) return ScalarKind::UInt;
  }
  return isUnsigned || number.integer > INT64_MAX ? ScalarKind::UInt64 : ScalarKind::Int64;
}

/// The narrowest of int, uint and int64_t that holds every literal in the value.
ScalarKind naturalIntegerKind(const ir::Expr* value) {
  HLSL2X_ENSURE_STACK(naturalIntegerKind(value));
  if (value->is(ExprKind::Literal)) {
    const int64_t number = value->value.asInt();
    if (llvm::isInt<32>(number)) return ScalarKind::Int;
    return llvm::isUInt<32>(number) ? ScalarKind::UInt : ScalarKind::Int64;
  }
  ScalarKind widest = ScalarKind::Int;
  for (const ir::Expr* operand : value->operands)
    if (isLiteral(operand->type)) widest = std::max(widest, naturalIntegerKind(operand));
  return widest;
}

/// Whether the node only chooses among its operands or rearranges them, so that they can be converted in its place.
bool passesValuesOn(const ir::Expr* value) {
  return value->is(ExprKind::Conditional) || value->is(ExprKind::Splat) || value->is(ExprKind::Swizzle) ||
         value->is(ExprKind::Index) || value->is(ExprKind::Construct) || value->is(ir::BinaryOp::Comma) ||
         value->is(ir::Intrinsic::Select);
}

void retype(Context& cx, ir::Expr* value, ScalarKind kind) {
  value->type = ir::withScalar(value->type, kind);
  for (ir::Expr*& operand : value->operands)
    if (isLiteral(operand->type)) operand = settleAs(cx, operand, kind);
}

/// Gives each integer operation its `naturalIntegerKind`, from the leaves up, so that a long chain is walked once.
ir::Expr* settleIntegers(Context& cx, ir::Expr* value) {
  HLSL2X_ENSURE_STACK(settleIntegers(cx, value));
  if (value->is(ExprKind::Literal) || value->is(ExprKind::Convert) || passesValuesOn(value))
    return settleAs(cx, value, naturalIntegerKind(value));
  llvm::SmallVector<ir::Expr**, 3> settled;
  ScalarKind widest = ScalarKind::Int;
  for (ir::Expr*& operand : value->operands) {
    if (!isLiteral(operand->type)) continue;
    operand = settleIntegers(cx, operand);
    widest = std::max(widest, operand->type->scalar);
    settled.push_back(&operand);
  }
  for (ir::Expr** operand : settled) *operand = cx.at((*operand)->range).convert(*operand, widest);
  value->type = ir::withScalar(value->type, widest);
  return value;
}

}  // namespace

ir::Expr* analyseNumber(Context& cx, const syntax::Expr& number) {
  ir::Builder build = cx.at(number.range);
  if (number.is(syntax::ExprKind::Float)) {
    const ScalarKind kind = floatKindOf(cx, number.suffix);
    return build.literal(ir::scalarType(kind),
                         ir::convertScalar(ir::Scalar::ofFloat(number.real), ScalarKind::LiteralFloat, kind));
  }
  const ScalarKind kind = cx.version() > kHlsl2021 ? conformingIntegerKind(number) : legacyIntegerKind(number);
  return build.literal(ir::scalarType(kind), ir::convertScalar({number.integer}, ScalarKind::LiteralInt, kind));
}

const ir::Type* settledType(const ir::Expr* value) {
  if (!isLiteral(value->type)) return value->type;
  const bool isFloat = value->type->scalar == ScalarKind::LiteralFloat;
  return ir::withScalar(value->type, isFloat ? ScalarKind::Float : naturalIntegerKind(value));
}

ir::Expr* settle(Context& cx, ir::Expr* value) {
  return isLiteral(value->type) ? settleAs(cx, value, settledType(value)->scalar) : value;
}

ir::Expr* settleAs(Context& cx, ir::Expr* value, ScalarKind kind) {
  HLSL2X_ENSURE_STACK(settleAs(cx, value, kind));
  const ScalarKind from = value->type->scalar;
  if (from == kind) return value;
  if (value->is(ExprKind::Literal)) {
    value->value = ir::convertScalar(value->value, from, kind);
    value->type = ir::scalarType(kind);
    return value;
  }
  if (passesValuesOn(value)) {
    retype(cx, value, kind);
    return value;
  }
  ir::Builder build = cx.at(value->range);
  if (value->is(ExprKind::Convert)) return build.convert(value->operand(0), kind);
  // What depends on a condition is computed at run time: as in DXC, in 32 bits unless its use asks for more.
  if (from == ScalarKind::LiteralFloat)
    retype(cx, value, ir::isFloat(kind) && !isLiteral(kind) ? kind : ScalarKind::Float);
  else if (kind == ScalarKind::Int64 || kind == ScalarKind::UInt64)
    retype(cx, value, ScalarKind::Int64);
  else
    value = settleIntegers(cx, value);
  return build.convert(value, kind);
}

ir::Expr* foldLiterals(Context& cx, ir::Expr* operation) {
  const auto isKnown = [](const ir::Expr* operand) { return operand->is(ExprKind::Literal); };
  if (!llvm::all_of(operation->operands, isKnown)) return operation;
  const std::optional<ir::Constant> value = ir::evaluate(operation);
  return value ? cx.at(operation->range).constant(operation->type, *value) : operation;
}

}  // namespace hlsl2x::sema
