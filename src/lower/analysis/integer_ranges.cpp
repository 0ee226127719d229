#include "lower/analysis/integer_ranges.h"

#include <algorithm>
#include <cmath>

#include "ir/elementary_functions.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

constexpr IntegerRange kUnknown = {-HUGE_VAL, HUGE_VAL};
/// Direct3D's limits.
constexpr double kMostThreadsInGroup = 1024, kMostGroups = 65535, kMostTexelsInRow = 1 << 27;

bool holdsIntegers(const Type* type) {
  type = type->withoutArrays();
  return type->isNumeric() && !isFloat(type->scalar);
}

IntegerRange exactly(Scalar value, ScalarKind kind) {
  const double number = isSigned(kind) ? static_cast<double>(value.asInt()) : static_cast<double>(value.bits);
  return {number, number};
}

IntegerRange either(IntegerRange a, IntegerRange b) { return {std::min(a.least, b.least), std::max(a.most, b.most)}; }
IntegerRange lesser(IntegerRange a, IntegerRange b) { return {std::min(a.least, b.least), std::min(a.most, b.most)}; }
IntegerRange greater(IntegerRange a, IntegerRange b) { return {std::max(a.least, b.least), std::max(a.most, b.most)}; }
double magnitudeOf(IntegerRange range) { return std::max(-range.least, range.most); }

IntegerRange product(IntegerRange a, IntegerRange b) {
  const auto [least, most] = std::minmax({a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most});
  return {least, most};
}

}  // namespace

IntegerRange IntegerRange::of(ScalarKind kind) {
  if (kind == ScalarKind::Bool) return {0, 1};
  const double count = ir::elementary::exp2(bitWidth(kind));
  return isSigned(kind) ? IntegerRange{-count / 2, count / 2 - 1} : IntegerRange{0, count - 1};
}

bool IntegerRange::fits(ScalarKind kind) const {
  return least >= of(kind).least && most <= of(kind).most && magnitudeOf(*this) < 0x1p53;
}

IntegerRanges::IntegerRanges(const Function& function) {
  const VariableSet written = writtenVariables(function.body);
  forEachStmt(function.body, [&](Stmt& stmt) {
    if (stmt.is(StmtKind::For)) noteCounter(stmt);
    const Variable* local = stmt.variable;
    if (local == nullptr || local->initialiser == nullptr || !holdsIntegers(local->type)) return;
    if (!written.contains(local)) variables_.try_emplace(local, of(local->initialiser));
  });
}

void IntegerRanges::noteCounter(const Stmt& loop) {
  const Variable* counter = counterOf(loop);
  if (counter == nullptr || !isInteger(counter->type->scalar) || counter->initialiser == nullptr) return;
  if (loop.setup.size() != 1 || loop.setup.front()->variable != counter || !loop.expr->is(ExprKind::Binary)) return;
  const Expr* tested = loop.expr->operand(0);
  if (tested->is(ExprKind::Convert)) tested = tested->operand(0);
  if (!tested->is(ExprKind::Variable) || tested->variable != counter || !holdsIntegers(loop.expr->operand(0)->type))
    return;

  // The header sees values that the body does not.
  const ScalarKind kind = counter->type->scalar;
  for (Expr* header : {loop.expr, loop.step}) {
    forEachExpr(header, [&](Expr*& expr) {
      if (expr->is(ExprKind::Variable) && expr->variable == counter) known_[expr] = IntegerRange::of(kind);
    });
  }
  const IntegerRange first = of(counter->initialiser), bound = of(loop.expr->operand(1));
  const IntegerRange stride = isIncrement(loop.step) ? IntegerRange{1, 1} : of(loop.step->operand(1));
  const BinaryOp step = operationOfUpdate(loop.step), test = loop.expr->binary;
  IntegerRange inBody = kUnknown, afterStep = kUnknown;
  if (step == BinaryOp::Add && (test == BinaryOp::Less || test == BinaryOp::LessEqual)) {
    inBody = {first.least, std::max(first.least, bound.most - (test == BinaryOp::Less ? 1 : 0))};
    afterStep = either(first, {inBody.least, inBody.most + stride.most});
  } else if (step == BinaryOp::Subtract && (test == BinaryOp::Greater || test == BinaryOp::GreaterEqual)) {
    inBody = {std::min(first.most, bound.least + (test == BinaryOp::Greater ? 1 : 0)), first.most};
    afterStep = either(first, {inBody.least - stride.most, inBody.most});
  }
  if (stride.least >= 0 && afterStep.fits(kind) && afterStep.fits(loop.expr->operand(0)->type->scalar))
    variables_[counter] = inBody;
}

IntegerRange IntegerRanges::of(const Expr* expr) {
  if (!holdsIntegers(expr->type)) return kUnknown;
  if (const auto found = known_.find(expr); found != known_.end()) return found->second;
  const ScalarKind kind = expr->type->withoutArrays()->scalar;
  const IntegerRange range = compute(expr);
  return known_[expr] = range.fits(kind) ? range : IntegerRange::of(kind);
}

