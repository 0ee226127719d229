#include "lower/forward_copies.h"

#include <optional>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/immediates.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

bool neverChanges(const Expr* place) {
  const Variable* root = rootVariable(place);
  if (root == nullptr || !root->isGlobal()) return false;
  if (const Expr* buffer = accessedBuffer(place)) return buffer->type->isResource() && !buffer->type->object.writable();
  return root->storage == Storage::Static && root->isConst;
}

void forwardIn(Builder& b, Function& function) {
  std::optional<VariableSet> written;
  llvm::DenseMap<const Variable*, const Expr*> places;
  llvm::DenseMap<const Stmt*, Block> indices;
  const auto forward = [&](Expr*& expr) {
    if (const Expr* place = expr->is(ExprKind::Variable) ? places.lookup(expr->variable) : nullptr)
      expr = b.clone(place);
  };

  forEachStmt(function.body, [&](Stmt& stmt) {
    if (!stmt.is(StmtKind::Declare) || stmt.variable->initialiser == nullptr || !isTable(stmt.variable->type)) return;
    Expr*& source = stmt.variable->initialiser;
    forEachExpr(source, forward);
    if (!neverChanges(source)) return;
    if (!written) written = writtenVariables(function.body);
    if (written->contains(stmt.variable)) return;
    places[stmt.variable] = b.at(source).pinPlace(indices[&stmt], source, false);
  });
  if (places.empty()) return;

  forEachBlock(function.body, [&](Block& block) {
    Block kept;
    for (Stmt* stmt : block) {
      const auto found = indices.find(stmt);
      found == indices.end() ? kept.push_back(stmt) : llvm::append_range(kept, found->second);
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
