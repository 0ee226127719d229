#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/buffers/lower_buffer_layout.h"
#include "lower/rewrites.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::Expr;

Expr* narrowEach(ir::Builder& build, const Expr* conversion) {
  ir::Block before;
  const Expr* doubles = build.reusable(before, conversion->operand(0));
  Expr* floats = build.constructEach(conversion->type, [&](unsigned i) {
    return build.convert(build.part(build.clone(doubles), i), ir::ScalarKind::Float);
  });
  return build.sequence(std::move(before), floats);
}

Expr* spellOutIncrement(ir::Builder& build, Expr* increment, bool isUsed) {
  if (isUsed && ir::isPostfix(increment)) return lower::expandUpdate(build, increment, isUsed, [](Expr*&) {});
  return build.assign(increment->operand(0), build.number(increment->type, 1), ir::operationOfUpdate(increment));
}

}  // namespace

void legaliseUpdates(lower::Context& context) {
  ir::Builder build(context.module);
  for (const ir::Function* function : context.module.functions) {
    ir::forEachExprWithUse(function->body, [&](Expr*& expr, bool used) {
      if (expr->is(ir::ExprKind::Call))
        expr = copyOutputs(build, expr, lower::isPackedVector);
      else if (expr->is(ir::ExprKind::Swizzle) && expr->operand(0)->is(ir::ExprKind::Swizzle))
        expr =
            build.at(expr).swizzle(expr->operand(0), llvm::ArrayRef(expr->components).take_front(expr->type->columns));
      else if (narrowsDouble(*expr) && expr->type->isVector())
        expr = narrowEach(build.at(expr), expr);
      else if (expr->is(ir::ExprKind::Index) && expr->operand(0)->is(ir::ExprKind::Swizzle))
        lower::indexThroughSwizzle(build.at(expr), *expr);
      else if (ir::isIncrement(expr) && expr->type->isVector())
        expr = spellOutIncrement(build.at(expr), expr, used);
    });
  }
}

}  // namespace hlsl2x::msl
