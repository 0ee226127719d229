#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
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

/// Whether the node assigns to several components, but not all, of a vector that other threads can write too.
bool storesSharedComponents(const Expr* expr, Stage stage) {
  if (!expr->is(ir::ExprKind::Assign) || !expr->type->isVector()) return false;
  const Expr* place = expr->operand(0);
  return isPartOfSharedVector(place, stage) && place->type->columns < place->operand(0)->type->columns;
}

Expr* spellOutIncrement(ir::Builder& build, Expr* increment, bool isUsed, Stage stage) {
  ir::Block steps;
  Expr* place = increment->operand(0);
  Expr* old = nullptr;
  if (isUsed && ir::isPostfix(increment)) {
    place = build.pinPlace(steps, place);
    old = build.save(steps, build.clone(place));
  }
  Expr* update = build.assign(place, build.number(increment->type, 1), ir::operationOfUpdate(increment));
  if (storesSharedComponents(update, stage))
    update = lower::storeEachComponent(build, update, isUsed && old == nullptr);
  if (old == nullptr) return update;
  steps.push_back(build.run(update));
  return build.sequence(std::move(steps), old);
}

/// Intel's compilers mishandle a store to a bool of a vector at a run-time index.
bool storesChosenBool(const Expr* expr) {
  if (!expr->is(ir::ExprKind::Assign) || expr->type != ir::boolType()) return false;
  const Expr* place = expr->operand(0);
  return place->is(ir::ExprKind::Index) && place->operand(0)->type->isVector() &&
         !ir::literalValue(place->operand(1)) && ir::addressSpaceOf(place) == ir::AddressSpace::Thread;
}

Expr* storeBySelecting(ir::Builder& build, Expr* store, bool isUsed) {
  ir::Block steps;
  Expr* value = build.save(steps, store->operand(1));
  const Expr* place = build.pinPlace(steps, store->operand(0));
  Expr *vector = place->operand(0), *index = place->operand(1);
  Expr* positions = build.constructEach(ir::withScalar(vector->type, index->type->scalar),
                                        [&](unsigned i) { return build.integer(index->type, i); });
  Expr* chosen = build.intrinsic(ir::Intrinsic::Select, vector->type,
                                 {build.binary(ir::BinaryOp::Equal, positions, index),
                                  build.splat(build.clone(value), vector->type), build.clone(vector)});
  steps.push_back(build.store(vector, chosen));
  return build.sequence(std::move(steps), isUsed ? value : nullptr);
}

}  // namespace

void legaliseUpdates(lower::Context& context, const Program& program) {
  ir::Builder build(context.module);
  const auto isPacked = [&](const Expr* place) { return program.isPacked(place); };
  for (const ir::Function* function : context.module.functions) {
    ir::forEachExprWithUse(function->body, [&](Expr*& expr, bool used) {
      if (expr->is(ir::ExprKind::Call))
        expr = copyOutputs(build, expr, isPacked);
      else if (expr->is(ir::ExprKind::Swizzle) && expr->operand(0)->is(ir::ExprKind::Swizzle))
        expr =
            build.at(expr).swizzle(expr->operand(0), llvm::ArrayRef(expr->components).take_front(expr->type->columns));
      else if (narrowsDouble(*expr) && expr->type->isVector())
        expr = narrowEach(build.at(expr), expr);
      else if (expr->is(ir::ExprKind::Index) && expr->operand(0)->is(ir::ExprKind::Swizzle))
        lower::indexThroughSwizzle(build.at(expr), *expr);
      else if (ir::isIncrement(expr) && expr->type->isVector())
        expr = spellOutIncrement(build.at(expr), expr, used, program.entry.stage);
      else if (storesChosenBool(expr))
        expr = storeBySelecting(build.at(expr), expr, used);
      else if (storesSharedComponents(expr, program.entry.stage))
        expr = lower::storeEachComponent(build.at(expr), expr, used);
    });
  }
}

}  // namespace hlsl2x::msl
