#include "target/msl/expressions.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::msl {

using ir::Expr;
using ir::ExprKind;

bool canOverflow(ir::BinaryOp op, const ir::Type* type) {
  if (op != ir::BinaryOp::Add && op != ir::BinaryOp::Subtract && op != ir::BinaryOp::Multiply) return false;
  if (isPromoted(type)) return op == ir::BinaryOp::Multiply && !ir::isSigned(type->scalar);
  return type->isNumeric() && ir::isSigned(type->scalar);
}

Expr* toUnsigned(ir::Builder& build, Expr* value) {
  HLSL2X_ENSURE_STACK(toUnsigned(build, value));
  const ir::ScalarKind kind = ir::integerKind(ir::bitWidth(value->type->scalar), false);
  if (value->type->scalar == kind) return value;
  build.at(value);
  if (value->is(ExprKind::Convert) && !ir::isFloat(value->operand(0)->type->scalar))
    return build.convert(value->operand(0), kind);
  if (!value->is(ExprKind::Construct) && !value->is(ExprKind::Splat)) return build.convert(value, kind);
  Expr* whole = build.make(value->kind, ir::withScalar(value->type, kind), value->operands);
  for (Expr*& part : whole->operands) part = toUnsigned(build, part);
  return whole;
}

bool isPartOfSharedVector(const Expr* expr, Stage stage) {
  if (!ir::isAccess(expr) || !expr->operand(0)->type->isVector()) return false;
  const ir::AddressSpace space = ir::addressSpaceOf(expr);
  // A mesh's outputs are kept in threadgroup memory.
  if (space == ir::AddressSpace::Interface) return stage == Stage::Mesh;
  return space == ir::AddressSpace::Device || space == ir::AddressSpace::Groupshared ||
         space == ir::AddressSpace::TaskPayload;
}

llvm::DenseSet<const void*> findCopiedArrays(ir::Module& module) {
  llvm::DenseSet<const void*> copied;
  const auto note = [&](const Expr* array) {
    if (!array->type->isArray()) return;
    while (array->is(ExprKind::Index)) array = array->operand(0);
    if (array->is(ExprKind::Variable)) copied.insert(array->variable);
    if (array->is(ExprKind::Member)) copied.insert(&array->operand(0)->type->record->fields[array->field]);
  };
  llvm::DenseSet<const Expr*> subscripted;
  std::vector<const Expr*> arrays;
  ir::forEachExpr(module, [&](Expr*& expr) {
    if (expr->type->isArray()) arrays.push_back(expr);
    if (expr->is(ExprKind::Index)) subscripted.insert(expr->operand(0));
    if (!expr->is(ExprKind::Construct) || !expr->type->isStruct()) return;
    for (const ir::Field& field : expr->type->record->fields)
      if (field.type->isArray()) copied.insert(&field);
  });
  for (const Expr* array : arrays)
    if (!subscripted.contains(array)) note(array);
  return copied;
}

Expr* copyOutputs(ir::Builder& build, Expr* use, llvm::function_ref<bool(const Expr*)> isChosen) {
  const auto isCopied = [&](unsigned index) { return ir::writesOperand(use, index) && isChosen(use->operand(index)); };
  unsigned end = use->operands.size();
  while (end > 0 && !isCopied(end - 1)) --end;
  if (end == 0) return use;

  // The operands up to the last copy move ahead of the call, if their order could show.
  const bool isOrdered = llvm::any_of(use->operands.take_front(end), ir::hasSideEffects);
  ir::Block before, after;
  build.at(use);
  for (unsigned index = 0; index < end; ++index) {
    Expr*& operand = use->operand(index);
    if (!isCopied(index)) {
      if (isOrdered)
        operand = ir::writesOperand(use, index) ? build.pinPlace(before, operand, false) : build.save(before, operand);
      continue;
    }
    Expr* place = build.pinPlace(before, operand, false);
    Expr* first = use->is(ExprKind::Call) ? build.clone(place) : nullptr;
    operand = build.use(build.local(before, ir::suggestName(place), place->type, first));
    after.push_back(build.store(place, build.clone(operand)));
  }
  Expr* result = use->type->isVoid() ? nullptr : build.save(before, use);
  if (result == nullptr) before.push_back(build.run(use));
  llvm::append_range(before, after);
  return build.sequence(std::move(before), result);
}

}  // namespace hlsl2x::msl
