#include "lower/finish/split_long_chains.h"

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

constexpr unsigned kLongestChain = 48;

/// The last link that a piece may have, or null if the chain ends by then.
Stmt* endOfPiece(Stmt* link) {
  for (unsigned count = 1; link && count < kLongestChain; ++count) link = elseIf(*link);
  return link && elseIf(*link) ? link : nullptr;
}

void split(Builder& b, Block& block) {
  HLSL2X_ENSURE_STACK(split(b, block));
  for (Stmt* stmt : block) {
    if (Stmt* end = stmt->is(StmtKind::If) ? endOfPiece(stmt) : nullptr) {
      b.range = stmt->range;
      Stmt* first = b.module.arena.make<Stmt>(*stmt);
      *stmt = *b.statement(StmtKind::Block);
      Variable* unmatched = b.local(stmt->body, "unmatched", boolType(), b.boolean(false));
      stmt->body.push_back(first);
      while (end) {
        Stmt* rest = elseIf(*end);
        end->otherwise = {b.store(b.use(unmatched), b.boolean(true))};
        end = endOfPiece(rest);
        Stmt* piece = stmt->body.emplace_back(b.branch(b.use(unmatched), {rest}));
        if (end) piece->body.insert(piece->body.begin(), b.store(b.use(unmatched), b.boolean(false)));
      }
    }
    forEachChildBlock(*stmt, [&](Block& inner) { split(b, inner); });
  }
}

}  // namespace

void splitLongChains(Context& context) {
  Builder b(context.module);
  for (Function* function : context.module.functions) split(b, function->body);
}

}  // namespace hlsl2x::lower
