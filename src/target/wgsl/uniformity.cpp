#include "target/wgsl/uniformity.h"

#include <deque>
#include <map>
#include <optional>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "support/one_of.h"
#include "support/platform/stack.h"
#include "target/wgsl/spread.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

HLSL2X_ERROR(DivergentBarrier, "wgsl-uniformity",
             "in WGSL every thread of a group must reach a barrier together, and some may not reach this one");
HLSL2X_NOTE(VariesHere, "this may differ from thread to thread");
HLSL2X_NOTE(CalledHere, "the barrier is reached through this call");
HLSL2X_NOTE(AlwaysSyncs, "WGSL has no barrier that only orders memory");

/// A condition that WGSL doubts, and that decides which threads run some code. Null stands for all of them.
struct Flow {
  Expr** condition;
  bool varies;  ///< This one or an outer one really does.
  const Flow* outer;
};

int rankOf(const Flow* flow) { return flow == nullptr ? 0 : flow->varies ? 2 : 1; }
/// What the other holds is found in a later round, once this one's conditions are settled.
const Flow* worseOf(const Flow* first, const Flow* second) { return rankOf(second) > rankOf(first) ? second : first; }
Spread spreadOf(const Flow* flow) {
  return flow == nullptr ? Spread() : flow->varies ? Spread::everywhere() : Spread{0, true};
}

/// The locals and parameters that WGSL doubts.
using Values = llvm::DenseMap<const Variable*, Spread>;

/// Returns whether that changed anything. None stands for a point that is not reached.
bool merge(std::optional<Values>& into, const std::optional<Values>& from) {
  if (!from) return false;
  bool changed = !into;
  if (!into) into.emplace();
  for (const auto& [variable, spread] : *from) {
    Spread& known = (*into)[variable];
    changed |= (known | spread) != known;
    known |= spread;
  }
  return changed;
}

/// The axis of SV_DispatchThreadID of which a component is plainly a copy.
std::optional<unsigned> dispatchAxisOf(const Expr* value, unsigned component) {
  while (isInteger(value->type->scalar)) {
    const Variable* variable = value->is(ExprKind::Variable) ? value->variable : nullptr;
    if (variable && variable->varying && variable->varying->systemValue == SystemValue::DispatchThreadId)
      return component;
    if (value->is(ExprKind::Swizzle)) component = value->components[component];
    if (value->is(ExprKind::Swizzle) || value->is(ExprKind::Convert))
      value = value->operand(0);
    else if (variable && variable->isConst && variable->initialiser)
      value = variable->initialiser;
    else
      break;
  }
  return std::nullopt;
}

/// What a function gives when it is called with certain arguments.
struct Outcome {
  Spread result;
  std::vector<Spread> parameters;
  const Expr* barrier = nullptr;  ///< The first that it reaches.
};

/// The jumps out of the statements that have been followed since it was last cleared.
struct Jumps {
  bool breaks = false, continues = false, returns = false;

  bool any() const { return breaks || continues || returns; }
  Jumps operator|(Jumps other) const {
    return {breaks || other.breaks, continues || other.continues, returns || other.returns};
  }
};

/// The state within one call.
struct Frame {
  const Function* function = nullptr;
  bool callerVaries = false;
  Outcome outcome;
  std::optional<Values> values = Values(), atBreak, atContinue;
  const Flow* flow = nullptr;
  Jumps jumps;
  llvm::DenseMap<const Stmt*, std::optional<Values>> loopStarts{};  ///< Kept, so that nested loops settle together.
};

class Analysis {
 public:
  explicit Analysis(const Program& program) : program_(program) {}

  llvm::SetVector<Expr**> run() {
    do {
      hasChanged_ = false;
      outcomes_.clear();
      flows_.clear();
      outcomeOf(*program_.entry.function, {}, false);
    } while (hasChanged_);
    return std::move(doubted_);
  }

