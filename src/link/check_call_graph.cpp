#include <algorithm>
#include <deque>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "ir/barrier_marks.h"
#include "ir/fold.h"
#include "ir/footprint.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/entry_checks.h"
#include "link/entry_signature.h"
#include "link/exports.h"
#include "support/platform/stack.h"

namespace hlsl2x::link {
namespace {

using namespace ir;
using namespace entry_diag;

/// Something in a function that matters to the entry points that reach it.
struct Use {
  const Expr* expr;  ///< A call, a restricted intrinsic or a global; null for `discard`.
  SourceRange range;
  bool conditional;
};

bool readsSubpass(const Expr* expr) {
  return expr->is(Intrinsic::TexelLoad) && expr->operand(Tex::Texture)->type->object.dimension == Dimension::Subpass;
}

bool isRestricted(const Expr* expr) {
  if (expr->is(ExprKind::Variable)) {
    const Variable& variable = *expr->variable;
    if (variable.binding) return variable.binding->role == ResourceRole::PushConstant;
    return variable.storage == Storage::Groupshared || (variable.storage == Storage::Static && variable.initialiser);
  }
  if (!expr->is(ExprKind::Intrinsic)) return expr->is(ExprKind::Call);
  const IntrinsicInfo& info = infoOf(expr->intrinsic);
  return info.stages != traits::AnyStage || info.shaderModel > kShaderModel6_0 || expr->is(Intrinsic::Barrier) ||
         readsSubpass(expr);
}

/// Leaves out what extractEntry will: what a constant condition or a `return` rules out.
class UseFinder {
 public:
  std::vector<Use> uses;
  bool skippedCode = false;

  /// Gives whether the block returns for certain, as far as `Importer` sees that.
  bool visit(const Block& block, bool conditional) {
    HLSL2X_ENSURE_STACK(visit(block, conditional));
    for (Stmt* stmt : block) {
      if (stmt->is(StmtKind::Discard)) uses.push_back({nullptr, stmt->range, conditional});
      if (!stmt->is(StmtKind::If)) visit(stmt->variable ? stmt->variable->initialiser : stmt->expr, conditional);
      visit(stmt->step, true);
      const std::optional<bool> known = stmt->is(StmtKind::If) ? decide(stmt->expr, conditional) : std::nullopt;
      skippedCode |= known.has_value() || (stmt->is(StmtKind::Return) && stmt != block.back());
      if (!known && !stmt->is(StmtKind::Block))
        forEachChildBlock(*stmt, [&](Block& child) { visit(child, true); });
      else if (visit(known.value_or(true) ? stmt->body : stmt->otherwise, conditional))
        return true;
      if (stmt->is(StmtKind::Return)) return true;
    }
    return false;
  }

  void visit(const Expr* expr, bool conditional) {
    HLSL2X_ENSURE_STACK(visit(expr, conditional));
    if (!expr) return;
    if (expr->is(ExprKind::Sequence)) visit(*expr->statements, conditional);
    if (isLogic(expr)) {
      decide(expr, conditional);
      return;
    }
    const bool chooses = expr->is(ExprKind::Conditional);
    if (const std::optional<bool> known = chooses ? decide(expr->operand(0), conditional) : std::nullopt) {
      skippedCode = true;
      return visit(expr->operand(*known ? 1 : 2), conditional);
    }
    for (const Expr* operand : expr->operands.drop_front(chooses ? 1 : 0)) visit(operand, conditional);
    if (isRestricted(expr)) uses.push_back({expr, expr->range, conditional});
  }

 private:
  /// Visits as much of a condition as can run, and gives its value if that is constant.
  std::optional<bool> decide(const Expr* condition, bool conditional) {
    HLSL2X_ENSURE_STACK(decide(condition, conditional));
    if (!isLogic(condition)) {
      visit(condition, conditional);
      const std::optional<int64_t> value = evaluateInteger(condition);
      return value ? std::optional(*value != 0) : std::nullopt;
    }
    const bool decisive = condition->is(BinaryOp::LogicalOr);
    const std::optional<bool> left = decide(condition->operand(0), conditional);
    skippedCode |= left == decisive;
    if (left == decisive) return decisive;
    const std::optional<bool> right = decide(condition->operand(1), conditional);
    if (right == decisive && !hasSideEffects(condition->operand(0))) return decisive;
    return left ? right : std::nullopt;
  }
};

class CallGraphChecker {
 public:
  explicit CallGraphChecker(const EntryContext& context)
      : context_(context), mustRun_(staticsThatMustRun(context.unit)) {}

