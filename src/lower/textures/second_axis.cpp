#include "lower/textures/second_axis.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

void insertSecond(Builder& b, Expr*& value, double second) {
  Block setup;
  const Type* type = value->type;
  if (type->isVector()) value = b.reusable(setup, value);
  ExprList parts = {b.part(value, 0), b.number(scalarType(type->scalar), second)};
  if (type->isVector()) parts.push_back(b.part(b.clone(value), 1));
  value = b.sequence(std::move(setup), b.construct(vectorType(type->scalar, parts.size()), parts));
}

}  // namespace

Expr* withoutSecondAxis(Builder& b, Expr* size) {
  static constexpr uint8_t kWidthAndLayers[] = {0, 2};
  const unsigned count = size->type->columns;
  size->type = vectorType(ScalarKind::UInt, count + 1);
  return b.swizzle(size, llvm::ArrayRef(kWidthAndLayers).take_front(count));
}

void addSecondAxis(Builder& b, Expr* use) {
  if (use->is(ExprKind::Texel)) return insertSecond(b, use->operand(1), 0);
  Expr*& coordinate = use->operand(Tex::Coordinate);
  insertSecond(b, coordinate, isFloat(coordinate->type->scalar) ? 0.5 : 0);
  for (const Tex which : {Tex::GradientX, Tex::GradientY, Tex::Offset})
    if (use->given(which)) insertSecond(b, use->operand(which), 0);
}

}  // namespace hlsl2x::lower
