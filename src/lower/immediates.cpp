#include "lower/immediates.h"

#include "ir/cloner.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

constexpr size_t kMaxUnrolledIterations = 4096;

HLSL2X_ERROR(TooManyIterations, "unroll-limit",
             "this loop must be unrolled to make a texel offset constant, which passes the limit of {0} iterations");

/// The value that a loop's set-up gives its counter, or null.
Expr* startOf(const Stmt& loop, const Variable* counter) {
  for (const Stmt* stmt : loop.setup) {
    if (stmt->variable == counter)
      return writtenVariables(loop.setup).contains(counter) ? nullptr : counter->initialiser;
    const Expr* store = stmt->expr;
    if (store != nullptr && store->is(ExprKind::Assign) && store->binary == BinaryOp::None &&
        rootVariable(store->operand(0)) == counter)
      return store->operand(1);
  }
  return nullptr;
}

class IterationCloner final : public Cloner {
 public:
  IterationCloner(Module& module, const Variable* counter, Scalar value)
      : Cloner(module), counter_(counter), value_(value) {}

 private:
  Expr* finish(Expr* copy) override {
    return copy->is(ExprKind::Variable) && copy->variable == counter_ ? builder_.at(copy).literal(copy->type, value_)
                                                                      : copy;
  }

  const Variable* counter_;
  Scalar value_;
};

class Unroller {
 public:
  Unroller(Context& context, NeedsConstant needsConstant)
      : context_(context), b_(context.module), needsConstant_(needsConstant) {}

  /// Outer loops first, since the bounds of inner ones may depend on them.
  void unrollIn(Block& block) {
    for (Stmt*& stmt : block) {
      if (const std::optional<std::vector<Scalar>> values = countsToUnroll(*stmt)) stmt = unroll(*stmt, *values);
      forEachChildBlock(*stmt, [&](Block& inner) { unrollIn(inner); });
    }
  }

 private:
  /// The counter's value in each iteration, and then its last.
  std::optional<std::vector<Scalar>> countsToUnroll(const Stmt& loop) {
    const Variable* counter = counterOf(loop);
    const Expr* start = counter != nullptr ? startOf(loop, counter) : nullptr;
    if (start == nullptr || writtenVariables(loop.body).contains(counter) ||
        !variablesFeedingImmediates(loop.body, needsConstant_).contains(counter))
      return std::nullopt;
    std::vector<Scalar> values;
    KnownValues known;
    for (std::optional<Constant> value = evaluate(start); value; value = stepped(loop.step, known)) {
      values.push_back(value->front());
      known = {{counter, value}};
      const std::optional<Constant> goesOn = evaluate(loop.expr, known);
      if (!goesOn) break;
      if (goesOn->front().bits == 0) return values;
      if (++iterations_ > kMaxUnrolledIterations)
        context_.diagnostics.fatal(loop.range, TooManyIterations, kMaxUnrolledIterations);
    }
    return std::nullopt;
  }

  std::optional<Constant> stepped(const Expr* step, KnownValues& known) {
    Expr* counter = step->operand(0);
    Expr* value = isIncrement(step) ? b_.integer(counter->type, 1) : step->operand(1);
    if (const BinaryOp op = operationOfUpdate(step); op != BinaryOp::None)
      value = b_.binary(op, b_.convert(counter, value->type), value);
    return evaluate(b_.convert(value, counter->type), known);
  }

  Stmt* once(Block body) {
    Stmt* loop = b_.statement(StmtKind::DoWhile, b_.boolean(false));
    loop->body = std::move(body);
    return loop;
  }

