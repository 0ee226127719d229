#include "lower/buffers/buffer_elements.h"

namespace hlsl2x::lower {

using ir::Expr;
using ir::ExprKind;
using ir::ObjectKind;

bool hasElements(const ir::Type* type) {
  return type->is(ObjectKind::StructuredBuffer) || type->is(ObjectKind::ByteAddressBuffer);
}

bool isElement(const Expr* expr) { return expr->is(ExprKind::Index) && hasElements(expr->operand(0)->type); }

bool isReinterpreted(const Expr* element) {
  return element->operand(0)->type->is(ObjectKind::ByteAddressBuffer) && element->type != ir::uintType();
}

bool storesElement(const Expr* expr) {
  if (!expr->is(ExprKind::Assign) || expr->binary != ir::BinaryOp::None) return false;
  return isElement(expr->operand(0)) && !isReinterpreted(expr->operand(0));
}

}  // namespace hlsl2x::lower
