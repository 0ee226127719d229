#include "lower/expressions/expand_aggregates.h"

#include <llvm/Support/MathExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/expressions/flat_cast.h"
#include "lower/rewrites.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

Expr* matrixElement(Builder& b, Expr* matrix, uint8_t component) {
  return b.part(b.part(matrix, component / 4), component % 4);
}

/// A swizzle within one row is a swizzle of that row, which is still a place.
void simplifyRowSwizzle(Builder& b, Expr*& swizzle) {
  const unsigned row = swizzle->components[0] / 4;
  llvm::SmallVector<uint8_t, 4> columns;
  for (const uint8_t component : llvm::ArrayRef(swizzle->components).take_front(swizzle->type->columns)) {
    if (component / 4 != row) return;
    columns.push_back(component % 4);
  }
  swizzle = b.at(swizzle).swizzle(b.part(swizzle->operand(0), row), columns);
}

Expr* readMatrixSwizzle(Builder& b, Expr* swizzle) {
  Block setup;
  Expr* matrix = b.reusable(setup, swizzle->operand(0));
  Expr* value = b.constructEach(
      swizzle->type, [&](unsigned index) { return matrixElement(b, b.clone(matrix), swizzle->components[index]); });
  return b.sequence(std::move(setup), value);
}

Expr* writeMatrixSwizzle(Builder& b, Expr* swizzle, Expr* value) {
  Block stores;
  // The value and the indices may read the elements that are stored first.
  if (!value->is(ExprKind::Variable)) value = b.save(stores, value);
  const Expr* matrix = b.pinPlace(stores, swizzle->operand(0), false);
  for (unsigned index = 0; index < swizzle->type->columns; ++index) {
    Expr* element = matrixElement(b, b.clone(matrix), swizzle->components[index]);
    stores.push_back(b.store(element, b.part(b.clone(value), index)));
  }
  return b.sequence(std::move(stores), nullptr);
}

Expr* extractBits(Builder& b, Expr* unit, const Type* type, unsigned offset, unsigned width) {
  const unsigned size = bitWidth(unit->type->scalar);
  Expr* value = b.convert(unit, integerKind(size, isSigned(type->scalar)));
  const auto apply = [&](BinaryOp op, uint64_t operand) {
    if (operand != 0) value = b.binary(op, value, b.integer(value->type, static_cast<int64_t>(operand)));
  };
  if (isSigned(type->scalar)) {
    apply(BinaryOp::ShiftLeft, size - offset - width);
    apply(BinaryOp::ShiftRight, size - width);
  } else {
    apply(BinaryOp::ShiftRight, offset);
    if (offset + width < size) apply(BinaryOp::And, llvm::maxUIntN(width));
  }
  return b.convert(value, type);
}

Expr* writeBitField(Builder& b, Expr* field, Expr* value) {
  Expr* unit = field->operand(0);
  const uint64_t others = ~(llvm::maxUIntN(field->bits.width) << field->bits.offset);
  Expr* kept = b.binary(BinaryOp::And, b.clone(unit), b.integer(unit->type, static_cast<int64_t>(others)));
  return b.assign(unit,
                  b.binary(BinaryOp::Or, kept, placeBits(b, value, unit->type, field->bits.offset, field->bits.width)));
}

bool isMixedUpdate(const Expr* expr) {
  return expr->is(ExprKind::Assign) && expr->binary != BinaryOp::None && expr->operand(1)->type != expr->type;
}

Expr* expandWrite(Builder& b, Expr* write, bool used) {
  if (Expr* swizzle = findAccess(write->operand(0), ExprKind::MatrixSwizzle))
    return storeThrough(b, write, swizzle, used,
                        [&](Expr* place, Expr* value) { return writeMatrixSwizzle(b, place, value); });
  Expr* field = findAccess(write->operand(0), ExprKind::BitField);
  if (field == nullptr) return write;
  const unsigned width = field->bits.width;
  Expr* result =
      storeThrough(b, write, field, used, [&](Expr* place, Expr* value) { return writeBitField(b, place, value); });
  // The value of the assignment is what fits in the field.
  const bool truncates = used && isInteger(result->type->scalar);
  return truncates ? extractBits(b, result, result->type, 0, width) : result;
}

}  // namespace

void expandAggregatesIn(Module& module, Function& function) {
  Builder b(module);
  bool changed = false;
  // Writes first, while their destinations can still be told from reads.
  forEachExprWithUse(function.body, [&](Expr*& expr, bool used) {
    if (expr->is(ExprKind::MatrixSwizzle)) simplifyRowSwizzle(b, expr);
    if (expr->is(ExprKind::Assign) || isIncrement(expr)) expr = expandWrite(b, expr, used);
    if (expr->is(ExprKind::Flatten)) {
      expr = expandFlatten(b.at(expr), expr->type, expr->operands);
      changed = true;
    }
    changed |= expr->is(ExprKind::MatrixSwizzle) || expr->is(ExprKind::BitField) || isMixedUpdate(expr);
  });
  if (!changed) return;

  const auto expandRest = [&](Expr*& expr, const auto& self) -> void {
    if (expr->is(ExprKind::MatrixSwizzle)) expr = readMatrixSwizzle(b.at(expr), expr);
    if (expr->is(ExprKind::BitField))
      expr = extractBits(b.at(expr), expr->operand(0), expr->type, expr->bits.offset, expr->bits.width);
    if (expr->is(ExprKind::Flatten)) expr = expandFlatten(b.at(expr), expr->type, expr->operands);
    if (isMixedUpdate(expr)) {
      expr = expandUpdate(b, expr, true, [](Expr*&) {});
      // Its conversions may be flat ones.
      forEachExpr(expr, [&](Expr*& inner) { self(inner, self); });
    }
  };
  forEachExpr(function.body, [&](Expr*& expr) { expandRest(expr, expandRest); });
}

void expandAggregates(Context& context) {
  for (Function* function : context.module.functions) expandAggregatesIn(context.module, *function);
}

}  // namespace hlsl2x::lower
