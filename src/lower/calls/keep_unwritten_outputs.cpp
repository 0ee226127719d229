#include "lower/calls/keep_unwritten_outputs.h"

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// What some code does first with a parameter, from the best case to the worst.
enum class FirstUse : uint8_t {
  Overwrites,
  MayNotUse,  ///< Where it does use the parameter, it overwrites it.
  Exposes,    ///< It may read the old value, write only a part, or return.
};

bool overwritesOperand(const Expr* expr, unsigned index) {
  if (expr->is(ExprKind::Call)) return expr->function->parameters[index]->direction == Direction::Out;
  if (expr->is(ExprKind::Assign)) return index == 0 && expr->binary == BinaryOp::None;
  return expr->is(ExprKind::Intrinsic) && writesOperand(expr, index);
}

FirstUse firstUseIn(const Expr* expr, const Variable* parameter) {
  HLSL2X_ENSURE_STACK(firstUseIn(expr, parameter));
  if (expr == nullptr) return FirstUse::MayNotUse;
  if (expr->is(ExprKind::Variable)) return expr->variable == parameter ? FirstUse::Exposes : FirstUse::MayNotUse;
  const bool branches = expr->is(ExprKind::Conditional) || isLogic(expr);
  FirstUse use = FirstUse::MayNotUse;
  for (const auto [index, operand] : llvm::enumerate(expr->operands)) {
    const bool isParameter = operand->is(ExprKind::Variable) && operand->variable == parameter;
    const FirstUse inner =
        isParameter && overwritesOperand(expr, index) ? FirstUse::Overwrites : firstUseIn(operand, parameter);
    if (inner == FirstUse::Exposes) return inner;
    if (!branches || index == 0) use = std::min(use, inner);
  }
  return use;
}

FirstUse firstUseIn(const Block& block, const Variable* parameter);

FirstUse firstUseIn(Stmt& stmt, const Variable* parameter) {
  HLSL2X_ENSURE_STACK(firstUseIn(stmt, parameter));
  if (stmt.is(StmtKind::Block)) return firstUseIn(stmt.body, parameter);
  FirstUse use = firstUseIn(stmt.variable != nullptr ? stmt.variable->initialiser : stmt.expr, parameter);
  if (stmt.isLoop()) {
    use = std::max({use, FirstUse::MayNotUse, firstUseIn(stmt.step, parameter)});
  } else if (use != FirstUse::MayNotUse) {
    return use;
  }
  if (stmt.is(StmtKind::Return)) return FirstUse::Exposes;
  if (stmt.is(StmtKind::If)) return std::max(firstUseIn(stmt.body, parameter), firstUseIn(stmt.otherwise, parameter));
  forEachChildBlock(stmt, [&](Block& inner) { use = std::max(use, firstUseIn(inner, parameter)); });
  return use;
}

FirstUse firstUseIn(const Block& block, const Variable* parameter) {
  HLSL2X_ENSURE_STACK(firstUseIn(block, parameter));
  for (Stmt* stmt : block)
    if (const FirstUse use = firstUseIn(*stmt, parameter); use != FirstUse::MayNotUse) return use;
  return FirstUse::MayNotUse;
}

}  // namespace

void keepUnwrittenOutputs(Context& context) {
  for (const Function* function : context.module.functions)
    for (Variable* parameter : function->parameters)
      if (function->defined && parameter->direction == Direction::Out &&
          firstUseIn(function->body, parameter) != FirstUse::Overwrites)
        parameter->direction = Direction::InOut;
}

}  // namespace hlsl2x::lower
