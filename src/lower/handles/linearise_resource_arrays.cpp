#include "lower/handles/linearise_resource_arrays.h"

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/bindings.h"

namespace hlsl2x::lower {
namespace {

using ir::Expr;
using ir::ExprKind;

Expr* indexOf(ir::Builder& b, Expr* handle) {
  Expr* base = handle->operand(0);
  return base->is(ExprKind::Index) ? linearIndex(b, indexOf(b, base), base->type->length, handle->operand(1))
                                   : handle->operand(1);
}

}  // namespace

Expr* linearIndex(ir::Builder& b, Expr* outer, uint32_t length, Expr* inner) {
  bool nonUniform = false;
  for (Expr** index : {&outer, &inner}) {
    if (!(*index)->is(ir::Intrinsic::NonUniformIndex)) continue;
    *index = (*index)->operand(0);
    nonUniform = true;
  }
  Expr* start = b.binary(ir::BinaryOp::Multiply, outer, b.integer(outer->type, length));
  Expr* sum = b.binary(ir::BinaryOp::Add, start, b.convert(inner, outer->type));
  if (const std::optional<int64_t> known = ir::evaluateInteger(sum)) return b.i32(*known);
  return nonUniform ? b.intrinsic(ir::Intrinsic::NonUniformIndex, sum->type, sum) : sum;
}

void lineariseResourceArrays(Context& context) {
  ir::Module& module = context.module;
  bool changed = false;
  for (ir::Variable* resource : module.resources) {
    if (!resource->type->isArray() || !resource->type->element->isArray()) continue;
    resource->type = module.arrayType(resource->type->withoutArrays(), link::descriptorCount(resource->type));
    changed = true;
  }
  if (!changed) return;

  ir::Builder b(module);
  ir::forEachExpr(module, [&](Expr*& expr) {
    if (expr->type->isResource() && expr->is(ExprKind::Index) && expr->operand(0)->is(ExprKind::Index))
      expr = b.at(expr).index(b.use(ir::rootVariable(expr)), indexOf(b, expr));
  });
}

}  // namespace hlsl2x::lower
