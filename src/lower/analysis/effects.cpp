#include "lower/analysis/effects.h"

#include "ir/queries.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {

using namespace ir;

bool mustBeEvaluated(const Expr* expr, const llvm::DenseSet<const Function*>* readers) {
  HLSL2X_ENSURE_STACK(mustBeEvaluated(expr, readers));
  if (expr->is(ExprKind::Sequence)) return true;
  if (expr->is(ExprKind::Call) && (readers == nullptr || !readers->contains(expr->function))) return true;
  if (expr->is(ExprKind::Intrinsic) && isOneOf(infoOf(expr->intrinsic).effects, Effects::Convergent, Effects::Writes))
    return true;
  for (unsigned index = 0; index < expr->operands.size(); ++index)
    if (writesOperand(expr, index) || mustBeEvaluated(expr->operand(index), readers)) return true;
  return false;
}

}  // namespace hlsl2x::lower
