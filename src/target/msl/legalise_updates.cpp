#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/lower_buffer_layout.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::Expr;
using ir::UnaryOp;

Expr* copyPackedArguments(ir::Builder& build, Expr* call) {
  ir::Block before, after;
  for (unsigned index = 0; index < call->operands.size(); ++index) {
    Expr*& argument = call->operand(index);
    if (!ir::writesOperand(call, index) || !lower::isPackedVector(argument)) continue;
    Expr* place = build.pinPlace(before, argument, false);
    ir::Variable* copy = build.local(before, ir::suggestName(place), place->type, build.clone(place));
    argument = build.use(copy);
    after.push_back(build.store(place, build.use(copy)));
  }
  if (after.empty()) return call;
  Expr* result = call->type->isVoid() ? nullptr : build.save(before, call);
  if (result == nullptr) before.push_back(build.run(call));
  llvm::append_range(before, after);
  return build.sequence(std::move(before), result);
}

/// `v.zy[i]` becomes `v[uint2(2, 1)[i]]`.
void indexThroughSwizzle(ir::Builder& build, Expr& element) {
  const Expr* swizzle = element.operand(0);
  Expr* components = build.constructEach(ir::withScalar(swizzle->type, ir::ScalarKind::UInt),
                                         [&](unsigned i) { return build.u32(swizzle->components[i]); });
  element.operand(0) = swizzle->operand(0);
  element.operand(1) = build.index(components, element.operand(1));
}

bool incrementsVector(const Expr* expr) { return ir::isIncrement(expr) && expr->type->isVector(); }

Expr* spellOutIncrement(ir::Builder& build, const Expr* increment, bool isUsed) {
  const bool adds = increment->unary == UnaryOp::PreIncrement || increment->unary == UnaryOp::PostIncrement;
  const auto update = [&](Expr* place) {
    return build.assign(place, build.number(place->type, 1), adds ? ir::BinaryOp::Add : ir::BinaryOp::Subtract);
  };
  if (!isUsed || increment->unary < UnaryOp::PostIncrement) return update(increment->operand(0));
  ir::Block steps;
  Expr* place = build.pinPlace(steps, increment->operand(0));
  Expr* old = build.save(steps, build.clone(place));
  steps.push_back(build.run(update(place)));
  return build.sequence(std::move(steps), old);
}

}  // namespace

void legaliseUpdates(lower::Context& context) {
  ir::Builder build(context.module);
  for (const ir::Function* function : context.module.functions) {
    ir::forEachRootExpr(function->body, [&](Expr*& root, bool used) {
      ir::forEachExpr(root, [&](Expr*& expr) {
        if (expr->is(ir::ExprKind::Call))
          expr = copyPackedArguments(build.at(expr), expr);
        else if (expr->is(ir::ExprKind::Index) && expr->operand(0)->is(ir::ExprKind::Swizzle))
          indexThroughSwizzle(build.at(expr), *expr);
        else if (incrementsVector(expr))
          expr = spellOutIncrement(build.at(expr), expr, used || expr != root);
      });
    });
  }
}

}  // namespace hlsl2x::msl
