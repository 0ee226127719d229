#include "lower/buffers/forward_copies.h"

#include <optional>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

void forwardIn(Builder& b, Function& function) {
  std::optional<VariableSet> written;
  llvm::DenseMap<const Variable*, const Expr*> places;
  llvm::DenseMap<const Stmt*, Block> indices;
  const auto forward = [&](Expr*& expr) {
    if (const Expr* place = expr->is(ExprKind::Variable) ? places.lookup(expr->variable) : nullptr)
      expr = b.clone(place);
  };

  forEachOuterStmt(function.body, [&](Stmt& stmt) {
    if (!stmt.is(StmtKind::Declare) || stmt.variable->initialiser == nullptr || !isTable(stmt.variable->type)) return;
    Expr*& source = stmt.variable->initialiser;
    forEachExpr(source, forward);
    const Variable* root = rootVariable(source);
    if (root == nullptr || !root->isGlobal() || !isReadOnly(source)) return;
    if (!written) written = writtenVariables(function.body);
    if (written->contains(stmt.variable)) return;
    places[stmt.variable] = b.at(source).pinPlace(indices[&stmt], source, false);
  });
  if (places.empty()) return;

  forEachBlock(function.body, [&](Block& block) {
    Block kept;
    for (Stmt* stmt : block) {
      const auto found = indices.find(stmt);
      if (found == indices.end())
        kept.push_back(stmt);
      else
        llvm::append_range(kept, found->second);
    }
    block = std::move(kept);
  });
  forEachExpr(function.body, forward);
}

}  // namespace

void forwardCopies(Context& context) {
  Builder b(context.module);
  for (Function* function : context.module.functions) forwardIn(b, *function);
}

}  // namespace hlsl2x::lower
