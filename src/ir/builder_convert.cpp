// Builder::convert: HLSL's conversions, as the simplest nodes that express each.
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"

namespace hlsl2x::ir {
namespace {

bool isScalarOrEnum(const Type* type) { return type->isScalar() || type->isEnum(); }

/// Between two types of one shape.
Expr* convertKind(Builder& b, Expr* value, const Type* type) {
  if (value->type == type) return value;
  if (std::optional<Scalar> literal = literalValue(value))
    return b.literal(type, convertScalar(*literal, value->type->scalar, type->scalar));
  if (value->is(ExprKind::Splat)) return b.splat(convertKind(b, value->operand(0), scalarType(type->scalar)), type);
  if (value->is(ExprKind::Construct) &&
      llvm::all_of(value->operands, [](Expr* part) { return literalValue(part).has_value(); })) {
    ExprList parts;
    for (Expr* part : value->operands) parts.push_back(b.convert(part, type->scalar));
    return b.construct(type, parts);
  }
  return b.make(ExprKind::Convert, type, value);
}

Expr* truncateMatrix(Builder& b, Expr* value, const Type* type) {
  Block setup;
  Expr* whole = b.reusable(setup, value);
  Expr* corner =
      b.constructEach(type, [&](unsigned row) { return b.convert(b.part(b.clone(whole), row), partType(type)); });
  return b.sequence(std::move(setup), corner);
}

bool derivesFrom(const Type* type, const Type* base) {
  while (type != base && type->isStruct() && partCount(type) > 0 && type->record->fields[0].isBase)
    type = partType(type);
  return type == base;
}

}  // namespace

Expr* Builder::convert(Expr* value, const Type* type) {
  const Type* from = value->type;
  if (from == type) return value;
  if (from->isError() || type->isError()) return error();

  if (isScalarOrEnum(from) && isScalarOrEnum(type)) return convertKind(*this, value, type);
  if (isScalarOrEnum(from) && type->isNumeric())
    return splat(convertKind(*this, value, scalarType(type->scalar)), type);
  if (from->isNumeric() && from->kind == type->kind && from->rows == type->rows && from->columns == type->columns)
    return convertKind(*this, value, type);
  if ((from->isVector() || from->isMatrix()) && (from->components() == 1 || isScalarOrEnum(type)))
    return convert(part(value, 0), type);
  if (from->isVector() && type->isVector() && type->columns < from->columns)
    return convert(slice(value, 0, type->columns), type);
  if (from->isMatrix() && type->isMatrix() && type->rows <= from->rows && type->columns <= from->columns)
    return truncateMatrix(*this, value, type);
  if (from->isMatrix() && from->rows == 1 && type->isVector()) return convert(part(value, 0), type);
  if (derivesFrom(from, type)) return convert(member(value, 0), type);
  if (value->is(ExprKind::Literal) && value->value.bits == 0) return zero(type);
  return make(ExprKind::Flatten, type, value);
}

}  // namespace hlsl2x::ir