  void check(const EntryPoint& entry) {
    entry_ = &entry;
    const unsigned errors = context_.diagnostics.errorCount();
    // Exports share their rules, so what one reaches need not be seen again.
    if (!isExport() || !std::exchange(checksExports_, true)) {
      states_.clear();
      globals_.clear();
    }
    dispatches_ = false;
    pushConstant_ = nullptr;
    visit(*entry.function, false);
    if (entry.patchConstantFunction) visit(*entry.patchConstantFunction, false);
    for (const Expr* plane : entry.clipPlanes) visitValue(plane);
    for (const Variable* global : mustRun_)
      if (globals_.insert(global).second) visitValue(global->initialiser);
    if (skippedCode_ && context_.options.convention == Convention::Dxc && context_.diagnostics.errorCount() == errors)
      findDeadRecursion(*entry.function);
    if (entry.stage == Stage::Amplification && !dispatches_)
      context_.report(entry.function->range, NoDispatch, entry.name);
  }

 private:
  enum class State : uint8_t { Unseen, Running, Done, Dispatches };

  /// An exported function has no stage, so only the rules that hold in all of them apply.
  bool isExport() const { return entry_->stage == Stage::Library; }

  /// DXC follows every call, also one that a constant condition rules out.
  void findDeadRecursion(const Function& function) {
    HLSL2X_ENSURE_STACK(findDeadRecursion(function));
    deadStates_[&function] = State::Running;
    forEachExpr(function.body, [&](Expr*& call) {
      if (!call->is(ExprKind::Call)) return;
      const Function& callee = *call->function;
      const State state = deadStates_.lookup(&callee);
      if (state == State::Running)
        context_.report(callee.range, Recursion, callee.name).note(call->range, RecursiveCall);
      if (state == State::Unseen) findDeadRecursion(callee);
    });
    deadStates_[&function] = State::Done;
  }

  const std::vector<Use>& usesOf(const Function& function) {
    const std::vector<Use>*& uses = uses_[&function];
    if (!uses) {
      checkInitialisation(context_, function,
                          !isExport() && (&function == entry_->function || &function == entry_->patchConstantFunction));
      UseFinder finder;
      finder.visit(function.body, false);
      skippedCode_ |= finder.skippedCode;
      uses = &storage_.emplace_back(std::move(finder.uses));
    }
    return *uses;
  }

  void visit(const Function& function, bool conditional) {
    states_[&function] = State::Running;
    const bool dispatchedBefore = dispatches_;
    for (const Use& use : usesOf(function)) visit(use, conditional || use.conditional);
    states_[&function] = dispatches_ && !dispatchedBefore ? State::Dispatches : State::Done;
  }

  void visit(const Use& use, bool conditional) {
    HLSL2X_ENSURE_STACK(visit(use, conditional));
    if (!use.expr) {
      if (entry_->stage != Stage::Pixel && !isExport()) report(use, IntrinsicInWrongStage, "'discard'", entry_->stage);
    } else if (use.expr->is(ExprKind::Call)) {
      visitCall(use, conditional);
    } else if (use.expr->is(ExprKind::Variable)) {
      visitGlobal(use);
    } else {
      checkIntrinsic(use, conditional);
    }
  }

  void visitCall(const Use& use, bool conditional) {
    const Function& callee = *use.expr->function;
    const State state = states_.lookup(&callee);
    if (state == State::Running) context_.report(callee.range, Recursion, callee.name).note(use.range, RecursiveCall);
    if (state == State::Dispatches) report(use, ConditionalDispatch);
    if (state != State::Unseen) return;
    // Direct3D links libraries with each other.
    const bool links = context_.options.stage == Stage::Library && targetsDirect3D(context_.options);
    if (!callee.defined && !(callee.annotations->spirv && callee.annotations->spirv->opcode)) {
      if (links && callee.hasLinkage && !callee.isMethod)
        checkLinkedSignature(context_, callee);
      else if (links || !isExport())
        report(use, Undefined, callee.name);
    }
    const bool isOutermost = !outermostCall_;
    if (isOutermost) outermostCall_ = use.expr;
    visit(callee, conditional);
    if (isOutermost) outermostCall_ = nullptr;
  }

