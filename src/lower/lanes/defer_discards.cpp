#include "lower/lanes/defer_discards.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

bool writesResource(const Expr* expr) {
  if (expr->is(Intrinsic::TexelStore) || expr->is(Intrinsic::IncrementCounter) || expr->is(Intrinsic::DecrementCounter))
    return true;
  return !expr->operands.empty() && !expr->is(ExprKind::Call) && writesOperand(expr, 0) &&
         accessedBuffer(expr->operand(0));
}

/// What code does that a discard before it would change.
struct LaneNeeds {
  bool neighbours = false;  ///< Takes derivatives or reads across its quad.
  bool asksIfHelper = false;
  bool writes = false;

  void add(const LaneNeeds& other) {
    neighbours |= other.neighbours;
    asksIfHelper |= other.asksIfHelper;
    writes |= other.writes;
  }
};

/// Of a stretch of code.
struct LaneUse {
  bool discards = false;
  LaneNeeds anywhere, afterDiscard;

  void then(const LaneUse& next) {
    afterDiscard.add(next.afterDiscard);
    if (discards) afterDiscard.add(next.anywhere);
    anywhere.add(next.anywhere);
    discards |= next.discards;
  }
};

class LaneAnalysis {
 public:
  LaneUse of(const Function* function) {
    HLSL2X_ENSURE_STACK(of(function));
    if (const auto known = functions_.find(function); known != functions_.end()) return known->second;
    const LaneUse use = of(function->body);
    return functions_[function] = use;
  }

 private:
  LaneUse of(const Block& block) {
    HLSL2X_ENSURE_STACK(of(block));
    LaneUse use;
    for (Stmt* stmt : block) {
      LaneUse own = {.discards = stmt->is(StmtKind::Discard)};
      for (const Expr* expr : {stmt->variable ? stmt->variable->initialiser : nullptr, stmt->expr, stmt->step})
        if (expr) own.then(of(expr));
      forEachChildBlock(*stmt, [&](Block& inner) { own.then(of(inner)); });
      if (stmt->isLoop()) own.then(LaneUse(own));
      use.then(own);
    }
    return use;
  }

  LaneUse of(const Expr* expr) {
    HLSL2X_ENSURE_STACK(of(expr));
    LaneUse use = expr->is(ExprKind::Sequence) ? of(*expr->statements) : LaneUse{};
    for (const Expr* operand : expr->operands) use.then(of(operand));
    if (expr->is(ExprKind::Call)) use.then(of(expr->function));
    const bool isConvergent = expr->is(ExprKind::Intrinsic) && infoOf(expr->intrinsic).effects == Effects::Convergent;
    use.then({.anywhere = {.neighbours = isConvergent && infoOf(expr->intrinsic).stages == traits::Quads,
                           .asksIfHelper = expr->is(Intrinsic::IsHelperLane),
                           .writes = writesResource(expr)}});
    return use;
  }

  llvm::DenseMap<const Function*, LaneUse> functions_;
};

/// Evaluates the operands, which may take derivatives, in every lane, and makes the write only in those that are alive.
Expr* unlessDiscarded(Builder& b, Variable* discarded, Expr* write, bool used) {
  Block setup;
  const bool isAssignment = write->is(ExprKind::Assign);
  if (isAssignment) write->operand(1) = b.reusable(setup, write->operand(1));
  b.pinPlace(setup, write->operand(0));
  for (Expr*& operand : write->operands.drop_front()) operand = b.reusable(setup, operand);

  Variable* result = nullptr;
  if (used && !write->type->isVoid()) {
    const bool givesItsValue = isAssignment && write->binary == BinaryOp::None;
    result = b.local(setup, "result", write->type, givesItsValue ? b.clone(write->operand(1)) : b.zero(write->type));
    write = b.assign(b.use(result), write);
  }
  setup.push_back(b.branch(b.unary(UnaryOp::Not, b.use(discarded)), {b.run(write)}));
  return b.sequence(std::move(setup), result ? b.use(result) : nullptr);
}

/// Much quicker than the analysis. Only `clip` puts a discard inside an expression.
bool mayDiscard(const Module& module) {
  bool found = module.hasIntrinsic(Intrinsic::Clip);
  for (const Function* function : module.functions)
    forEachOuterStmt(function->body, [&](Stmt& stmt) { found |= stmt.is(StmtKind::Discard); });
  return found;
}

LaneNeeds needsAfterDiscard(const Module& module) {
  LaneAnalysis analysis;
  LaneNeeds needs;
  for (const EntryPoint* entry : module.entryPoints)
    if (entry->stage == Stage::Pixel && mayDiscard(module)) needs.add(analysis.of(entry->function).afterDiscard);
  return needs;
}

}  // namespace

bool needsHelperLanes(const Module& module) {
  const LaneNeeds needs = needsAfterDiscard(module);
  return needs.neighbours || needs.asksIfHelper;
}

void deferDiscards(Context& context, const DiscardSupport& support) {
  Module& module = context.module;
  if (module.entryPoints.size() != 1 || (support.servesNeighbours && support.stopsEffects)) return;
  const LaneNeeds needs = needsAfterDiscard(module);
  const bool waits = needs.neighbours && !support.servesNeighbours;
  if (!waits && (support.stopsEffects || (!needs.writes && !needs.asksIfHelper))) return;

  Function* wrapper = module.entryPoints.front()->function;
  Builder b(module, wrapper->range);
  Variable* discarded = module.addVariable("discarded", boolType(), Storage::Static, b.range);
  discarded->generated = true;
  discarded->initialiser = b.boolean(false);

  for (Function* function : module.functions) {
    forEachExprWithUse(function->body, [&](Expr*& expr, bool used) {
      if (writesResource(expr))
        expr = unlessDiscarded(b.at(expr), discarded, expr, used);
      else if (expr->is(Intrinsic::IsHelperLane))
        expr = b.binary(BinaryOp::LogicalOr, b.at(expr).use(discarded), expr);
    });
    forEachBlock(function->body, [&](Block& block) {
      for (Stmt* stmt : std::exchange(block, {})) {
        b.range = stmt->range;
        if (stmt->is(StmtKind::Discard)) block.push_back(b.store(b.use(discarded), b.boolean(true)));
        if (!stmt->is(StmtKind::Discard) || !waits) block.push_back(stmt);
      }
    });
  }
  if (!waits) return;
  b.range = wrapper->range;
  wrapper->body.push_back(b.branch(b.use(discarded), {b.statement(StmtKind::Discard)}));
}

}  // namespace hlsl2x::lower
