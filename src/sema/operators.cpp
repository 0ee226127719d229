#include "ir/queries.h"
#include "sema/calls.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/types.h"
#include "support/one_of.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using ir::BinaryOp;
using ir::ExprKind;
using ir::ScalarKind;
using syntax::Operator;

HLSL2X_ERROR(NotNumeric, "operand-type", "operator '{0}' needs a scalar, vector or matrix, not '{1}'");
HLSL2X_ERROR(NotInteger, "operand-type", "operator '{0}' needs integers, not '{1}'");
HLSL2X_ERROR(BadModifiedType, "operand-type", "operator '{0}' cannot change a '{1}'");
HLSL2X_ERROR(Mismatch, "operand-mismatch", "operator '{0}' cannot combine '{1}' and '{2}'");
HLSL2X_ERROR(MinPrecisionDivision, "operand-type",
             "signed minimum-precision integers cannot be divided; cast to 'int'");
HLSL2X_ERROR(DoubleRemainder, "operand-type", "operator '%' does not take doubles; cast to 'float'");
HLSL2X_ERROR(VectorLogic, "vector-logic",
             "operator '{0}' short-circuits, so it can test only scalars; for '{1}' use '{2}'");
HLSL2X_ERROR(LoadIsCopy, "not-assignable", "'Load' gives a copy, so it cannot be written; use a subscript");
HLSL2X_NOTE(WriteInstead, "write it as a call");
HLSL2X_WARNING(AmbiguousShift, "ambig-lit-shift",
               "the type of this shift is taken from its count; give the number a suffix such as 'u', or a cast");

static_assert(static_cast<int>(Operator::Comma) == static_cast<int>(BinaryOp::Comma),
              "the binary operators of the two trees are in the same order");
BinaryOp binaryOpOf(Operator op) { return static_cast<BinaryOp>(op); }

llvm::StringRef operatorOf(const syntax::Expr& expr) {
  return expr.is(syntax::ExprKind::Conditional) ? "?:" : syntax::spellingOf(expr.op);
}

ir::Expr* refuseVectorLogic(Context& cx, const syntax::Expr& expr, const ir::Type* tested, llvm::StringRef function) {
  Report& report = cx.report(expr.location, VectorLogic, operatorOf(expr), tested, function);
  const std::string replacement = spellAsCall(function, expr.operands);
  if (!replacement.empty()) report.note(expr.range, WriteInstead).notes.back().suggest(replacement);
  return cx.at(expr.range).error();
}

bool requireArithmetic(Context& cx, const syntax::Expr& expr, const ir::Expr* operand, bool integersOnly) {
  const bool isEquality = expr.op == Operator::Equal || expr.op == Operator::NotEqual;
  const bool isClosedEnum = followsDxc(cx) && !isEquality && isScopedEnum(cx, operand->type);
  if (!isArithmetic(operand->type) || isClosedEnum)
    cx.report(expr.location, NotNumeric, operatorOf(expr), operand->type);
  else if (integersOnly && ir::isFloat(operand->type->scalar))
    cx.report(expr.location, NotInteger, operatorOf(expr), settledType(operand));
  else
    return true;
  return false;
}

/// Before HLSL 2021, `&&`, `||` and `?:` evaluate all their operands. Gives whether nobody could tell if they did not.
bool canBeSkipped(const ir::Expr* expr) {
  HLSL2X_ENSURE_STACK(canBeSkipped(expr));
  if (expr->is(ExprKind::Conditional) || ir::isLogic(expr)) return canBeSkipped(expr->operand(0));
  if (expr->is(ExprKind::Assign) || expr->is(ExprKind::Call) || expr->is(ExprKind::Sequence) || ir::isIncrement(expr))
    return false;
  if (expr->is(ExprKind::Intrinsic)) {
    if (ir::infoOf(expr->intrinsic).effects > ir::Effects::Reads) return false;
    for (unsigned index = 0; index < expr->operands.size(); ++index)
      if (expr->given(index) && ir::writesOperand(expr, index)) return false;
  }
  return llvm::all_of(expr->operands, canBeSkipped);
}

