#include "ir/cloner.h"

#include "support/platform/stack.h"

namespace hlsl2x::ir {

Expr* Cloner::clone(const Expr* expr) {
  HLSL2X_ENSURE_STACK(Cloner::clone(expr));
  if (expr == nullptr) return nullptr;
  Arena& arena = builder_.module.code;
  Expr* copy = arena.make<Expr>(*expr);
  copy->type = mapType(expr->type);
  if (copy->type != expr->type && hasMinPrecision(expr->type))
    copy->minPrecision = builder_.module.hasMinPrecision = true;
  if (expr->is(ExprKind::Sequence)) copy->statements = arena.make<Block>(clone(*expr->statements));
  copy->operands = arena.copy<Expr*>(expr->operands);
  for (Expr*& operand : copy->operands) operand = clone(operand);
  if (expr->is(ExprKind::Intrinsic)) builder_.module.noteIntrinsic(expr->intrinsic);
  if (expr->is(ExprKind::Call)) copy->function = mapFunction(expr->function);
  if (expr->is(ExprKind::Variable)) {
    Variable* known = copies_.lookup(expr->variable);
    copy->variable = known != nullptr ? known : mapVariable(expr->variable);
  }
  return finish(copy);
}

void Cloner::cloneStatement(const Stmt& stmt, Block& block) {
  Stmt* copy = builder_.statement(stmt.kind);
  copy->hint = stmt.hint;
  copy->unrollCount = stmt.unrollCount;
  copy->range = stmt.range;
  if (stmt.variable != nullptr) {
    copy->variable = cloneVariable(*stmt.variable);
    copy->variable->initialiser = clone(stmt.variable->initialiser);
  }
  if (!stmt.setup.empty()) copy->setup = clone(stmt.setup);
  copy->expr = clone(stmt.expr);
  copy->step = clone(stmt.step);
  if (!stmt.body.empty()) copy->body = clone(stmt.body);
  if (!stmt.otherwise.empty()) copy->otherwise = clone(stmt.otherwise);
  for (const SwitchCase& branch : stmt.cases)
    copy->cases.push_back({branch.labels, branch.isDefault, clone(branch.body)});
  block.push_back(copy);
}

Block Cloner::clone(const Block& block) {
  HLSL2X_ENSURE_STACK(clone(block));
  Block copy;
  copy.reserve(block.size());
  for (const Stmt* stmt : block) cloneStatement(*stmt, copy);
  return copy;
}

void Cloner::cloneInto(const Function& source, Function& copy) {
  copy.defined = source.defined;
  copy.isMethod = source.isMethod;
  copy.minPrecision = source.minPrecision || hasMinPrecision(source.result);
  copy.annotations = source.annotations;
  if (source.declared != nullptr) copy.declared = source.declared;
  for (const Variable* parameter : source.parameters) copy.parameters.push_back(cloneVariable(*parameter));
  copy.body = clone(source.body);
}

Variable* Cloner::cloneVariable(const Variable& source) {
  const Type* type = mapType(source.type);
  Variable* copy = builder_.module.addVariable(source.name, type, source.storage, source.range);
  copy->direction = source.direction;
  copy->isConst = source.isConst;
  copy->generated = source.generated;
  copy->value = source.value;
  copy->minPrecision = source.minPrecision || hasMinPrecision(source.type);
  copy->annotations = source.annotations;
  if (!source.isGlobal()) copy->declared = readsSema() ? &source : source.declared;
  if (source.binding != nullptr) *copy->binding = *source.binding;
  copies_[&source] = copy;
  return copy;
}

}  // namespace hlsl2x::ir
