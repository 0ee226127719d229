#include "target/msl/buffer_elements.h"

#include "ir/queries.h"

namespace hlsl2x::msl {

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

ir::Variable* bufferOf(const Expr* element) {
  while (element->is(ExprKind::Index)) element = baseOf(element);
  return element->variable;
}

bool selectsPart(const Expr* expr) { return ir::isAccess(expr) && !expr->is(ExprKind::Contents); }

Expr* baseOf(const Expr* expr) {
  Expr* base = expr->operand(0);
  while (base->is(ExprKind::Sequence) || base->is(ir::BinaryOp::Comma)) base = base->operands.back();
  return base;
}

const Expr* elementIn(const Expr* place) {
  for (; selectsPart(place); place = baseOf(place))
    if (isElement(place)) return place;
  return nullptr;
}

bool storesElement(const Expr* expr) {
  if (!expr->is(ExprKind::Assign) || expr->binary != ir::BinaryOp::None) return false;
  return isElement(baseOf(expr)) && !isReinterpreted(baseOf(expr));
}

}  // namespace hlsl2x::msl