/// The kind in which the operator computes, or none after an error.
std::optional<ScalarKind> operationKind(Context& cx, const syntax::Expr& expr, const ir::Expr* left,
                                        const ir::Expr* right) {
  const BinaryOp op = binaryOpOf(expr.op);
  const bool integersOnly = isShift(op) || isBitwise(op);
  if (!requireArithmetic(cx, expr, left, integersOnly) || !requireArithmetic(cx, expr, right, integersOnly))
    return std::nullopt;
  if ((isScopedEnum(cx, left->type) || isScopedEnum(cx, right->type)) &&
      (left->type != right->type || !ir::isComparison(op))) {
    cx.report(expr.location, Mismatch, syntax::spellingOf(expr.op), settledType(left), settledType(right));
    return std::nullopt;
  }

  ScalarKind kind = isShift(op) ? left->type->scalar : commonKind(left->type, right->type);
  if (isShift(op) && isLiteral(kind) && !isLiteral(right->type)) {
    cx.report(expr.location, AmbiguousShift);
    kind = right->type->scalar == ScalarKind::UInt ? ScalarKind::UInt : ScalarKind::Int;
  }
  if (kind == ScalarKind::Bool && !isBitwise(op) && !ir::isComparison(op)) kind = ScalarKind::Int;
  if (op != BinaryOp::Divide && op != BinaryOp::Remainder) return kind;

  if (kind == ScalarKind::Min12Int || kind == ScalarKind::Min16Int)
    cx.report(expr.location, MinPrecisionDivision);
  else if (kind == ScalarKind::Double && op == BinaryOp::Remainder)
    cx.report(expr.location, DoubleRemainder);
  return kind;
}

ir::Expr* convertOperand(Context& cx, ir::Expr* operand, const ir::Type* type) {
  return convert(cx, coerce(cx, operand, withoutEnum(operand->type)), type);
}

/// A count is converted without a warning, since only its low bits matter.
ir::Expr* convertRight(Context& cx, BinaryOp op, ir::Expr* right, const ir::Type* type) {
  return isShift(op) && canConvert(cx, right->type, type) ? coerce(cx, right, type) : convertOperand(cx, right, type);
}

const ir::Type* operationShape(Context& cx, const syntax::Expr& expr, const ir::Expr* left, const ir::Expr* right) {
  const ir::Type* shape = commonShape(withoutEnum(left->type), withoutEnum(right->type));
  if (!shape) cx.report(expr.location, Mismatch, operatorOf(expr), settledType(left), settledType(right));
  return shape;
}

ir::Expr* analyseLogical(Context& cx, const syntax::Expr& expr, ir::Expr* left, ir::Expr* right) {
  ir::Builder build = cx.at(expr.range);
  if (!requireArithmetic(cx, expr, left, false) || !requireArithmetic(cx, expr, right, false)) return build.error();
  const ir::Type* shape = operationShape(cx, expr, left, right);
  if (!shape) return build.error();
  const bool isAnd = expr.op == Operator::LogicalAnd;
  if (cx.version() >= kHlsl2021 && (!withoutEnum(left->type)->isScalar() || !withoutEnum(right->type)->isScalar())) {
    return refuseVectorLogic(cx, expr, (withoutEnum(left->type)->isScalar() ? right : left)->type,
                             isAnd ? "and" : "or");
  }
  const ir::Type* type = ir::withScalar(shape, ScalarKind::Bool);
  left = convert(cx, left, type);
  right = convert(cx, right, type);
  if (isError(left) || isError(right)) return build.error();
  if (type->isScalar() && (cx.version() >= kHlsl2021 || canBeSkipped(right)))
    return build.binary(binaryOpOf(expr.op), left, right);
  return build.binary(isAnd ? BinaryOp::And : BinaryOp::Or, left, right);
}

ir::Expr* analyseComma(Context& cx, const syntax::Expr& expr, ir::Expr* left, ir::Expr* right) {
  // An element of a heap stays outermost until its use gives it a type.
  ir::Expr*& last = isHeapElement(cx, right->type) ? right->operand(0) : right;
  last = cx.at(expr.range).binary(BinaryOp::Comma, discardValue(cx, left), last);
  return right;
}

/// The bools behind the int that `&`, `|` or `^` made of them.
ir::Expr* asBoolsIfLogic(ir::Expr* operand) {
  const bool wasBools = operand->is(ExprKind::Convert) && operand->type->scalar == ScalarKind::Int &&
                        operand->operand(0)->type->scalar == ScalarKind::Bool;
  return wasBools ? operand->operand(0) : operand;
}

