#include "lower/analysis/value_tracker.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "ir/queries.h"
#include "lower/rewrites.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Each read and each branch copies the values.
constexpr uint64_t kMostTrackedScalars = 1024;
/// Expressions followed in calls and in loops that are not visited. Past this, their values are not known.
constexpr size_t kMostUnvisitedSteps = 1 << 20;

/// Then `evaluate` needs no help, and a table need not be copied for each read.
bool isRemembered(const Variable* variable) {
  return variable->isConst && variable->value && !variable->value->empty();
}

/// Such a variable stands for its initialiser.
bool isConstLocal(const Variable* variable) {
  return variable->isConst && variable->storage == Storage::Local && variable->initialiser != nullptr;
}

std::optional<Constant> zeroOf(const Type* type) {
  Expr zero;
  zero.kind = ExprKind::Zero;
  zero.type = type;
  return evaluate(&zero);
}

/// What an increment or compound assignment makes of the old value.
std::optional<Constant> updated(const Expr* update, Constant value, const Constant& operand, ScalarKind operandKind) {
  const ScalarKind kind = update->type->scalar;
  if (operand.size() != value.size() || operandKind == ScalarKind::Bool) return std::nullopt;
  for (const auto [left, right] : llvm::zip(value, operand)) {
    const std::optional<Scalar> result =
        foldBinary(operationOfUpdate(update), operandKind, convertScalar(left, kind, operandKind), right);
    if (!result) return std::nullopt;
    left = convertScalar(*result, operandKind, kind);
  }
  return value;
}

}  // namespace

void ValueTracker::State::join(const State& other) {
  if (!other.isReached) return;
  if (!isReached) {
    *this = other;
    return;
  }
  llvm::SmallVector<const Variable*> differing;
  for (const auto& [variable, value] : values)
    if (other.values.lookup(variable) != value) differing.push_back(variable);
  for (const Variable* variable : differing) values.erase(variable);
}

bool ValueTracker::isTracked(const Variable* variable) const {
  if (variable == nullptr || variable->isGlobal() || (call_ == nullptr && !tracked_.contains(variable))) return false;
  return leafCount(variable->type) <= kMostTrackedScalars;
}

bool ValueTracker::skipsCode() const {
  return !visits_ && (!state_.isReached || (call_ != nullptr && !call_->onlyComputes));
}

bool ValueTracker::hasStepsLeft() const { return unvisitedSteps_ < kMostUnvisitedSteps; }

void ValueTracker::giveUpCall() {
  if (call_ != nullptr) call_->onlyComputes = false;
}

void ValueTracker::follow(Block& block) {
  followInScope(block);
  endScope(block);
}

void ValueTracker::followInScope(Block& block) {
  HLSL2X_ENSURE_STACK(followInScope(block));
  for (Stmt*& stmt : block)
    if (!skipsCode()) follow(stmt);
}

void ValueTracker::endScope(const Block& block) {
  for (const Stmt* stmt : block) state_.values.erase(stmt->variable);
}

void ValueTracker::follow(Stmt*& stmt) {
  HLSL2X_ENSURE_STACK(follow(stmt));
  switch (stmt->kind) {
    case StmtKind::Block: return follow(stmt->body);
    case StmtKind::Expr: return follow(stmt->expr);
    case StmtKind::Declare: {
      Variable* local = stmt->variable;
      follow(local->initialiser);
      if (isConstLocal(local))
        nodes_[local->initialiser] = valueOf(local->initialiser);
      else if (isTracked(local))
        set(local, local->initialiser != nullptr ? valueOf(local->initialiser) : zeroOf(local->type));
      return;
    }
    case StmtKind::If:
      return followEither(followCondition(stmt->expr), [&] { follow(stmt->body); }, [&] { follow(stmt->otherwise); });
    case StmtKind::For:
    case StmtKind::While:
    case StmtKind::DoWhile: return followLoop(stmt);
    case StmtKind::Switch: return followSwitch(*stmt);
    case StmtKind::Break: return jumpTo(atBreak_);
    case StmtKind::Continue: return jumpTo(atContinue_);
    case StmtKind::Return:
      follow(stmt->expr);
      if (call_ != nullptr && stmt->expr != nullptr) call_->result = valueOf(stmt->expr);
      return jumpTo(nullptr);
    case StmtKind::Discard: return giveUpCall();
  }
}

void ValueTracker::followLoop(Stmt*& loop) {
  Block& setup = loop->setup;
  followInScope(setup);
  if (visits_) {
    visitLoop(loop);
  } else if (!learnFrom(*loop, state_)) {
    giveUpCall();
    followAtOnce(*loop);
  }
  endScope(setup);
}