  void visitGlobal(const Use& use) {
    const Variable& variable = *use.expr->variable;
    if (!globals_.insert(&variable).second) return;
    if (variable.binding) {
      const Variable* first = std::exchange(pushConstant_, &variable);
      const bool isVulkan = context_.options.target == Target::Spirv || context_.options.target == Target::VulkanGlsl;
      if (first && !isExport() && isVulkan) report(use, SecondPushConstant, first->name, variable.name);
      return;
    }
    if (variable.storage == Storage::Groupshared) {
      if (!hasThreadGroup(entry_->stage) && !isExport())
        report(use, GroupsharedInWrongStage, variable.name, entry_->stage).note(variable.range, GroupsharedStages);
      return;
    }
    visitValue(variable.initialiser);
  }

  void visitValue(const Expr* value) {
    UseFinder finder;
    finder.visit(value, false);
    for (const Use& inner : finder.uses) visit(inner, false);
  }

  void checkIntrinsic(const Use& use, bool conditional) {
    const Expr& expr = *use.expr;
    const IntrinsicInfo& info = infoOf(expr.intrinsic);
    const Stage stage = entry_->stage;
    const auto name = [&] { return "'" + std::string(info.name) + "'"; };
    if (expr.is(Intrinsic::Barrier)) return checkBarrier(use);
    const bool comparesLevel = (expr.is(Intrinsic::CalculateLod) || expr.is(Intrinsic::CalculateLodUnclamped)) &&
                               expr.operand(Tex::Sampler)->type->is(ObjectKind::ComparisonSampler);
    if (comparesLevel && context_.options.shaderModel < kShaderModel6_8)
      report(use, Unavailable, name() + " with a SamplerComparisonState", modelName(kShaderModel6_8));
    if (isExport()) return;
    if (readsSubpass(&expr) && stage != Stage::Pixel) report(use, IntrinsicInWrongStage, "'SubpassLoad'", stage);
    if (!(info.stages & traits::bit(stage))) {
      Report& wrongStage = report(use, IntrinsicInWrongStage, name(), stage);
      if (expr.is(Intrinsic::Sample)) wrongStage.note(use.range, UseExplicitLevel);
      return;
    }
    const bool needsQuads = stage != Stage::Pixel && info.stages == traits::Derivatives && !expr.is(ir::Family::Quad);
    const unsigned model = std::max<unsigned>(info.shaderModel, needsQuads ? kShaderModel6_6 : kShaderModel6_0);
    if (!allowsShaderModel(context_.options, model))
      report(use, NeedsModel(context_.options), needsQuads ? name() + " outside a pixel shader" : name(),
             modelName(model));
    const auto [x, y, z] = entry_->threadGroupSize;
    if (needsQuads && (y == 1 && z == 1 ? x % 4 != 0 : x % 2 != 0 || y % 2 != 0))
      report(use, GroupHasNoQuads, info.name);

    if (expr.is(Intrinsic::DispatchMesh)) {
      if (conditional || dispatches_) report(use, ConditionalDispatch);
      dispatches_ = true;
    }
  }