ir::Expr* analyseArithmetic(Context& cx, const syntax::Expr& expr, ir::Expr* left, ir::Expr* right) {
  ir::Builder build = cx.at(expr.range);
  const BinaryOp op = binaryOpOf(expr.op);
  if (isBitwise(op) && asBoolsIfLogic(left)->type->scalar == ScalarKind::Bool &&
      asBoolsIfLogic(right)->type->scalar == ScalarKind::Bool) {
    left = asBoolsIfLogic(left);
    right = asBoolsIfLogic(right);
  }
  const std::optional<ScalarKind> kind = operationKind(cx, expr, left, right);
  const ir::Type* shape = kind ? operationShape(cx, expr, left, right) : nullptr;
  if (!shape) return build.error();

  const ir::Type* sharedEnum = left->type == right->type && left->type->isEnum() ? left->type : nullptr;
  const ir::Type* type = ir::withScalar(shape, *kind);
  left = convertOperand(cx, left, type);
  right = convertRight(cx, op, right, type);
  if (isError(left) || isError(right)) return build.error();

  ir::Expr* result = build.binary(op, left, right);
  if (isLiteral(*kind)) result = foldLiterals(cx, result);
  if (!ir::isComparison(op)) {
    if (sharedEnum) return coerce(cx, result, sharedEnum);
    return *kind == ScalarKind::Bool ? coerce(cx, result, ScalarKind::Int) : result;
  }
  if (isLiteral(*kind) && result->is(ExprKind::Binary)) {
    const ScalarKind settled = commonKind(settledType(left)->scalar, settledType(right)->scalar);
    for (ir::Expr*& operand : result->operands) operand = settleAs(cx, operand, settled);
  }
  return result;
}

/// The tree has one form for `buffer[i]` and `buffer.Load(i)`, but only the first names the element. A write to the
/// second is an error, except that DXC lets it change a copy.
ir::Expr* placeToChange(Context& cx, const syntax::Expr& written, ir::Expr* place, ir::Block& before) {
  const syntax::Expr* root = &written;
  while (isOneOf(root->kind, syntax::ExprKind::Member, syntax::ExprKind::Index, syntax::ExprKind::Parentheses))
    root = root->operands[0];
  const ir::Expr* buffer = root->is(syntax::ExprKind::Call) ? ir::accessedBuffer(place) : nullptr;
  if (!buffer || !buffer->type->is(ir::ObjectKind::StructuredBuffer)) return place;
  const syntax::Expr& callee = *root->operands[0];
  if (!callee.is(syntax::ExprKind::Member) || callee.name->text() != "Load" ||
      buffer->range.end != callee.operands[0]->range.end)
    return place;
  if (!followsDxc(cx)) return cx.fail(callee.location, LoadIsCopy);
  ir::Builder build = cx.at(place->range);
  return build.use(build.local(before, "loaded", place->type, place));
}

ir::Expr* analyseIncrement(Context& cx, const syntax::Expr& expr, ir::Expr* operand) {
  if (isError(operand)) return operand;
  if (operand->type->isEnum() || operand->type->scalar == ScalarKind::Bool)
    return cx.fail(expr.location, BadModifiedType, syntax::spellingOf(expr.op), operand->type);
  ir::Builder build = cx.at(expr.range);
  if (!requireWritable(cx, operand, expr.location)) return build.error();
  switch (expr.op) {
    case Operator::PreIncrement: return build.unary(ir::UnaryOp::PreIncrement, operand);
    case Operator::PreDecrement: return build.unary(ir::UnaryOp::PreDecrement, operand);
    case Operator::PostIncrement: return build.unary(ir::UnaryOp::PostIncrement, operand);
    default: return build.unary(ir::UnaryOp::PostDecrement, operand);
  }
}

bool isDeclaredCoherent(const ir::Expr* place) {
  while (place->is(ExprKind::Index)) place = place->operand(0);
  if (place->is(ExprKind::Member))
    return place->operand(0)->type->record->fields[place->field].annotations->globallyCoherent;
  return place->is(ExprKind::Variable) && place->variable->annotations->globallyCoherent;
}

ir::Expr* analyseCompound(Context& cx, const syntax::Expr& expr, ir::Expr* destination, ir::Expr* value) {
  ir::Builder build = cx.at(expr.range);
  const BinaryOp op = binaryOpOf(expr.op);
  const std::optional<ScalarKind> kind = operationKind(cx, expr, destination, value);
  if (!kind) return build.error();
  const bool leavesEnum = followsDxc(cx) && destination->type->isEnum() && value->type != destination->type;
  if (leavesEnum || (destination->type->scalar == ScalarKind::Bool && !isBitwise(op)))
    return cx.fail(expr.location, BadModifiedType, (syntax::spellingOf(expr.op) + "=").str(), destination->type);
  if (!isShift(op) && value->type->isNumeric() && value->type->scalar == *kind)
    warnOfNarrowing(cx, value, destination->type);
  value = convertRight(cx, op, value, ir::withScalar(withoutEnum(destination->type), *kind));
  return isError(value) ? value : build.assign(destination, value, op);
}

