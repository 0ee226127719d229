#include "lower/calls/immediates.h"

#include "ir/cloner.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/analysis/value_sources.h"
#include "lower/analysis/value_tracker.h"
#include "lower/calls/unroll.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

constexpr size_t kMaxUnrolledIterations = 4096;

HLSL2X_ERROR(TooManyIterations, "unroll-limit",
             "this loop must be unrolled to make a texel offset constant, which passes the limit of {0} iterations");

/// The positions of the operands that must be constants.
llvm::SmallVector<unsigned, 2> immediatesOf(const Expr* expr, NeedsConstant needsConstant) {
  if ((expr->is(Intrinsic::Sample) || expr->is(Intrinsic::SampleExplicit)) && expr->given(Tex::Offset) != nullptr)
    return {static_cast<unsigned>(Tex::Offset)};
  llvm::SmallVector<unsigned, 2> positions;
  if (expr->is(ExprKind::Call))
    for (const auto [position, parameter] : llvm::enumerate(expr->function->parameters))
      if (needsConstant(*parameter)) positions.push_back(position);
  return positions;
}

/// Copies a loop's body, with a literal for its counter if it has one.
class IterationCloner final : public Cloner {
 public:
  IterationCloner(Module& module, VariableSet& tracked, const Variable* counter, Scalar value)
      : Cloner(module), tracked_(tracked), counter_(counter), value_(value) {}

 private:
  Expr* finish(Expr* copy) override {
    return copy->is(ExprKind::Variable) && copy->variable == counter_ ? builder_.at(copy).literal(copy->type, value_)
                                                                      : copy;
  }

  void cloneStatement(const Stmt& stmt, Block& block) override {
    Cloner::cloneStatement(stmt, block);
    if (tracked_.contains(stmt.variable)) tracked_.insert(block.back()->variable);
  }

  VariableSet& tracked_;
  const Variable* counter_;
  Scalar value_;
};

/// For an expression whose value is known, so that its calls only compute.
bool mayWrite(Expr* known) {
  bool writes = false;
  forEachExpr(known, [&](Expr*& expr) {
    writes |= expr->is(ExprKind::Sequence);
    for (unsigned index = 0; index < expr->operands.size(); ++index) writes |= writesOperand(expr, index);
  });
  return writes;
}

class Exposer final : public ValueTracker {
 public:
  Exposer(Context& context, VariableSet feeding, NeedsConstant needsConstant)
      : ValueTracker(std::move(feeding)), context_(context), b_(context.module), needsConstant_(needsConstant) {}

 private:
  void visit(Expr*& expr) override {
    Block setup;
    unsigned evaluated = 0;
    for (const unsigned position : immediatesOf(expr, needsConstant_)) {
      Expr*& operand = expr->operand(position);
      if (evaluate(operand)) continue;
      const Value value = valueOf(operand);
      if (!value && state().isReached) {
        unknown_.push_back(operand->range.begin.id);
        continue;
      }
      b_.at(operand);
      if (value && mayWrite(operand)) {
        for (; evaluated < position; ++evaluated) evaluateEarly(setup, *expr, evaluated);
        setup.push_back(b_.run(operand));
      }
      operand = value ? b_.constant(operand->type, *value) : b_.zero(operand->type);
    }
    if (!setup.empty()) expr = b_.at(expr).sequence(std::move(setup), expr);
  }

  void evaluateEarly(Block& setup, Expr& use, unsigned position) {
    Expr*& operand = use.operand(position);
    if (operand->is(ExprKind::Absent) || evaluate(operand)) return;
    const bool needsPlace = isPlace(operand) && (writesOperand(&use, position) || containsHandle(operand->type));
    operand = needsPlace ? b_.pinPlace(setup, operand, false) : b_.save(setup, operand);
  }

  /// Unrolls a loop only if what holds in all its iterations is not enough.
  void visitLoop(Stmt*& loop) override {
    const State start = state();
    const bool runsOnce = loop->is(StmtKind::DoWhile) && literalValue(loop->expr) == Scalar{0};
    if (runsOnce && followEachIteration(*loop, start, [&] { return &loop->body; })) return;

    const size_t unknownBefore = unknown_.size(), unrolledBefore = unrolledIterations_;
    followAtOnce(*loop);
    const size_t weight = std::max<size_t>(unrolledIterations_ - unrolledBefore, 1);
    if (unknown_.size() == unknownBefore || !unrollIfUseful(loop, start, unknownBefore, weight))
      learnFrom(*loop, start);
  }