 private:
  const Outcome& outcomeOf(const Function& function, const std::vector<Spread>& arguments, bool callerVaries) {
    const std::tuple key(function.id, arguments, callerVaries);
    if (const auto known = outcomes_.find(key); known != outcomes_.end()) return known->second;
    Frame frame = {.function = &function, .callerVaries = callerVaries};
    const llvm::SaveAndRestore entered(frame_, &frame);
    frame.outcome.parameters.resize(arguments.size());
    for (const auto [parameter, spread] : llvm::zip(function.parameters, arguments)) set(parameter, spread);
    follow(function.body);
    if (frame.values) leave();
    return outcomes_[key] = std::move(frame.outcome);
  }

  void set(const Variable* local, Spread spread) {
    if (spread.doubted)
      (*frame_->values)[local] = spread;
    else
      frame_->values->erase(local);
  }

  void leave() {
    for (auto [parameter, spread] : llvm::zip(frame_->function->parameters, frame_->outcome.parameters))
      spread |= frame_->values->lookup(parameter);
    frame_->values.reset();
  }

  void follow(const Block& block) {
    HLSL2X_ENSURE_STACK(follow(block));
    for (Stmt* stmt : block)
      if (frame_->values) follow(*stmt);
  }

  void follow(Stmt& stmt) {
    Frame& frame = *frame_;
    switch (stmt.kind) {
      case StmtKind::Block: return follow(stmt.body);
      case StmtKind::Expr: of(*stmt.expr); return;
      case StmtKind::Declare:
        return set(stmt.variable, stmt.variable->initialiser ? of(*stmt.variable->initialiser) : Spread());
      case StmtKind::If: return followChoice(stmt, {&stmt.body, &stmt.otherwise});
      case StmtKind::Switch: return followSwitch(stmt);
      case StmtKind::For:
      case StmtKind::While:
      case StmtKind::DoWhile: return followLoop(stmt);
      case StmtKind::Break:
      case StmtKind::Continue:
        (stmt.is(StmtKind::Break) ? frame.jumps.breaks : frame.jumps.continues) = true;
        merge(stmt.is(StmtKind::Break) ? frame.atBreak : frame.atContinue, frame.values);
        return frame.values.reset();
      case StmtKind::Return:
        if (stmt.expr) frame.outcome.result |= of(*stmt.expr) | spreadOf(frame.flow);
        frame.jumps.returns = true;
        return leave();
      case StmtKind::Discard: return;
    }
  }

  /// Evaluates a condition, and makes what follows depend on it.
  Spread branchOn(Expr*& condition) {
    Frame& frame = *frame_;
    const Spread spread = of(*condition);
    const bool varies = (spread.varying & 1) != 0;
    if (!varies && doubted_.contains(&condition)) return {};
    if (spread.doubted)
      frame.flow = &flows_.emplace_back(Flow{&condition, varies || rankOf(frame.flow) == 2, frame.flow});
    return spread;
  }

  /// Threads meet again after it, unless some may have jumped out.
  void followChoice(Stmt& stmt, llvm::ArrayRef<const Block*> branches) {
    Frame& frame = *frame_;
    const Flow* before = frame.flow;
    const Jumps earlier = std::exchange(frame.jumps, {});
    branchOn(stmt.expr);
    const std::optional<Values> start = frame.values;
    const Flow *inside = frame.flow, *after = inside;
    std::optional<Values> end;
    for (const Block* branch : branches) {
      frame.values = start;
      frame.flow = inside;
      follow(*branch);
      merge(end, frame.values);
      after = worseOf(after, frame.flow);
    }
    frame.values = std::move(end);
    if (stmt.is(StmtKind::Switch)) frame.jumps.breaks = false;
    frame.flow = frame.jumps.any() ? after : before;
    frame.jumps = frame.jumps | earlier;
  }

  void followSwitch(Stmt& stmt) {
    llvm::SmallVector<const Block*> branches;
    for (const SwitchCase& branch : stmt.cases) branches.push_back(&branch.body);
    const llvm::SaveAndRestore<std::optional<Values>> outer(frame_->atBreak, std::nullopt);
    followChoice(stmt, branches);
    merge(frame_->values, frame_->atBreak);
  }