ir::Expr* assign(Context& cx, const syntax::Expr& expr, ir::Expr* destination, ir::Expr* value) {
  ir::Builder build = cx.at(expr.range);
  ir::Block before;
  destination = placeToChange(cx, *expr.operands[0], destination, before);
  if (isError(destination)) return destination;
  destination = placeAfterEffects(cx, destination, before);
  if (!requireWritable(cx, destination, expr.location) || isError(value)) return build.error();
  if (expr.op != Operator::None)
    return build.sequence(std::move(before), analyseCompound(cx, expr, destination, value));

  value = convert(cx, value, destination->type);
  if (isError(value)) return value;
  if (value->type->isResource()) passCoherence(cx, value, isDeclaredCoherent(destination));
  return build.sequence(std::move(before), build.assign(destination, value));
}

/// `(float3x3)world = rotation` changes a copy of that part, and stores it back.
ir::Expr* assignToCast(Context& cx, const syntax::Expr& expr, const syntax::Expr& left) {
  const ir::Type* view = resolveCompleteType(cx, *left.type).type;
  ir::Expr* place = analyseExpr(cx, *left.operands[0]);
  ir::Expr* value = analyseExpr(cx, *expr.operands[1]);
  if (!isPartialView(place->type, view)) return assign(cx, expr, cast(cx, place, view, left.range), value);

  ir::Builder build = cx.at(expr.range);
  const bool isCompound = expr.op != Operator::None;
  value = isCompound ? settle(cx, value) : convert(cx, value, view);
  if (!requireWritable(cx, place, expr.location) || isError(value)) return build.error();
  if (isCompound && !requireArithmetic(cx, expr, value, false)) return build.error();
  ir::Block steps;
  value = build.save(steps, value);
  place = build.pinPlace(steps, place, false);
  if (isCompound) {
    ir::Variable* part = build.local(steps, "part", view, build.convert(build.clone(place), view));
    ir::Expr* change = analyseCompound(cx, expr, build.use(part), value);
    if (isError(change)) return change;
    steps.push_back(build.run(change));
    value = build.use(part);
  }
  storeThroughView(cx, place, value, steps);
  return build.sequence(std::move(steps), value);
}

ir::Expr* chooseNumbers(Context& cx, const syntax::Expr& expr, ir::Expr* condition, ir::Expr* then,
                        ir::Expr* otherwise) {
  ir::Builder build = cx.at(expr.range);
  const ir::Type* shape = operationShape(cx, expr, then, otherwise);
  if (!shape) return build.error();
  const ir::Type* tested = condition->type;
  if (shape->components() == 1) {
    shape = tested->components() == 1 ? ir::boolType() : tested;
  } else if (tested->components() != 1 && (tested->rows != shape->rows || tested->columns != shape->columns)) {
    return cx.fail(expr.location, Mismatch, "?:", tested, shape);
  }
  const bool sameEnum = then->type->isEnum() && then->type == otherwise->type && shape->isScalar();
  const ir::Type* type = sameEnum ? then->type : ir::withScalar(shape, commonKind(then->type, otherwise->type));
  then = convert(cx, then, type);
  otherwise = convert(cx, otherwise, type);
  if (isError(then) || isError(otherwise)) return build.error();

  if (tested->components() == 1 && (cx.version() >= kHlsl2021 || (canBeSkipped(then) && canBeSkipped(otherwise)))) {
    ir::Expr* result = build.conditional(coerce(cx, condition, ir::boolType()), then, otherwise);
    return isLiteral(type) ? foldLiterals(cx, result) : result;
  }
  condition = coerce(cx, condition, ir::withScalar(shape, ScalarKind::Bool));
  const ir::Type* plain = withoutEnum(type);
  return coerce(
      cx,
      build.intrinsic(ir::Intrinsic::Select, plain, {condition, coerce(cx, then, plain), coerce(cx, otherwise, plain)}),
      type);
}

}  // namespace

