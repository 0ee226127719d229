#include "lower/textures/infer_depth_textures.h"

#include <llvm/ADT/DenseMap.h>

#include "ir/queries.h"
#include "ir/walk.h"

namespace hlsl2x::lower {
namespace {

const ir::Type* asDepth(ir::Module& module, const ir::Type* type) {
  if (type->isArray()) return module.arrayType(asDepth(module, type->element), type->length);
  ir::Object object = type->object;
  object.depth = true;
  return module.objectType(object, type->element);
}

ir::Variable* depthViewOf(ir::Module& module, ir::Variable* texture, bool isOnlyCompared) {
  const ir::Type* type = asDepth(module, texture->type);
  if (isOnlyCompared || !type->isArray() || type->length != 0) {
    texture->type = type;
    return texture;
  }
  ir::Variable* view =
      module.addVariable(module.arena.save(texture->name + "_depth"), type, ir::Storage::Resource, texture->range);
  view->binding = texture->binding;
  view->generated = true;
  module.resources.pop_back();
  return view;
}

}  // namespace

void inferDepthTextures(Context& context) {
  ir::Module& module = context.module;
  if (!module.hasIntrinsic(ir::Family::Sampling)) return;
  std::vector<ir::Expr*> compared;
  std::vector<unsigned> otherUses(module.variableCount());
  ir::forEachExpr(module, [&](ir::Expr*& expr) {
    if (expr->is(ir::ExprKind::Variable)) ++otherUses[expr->variable->id];
    if (!expr->is(ir::ExprKind::Intrinsic) || !ir::takesTexOperands(expr->intrinsic) || !expr->given(ir::Tex::Compare))
      return;
    compared.push_back(ir::accessRoot(expr->operand(ir::Tex::Texture)));
    --otherUses[compared.back()->variable->id];
  });
  if (compared.empty()) return;

  llvm::DenseMap<const ir::Variable*, ir::Variable*> views;
  for (ir::Expr* use : compared) {
    ir::Variable*& view = views[use->variable];
    if (view == nullptr) view = depthViewOf(module, use->variable, otherUses[use->variable->id] == 0);
    use->variable = view;
  }
  ir::forEachExpr(module, [](ir::Expr*& expr) {
    if (!expr->type->withoutArrays()->is(ir::ObjectKind::Texture)) return;
    expr->type = expr->is(ir::ExprKind::Variable) ? expr->variable->type : expr->operand(0)->type->element;
  });
}

}  // namespace hlsl2x::lower
