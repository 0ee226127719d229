#include "lower/calls/unroll.h"

#include "ir/queries.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

Stmt* once(Builder& b, Block body) {
  Stmt* loop = b.statement(StmtKind::DoWhile, b.boolean(false));
  loop->body = std::move(body);
  return loop;
}

/// A loop that runs once: `continue` and the end of the body reach its step, and `break` does not.
void appendWithBothJumps(Builder& b, Block body, Block& unrolled) {
  Variable* unfinished = b.local(unrolled, "unfinished", boolType(), b.boolean(true));
  Stmt* loop = unrolled.emplace_back(b.statement(StmtKind::For, b.use(unfinished)));
  loop->step = b.assign(b.use(unfinished), b.boolean(false));
  loop->body = std::move(body);
  unrolled.push_back(b.branch(b.use(unfinished), {b.statement(StmtKind::Break)}));
}

}  // namespace

Stmt* unroll(Builder& b, const Stmt& loop, llvm::ArrayRef<Stmt*> iterations, bool keepsHeader) {
  b.range = loop.range;
  const bool breaks = hasJump(loop.body, StmtKind::Break);
  const bool continues = hasJump(loop.body, StmtKind::Continue);
  Block unrolled;
  const auto repeat = [&](const Expr* header) {
    if (keepsHeader && header != nullptr && hasSideEffects(header)) unrolled.push_back(b.run(b.clone(header)));
  };
  if (!loop.is(StmtKind::DoWhile)) repeat(loop.expr);
  for (Stmt* iteration : iterations) {
    if (continues && breaks)
      appendWithBothJumps(b, std::move(iteration->body), unrolled);
    else
      unrolled.push_back(continues ? once(b, std::move(iteration->body)) : iteration);
    repeat(loop.step);
    repeat(loop.expr);
  }

  Stmt* result = b.statement(StmtKind::Block);
  if (keepsHeader) result->body = loop.setup;
  if (breaks)
    result->body.push_back(once(b, std::move(unrolled)));
  else
    llvm::append_range(result->body, unrolled);
  return result;
}

}  // namespace hlsl2x::lower
