#include "ir/walk.h"

#include <llvm/ADT/DenseSet.h>

namespace hlsl2x::ir {
namespace {

template <typename Visit>
void forEachSequence(const Expr* expr, const Visit& visit) {
  if (expr == nullptr) return;
  if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
  for (const Expr* operand : expr->operands) forEachSequence(operand, visit);
}

/// The blocks in a statement and in its expressions, in source order.
template <typename Visit>
void forEachInnerBlock(Stmt& stmt, const Visit& visit) {
  if (stmt.variable != nullptr) forEachSequence(stmt.variable->initialiser, visit);
  if (!stmt.setup.empty()) visit(stmt.setup);
  forEachSequence(stmt.expr, visit);
  forEachSequence(stmt.step, visit);
  if (!stmt.body.empty()) visit(stmt.body);
  if (!stmt.otherwise.empty()) visit(stmt.otherwise);
  for (SwitchCase& branch : stmt.cases) visit(branch.body);
}

void visitWithUse(Expr*& expr, bool used, llvm::function_ref<void(Expr*&, bool)> visit) {
  if (expr->is(ExprKind::Sequence)) forEachExprWithUse(*expr->statements, visit);
  const bool comma = expr->is(BinaryOp::Comma);
  for (unsigned index = 0; index < expr->operands.size(); ++index)
    if (expr->given(index) != nullptr) visitWithUse(expr->operand(index), !comma || index == 1, visit);
  visit(expr, used);
}

void addReachable(Function* function, llvm::DenseSet<const Function*>& seen, std::vector<Function*>& order) {
  if (!seen.insert(function).second) return;
  forEachExpr(function->body, [&](Expr*& expr) {
    if (expr->is(ExprKind::Call)) addReachable(expr->function, seen, order);
  });
  order.push_back(function);
}

void addStructs(const Type* type, llvm::DenseSet<const Struct*>& seen, std::vector<Struct*>& order) {
  while (type->element != nullptr) type = type->element;
  if (!type->isStruct() || !seen.insert(type->record).second) return;
  // A pointer's target need not come first, and may hold the struct that points to it.
  const auto isPointer = [](const Field& field) { return field.type->withoutArrays()->is(ObjectKind::BufferPointer); };
  for (const Field& field : type->record->fields)
    if (!isPointer(field)) addStructs(field.type, seen, order);
  order.push_back(type->record);
  for (const Field& field : type->record->fields)
    if (isPointer(field)) addStructs(field.type, seen, order);
}

}  // namespace

void forEachExpr(Expr*& root, ExprVisitor visit) {
  if (root->is(ExprKind::Sequence)) forEachExpr(*root->statements, visit);
  for (Expr*& operand : root->operands)
    if (!operand->is(ExprKind::Absent)) forEachExpr(operand, visit);
  visit(root);
}

void forEachExpr(const Block& block, ExprVisitor visit) {
  forEachRootExpr(block, [&](Expr*& root, bool) { forEachExpr(root, visit); });
}

void forEachExpr(Module& module, ExprVisitor visit) {
  // By index, since a visitor may add to either list.
  for (size_t index = 0, count = module.globals.size(); index < count; ++index)
    if (Variable* global = module.globals[index]; global->initialiser != nullptr)
      forEachExpr(global->initialiser, visit);
  for (size_t index = 0, count = module.functions.size(); index < count; ++index)
    forEachExpr(module.functions[index]->body, visit);
}

void forEachRootExpr(const Block& block, llvm::function_ref<void(Expr*&, bool used)> visit) {
  for (Stmt* stmt : block) {
    if (stmt->variable != nullptr && stmt->variable->initialiser != nullptr) visit(stmt->variable->initialiser, true);
    if (!stmt->setup.empty()) forEachRootExpr(stmt->setup, visit);
    if (stmt->expr != nullptr) visit(stmt->expr, !stmt->is(StmtKind::Expr));
    if (stmt->step != nullptr) visit(stmt->step, false);
    if (!stmt->body.empty()) forEachRootExpr(stmt->body, visit);
    if (!stmt->otherwise.empty()) forEachRootExpr(stmt->otherwise, visit);
    for (const SwitchCase& branch : stmt->cases) forEachRootExpr(branch.body, visit);
  }
}

void forEachExprWithUse(const Block& block, llvm::function_ref<void(Expr*&, bool used)> visit) {
  forEachRootExpr(block, [&](Expr*& root, bool used) { visitWithUse(root, used, visit); });
}

void forEachStmt(const Block& block, llvm::function_ref<void(Stmt&)> visit) {
  for (Stmt* stmt : block) {
    visit(*stmt);
    forEachInnerBlock(*stmt, [&](Block& inner) { forEachStmt(inner, visit); });
  }
}

void forEachChildBlock(Stmt& stmt, llvm::function_ref<void(Block&)> visit) {
  if (stmt.is(StmtKind::For)) visit(stmt.setup);
  if (stmt.is(StmtKind::Block) || stmt.is(StmtKind::If) || stmt.isLoop()) visit(stmt.body);
  if (stmt.is(StmtKind::If)) visit(stmt.otherwise);
  for (SwitchCase& branch : stmt.cases) visit(branch.body);
}

void forEachBlock(Block& block, llvm::function_ref<void(Block&)> visit) {
  for (Stmt* stmt : block) forEachInnerBlock(*stmt, [&](Block& inner) { forEachBlock(inner, visit); });
  visit(block);
}

void forEachVariable(Module& module, llvm::function_ref<void(Variable&)> visit) {
  for (Variable* global : module.globals) visit(*global);
  for (Function* function : module.functions) {
    for (Variable* parameter : function->parameters) visit(*parameter);
    forEachStmt(function->body, [&](Stmt& stmt) {
      if (stmt.variable != nullptr) visit(*stmt.variable);
    });
  }
}

std::vector<Function*> reachableFunctions(llvm::ArrayRef<Function*> roots) {
  llvm::DenseSet<const Function*> seen;
  std::vector<Function*> order;
  for (Function* root : roots) addReachable(root, seen, order);
  return order;
}

llvm::SmallVector<Function*, 3> rootsOf(const EntryPoint& entry) {
  llvm::SmallVector<Function*, 3> roots;
  for (Function* root : {entry.prologue, entry.patchConstantFunction, entry.function})
    if (root != nullptr) roots.push_back(root);
  return roots;
}

std::vector<Struct*> usedStructs(Module& module) {
  llvm::DenseSet<const Struct*> seen;
  std::vector<Struct*> order;
  forEachVariable(module, [&](Variable& variable) { addStructs(variable.type, seen, order); });
  for (const Function* function : module.functions) addStructs(function->result, seen, order);
  forEachExpr(module, [&](Expr*& expr) { addStructs(expr->type, seen, order); });
  return order;
}

}  // namespace hlsl2x::ir
