#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"
#include "target/glsl/passes.h"

namespace hlsl2x::glsl {
namespace {

using namespace ir;

/// What a stretch of code does with helper lanes.
struct LaneUse {
  bool discards = false;
  bool readsNeighbours = false;
  bool readsAfterDiscard = false;

  void then(const LaneUse& next) {
    readsAfterDiscard |= next.readsAfterDiscard || (discards && next.readsNeighbours);
    discards |= next.discards;
    readsNeighbours |= next.readsNeighbours;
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
    if (expr->is(ExprKind::Intrinsic)) {
      const IntrinsicInfo& info = infoOf(expr->intrinsic);
      use.then({.readsNeighbours = (info.effects == Effects::Convergent && info.stages == traits::Quads) ||
                                   expr->is(Intrinsic::IsHelperLane)});
    }
    return use;
  }

  llvm::DenseMap<const Function*, LaneUse> functions_;
};

bool writesResource(const Expr* expr) {
  if (expr->is(Intrinsic::TexelStore) || expr->is(Intrinsic::IncrementCounter) || expr->is(Intrinsic::DecrementCounter))
    return true;
  return !expr->operands.empty() && !expr->is(ExprKind::Call) && writesOperand(expr, 0) &&
         accessedBuffer(expr->operand(0));
}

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

}  // namespace

bool needsHelperLanes(Module& module) {
  LaneAnalysis analysis;
  return llvm::any_of(module.entryPoints, [&](const EntryPoint* entry) {
    return entry->stage == Stage::Pixel && analysis.of(entry->function).readsAfterDiscard;
  });
}

void deferDiscards(lower::Context& context) {
  Module& module = context.module;
  Function* wrapper = module.entryPoints.front()->function;
  Builder b(module, wrapper->range);
  Variable* discarded = module.addVariable("discarded", boolType(), Storage::Static, b.range);
  discarded->generated = true;
  discarded->initialiser = b.boolean(false);

  for (const Function* function : module.functions) {
    forEachExprWithUse(function->body, [&](Expr*& expr, bool used) {
      if (writesResource(expr))
        expr = unlessDiscarded(b.at(expr), discarded, expr, used);
      else if (expr->is(Intrinsic::IsHelperLane))
        expr = b.binary(BinaryOp::LogicalOr, b.at(expr).use(discarded), expr);
    });
    forEachStmt(function->body, [&](Stmt& stmt) {
      if (!stmt.is(StmtKind::Discard)) return;
      b.range = stmt.range;
      stmt = *b.store(b.use(discarded), b.boolean(true));
    });
  }
  b.range = wrapper->range;
  wrapper->body.push_back(b.branch(b.use(discarded), {b.statement(StmtKind::Discard)}));
}

}  // namespace hlsl2x::glsl