ir::Expr* analyseUnary(Context& cx, const syntax::Expr& expr) {
  ir::Builder build = cx.at(expr.range);
  ir::Expr* operand = analyseExpr(cx, *expr.operands[0]);
  if (isError(operand)) return operand;
  if (operand->type->isStruct())
    if (ir::Expr* call = callOperator(cx, expr, expr.op, {operand})) return call;
  if (!requireArithmetic(cx, expr, operand, expr.op == Operator::Complement)) return build.error();
  if (isOneOf(expr.op, Operator::PreIncrement, Operator::PreDecrement, Operator::PostIncrement,
              Operator::PostDecrement)) {
    ir::Block before;
    operand = placeToChange(cx, *expr.operands[0], operand, before);
    ir::Expr* result = analyseIncrement(cx, expr, placeAfterEffects(cx, operand, before));
    return build.sequence(std::move(before), result);
  }

  const ir::Type* written = operand->type;
  if (expr.op == Operator::Not) {
    operand = convert(cx, operand, ir::withScalar(withoutEnum(written), ScalarKind::Bool));
    return isError(operand) ? operand : foldLiterals(cx, build.unary(ir::UnaryOp::Not, operand));
  }
  operand = coerce(cx, operand, written->scalar == ScalarKind::Bool ? ScalarKind::Int : written->scalar);
  if (expr.op == Operator::Plus) return operand;
  const bool negates = expr.op == Operator::Negate;
  if (negates && operand->is(ExprKind::Literal) && ir::isFloat(written->scalar))
    return build.literal(written, ir::Scalar::ofFloat(-operand->value.asFloat()));
  ir::Expr* result = build.unary(negates ? ir::UnaryOp::Negate : ir::UnaryOp::Complement, operand);
  if (negates || isLiteral(written)) result = foldLiterals(cx, result);
  return written->isEnum() ? coerce(cx, result, written) : result;
}

ir::Expr* analyseBinary(Context& cx, const syntax::Expr& expr) {
  ir::Expr* left = analyseExpr(cx, *expr.operands[0]);
  ir::Expr* right = analyseExpr(cx, *expr.operands[1]);
  if (isError(left) || isError(right)) return cx.at(expr.range).error();
  if (!left->type->isNumeric() || !right->type->isNumeric())
    if (ir::Expr* call = callOperator(cx, expr, expr.op, {left, right})) return call;
  if (expr.op == Operator::Comma) return analyseComma(cx, expr, left, right);
  if (expr.op == Operator::LogicalAnd || expr.op == Operator::LogicalOr) return analyseLogical(cx, expr, left, right);
  return analyseArithmetic(cx, expr, left, right);
}

ir::Expr* analyseAssignment(Context& cx, const syntax::Expr& expr) {
  const syntax::Expr& left = withoutParentheses(*expr.operands[0]);
  if (left.is(syntax::ExprKind::Cast)) return assignToCast(cx, expr, left);
  ir::Expr* destination = analyseExpr(cx, left);
  return assign(cx, expr, destination, analyseExpr(cx, *expr.operands[1]));
}

ir::Expr* analyseConditional(Context& cx, const syntax::Expr& expr) {
  ir::Builder build = cx.at(expr.range);
  ir::Expr* condition = analyseExpr(cx, *expr.operands[0]);
  ir::Expr* then = analyseExpr(cx, *expr.operands[1]);
  ir::Expr* otherwise = analyseExpr(cx, *expr.operands[2]);
  if (isError(condition) || isError(then) || isError(otherwise) || !requireArithmetic(cx, expr, condition, false))
    return build.error();
  // In HLSL 202x a choice between scalars follows C++, which converts its condition to one bool.
  if (cx.version() > kHlsl2021 && then->type->isScalar() && otherwise->type->isScalar() && !condition->type->isEnum())
    condition = convert(cx, condition, ir::boolType());
  if (cx.version() >= kHlsl2021 && !withoutEnum(condition->type)->isScalar())
    return refuseVectorLogic(cx, expr, condition->type, "select");
  if (isArithmetic(then->type) && isArithmetic(otherwise->type))
    return chooseNumbers(cx, expr, condition, then, otherwise);

  for (const ir::Expr* arm : {then, otherwise})
    if (!arm->type->isObject() && !arm->type->isVoid() && !isHeapElement(cx, arm->type) &&
        !requireArithmetic(cx, expr, arm, false))
      return build.error();
  const auto adapts = [&](ir::Expr*& arm, const ir::Type* type) {
    if (!type->isResource() || !canConvert(cx, arm->type, type, Conversion::Implicit)) return false;
    arm = coerce(cx, arm, type);
    return true;
  };
  const bool agree = then->type == otherwise->type || adapts(otherwise, then->type) || adapts(then, otherwise->type);
  if (!agree || condition->type->components() != 1)
    return cx.fail(expr.location, Mismatch, "?:", settledType(then), settledType(otherwise));
  condition = coerce(cx, condition, ir::boolType());
  if (isHeapElement(cx, then->type)) {
    then->operand(0) = build.conditional(condition, then->operand(0), otherwise->operand(0));
    return then;
  }
  if (then->type->isVoid())
    return build.sequence({build.branch(condition, {build.run(then)}, {build.run(otherwise)})}, nullptr);
  return build.conditional(condition, then, otherwise);
}

}  // namespace hlsl2x::sema
