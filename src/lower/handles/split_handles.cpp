#include "lower/handles/split_handles.h"

#include <llvm/ADT/DenseMap.h>

#include "ir/cloner.h"
#include "ir/walk.h"
#include "support/containers.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// The statement of each assignment that can become a declaration.
using Reassignments = llvm::DenseMap<const Expr*, Stmt*>;

void findReassignments(const Block& block, Reassignments& found) {
  VariableSet declared;
  for (Stmt* stmt : block) {
    if (stmt->variable && stmt->variable->type->isResource()) declared.insert(stmt->variable);
    const Expr* store = stmt->is(StmtKind::Expr) && stmt->expr->is(ExprKind::Assign) ? stmt->expr : nullptr;
    if (store && store->operand(0)->is(ExprKind::Variable) && declared.contains(store->operand(0)->variable))
      found[store] = stmt;
  }
}

void split(Module& module, const Function& function) {
  Reassignments reassignments;
  findReassignments(function.body, reassignments);
  // Not a `case`, since the next one may be entered without it.
  forEachOuterStmt(function.body, [&](Stmt& stmt) {
    findReassignments(stmt.body, reassignments);
    findReassignments(stmt.otherwise, reassignments);
  });
  if (reassignments.empty()) return;

  llvm::DenseMap<const Variable*, Variable*> newest, first;
  forEachExpr(function.body, [&](Expr*& expr) {
    if (Variable* current = expr->is(ExprKind::Variable) ? newest.lookup(expr->variable) : nullptr)
      expr->variable = current;
    if (!reassignments.contains(expr)) return;
    Variable*& destination = expr->operand(0)->variable;
    Variable* original = lookupOr(first, destination, destination);
    destination = newest[original] = Cloner(module).cloneVariable(*original);
    first[destination] = original;
  });
  for (const auto& [store, stmt] : reassignments) {
    *stmt = {.kind = StmtKind::Declare, .range = stmt->range, .variable = store->operand(0)->variable};
    stmt->variable->initialiser = store->operand(1);
  }
}

}  // namespace

void splitReassignedHandles(Module& module) {
  for (const Function* function : module.functions) split(module, *function);
}

}  // namespace hlsl2x::lower
