#include "lower/analysis/parameter_usage.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {

using namespace ir;

namespace {

bool isTracked(const Variable* variable) {
  if (!variable || variable->storage != Storage::Parameter) return false;
  const Type* type = variable->type->withoutArrays();
  return type->isStruct() || type->isNumeric();
}

}  // namespace

void ParameterUsage::Usage::include(const Usage& other) {
  whole |= other.whole;
  if (whole) return;
  for (const auto& [index, part] : other.parts) parts[index].include(part);
}

void ParameterUsage::analyse(const Function& function) {
  if (analysed_.insert(&function).second) visit(function.body);
}

void ParameterUsage::visit(const Block& block) {
  forEachRootExpr(block, [&](Expr*& root, bool) { visit(root); });
}

/// `wanted` is what is read of the expression's value; null is all of it.
void ParameterUsage::visit(const Expr* expr, const Usage* wanted) {
  HLSL2X_ENSURE_STACK(visit(expr, wanted));
  const Usage everything{true};
  if (expr->is(ExprKind::Variable)) {
    if (isTracked(expr->variable)) byVariable_[expr->variable->id].include(wanted ? *wanted : everything);
  } else if ((expr->is(ExprKind::Member) || expr->is(ExprKind::Swizzle)) && isTracked(rootVariable(expr))) {
    Usage outer;
    if (expr->is(ExprKind::Member))
      outer.parts[expr->field] = wanted ? *wanted : everything;
    else
      for (unsigned index = 0; index < expr->type->columns; ++index) outer.parts[expr->components[index]] = everything;
    visit(expr->operand(0), &outer);
  } else if (expr->is(ExprKind::Index) && expr->operand(0)->type->isArray()) {
    visit(expr->operand(0), wanted);
    visit(expr->operand(1));
  } else {
    if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
    for (const auto [index, operand] : llvm::enumerate(expr->operands)) {
      const Variable* parameter =
          expr->is(ExprKind::Call) && expr->function->defined ? expr->function->parameters[index] : nullptr;
      const bool passedOn = parameter && parameter->type == operand->type && parameter->direction == Direction::In &&
                            isTracked(rootVariable(operand));
      if (passedOn) analyse(*expr->function);
      visit(operand, passedOn && isTracked(parameter) ? &byVariable_[parameter->id] : nullptr);
    }
  }
}

bool ParameterUsage::mayRead(const Function& function, const Variable& parameter, const Type* type,
                             llvm::ArrayRef<uint32_t> path) {
  analyse(function);
  const Usage* usage = &byVariable_[parameter.id];
  for (const uint32_t index : path) {
    if (usage->whole || type->isMatrix()) break;
    if (!type->isArray()) {
      const auto part = usage->parts.find(index);
      if (part == usage->parts.end()) return false;
      usage = &part->second;
    }
    type = partType(type, index);
  }
  return usage->any();
}

}  // namespace hlsl2x::lower
