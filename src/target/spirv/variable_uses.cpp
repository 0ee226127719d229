#include "target/spirv/variable_uses.h"

#include "ir/queries.h"
#include "ir/walk.h"

namespace hlsl2x::spirv {

using ir::ExprKind;

bool isInlineReference(const ir::Expr& call, unsigned argument) {
  if (!call.is(ExprKind::Call)) return false;
  const ir::InlineSpirv* instruction = call.function->annotations->spirv;
  if (!instruction || !instruction->opcode) return false;
  const ir::Variable& parameter = *call.function->parameters[argument];
  const ir::InlineSpirv* attributes = parameter.annotations->spirv;
  return parameter.direction != ir::Direction::In || (attributes && attributes->reference);
}

std::vector<VariableUse> findVariableUses(ir::Module& module) {
  std::vector<VariableUse> uses(module.variableCount());
  const auto mark = [&](const ir::Expr* place, bool VariableUse::* fact) {
    if (const ir::Variable* root = ir::rootVariable(place)) uses[root->id].*fact = true;
  };
  ir::forEachExpr(module, [&](ir::Expr*& expr) {
    switch (expr->kind) {
      case ExprKind::Index:
        if (!expr->operand(0)->type->isVector() && !expr->operand(1)->is(ExprKind::Literal))
          mark(expr, &VariableUse::addressed);
        return;
      case ExprKind::Intrinsic:
        if (ir::isAtomic(expr->intrinsic)) mark(expr->operand(0), &VariableUse::atomics);
        break;
      case ExprKind::Assign:
      case ExprKind::Unary:
      case ExprKind::Call: break;
      default: return;
    }
    for (unsigned i = 0; i < expr->operands.size(); ++i)
      if (ir::writesOperand(expr, i) || isInlineReference(*expr, i)) mark(expr->operand(i), &VariableUse::written);
  });
  return uses;
}

}  // namespace hlsl2x::spirv