  /// `weight` counts the iterations of inner loops that each copy of the body holds. A loop stays if its first
  /// iteration settles nothing: its offsets are not constants, or an outer loop must be unrolled first.
  bool unrollIfUseful(Stmt*& loop, const State& start, size_t unknownBefore, size_t weight) {
    const size_t unknownIfKept = unknown_.size(), unrolledIfKept = unrolledIterations_;
    const auto settledAny = [&] {
      const llvm::DenseSet<uint32_t> left(unknown_.begin() + static_cast<ptrdiff_t>(unknownIfKept), unknown_.end());
      return llvm::any_of(llvm::ArrayRef(unknown_).slice(unknownBefore, unknownIfKept - unknownBefore),
                          [&](uint32_t place) { return !left.contains(place); });
    };
    const Variable* counter = counterOf(*loop);
    std::vector<Stmt*> iterations;
    const bool isUnrolled = followEachIteration(*loop, start, [&]() -> Block* {
      const Value count = counter != nullptr ? read(counter) : Constant{Scalar{0}};
      if (!count || (iterations.size() == 1 && !settledAny())) return nullptr;
      if ((unrolledIterations_ += iterations.empty() ? 1 : weight) + discardedIterations_ > kMaxUnrolledIterations)
        context_.diagnostics.fatal(loop->range, TooManyIterations, kMaxUnrolledIterations);
      b_.range = loop->range;
      Stmt* iteration = iterations.emplace_back(b_.statement(StmtKind::Block));
      iteration->body = IterationCloner(b_.module, tracked(), counter, count->front()).clone(loop->body);
      return &iteration->body;
    });
    if (!isUnrolled) {
      unknown_.resize(unknownIfKept);
      discardedIterations_ += std::exchange(unrolledIterations_, unrolledIfKept) - unrolledIfKept;
      return false;
    }
    unknown_.erase(std::next(unknown_.begin(), static_cast<ptrdiff_t>(unknownBefore)),
                   std::next(unknown_.begin(), static_cast<ptrdiff_t>(unknownIfKept)));
    const bool onlyCounts = counter != nullptr && loop->setup.size() == 1 && loop->setup.front()->variable == counter &&
                            (counter->initialiser == nullptr || !hasSideEffects(counter->initialiser));
    loop = unroll(b_, *loop, iterations, !onlyCounts);
    return true;
  }

  Context& context_;
  Builder b_;
  NeedsConstant needsConstant_;
  std::vector<uint32_t> unknown_;  ///< Where the immediates without a value are in the source, which copies share.
  size_t unrolledIterations_ = 0;
  size_t discardedIterations_ = 0;
};

}  // namespace

std::optional<VariableSet> variablesFeedingImmediates(const Block& block, NeedsConstant needsConstant) {
  std::vector<Expr*> pending;
  forEachExpr(block, [&](Expr*& expr) {
    for (const unsigned position : immediatesOf(expr, needsConstant))
      if (!evaluate(expr->operand(position))) pending.push_back(expr->operand(position));
  });
  if (pending.empty()) return std::nullopt;

  VariableSet feeding;
  ValueSources sources(block);
  while (!pending.empty()) {
    Expr* source = pending.back();
    pending.pop_back();
    forEachExpr(source, [&](Expr*& expr) {
      if (expr->is(ExprKind::Variable) && feeding.insert(expr->variable).second) sources.take(expr->variable, pending);
    });
  }
  return feeding;
}

void exposeImmediates(Context& context, Function& function, NeedsConstant needsConstant) {
  std::optional<VariableSet> feeding = variablesFeedingImmediates(function.body, needsConstant);
  if (!feeding) return;
  const VariableSet written = writtenVariables(function.body);
  forEachStmt(function.body, [&](Stmt& stmt) {
    Variable* local = stmt.variable;
    if (!feeding->contains(local) || local->initialiser == nullptr || written.contains(local)) return;
    local->isConst = true;
    // What sema found to be no constant may be one by now, or become one in a copy of a loop's body.
    local->value.reset();
    rememberValue(context.module.arena, *local);
    if (local->value && local->value->empty()) local->value.reset();
  });
  Exposer(context, std::move(*feeding), needsConstant).follow(function.body);
}

}  // namespace hlsl2x::lower
