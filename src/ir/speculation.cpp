#include "ir/speculation.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"

namespace hlsl2x::ir {
namespace {

/// Each node spends one of the budget, which so bounds the depth too.
bool isCheapAndHarmless(const Expr* expr, int& budget) {
  if (--budget < 0) return false;
  switch (expr->kind) {
    case ExprKind::Literal:
    case ExprKind::Zero: return true;
    // Reading these could race with a write that the condition guards against, or touch a descriptor that is not bound.
    case ExprKind::Variable: return expr->variable->storage != Storage::Groupshared && !expr->type->isObject();
    case ExprKind::Contents:
      return expr->operand(0)->is(ExprKind::Variable) && expr->operand(0)->type->is(ObjectKind::ConstantBuffer);
    case ExprKind::Index:
      if (!expr->operand(1)->is(ExprKind::Literal)) return false;
      break;
    case ExprKind::Unary:
      if (isIncrement(expr)) return false;
      break;
    case ExprKind::Binary:
      if ((expr->is(BinaryOp::Divide) || expr->is(BinaryOp::Remainder)) && !isFloat(expr->type->scalar)) return false;
      break;
    case ExprKind::Intrinsic: {
      const auto& info = infoOf(expr->intrinsic);
      if (info.effects != Effects::Pure || !info.regular || expr->type->isVoid()) return false;
      for (unsigned index = 0; index < expr->operands.size(); ++index)
        if (writesOperand(expr, index)) return false;
      break;
    }
    case ExprKind::Member:
    case ExprKind::Swizzle:
    case ExprKind::Conditional:
    case ExprKind::Convert:
    case ExprKind::Splat:
    case ExprKind::Construct: break;
    default: return false;
  }
  return llvm::all_of(expr->operands, [&](const Expr* operand) { return isCheapAndHarmless(operand, budget); });
}

}  // namespace

bool isCheapAndHarmless(const Expr* expr) {
  int budget = 24;
  return isCheapAndHarmless(expr, budget);
}

}  // namespace hlsl2x::ir
