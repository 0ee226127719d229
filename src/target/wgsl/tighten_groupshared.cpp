#include <llvm/ADT/MapVector.h>

#include "ir/walk.h"
#include "lower/buffers/storage_access.h"
#include "lower/buffers/storage_plan.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

/// The groupshared arrays that are reached only by element.
std::vector<Variable*> indexedArrays(Module& module) {
  std::vector<int> wholeUses(module.variableCount());
  forEachExpr(module, [&](Expr*& expr) {
    if (expr->is(ExprKind::Variable)) ++wholeUses[expr->variable->id];
    if (expr->is(ExprKind::Index) && expr->operand(0)->is(ExprKind::Variable))
      --wholeUses[expr->operand(0)->variable->id];
  });
  std::vector<Variable*> arrays;
  for (Variable* global : module.globals)
    if (global->storage == Storage::Groupshared && global->type->isArray() && wholeUses[global->id] == 0)
      arrays.push_back(global);
  return arrays;
}

void retypeUses(Module& module) {
  forEachExpr(module, [](Expr*& expr) {
    if (expr->is(ExprKind::Variable)) expr->type = expr->variable->type;
  });
}

}  // namespace

void tightenGroupshared(lower::Context& context, Program& program) {
  if (program.workgroupBytes() <= kUsualWorkgroupBytes) return;
  Module& module = context.module;
  link::Layouts layouts;
  const lower::BufferDialect dialect;
  lower::StoragePlanner planner(module, layouts, dialect, LayoutRule::Scalar, LayoutRule::Std430, false);

  // For a while each is a structured buffer, whose accesses lowerBufferLayout knows how to convert.
  llvm::MapVector<Variable*, const lower::Stored*> plans;
  for (Variable* array : indexedArrays(module)) {
    const link::Layout& tight = layouts.of(array->type, LayoutRule::Scalar, true);
    const bool gains = tight.size != 0 && tight.size < layouts.of(array->type, LayoutRule::Std430, true).size;
    const lower::Stored* plan = gains ? planner.planValue(tight) : nullptr;
    if (plan == nullptr) continue;
    plans[array] = plan;
    array->type =
        module.objectType({.kind = ObjectKind::StructuredBuffer, .access = Access::ReadWrite}, plan->inner->type);
  }
  if (plans.empty()) return;
  retypeUses(module);
  lower::rewriteBufferAccesses(module, [&](const Expr& buffer) { return plans.lookup(buffer.variable); });
  for (const auto& [array, plan] : plans) array->type = plan->type;
  retypeUses(module);
}

}  // namespace hlsl2x::wgsl
