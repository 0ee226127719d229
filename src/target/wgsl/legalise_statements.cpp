#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

/// Tint counts each statement and each block, up to 127.
constexpr unsigned kDeepestNesting = 124;
constexpr size_t kMostParameters = 255;

/// WGSL takes a loop to end even if its condition is `true`.
bool plainlyReturns(const Block& block) {
  HLSL2X_ENSURE_STACK(plainlyReturns(block));
  if (block.empty()) return false;
  const Stmt& last = *block.back();
  if (last.is(StmtKind::If)) return plainlyReturns(last.body) && plainlyReturns(last.otherwise);
  if (last.is(StmtKind::Switch))
    return llvm::all_of(last.cases, [](const SwitchCase& each) {
      return plainlyReturns(each.body) && !hasJump(each.body, StmtKind::Break);
    });
  return last.is(StmtKind::Return) || (last.is(StmtKind::Block) && plainlyReturns(last.body));
}

void dropLastBreak(Block& body) {
  if (!body.empty() && body.back()->is(StmtKind::Break)) body.pop_back();
}

class StatementLegaliser {
 public:
  explicit StatementLegaliser(Program& program) : program_(program), b_(program.module) {}

  void legalise(Function& function) {
    if (function.parameters.size() > kMostParameters)
      program_.refuse(function.range, "functions of more than " + llvm::Twine(kMostParameters) + " parameters");
    legalise(function.body, 1);
    b_.range = function.range;
    copyWrittenParameters(function);
    if (!function.result->isVoid() && !plainlyReturns(function.body))
      function.body.push_back(b_.statement(StmtKind::Return, b_.zero(function.result)));
  }

 private:
  void copyWrittenParameters(Function& function) {
    if (function.parameters.empty()) return;
    const VariableSet written = writtenVariables(function.body);
    Block copies;
    for (Variable* parameter : std::exchange(function.parameters, {})) {
      if (parameter->direction != Direction::In || !written.contains(parameter)) {
        function.parameters.push_back(parameter);
        continue;
      }
      parameter->storage = Storage::Local;
      parameter->initialiser = b_.use(b_.addParameter(&function, parameter->name + "_in", parameter->type));
      copies.push_back(b_.declare(parameter));
    }
    function.body.insert(function.body.begin(), copies.begin(), copies.end());
  }

  void legalise(Block& block, unsigned depth) {
    HLSL2X_ENSURE_STACK(legalise(block, depth));
    if (llvm::any_of(block, [](const Stmt* stmt) { return stmt->is(StmtKind::Switch); }))
      for (Stmt* stmt : std::exchange(block, {})) {
        if (stmt->is(StmtKind::Switch)) legaliseSwitch(*stmt, block);
        block.push_back(stmt);
      }
    for (Stmt* stmt : block) {
      if (depth > kDeepestNesting) program_.refuse(stmt->range, "statements that are nested this deeply");
      if (stmt->is(StmtKind::For)) legaliseFor(*stmt);
      forEachChildBlock(*stmt, [&](Block& inner) {
        const bool isOneLevel = stmt->is(StmtKind::Block) || (&inner == &stmt->otherwise && elseIf(*stmt));
        legalise(inner, depth + (isOneLevel ? 1 : stmt->is(StmtKind::If) ? 2 : 3));
      });
    }
  }

  void legaliseFor(Stmt& loop) {
    b_.range = loop.range;
    if (loop.expr == nullptr) loop.expr = b_.boolean(true);
    if (loop.setup.empty() && loop.step == nullptr) loop.kind = StmtKind::While;
    if (loop.setup.size() <= 1) return;
    Block statements = std::exchange(loop.setup, {});
    statements.push_back(b_.module.arena.make<Stmt>(std::exchange(loop, *b_.statement(StmtKind::Block))));
    loop.body = std::move(statements);
  }

  void legaliseSwitch(Stmt& choice, Block& before) {
    b_.at(choice.expr);
    if (!isInteger(choice.expr->type->scalar)) choice.expr = b_.convert(choice.expr, intType());
    std::vector<SwitchCase> chain;
    std::vector<SwitchCase> cases = std::exchange(choice.cases, {});
    for (SwitchCase& branch : cases) {
      const bool goesOn = &branch != &cases.back() && fallsThrough(branch.body);
      if (!chain.empty() && chain.back().body.empty())
        join(chain.back(), std::move(branch));
      else
        chain.push_back(std::move(branch));
      if (goesOn) continue;
      dropLastBreak(chain.back().body);
      choice.cases.push_back(chain.size() == 1 ? std::move(chain[0]) : joinChain(choice, chain, before));
      chain.clear();
    }
    if (llvm::none_of(choice.cases, [](const SwitchCase& branch) { return branch.isDefault; }))
      choice.cases.push_back({.isDefault = true});
  }

  static void join(SwitchCase& whole, SwitchCase next) {
    llvm::append_range(whole.labels, next.labels);
    llvm::append_range(whole.body, next.body);
    whole.isDefault |= next.isDefault;
  }

  /// One case for several that fall into each other. No code is copied, so lanes meet where they did.
  SwitchCase joinChain(Stmt& choice, std::vector<SwitchCase>& chain, Block& before) {
    if (!choice.expr->is(ExprKind::Variable))
      choice.expr = b_.use(b_.local(before, "selector", choice.expr->type, choice.expr));
    SwitchCase whole;
    Variable* entered = nullptr;
    for (size_t index = 0; index + 1 < chain.size(); ++index) {
      // The selector may have changed once a case has run, but by then it no longer matters.
      Expr* startsHere =
          chain[index].isDefault
              ? b_.unary(UnaryOp::Not, matches(*choice.expr, llvm::ArrayRef(chain).drop_front(index + 1)))
              : matches(*choice.expr, chain[index]);
      if (entered)
        whole.body.push_back(b_.store(b_.use(entered), b_.binary(BinaryOp::LogicalOr, b_.use(entered), startsHere)));
      else if (chain.size() > 2)
        entered = b_.local(whole.body, "entered", boolType(), startsHere);
      chain[index].body = {b_.branch(entered ? b_.use(entered) : startsHere, std::move(chain[index].body))};
      join(whole, std::move(chain[index]));
    }
    join(whole, std::move(chain.back()));
    return whole;
  }

  /// Halves the labels, so that a long list makes no deep expression.
  Expr* matchesAny(const Expr& selector, llvm::ArrayRef<Scalar> labels) {
    if (labels.empty()) return b_.boolean(false);
    if (labels.size() == 1)
      return b_.binary(BinaryOp::Equal, b_.clone(&selector), b_.literal(selector.type, labels[0]));
    const size_t half = (labels.size() + 1) / 2;
    Expr* first = matchesAny(selector, labels.take_front(half));
    return b_.binary(BinaryOp::LogicalOr, first, matchesAny(selector, labels.drop_front(half)));
  }

  Expr* matches(const Expr& selector, llvm::ArrayRef<SwitchCase> cases) {
    std::vector<Scalar> labels;
    for (const SwitchCase& branch : cases) llvm::append_range(labels, branch.labels);
    return matchesAny(selector, labels);
  }

  Program& program_;
  Builder b_;
};

}  // namespace

void legaliseStatements(lower::Context& context, Program& program) {
  StatementLegaliser legaliser(program);
  for (Function* function : context.module.functions) legaliser.legalise(*function);
}

}  // namespace hlsl2x::wgsl