  void checkBarrier(const Use& use) {
    const Stage stage = entry_->stage;
    const uint64_t memory = use.expr->operand(0)->value.bits, scope = use.expr->operand(1)->value.bits;
    const bool isGeneral = (scope & kWrittenAsBarrier) != 0;
    const bool hasGroup = hasThreadGroup(stage) || isExport() ||
                          (stage == Stage::Hull && !isGeneral && !targetsDirect3D(context_.options));
    if (isGeneral && context_.options.shaderModel < kShaderModel6_8)
      report(use, Unavailable, "'Barrier'", modelName(kShaderModel6_8));
    else if ((scope & kReorderScope) != 0 && stage != Stage::RayGeneration && !isExport())
      report(use, IntrinsicInWrongStage, "a barrier with REORDER_SCOPE", stage);
    else if (!hasGroup && (scope & (kGroupSync | kGroupScope)) != 0)
      report(use, IntrinsicInWrongStage, "a barrier for the thread group", stage);
    else if (!hasGroup && (scope & kNamesGroupMemory) != 0)
      report(use, BarrierMemoryMissing, stage, "group");
    else if ((scope & kNamesNodeMemory) != 0 && !isExport())
      report(use, BarrierMemoryMissing, stage, "node");
    else if ((scope & kNamesNodeMemory) == 0 && (scope & kDeviceScope) != 0 && (memory & kUavMemory) == 0)
      report(use, BarrierScopeWithoutMemory, "DEVICE_SCOPE");
    else if ((scope & kNamesNodeMemory) == 0 && (scope & kGroupScope) != 0 && memory == 0)
      report(use, BarrierScopeWithoutMemory, "GROUP_SCOPE");
  }

  template <typename... Arguments>
  Report& report(const Use& use, const DiagnosticKind& kind, const Arguments&... arguments) {
    Report& result = context_.report(use.range, kind, arguments...);
    if (outermostCall_) result.note(outermostCall_->range, ReachedFrom, entry_->name);
    return result;
  }

  const EntryContext& context_;
  const std::vector<Variable*> mustRun_;
  llvm::DenseMap<const Function*, const std::vector<Use>*> uses_;
  std::deque<std::vector<Use>> storage_;
  llvm::DenseMap<const Function*, State> deadStates_;
  bool skippedCode_ = false;

  const EntryPoint* entry_ = nullptr;
  llvm::DenseMap<const Function*, State> states_;
  llvm::DenseSet<const Variable*> globals_;
  const Expr* outermostCall_ = nullptr;
  const Variable* pushConstant_ = nullptr;
  bool dispatches_ = false;
  bool checksExports_ = false;
};

/// An application finds an entry point of a library by its name.
void checkNamesDiffer(const EntryContext& context, llvm::ArrayRef<EntryPoint> entries) {
  llvm::DenseMap<std::pair<llvm::StringRef, unsigned>, SourceRange> places;
  for (const EntryPoint& entry : entries) {
    if (entry.stage == Stage::Library) continue;
    const auto [other, isNew] =
        places.try_emplace({entry.name, static_cast<unsigned>(entry.stage)}, entry.function->range);
    if (!isNew) context.report(entry.function->range, EntryOverloaded, entry.name).note(other->second, OtherHere);
  }
}

/// DXC finds these before it looks at any signature, and a tool that shows a build's first error should show the same.
void putCallErrorsFirst(std::deque<Report>& reports) {
  const auto first = llvm::find_if(reports, [](const Report& each) { return each.kind->level == Level::Error; });
  const auto call = std::find_if(first, reports.end(), [](const Report& each) {
    return llvm::is_contained(
        {&Recursion, &Unavailable, &GroupHasNoQuads, &BarrierMemoryMissing, &BarrierScopeWithoutMemory}, each.kind);
  });
  if (call != reports.end()) std::rotate(first, call, call + 1);
}

}  // namespace

void checkCallGraphs(const EntryContext& context, llvm::ArrayRef<EntryPoint> entries) {
  CallGraphChecker checker(context);
  for (const EntryPoint& entry : entries)
    if (entry.stage != Stage::Node) checker.check(entry);
  if (context.options.stage == Stage::Library) {
    checkNamesDiffer(context, entries);
    for (Function* function : context.unit.functions)
      if (function->annotations->exported && !targetsDirect3D(context.options))
        checker.check({function->name, Stage::Library, function});
  }
  if (context.options.convention == Convention::Dxc) putCallErrorsFirst(context.diagnostics.reports());
  // The shader's own mistakes come before what we lack.
  for (const EntryPoint& entry : entries)
    if (entry.stage == Stage::Node) context.report(entry.function->range, NoWorkGraphs, entry.name);
}

}  // namespace hlsl2x::link
