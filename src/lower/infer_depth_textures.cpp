#include "lower/infer_depth_textures.h"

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

ir::Variable* depthViewOf(ir::Module& module, ir::Variable* texture) {
  const ir::Type* type = asDepth(module, texture->type);
  if (!type->isArray() || type->length != 0) {
    texture->type = type;
    return texture;
  }
  ir::Variable* view =
      module.addVariable(module.arena.save(texture->name + "_depth"), type, ir::Storage::Resource, texture->range);
  view->binding = texture->binding;
  module.resources.pop_back();
  return view;
}

}  // namespace

void inferDepthTextures(Context& context) {
  ir::Module& module = context.module;
  llvm::DenseMap<const ir::Variable*, ir::Variable*> views;
  ir::forEachExpr(module, [&](ir::Expr*& expr) {
    if (!expr->is(ir::ExprKind::Intrinsic) || !ir::takesTexOperands(expr->intrinsic) || !expr->given(ir::Tex::Compare))
      return;
    ir::Variable*& texture = ir::accessRoot(expr->operand(ir::Tex::Texture))->variable;
    ir::Variable*& view = views[texture];
    if (view == nullptr) view = depthViewOf(module, texture);
    texture = view;
  });
  if (views.empty()) return;

  ir::forEachExpr(module, [](ir::Expr*& expr) {
    if (!expr->type->withoutArrays()->is(ir::ObjectKind::Texture)) return;
    expr->type = expr->is(ir::ExprKind::Variable) ? expr->variable->type : expr->operand(0)->type->element;
  });
}

}  // namespace hlsl2x::lower
