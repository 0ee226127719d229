#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "support/platform/stack.h"

namespace hlsl2x::ir {
namespace {

/// Half of all nodes are such, so the walks test for them before they recurse.
bool isLeaf(const Expr* expr) {
  return isOneOf(expr->kind, ExprKind::Error, ExprKind::Absent, ExprKind::Literal, ExprKind::String, ExprKind::Zero,
                 ExprKind::Variable);
}

template <typename Visit>
void forEachSequence(const Expr* expr, const Visit& visit) {
  HLSL2X_ENSURE_STACK(forEachSequence(expr, visit));
  if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
  for (const Expr* operand : expr->operands)
    if (!isLeaf(operand)) forEachSequence(operand, visit);
}

/// The blocks in a statement and in its expressions, in source order.
template <typename Visit>
void forEachInnerBlock(Stmt& stmt, const Visit& visit) {
  HLSL2X_ENSURE_STACK(forEachInnerBlock(stmt, visit));
  if (stmt.variable != nullptr && stmt.variable->initialiser != nullptr)
    forEachSequence(stmt.variable->initialiser, visit);
  if (!stmt.setup.empty()) visit(stmt.setup);
  if (stmt.expr != nullptr) forEachSequence(stmt.expr, visit);
  if (stmt.step != nullptr) forEachSequence(stmt.step, visit);
  if (!stmt.body.empty()) visit(stmt.body);
  if (!stmt.otherwise.empty()) visit(stmt.otherwise);
  for (SwitchCase& branch : stmt.cases) visit(branch.body);
}

/// Visits each statement, and then its own expressions and its blocks in source order.
template <typename VisitStmt, typename VisitRoot>
void walkStatements(const Block& block, const VisitStmt& visitStmt, const VisitRoot& visitRoot) {
  HLSL2X_ENSURE_STACK(walkStatements(block, visitStmt, visitRoot));
  for (Stmt* stmt : block) {
    visitStmt(*stmt);
    if (stmt->is(StmtKind::Expr)) {
      visitRoot(stmt->expr, false);
    } else if (stmt->is(StmtKind::Declare)) {
      if (stmt->variable->initialiser != nullptr) visitRoot(stmt->variable->initialiser, true);
    } else {
      if (!stmt->setup.empty()) walkStatements(stmt->setup, visitStmt, visitRoot);
      if (stmt->expr != nullptr) visitRoot(stmt->expr, true);
      if (stmt->step != nullptr) visitRoot(stmt->step, false);
      if (!stmt->body.empty()) walkStatements(stmt->body, visitStmt, visitRoot);
      if (!stmt->otherwise.empty()) walkStatements(stmt->otherwise, visitStmt, visitRoot);
      for (const SwitchCase& branch : stmt->cases) walkStatements(branch.body, visitStmt, visitRoot);
    }
  }
}

/// Visits operands before their parent, and a Sequence's statements before its value.
template <typename VisitBlock>
void walkExpression(Expr*& root, const VisitBlock& visitBlock, ExprVisitor visit) {
  HLSL2X_ENSURE_STACK(walkExpression(root, visitBlock, visit));
  if (root->is(ExprKind::Sequence)) visitBlock(*root->statements);
  for (Expr*& operand : root->operands) {
    if (!isLeaf(operand))
      walkExpression(operand, visitBlock, visit);
    else if (!operand->is(ExprKind::Absent))
      visit(operand);
  }
  visit(root);
}

void visitWithUse(Expr*& expr, bool used, llvm::function_ref<void(Expr*&, bool)> visit) {
  HLSL2X_ENSURE_STACK(visitWithUse(expr, used, visit));
  if (expr->is(ExprKind::Sequence)) forEachExprWithUse(*expr->statements, visit);
  bool operandUsed = !expr->is(BinaryOp::Comma);
  for (Expr*& operand : expr->operands) {
    if (!isLeaf(operand))
      visitWithUse(operand, operandUsed, visit);
    else if (!operand->is(ExprKind::Absent))
      visit(operand, operandUsed);
    operandUsed = true;
  }
  visit(expr, used);
}

void addReachable(Function* function, llvm::DenseSet<const Function*>& seen, std::vector<Function*>& order) {
  HLSL2X_ENSURE_STACK(addReachable(function, seen, order));
  if (!seen.insert(function).second) return;
  forEachExpr(function->body, [&](Expr*& expr) {
    if (expr->is(ExprKind::Call)) addReachable(expr->function, seen, order);
  });
  order.push_back(function);
}

void addStructs(const Type* type, llvm::DenseSet<const Struct*>& seen, std::vector<Struct*>& order) {
  HLSL2X_ENSURE_STACK(addStructs(type, seen, order));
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
  walkExpression(root, [&](const Block& inner) { forEachExpr(inner, visit); }, visit);
}

void forEachExpr(const Block& block, ExprVisitor visit) {
  walkStatements(block, [](Stmt&) {}, [&](Expr*& root, bool) { forEachExpr(root, visit); });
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
  walkStatements(block, [](Stmt&) {}, visit);
}

void forEachExprWithUse(const Block& block, llvm::function_ref<void(Expr*&, bool used)> visit) {
  walkStatements(block, [](Stmt&) {}, [&](Expr*& root, bool used) { visitWithUse(root, used, visit); });
}

void forEachStmt(const Block& block, llvm::function_ref<void(Stmt&)> visit) {
  for (Stmt* stmt : block) {
    visit(*stmt);
    forEachInnerBlock(*stmt, [&](Block& inner) { forEachStmt(inner, visit); });
  }
}

void forEachOuterStmt(const Block& block, llvm::function_ref<void(Stmt&)> visit) {
  walkStatements(block, visit, [](Expr*&, bool) {});
}

void forEachNode(const Block& block, llvm::function_ref<void(Stmt&)> visitStmt, ExprVisitor visitExpr) {
  const auto visitBlock = [&](const Block& inner) { forEachNode(inner, visitStmt, visitExpr); };
  walkStatements(block, visitStmt, [&](Expr*& root, bool) { walkExpression(root, visitBlock, visitExpr); });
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

VariableSet writtenVariables(const Block& block) {
  VariableSet written;
  forEachExpr(block, [&](Expr*& expr) {
    for (unsigned index = 0; index < expr->operands.size(); ++index) {
      if (!writesOperand(expr, index)) continue;
      const Expr* place = expr->operand(index);
      while (place->is(ExprKind::Sequence)) place = place->operand(0);
      if (accessedBuffer(place) == nullptr) written.insert(rootVariable(place));
    }
  });
  return written;
}

const Variable* counterOf(const Stmt& loop) {
  const Expr* step = loop.step;
  if (step == nullptr || loop.expr == nullptr || (!isIncrement(step) && !step->is(ExprKind::Assign))) return nullptr;
  if (hasSideEffects(loop.expr) || llvm::any_of(step->operands, hasSideEffects)) return nullptr;
  const Expr* changed = step->operand(0);
  if (!changed->is(ExprKind::Variable) || !changed->type->isScalar() || changed->variable->isGlobal()) return nullptr;
  return writtenVariables(loop.body).contains(changed->variable) ? nullptr : changed->variable;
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

std::vector<Function*> rootsOf(const Module& module) {
  std::vector<Function*> roots;
  for (const EntryPoint* entry : module.entryPoints) llvm::append_range(roots, rootsOf(*entry));
  return roots;
}

std::vector<Struct*> usedStructs(Module& module) {
  llvm::DenseSet<const Struct*> seen;
  std::vector<Struct*> order;
  const auto addTypeOfLocal = [&](Stmt& stmt) {
    if (stmt.variable != nullptr) addStructs(stmt.variable->type, seen, order);
  };
  // The type of a variable or an access is part of one that is known already.
  const auto addTypeOfValue = [&](Expr*& expr) {
    if (!expr->type->isNumeric() && !expr->is(ExprKind::Variable) && !isAccess(expr))
      addStructs(expr->type, seen, order);
  };
  for (const Variable* global : module.globals) addStructs(global->type, seen, order);
  for (Variable* global : module.globals)
    if (global->initialiser != nullptr) forEachExpr(global->initialiser, addTypeOfValue);
  for (const Function* function : module.functions) {
    for (const Variable* parameter : function->parameters) addStructs(parameter->type, seen, order);
    addStructs(function->result, seen, order);
    forEachNode(function->body, addTypeOfLocal, addTypeOfValue);
  }
  return order;
}

}  // namespace hlsl2x::ir