void ValueTracker::jumpTo(State* target) {
  if (target != nullptr) target->join(state_);
  state_.isReached = false;
}

std::optional<bool> ValueTracker::followCondition(Expr*& condition) {
  if (condition == nullptr) return true;
  follow(condition);
  // Kept, so that a chain of `&&` evaluates each link once.
  const Value& value = nodes_[condition] = valueOf(condition);
  return value ? std::optional(value->front().bits != 0) : std::nullopt;
}

void ValueTracker::followEither(std::optional<bool> takesFirst, llvm::function_ref<void()> first,
                                llvm::function_ref<void()> second) {
  State other = state_;
  if (takesFirst)
    (*takesFirst ? other : state_).isReached = false;
  else
    giveUpCall();
  first();
  std::swap(state_, other);
  second();
  state_.join(other);
}

void ValueTracker::followSwitch(Stmt& stmt) {
  follow(stmt.expr);
  const Value selector = valueOf(stmt.expr);
  if (!selector) giveUpCall();
  auto chosen = llvm::find_if(stmt.cases, [&](const SwitchCase& each) {
    return selector && llvm::is_contained(each.labels, selector->front());
  });
  if (chosen == stmt.cases.end()) chosen = llvm::find_if(stmt.cases, std::mem_fn(&SwitchCase::isDefault));

  const State start = state_;
  State end = chosen == stmt.cases.end() ? start : State{.isReached = false};
  const llvm::SaveAndRestore inSwitch(atBreak_, &end);
  state_.isReached = false;
  for (auto each = stmt.cases.begin(); each != stmt.cases.end(); ++each) {
    if (!selector || each == chosen) state_.join(start);
    followInScope(each->body);
  }
  state_.join(end);
}

void ValueTracker::followAtOnce(Stmt& loop) {
  if (!state_.values.empty())
    for (const Variable* written : writtenVariables({&loop})) state_.values.erase(written);
  const State always = state_;
  const llvm::SaveAndRestore<State*> noBreak(atBreak_, nullptr), noContinue(atContinue_, nullptr);
  for (Expr** header : {&loop.expr, &loop.step}) {
    follow(*header);
    state_ = always;
  }
  follow(loop.body);
  state_ = always;
}

bool ValueTracker::followEachIteration(Stmt& loop, const State& start, llvm::function_ref<Block*()> nextBody) {
  const Value fixedCondition = loop.expr != nullptr ? evaluate(loop.expr) : Constant{Scalar{1}};
  if (!start.isReached || (fixedCondition && fixedCondition->front().bits != 0)) return false;
  State before = std::exchange(state_, State(start));
  State end{.isReached = false};
  const llvm::SaveAndRestore inLoop(atBreak_, &end);
  // All iterations share the header, so what is known in one must not be written into it.
  const auto test = [&] {
    const llvm::SaveAndRestore unvisited(visits_, false);
    return followCondition(loop.expr);
  };
  std::optional<bool> goesOn = loop.is(StmtKind::DoWhile) ? true : test();
  for (Block* body = nullptr; goesOn == true && (body = nextBody()) != nullptr;) {
    State continued{.isReached = false};
    const llvm::SaveAndRestore inIteration(atContinue_, &continued);
    follow(*body);
    state_.join(continued);
    const llvm::SaveAndRestore unvisited(visits_, false);
    follow(loop.step);
    goesOn = skipsCode() ? false : test();
  }
  if (goesOn == false)
    state_.join(end);
  else
    state_ = std::move(before);
  return goesOn == false;
}

bool ValueTracker::learnFrom(Stmt& loop, const State& start) {
  const llvm::SaveAndRestore unvisited(visits_, false);
  return followEachIteration(loop, start, [&] { return hasStepsLeft() ? &loop.body : nullptr; });
}

void ValueTracker::follow(Expr*& expr) {
  HLSL2X_ENSURE_STACK(follow(expr));
  if (expr == nullptr || skipsCode()) return;
  nodes_.erase(expr);
  const auto followOperand = [&](unsigned index) { return [this, expr, index] { follow(expr->operand(index)); }; };
  if (expr->is(ExprKind::Conditional)) {
    followEither(followCondition(expr->operand(0)), followOperand(1), followOperand(2));
  } else if (expr->is(BinaryOp::LogicalAnd)) {
    followEither(followCondition(expr->operand(0)), followOperand(1), [] {});
  } else if (expr->is(BinaryOp::LogicalOr)) {
    followEither(followCondition(expr->operand(0)), [] {}, followOperand(1));
  } else if (expr->is(ExprKind::Assign)) {
    follow(expr->operand(1));
    follow(expr->operand(0));
  } else {
    if (expr->is(ExprKind::Sequence)) followInScope(*expr->statements);
    for (Expr*& operand : expr->operands) follow(operand);
  }
  if (skipsCode()) return;
  followOperation(expr);
  if (visits_)
    visit(expr);
  else
    ++unvisitedSteps_;
}

