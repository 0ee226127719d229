#pragma once

#include <optional>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/fold.h"
#include "ir/walk.h"

namespace hlsl2x::lower {

/// Follows statements in order, and knows the values that constants decide: through assignments to chosen locals,
/// branches, loops, and calls that only compute. A subclass edits the code with what is known at each point.
///
/// Code that cannot be reached is visited too. A local without an initialiser counts as zero.
class ValueTracker {
 public:
  explicit ValueTracker(ir::VariableSet tracked) : tracked_(std::move(tracked)) {}
  virtual ~ValueTracker() = default;

  void follow(ir::Block& block);

 protected:
  using Value = std::optional<ir::Constant>;

  /// What holds at a point of the code, on every path to it.
  struct State {
    bool isReached = true;
    llvm::DenseMap<const ir::Variable*, ir::Constant> values{};

    void join(const State& other);
  };

  /// Sees each expression after its operands, and may replace it.
  virtual void visit(ir::Expr*& expr) = 0;
  /// Sees each loop after its set-up, and may replace it. It must follow it, with the functions below.
  virtual void visitLoop(ir::Stmt*& loop) = 0;

  /// Visits a loop once, with what holds in all its iterations.
  void followAtOnce(ir::Stmt& loop);
  /// Follows the iterations one by one from `start`, visiting the body that `nextBody` gives for each. Gives false, and
  /// leaves the state alone, if a condition is not known or a body is null.
  bool followEachIteration(ir::Stmt& loop, const State& start, llvm::function_ref<ir::Block*()> nextBody);
  /// The same without visiting, only to learn what the loop leaves behind.
  bool learnFrom(ir::Stmt& loop, const State& start);

  /// The value that an expression had when it was last followed.
  Value valueOf(const ir::Expr* expr) const { return ir::evaluate(expr, nodes_); }
  /// The value that a local has here.
  Value read(const ir::Variable* variable) const;
  const State& state() const { return state_; }
  ir::VariableSet& tracked() { return tracked_; }

 private:
  /// A call that is being followed.
  struct Call {
    bool onlyComputes = true;  ///< So far it has changed only its own locals, and every condition was known.
    Value result;
  };

  bool isTracked(const ir::Variable* variable) const;
  bool skipsCode() const;
  bool hasStepsLeft() const;
  void giveUpCall();

  void follow(ir::Stmt*& stmt);
  void followInScope(ir::Block& block);
  void endScope(const ir::Block& block);
  void followLoop(ir::Stmt*& loop);
  void followSwitch(ir::Stmt& stmt);
  void jumpTo(State* target);
  std::optional<bool> followCondition(ir::Expr*& condition);
  void followEither(std::optional<bool> takesFirst, llvm::function_ref<void()> first,
                    llvm::function_ref<void()> second);

  void follow(ir::Expr*& expr);
  void followOperation(ir::Expr* expr);
  void set(const ir::Variable* variable, Value value);
  void forgetPlace(const ir::Expr* place);
  Value positionsOf(ir::Expr* place);
  Value write(const ir::Expr* update);
  Value resultOf(const ir::Expr* call);

  ir::VariableSet tracked_;
  State state_;
  ir::KnownValues nodes_;
  State* atBreak_ = nullptr;
  State* atContinue_ = nullptr;
  Call* call_ = nullptr;
  bool visits_ = true;
  size_t unvisitedSteps_ = 0;
};

}  // namespace hlsl2x::lower
