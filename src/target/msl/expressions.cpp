#include "target/msl/expressions.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"

namespace hlsl2x::msl {

using ir::Expr;
using ir::ExprKind;

bool mustBeEvaluated(const Expr* expr) {
  if (expr->is(ExprKind::Call) || expr->is(ExprKind::Sequence)) return true;
  if (expr->is(ExprKind::Intrinsic) && ir::infoOf(expr->intrinsic).effects >= ir::Effects::Convergent) return true;
  for (unsigned index = 0; index < expr->operands.size(); ++index)
    if (ir::writesOperand(expr, index) || mustBeEvaluated(expr->operand(index))) return true;
  return false;
}

Expr* copyOutputs(ir::Builder& build, Expr* use, llvm::function_ref<bool(const Expr*)> isChosen) {
  const auto isCopied = [&](unsigned index) { return ir::writesOperand(use, index) && isChosen(use->operand(index)); };
  unsigned end = use->operands.size();
  while (end > 0 && !isCopied(end - 1)) --end;
  if (end == 0) return use;

  // The operands up to the last copy move ahead of the call, if their order could show.
  const bool isOrdered = llvm::any_of(use->operands.take_front(end), ir::hasSideEffects);
  ir::Block before, after;
  build.at(use);
  for (unsigned index = 0; index < end; ++index) {
    Expr*& operand = use->operand(index);
    if (!isCopied(index)) {
      if (isOrdered)
        operand = ir::writesOperand(use, index) ? build.pinPlace(before, operand, false) : build.save(before, operand);
      continue;
    }
    Expr* place = build.pinPlace(before, operand, false);
    Expr* first = use->is(ExprKind::Call) ? build.clone(place) : nullptr;
    operand = build.use(build.local(before, ir::suggestName(place), place->type, first));
    after.push_back(build.store(place, build.clone(operand)));
  }
  Expr* result = use->type->isVoid() ? nullptr : build.save(before, use);
  if (result == nullptr) before.push_back(build.run(use));
  llvm::append_range(before, after);
  return build.sequence(std::move(before), result);
}

}  // namespace hlsl2x::msl
