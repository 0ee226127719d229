#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"
#include "target/glsl/passes.h"

namespace hlsl2x::glsl {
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

void spellOut(Builder& b, Expr*& expr) {
  HLSL2X_ENSURE_STACK(spellOut(b, expr));
  unsigned length = 0;
  for (const Expr* link = expr; link->is(ExprKind::Conditional); link = link->operand(2)) ++length;
  if (length > kLongestConditional && !expr->type->isVoid()) {
    Block statements;
    Variable* chosen = b.at(expr).local(statements, "chosen", expr->type);
    Block* rest = &statements;
    for (; expr->is(ExprKind::Conditional); expr = expr->operand(2))
      rest = &rest->emplace_back(b.branch(expr->operand(0), {b.store(b.use(chosen), expr->operand(1))}))->otherwise;
    rest->push_back(b.store(b.use(chosen), expr));
    expr = b.sequence(std::move(statements), b.use(chosen));
  }
  if (expr->is(ExprKind::Sequence)) spellOutConditionals(b, *expr->statements);
  for (Expr*& operand : expr->operands) spellOut(b, operand);
}

}  // namespace

void spellOutConditionals(Builder& b, const Block& block) {
  forEachRootExpr(block, [&](Expr*& root, bool) { spellOut(b, root); });
}

void splitLongChains(lower::Context& context) {
  Builder b(context.module);
  for (Function* function : context.module.functions) split(b, function->body);
}

}  // namespace hlsl2x::glsl