  Stmt* unroll(const Stmt& loop, llvm::ArrayRef<Scalar> values) {
    b_.range = loop.range;
    Variable* counter = counterOf(loop);
    const bool outlives = llvm::none_of(loop.setup, [&](const Stmt* stmt) { return stmt->variable == counter; });
    const bool breaks = hasJump(loop.body, StmtKind::Break);
    const bool continues = hasJump(loop.body, StmtKind::Continue);
    Stmt* result = b_.statement(StmtKind::Block);
    // The set-up's other declarations may read the counter.
    if (outlives || loop.setup.size() > 1) result->body = loop.setup;

    Block iterations;
    const auto setCounter = [&](Scalar value) {
      if (outlives) iterations.push_back(b_.store(b_.use(counter), b_.literal(counter->type, value)));
    };
    for (const Scalar value : values.drop_back()) {
      setCounter(value);
      Stmt* iteration = b_.statement(StmtKind::Block);
      iteration->body = IterationCloner(b_.module, counter, value).clone(loop.body);
      if (continues && breaks) {
        appendWithBothJumps(std::move(iteration->body), iterations);
        continue;
      }
      iterations.push_back(continues ? once(std::move(iteration->body)) : iteration);
    }
    setCounter(values.back());
    if (breaks)
      result->body.push_back(once(std::move(iterations)));
    else
      llvm::append_range(result->body, iterations);
    return result;
  }

  /// A loop that runs once: `continue` and the end of the body reach its step, and `break` does not.
  void appendWithBothJumps(Block body, Block& iterations) {
    Variable* unfinished = b_.local(iterations, "unfinished", boolType(), b_.boolean(true));
    Stmt* loop = iterations.emplace_back(b_.statement(StmtKind::For, b_.use(unfinished)));
    loop->step = b_.assign(b_.use(unfinished), b_.boolean(false));
    loop->body = std::move(body);
    iterations.push_back(b_.branch(b_.use(unfinished), {b_.statement(StmtKind::Break)}));
  }

  Context& context_;
  Builder b_;
  NeedsConstant needsConstant_;
  size_t iterations_ = 0;
};

}  // namespace

VariableSet variablesFeedingImmediates(const Block& block, NeedsConstant needsConstant) {
  std::vector<Expr*> pending;
  forEachExpr(block, [&](Expr*& expr) {
    if ((expr->is(Intrinsic::Sample) || expr->is(Intrinsic::SampleExplicit)) && expr->given(Tex::Offset) != nullptr)
      pending.push_back(expr->operand(Tex::Offset));
    if (!expr->is(ExprKind::Call)) return;
    for (const auto [argument, parameter] : llvm::zip(expr->operands, expr->function->parameters))
      if (needsConstant(*parameter)) pending.push_back(argument);
  });
  VariableSet feeding;
  if (pending.empty()) return feeding;

  llvm::DenseMap<const Variable*, llvm::SmallVector<Expr*, 3>> loopBounds;
  forEachStmt(block, [&](Stmt& stmt) {
    const Variable* counter = counterOf(stmt);
    if (Expr* start = counter != nullptr ? startOf(stmt, counter) : nullptr)
      loopBounds[counter].append({start, stmt.expr, stmt.step});
  });
  while (!pending.empty()) {
    Expr* source = pending.back();
    pending.pop_back();
    forEachExpr(source, [&](Expr*& expr) {
      if (!expr->is(ExprKind::Variable) || !feeding.insert(expr->variable).second) return;
      if (expr->variable->initialiser != nullptr) pending.push_back(expr->variable->initialiser);
      llvm::append_range(pending, loopBounds.lookup(expr->variable));
    });
  }
  return feeding;
}

void exposeImmediates(Context& context, Function& function, NeedsConstant needsConstant) {
  const VariableSet feeding = variablesFeedingImmediates(function.body, needsConstant);
  if (feeding.empty()) return;
  const VariableSet written = writtenVariables(function.body);
  forEachStmt(function.body, [&](Stmt& stmt) {
    Variable* local = stmt.variable;
    if (!feeding.contains(local) || local->initialiser == nullptr || written.contains(local)) return;
    local->isConst = true;
    // What sema found to be no constant may be one by now.
    local->value.reset();
  });
  Unroller(context, needsConstant).unrollIn(function.body);
}

}  // namespace hlsl2x::lower
