#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/calls/copy_out_arguments.h"
#include "lower/rewrites.h"
#include "support/platform/stack.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

/// Tint's parser takes 128 levels of parentheses, and naga's fewer than that of calls.
constexpr unsigned kDeepestExpression = 48;

/// Whether evaluating the expression in vain costs little and does no harm.
bool isCheap(const Expr* expr, int& budget) {
  if (--budget < 0 || expr->is(ExprKind::Call) || expr->is(ExprKind::Sequence) || isWrite(expr)) return false;
  if (expr->is(ExprKind::Intrinsic) && !expr->is(Family::Math | Family::Geometric | Family::Bits)) return false;
  // Another thread may be writing it.
  if (expr->is(ExprKind::Variable))
    return expr->variable->storage != Storage::Groupshared && !expr->type->object.writable();
  return llvm::all_of(expr->operands, [&](const Expr* operand) { return isCheap(operand, budget); });
}

bool fitsSelect(const Expr* conditional) {
  int budget = 32;
  return (conditional->type->isScalar() || conditional->type->isVector()) && isCheap(conditional->operand(1), budget) &&
         isCheap(conditional->operand(2), budget);
}

bool isRun(const Expr* swizzle) {
  for (unsigned index = 1; index < swizzle->type->columns; ++index)
    if (swizzle->components[index] != swizzle->components[0] + index) return false;
  return true;
}

class WriteSeparator {
 public:
  explicit WriteSeparator(Module& module) : b_(module) {}

  void visit(const Block& block) {
    forEachRootExpr(block, [&](Expr*& root, bool used) { visit(root, used, 0); });
  }

 private:
  /// A node is restated before its operands, so that each is visited once.
  void visit(Expr*& expr, bool used, unsigned depth) {
    HLSL2X_ENSURE_STACK(visit(expr, used, depth));
    if (expr->operands.empty() && !expr->is(ExprKind::Sequence)) return;
    for (const Expr* before = nullptr; before != expr;) {
      before = expr;
      b_.at(expr);
      expr = restate(expr, used);
    }
    if (depth > kDeepestExpression && expr->type->isNumeric() && !isPlace(expr) && !expr->is(ExprKind::Sequence)) {
      Block setup;
      Expr* saved = b_.use(b_.local(setup, suggestName(expr), expr->type, expr));
      expr = b_.sequence(std::move(setup), saved);
    }
    const bool passesOn = expr->is(ExprKind::Sequence) || expr->is(BinaryOp::Comma);
    if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
    for (Expr*& operand : expr->operands)
      visit(operand, !passesOn || (used && &operand == &expr->operands.back()), depth + 1);
    if (passesOn && !expr->operands.empty()) expr->type = expr->operands.back()->type;
    if (expr->is(ExprKind::Call))
      lower::copyOutArgumentsOf(b_, expr, used, [](const Expr* place) { return !place->is(ExprKind::Variable); });
  }

  Expr* restate(Expr* expr, bool used) {
    if (expr->is(ExprKind::Assign) || isIncrement(expr)) return restateWrite(expr, used);
    if (expr->is(ExprKind::Conditional) && !used)
      return b_.sequence({b_.branch(expr->operand(0), {b_.run(expr->operand(1))}, {b_.run(expr->operand(2))})},
                         nullptr);
    if (expr->is(ExprKind::Conditional)) return fitsSelect(expr) ? expr : lower::asStatements(b_, expr);
    if (expr->is(BinaryOp::Xor) && expr->type->scalar == ScalarKind::Bool) expr->binary = BinaryOp::NotEqual;
    if (expr->is(ExprKind::Unary) && expr->unary == UnaryOp::Negate && expr->type->scalar == ScalarKind::UInt)
      return b_.binary(BinaryOp::Subtract, b_.zero(expr->type), expr->operand(0));
    if (expr->is(Intrinsic::Mad))
      return b_.binary(BinaryOp::Add, b_.binary(BinaryOp::Multiply, expr->operand(0), expr->operand(1)),
                       expr->operand(2));
    return withoutInnerSwizzles(expr);
  }

  /// WGSL's swizzle of several components is a value, and no place.
  Expr* withoutInnerSwizzles(Expr* access) {
    while (isAccess(access) && access->operand(0)->is(ExprKind::Swizzle)) {
      if (access->is(ExprKind::Index))
        lower::indexThroughSwizzle(b_, *access);
      else
        access = b_.swizzle(access->operand(0), llvm::ArrayRef(access->components).take_front(access->type->columns));
    }
    return access;
  }

  Expr* restateWrite(Expr* write, bool used) {
    Expr*& place = write->operand(0);
    Block steps;
    if (!isPlace(place)) {
      if (write->is(ExprKind::Assign)) write->operand(1) = b_.save(steps, write->operand(1));
      place = b_.pinPlace(steps, place, false);
      if (!steps.empty()) return b_.sequence(std::move(steps), write);
    }
    place = withoutInnerSwizzles(place);
    const BinaryOp op = operationOfUpdate(write);
    const bool isPartial = place->is(ExprKind::Swizzle) && place->type->isVector();
    if (op != BinaryOp::None && (used || isPartial)) return lower::expandUpdate(b_, write, used, [](Expr*&) {});
    if (isIncrement(write))
      return place->type->isScalar() && isInteger(place->type->scalar)
                 ? write
                 : b_.assign(place, b_.integer(place->type, 1), op);
    if (!used) return isPartial ? storeComponents(write) : write;
    Expr* value = write->operand(1) = b_.save(steps, write->operand(1));
    steps.push_back(b_.run(write));
    return b_.sequence(std::move(steps), b_.clone(value));
  }

  /// A local is written whole, which needs no temporary.
  Expr* storeComponents(Expr* store) {
    const Expr* place = store->operand(0);
    Expr* vector = place->operand(0);
    const Variable* root = rootVariable(vector);
    Expr* value = store->operand(1);
    if (root->isGlobal() || !isRun(place) || !isSimple(vector) ||
        (hasSideEffects(value) && !writtenVariables({b_.run(value)}).empty()))
      return lower::storeEachComponent(b_, store, false);
    const unsigned first = place->components[0], end = first + place->type->columns;
    ExprList parts;
    if (first != 0) parts.push_back(b_.slice(b_.clone(vector), 0, first));
    parts.push_back(value);
    if (end != vector->type->columns) parts.push_back(b_.slice(b_.clone(vector), end, vector->type->columns - end));
    return b_.assign(vector, b_.construct(vector->type, parts));
  }

  Builder b_;
};

}  // namespace

void separateWrites(lower::Context& context) {
  // A copy then starts with the old value, which stays if the callee leaves it alone.
  for (const Function* function : context.module.functions)
    for (Variable* parameter : function->parameters)
      if (parameter->direction == Direction::Out) parameter->direction = Direction::InOut;
  WriteSeparator separator(context.module);
  for (const Function* function : context.module.functions) separator.visit(function->body);
}

}  // namespace hlsl2x::wgsl