/// Does the node's own work, and keeps its value where `evaluate` could not find it later.
void ValueTracker::followOperation(Expr* expr) {
  if (expr->is(ExprKind::Variable)) {
    if (!expr->variable->isGlobal() && !isRemembered(expr->variable)) nodes_[expr] = read(expr->variable);
  } else if (expr->is(ExprKind::Assign) || isIncrement(expr)) {
    nodes_[expr] = write(expr);
  } else if (expr->is(ExprKind::Sequence)) {
    nodes_[expr] = expr->operands.empty() ? std::nullopt : valueOf(expr->operand(0));
  } else if (expr->is(ExprKind::Call) || expr->is(ExprKind::Intrinsic)) {
    for (const auto [index, operand] : llvm::enumerate(expr->operands))
      if (writesOperand(expr, index)) forgetPlace(operand);
    const bool hasEffects = expr->is(ExprKind::Call) ? !(nodes_[expr] = resultOf(expr))
                                                     : infoOf(expr->intrinsic).effects == Effects::Writes;
    if (hasEffects) giveUpCall();
  }
}

ValueTracker::Value ValueTracker::read(const Variable* variable) const {
  if (isConstLocal(variable)) return nodes_.lookup(variable->initialiser);
  const auto known = state_.values.find(variable);
  return known != state_.values.end() ? Value(known->second) : std::nullopt;
}

void ValueTracker::set(const Variable* variable, Value value) {
  if (value)
    state_.values[variable] = std::move(*value);
  else
    state_.values.erase(variable);
}

void ValueTracker::forgetPlace(const Expr* place) {
  while (isAccess(place) || place->is(ExprKind::Sequence)) place = place->operand(0);
  if (place->is(ExprKind::Variable)) state_.values.erase(place->variable);
  giveUpCall();
}

ValueTracker::Value ValueTracker::positionsOf(Expr* place) {
  if (findAccess(place, ExprKind::BitField) != nullptr) return std::nullopt;
  // Reading the place from a variable that holds 0, 1, 2... tells which of its scalars the place is.
  const Expr* root = accessRoot(place);
  Value& numbers = nodes_[root] = zeroOf(root->type);
  if (!numbers) return std::nullopt;
  for (const auto [position, number] : llvm::enumerate(*numbers)) number = {position};
  return valueOf(place);
}

ValueTracker::Value ValueTracker::write(const Expr* update) {
  Expr* place = update->operand(0);
  const Variable* variable = rootVariable(place);
  const bool isPlain = operationOfUpdate(update) == BinaryOp::None;
  Value whole;
  if (isTracked(variable)) whole = isPlain && place->is(ExprKind::Variable) ? zeroOf(place->type) : read(variable);
  const Value positions = whole ? positionsOf(place) : std::nullopt;
  Constant old;
  Value stored;
  if (positions) {
    for (const Scalar position : *positions) old.push_back((*whole)[position.bits]);
    const ScalarKind kind = update->operands.back()->type->scalar;
    stored = isIncrement(update) ? Constant(old.size(), convertScalar({1}, ScalarKind::Int, kind))
                                 : valueOf(update->operand(1));
    if (stored && !isPlain) stored = updated(update, old, *stored, kind);
  }
  if (!stored) {
    forgetPlace(place);
    return std::nullopt;
  }
  for (const auto [position, scalar] : llvm::zip(*positions, *stored)) (*whole)[position.bits] = scalar;
  set(variable, std::move(whole));
  return isPostfix(update) ? old : stored;
}

ValueTracker::Value ValueTracker::resultOf(const Expr* call) {
  Function& callee = *call->function;
  if (!callee.defined || !hasStepsLeft()) return std::nullopt;
  State entry;
  for (const auto [argument, parameter] : llvm::zip(call->operands, callee.parameters)) {
    Value value = parameter->direction == Direction::In ? valueOf(argument) : std::nullopt;
    if (!value) return std::nullopt;
    entry.values[parameter] = std::move(*value);
  }
  Call followed;
  const llvm::SaveAndRestore inCall(call_, &followed);
  const llvm::SaveAndRestore unvisited(visits_, false);
  const llvm::SaveAndRestore ownLocals(state_, std::move(entry));
  follow(callee.body);
  return followed.onlyComputes ? followed.result : std::nullopt;
}

}  // namespace hlsl2x::lower