  void followLoop(Stmt& loop) {
    Frame& frame = *frame_;
    follow(loop.setup);
    const Flow* before = frame.flow;
    const Jumps earlier = std::exchange(frame.jumps, {});
    const llvm::SaveAndRestore<std::optional<Values>> outerBreak(frame.atBreak, std::nullopt);
    const llvm::SaveAndRestore<std::optional<Values>> outerContinue(frame.atContinue, std::nullopt);
    merge(frame.loopStarts[&loop], frame.values);
    const Flow* start = before;
    for (bool hasGrown = true; hasGrown;) {
      frame.values = frame.loopStarts[&loop];
      frame.flow = start;
      followIteration(loop);
      hasGrown = frame.values && rankOf(frame.flow) > rankOf(start);
      hasGrown |= merge(frame.loopStarts[&loop], frame.values);
      start = worseOf(start, frame.flow);
    }
    frame.values = frame.atBreak;
    frame.flow = frame.jumps.returns ? start : before;
    frame.jumps = earlier | Jumps{.returns = frame.jumps.returns};
  }

  void followIteration(Stmt& loop) {
    Frame& frame = *frame_;
    const auto test = [&] {
      branchOn(loop.expr);
      merge(frame.atBreak, frame.values);
    };
    if (!loop.is(StmtKind::DoWhile)) test();
    follow(loop.body);
    merge(frame.values, frame.atContinue);
    if (frame.values && loop.step) of(*loop.step);
    if (frame.values && loop.is(StmtKind::DoWhile)) test();
  }

  Spread of(Expr& expr) {
    HLSL2X_ENSURE_STACK(of(expr));
    if (expr.is(ExprKind::Variable)) return ofVariable(*expr.variable);
    if (expr.is(ExprKind::Call)) return ofCall(expr);
    if (expr.is(ExprKind::Assign) || isIncrement(&expr)) {
      const Spread value = expr.is(ExprKind::Assign) ? of(*expr.operand(1)) : Spread();
      store(*expr.operand(0), operationOfUpdate(&expr) == BinaryOp::None ? value : value | of(*expr.operand(0)));
      return {};
    }
    if (isLogic(&expr)) {
      const llvm::SaveAndRestore rejoined(frame_->flow);
      const Spread left = branchOn(expr.operand(0));
      return left | of(*expr.operand(1));
    }
    if (numbersGroups(expr)) return {0, true};
    llvm::SmallVector<Spread, 4> operands;
    for (Expr* operand : expr.operands) operands.push_back(of(*operand));
    if (expr.is(ExprKind::Construct)) return parts_.construct(expr.type, expr.operands, operands);
    if (isAccess(&expr)) operands[0] = parts_.select(expr, operands[0]);

    const bool keepsParts = expr.is(ExprKind::Binary) || expr.is(ExprKind::Unary) || expr.is(ExprKind::Convert);
    Spread spread;
    for (const auto [index, operand] : llvm::enumerate(operands))
      spread |= keepsParts || (index == 0 && isAccess(&expr)) ? operand : operand.mixed();
    return expr.is(ExprKind::Intrinsic) ? spread | ofIntrinsic(expr) : spread;
  }

  /// Whether it divides SV_DispatchThreadID by a multiple of the group's size.
  bool numbersGroups(const Expr& expr) const {
    if (!expr.is(BinaryOp::Divide) && !expr.is(BinaryOp::ShiftRight)) return false;
    const std::optional<Constant> right = isInteger(expr.type->scalar) ? evaluate(expr.operand(1)) : std::nullopt;
    return right && llvm::all_of(llvm::enumerate(*right), [&](const auto& part) {
             const std::optional<unsigned> axis = dispatchAxisOf(expr.operand(0), part.index());
             const uint64_t divisor =
                 expr.is(BinaryOp::Divide) ? part.value().bits : uint64_t{1} << part.value().bits % 32;
             return axis && divisor % program_.entry.threadGroupSize[*axis] == 0;
           });
  }