IntegerRange IntegerRanges::ofAny(llvm::ArrayRef<Expr*> values) {
  IntegerRange range = of(values.front());
  for (const Expr* value : values.drop_front()) range = either(range, of(value));
  return range;
}

IntegerRange IntegerRanges::compute(const Expr* expr) {
  HLSL2X_ENSURE_STACK(compute(expr));
  switch (expr->kind) {
    case ExprKind::Literal: return exactly(expr->value, expr->type->scalar);
    case ExprKind::Zero: return {};
    case ExprKind::Variable: return ofVariable(expr);
    case ExprKind::Index:
    case ExprKind::Swizzle:
    case ExprKind::Splat:
    case ExprKind::Convert:
    case ExprKind::Sequence: return of(expr->operand(0));
    case ExprKind::Construct: return ofAny(expr->operands);
    case ExprKind::Conditional: return ofAny(expr->operands.drop_front());
    case ExprKind::Binary: return exactResult(expr->binary, expr->operand(0), expr->operand(1));
    case ExprKind::Unary: return expr->unary == UnaryOp::Negate ? product(of(expr->operand(0)), {-1, -1}) : kUnknown;
    case ExprKind::Intrinsic: return ofIntrinsic(expr);
    default: return kUnknown;
  }
}

IntegerRange IntegerRanges::ofVariable(const Expr* use) {
  const Variable* variable = use->variable;
  if (const auto found = variables_.find(variable); found != variables_.end()) return found->second;
  if (variable->storage == Storage::Static && variable->isConst && variable->initialiser != nullptr)
    return of(variable->initialiser);
  if (variable->storage != Storage::Input || variable->varying == nullptr) return kUnknown;
  switch (variable->varying->systemValue) {
    case SystemValue::GroupThreadId:
    case SystemValue::GroupIndex: return {0, kMostThreadsInGroup - 1};
    case SystemValue::GroupId: return {0, kMostGroups - 1};
    case SystemValue::DispatchThreadId: return {0, kMostGroups * kMostThreadsInGroup - 1};
    default: return kUnknown;
  }
}

IntegerRange IntegerRanges::ofIntrinsic(const Expr* use) {
  switch (use->intrinsic) {
    case Intrinsic::Min: return lesser(of(use->operand(0)), of(use->operand(1)));
    case Intrinsic::Max: return greater(of(use->operand(0)), of(use->operand(1)));
    case Intrinsic::Clamp: return lesser(greater(of(use->operand(0)), of(use->operand(1))), of(use->operand(2)));
    case Intrinsic::Abs: return {0, magnitudeOf(of(use->operand(0)))};
    case Intrinsic::Select: return ofAny(use->operands.drop_front());
    case Intrinsic::Sign: return {-1, 1};
    case Intrinsic::CountBits: return {0, 64};
    case Intrinsic::WaveLaneIndex:
    case Intrinsic::WaveLaneCount: return {0, 128};
    case Intrinsic::TextureSize: return {0, kMostTexelsInRow};
    default: return kUnknown;
  }
}

IntegerRange IntegerRanges::exactResult(BinaryOp op, const Expr* left, const Expr* right) {
  if (!holdsIntegers(left->type) || !holdsIntegers(right->type)) return kUnknown;
  const IntegerRange a = of(left), b = of(right);
  const bool shiftsWithin = b.least >= 0 && b.most < bitWidth(left->type->scalar);
  switch (op) {
    case BinaryOp::Add: return {a.least + b.least, a.most + b.most};
    case BinaryOp::Subtract: return {a.least - b.most, a.most - b.least};
    case BinaryOp::Multiply: return product(a, b);
    case BinaryOp::Divide:
      if (b.least <= 0) return kUnknown;
      return {std::min(0.0, std::trunc(a.least / b.least)), std::max(0.0, std::trunc(a.most / b.least))};
    case BinaryOp::Remainder:
      if (b.least <= 0) return kUnknown;
      return {std::clamp(a.least, 1 - b.most, 0.0), std::clamp(a.most, 0.0, b.most - 1)};
    case BinaryOp::ShiftLeft:
      return shiftsWithin ? product(a, {ir::elementary::exp2(b.least), ir::elementary::exp2(b.most)}) : kUnknown;
    case BinaryOp::ShiftRight: {
      const double divisor = shiftsWithin ? ir::elementary::exp2(b.least) : 1;
      return {std::min(0.0, std::floor(a.least / divisor)), std::max(0.0, std::floor(a.most / divisor))};
    }
    case BinaryOp::And:
      if (a.least < 0 && b.least < 0) return kUnknown;
      return {0, std::min(a.least < 0 ? b.most : a.most, b.least < 0 ? a.most : b.most)};
    case BinaryOp::Or:
    case BinaryOp::Xor: return a.least >= 0 && b.least >= 0 ? IntegerRange{0, a.most + b.most} : kUnknown;
    default: return kUnknown;
  }
}

}  // namespace hlsl2x::lower
