#include "lower/analysis/value_sources.h"

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {

using namespace ir;

ValueSources::ValueSources(const Block& block) : conditions_(1) { add(block, Nesting()); }

void ValueSources::take(const Variable* variable, std::vector<Expr*>& sources) {
  if (variable->initialiser != nullptr) sources.push_back(variable->initialiser);
  for (const auto& [write, innermost] : writes_.lookup(variable)) {
    sources.push_back(write);
    // A condition around the declaration does not affect the value.
    takeConditions(innermost, declaredUnder_.lookup(variable), sources);
  }
}

void ValueSources::takeConditions(size_t innermost, size_t end, std::vector<Expr*>& sources) {
  HLSL2X_ENSURE_STACK(takeConditions(innermost, end, sources));
  for (size_t at = innermost; at > end && conditions_[at].takenUpTo > end; at = conditions_[at].outer) {
    Condition& condition = conditions_[at];
    condition.takenUpTo = end;
    if (condition.expr != nullptr) sources.push_back(condition.expr);
    for (const size_t jump : std::exchange(condition.jumps, {})) takeConditions(jump, at, sources);
  }
}

void ValueSources::add(const Block& block, Nesting nesting) {
  HLSL2X_ENSURE_STACK(add(block, nesting));
  for (Stmt* stmt : block) {
    add(stmt->setup, nesting);
    if (stmt->variable != nullptr) declaredUnder_[stmt->variable] = nesting.under;
    if (stmt->is(StmtKind::Break)) conditions_[nesting.breaks].jumps.push_back(nesting.under);
    if (stmt->is(StmtKind::Continue)) conditions_[nesting.continues].jumps.push_back(nesting.under);
    Nesting inside = nesting;
    if (stmt->isLoop() || stmt->is(StmtKind::If) || stmt->is(StmtKind::Switch)) {
      inside.under = conditions_.size();
      if (!stmt->is(StmtKind::If)) inside.breaks = inside.under;
      if (stmt->isLoop()) inside.continues = inside.under;
      conditions_.push_back({.expr = stmt->expr, .outer = nesting.under});
    }
    for (Expr* root : {stmt->expr, stmt->step, stmt->variable != nullptr ? stmt->variable->initialiser : nullptr})
      if (root != nullptr) addWrites(root, inside.under);
    forEachChildBlock(*stmt, [&](const Block& child) {
      if (&child != &stmt->setup) add(child, inside);
    });
  }
}

void ValueSources::addWrites(Expr* root, size_t under) {
  forEachExpr(root, [&](Expr*& expr) {
    if (isWrite(expr)) writes_[rootVariable(expr->operand(0))].emplace_back(expr, under);
  });
}

}  // namespace hlsl2x::lower