  Spread ofVariable(const Variable& variable) const {
    if (!variable.isGlobal()) return frame_->values->lookup(&variable);
    if (variable.storage == Storage::Input) return ofInput(variable.varying->systemValue);
    if (variable.storage == Storage::Static && !variable.isConst) return statics_.lookup(&variable) | Spread{0, true};
    return {0, variable.storage == Storage::Groupshared || variable.type->object.writable()};
  }

  Spread ofInput(SystemValue value) const {
    if (value == SystemValue::GroupId) return {};
    uint64_t axes = 0;
    for (const auto [axis, size] : llvm::enumerate(program_.entry.threadGroupSize)) axes |= uint64_t{size > 1} << axis;
    return {value == SystemValue::GroupIndex ? axes != 0 : axes, true};
  }

  /// What it adds to its operands' spread.
  Spread ofIntrinsic(const Expr& use) {
    using enum Intrinsic;
    if (use.is(Barrier)) reach(use, use);
    const bool picksAnOperand =
        isOneOf(use.intrinsic, WaveReadLaneFirst, WaveReadLaneAt, WaveAnyTrue, WaveAllTrue, WaveMin, WaveMax);
    if (picksAnOperand || use.is(WaveLaneCount)) return {0, true};
    const bool isAlone = ofInput(SystemValue::GroupIndex).varying == 0;
    return !use.is(kLaneFamilies | Family::Atomic) ? Spread() : isAlone ? Spread{0, true} : Spread::everywhere();
  }

  Spread ofCall(Expr& call) {
    std::vector<Spread> arguments;
    for (Expr* operand : call.operands) arguments.push_back(of(*operand));
    const Outcome& outcome = outcomeOf(*call.function, arguments, frame_->callerVaries || rankOf(frame_->flow) == 2);
    if (outcome.barrier) reach(*outcome.barrier, call);
    for (unsigned index = 0; index < call.operands.size(); ++index)
      if (writesOperand(&call, index)) store(*call.operand(index), outcome.parameters[index]);
    return outcome.result;
  }

  void store(Expr& place, Spread value) {
    value |= spreadOf(frame_->flow);
    for (Expr* step = &place; isAccess(step); step = step->operand(0))
      if (step->is(ExprKind::Index)) value |= of(*step->operand(1)).mixed();
    const Variable* root = rootVariable(&place);
    if (!root->isGlobal()) return set(root, parts_.afterStore(place, ofVariable(*root), value));
    if (root->storage != Storage::Static) return;
    Spread& known = statics_[root];
    const Spread added = parts_.afterStore(place, {}, frame_->callerVaries ? Spread::everywhere() : value);
    hasChanged_ |= (added.varying & ~known.varying) != 0;
    known |= added;
  }

  /// `site` is the barrier, or a call that leads to it.
  void reach(const Expr& barrier, const Expr& site) {
    if (frame_->outcome.barrier == nullptr) frame_->outcome.barrier = &barrier;
    const Flow* flow = frame_->flow;
    if (rankOf(flow) == 2) {
      while (rankOf(flow->outer) == 2) flow = flow->outer;
      Report& error = program_.context.diagnostics.report(barrier.range, DivergentBarrier);
      if (&site != &barrier) error.note(site.range, CalledHere);
      error.note((*flow->condition)->range, VariesHere);
      if ((barrier.operand(1)->value.bits & kGroupSync) == 0) error.note(barrier.range, AlwaysSyncs);
      throw CompilationStopped{};
    }
    for (; flow != nullptr && doubted_.insert(flow->condition); flow = flow->outer) hasChanged_ = true;
  }

  const Program& program_;
  SpreadParts parts_;
  llvm::SetVector<Expr**> doubted_;
  Values statics_;  ///< Whatever is stored to them, anywhere.
  bool hasChanged_ = false;

  // Of one round.
  std::map<std::tuple<uint32_t, std::vector<Spread>, bool>, Outcome> outcomes_;
  std::deque<Flow> flows_;
  Frame* frame_ = nullptr;
};

}  // namespace

llvm::SetVector<Expr**> findDoubtedConditions(const Program& program) { return Analysis(program).run(); }

}  // namespace hlsl2x::wgsl
