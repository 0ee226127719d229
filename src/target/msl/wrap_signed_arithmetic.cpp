#include <optional>

#include <llvm/ADT/DenseSet.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/analysis/integer_ranges.h"
#include "lower/expressions/flatten_sequences.h"
#include "lower/rewrites.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::ScalarKind;

class Wrapper {
 public:
  Wrapper(ir::Module& module, const ir::Function& function) : build_(module), function_(function) {}

  void rewrite(Expr*& expr, bool used) {
    if (!expr->type->isNumeric() || !ir::isInteger(expr->type->scalar)) return;
    build_.at(expr);
    if (expr->is(ExprKind::Binary))
      expr = rewriteBinary(expr);
    else if (expr->is(Intrinsic::Mad) && canOverflow(BinaryOp::Multiply, expr->type))
      expr = rewriteMad(expr);
    else if (expr->is(ExprKind::Convert) && expr->operand(0) == lastWrapped_ && !ir::isSigned(expr->type->scalar))
      expr = lastWrapped_->operand(0)->type == expr->type ? lastWrapped_->operand(0) : expr;
    else if (!ir::isSigned(expr->type->scalar))
      return;
    else if (expr->is(ExprKind::Assign) || ir::isIncrement(expr))
      expr = rewriteUpdate(expr, used);
    else if (expr->is(ExprKind::Unary) && expr->unary == ir::UnaryOp::Negate && mayBeLeast(expr->operand(0)))
      expr = wrapped(build_.unary(expr->unary, toUnsigned(build_, expr->operand(0))), expr->type);
  }

  bool addedSequences = false;

 private:
  /// Most functions have no signed arithmetic, and need no analysis.
  lower::IntegerRanges& ranges() { return ranges_ ? *ranges_ : ranges_.emplace(function_); }

  bool mayBeLeast(const Expr* value) {
    return ranges().of(value).least <= lower::IntegerRange::of(value->type->scalar).least;
  }

  Expr* wrapped(Expr* bits, const ir::Type* type) { return lastWrapped_ = build_.convert(bits, type); }

  Expr* rewriteBinary(Expr* expr) {
    Expr *left = expr->operand(0), *right = expr->operand(1);
    if (expr->is(BinaryOp::Remainder) && ir::isSigned(expr->type->scalar)) {
      const bool isDefined = ranges().of(left).least >= 0 && ranges().of(right).least >= 0;
      return isDefined ? expr : build_.intrinsic(Intrinsic::Fmod, expr->type, expr->operands);
    }
    if (!canOverflow(expr->binary, expr->type)) return expr;
    const bool isNarrow = isPromoted(expr->type);
    if (ranges().exactResult(expr->binary, left, right).fits(isNarrow ? ScalarKind::Int : expr->type->scalar))
      return expr;
    const auto bitsOf = [&](Expr* value) {
      return isNarrow ? build_.convert(value, ScalarKind::UInt) : toUnsigned(build_, value);
    };
    // These move the builder to their operands.
    left = bitsOf(left);
    right = bitsOf(right);
    return wrapped(build_.at(expr).binary(expr->binary, left, right), expr->type);
  }

  Expr* rewriteMad(const Expr* mad) {
    Expr* product = rewriteBinary(build_.binary(BinaryOp::Multiply, mad->operand(0), mad->operand(1)));
    return rewriteBinary(build_.binary(BinaryOp::Add, product, mad->operand(2)));
  }

  Expr* rewriteUpdate(Expr* update, bool used) {
    const BinaryOp op = ir::operationOfUpdate(update);
    if (op != BinaryOp::Remainder && !canOverflow(op, update->type)) return update;
    if (op != BinaryOp::Remainder && update->type->isScalar()) {
      // The printer makes the value of a scalar's compound assignment unsigned.
      if (!ir::isIncrement(update) || isBoundedStep(update)) return update;
      if (!used || !ir::isPostfix(update))
        return build_.assign(update->operand(0), build_.integer(update->type, 1), op);
    }
    Expr* expanded = lower::expandUpdate(build_, update, used, [&](Expr*& operation) { rewrite(operation, true); });
    addedSequences |= expanded->is(ExprKind::Sequence);
    return expanded;
  }

  bool isBoundedStep(const Expr* increment) {
    if (!boundedSteps_) {
      boundedSteps_.emplace();
      ir::forEachOuterStmt(function_.body, [&](ir::Stmt& loop) {
        if (loop.step != nullptr && ir::isIncrement(loop.step) && endsBeforeOverflow(loop))
          boundedSteps_->insert(loop.step);
      });
    }
    return boundedSteps_->contains(increment);
  }

  /// `i <= n` could overflow only in a loop whose test never fails.
  bool endsBeforeOverflow(const ir::Stmt& loop) {
    const ir::Variable* counter = ir::counterOf(loop);
    if (counter == nullptr) return false;
    const Expr* test = loop.expr;
    const bool countsUp = ir::operationOfUpdate(loop.step) == BinaryOp::Add;
    const bool limits = countsUp ? test->is(BinaryOp::Less) || test->is(BinaryOp::LessEqual)
                                 : test->is(BinaryOp::Greater) || test->is(BinaryOp::GreaterEqual);
    if (limits && test->operand(0)->is(ExprKind::Variable) && test->operand(0)->variable == counter) return true;
    // From a small start it takes two thousand million steps, and a GPU ends a shader long before that.
    const bool startsHere = loop.setup.size() == 1 && loop.setup.front()->variable == counter && counter->initialiser;
    return startsHere && ranges().of(counter->initialiser).fits(ScalarKind::Int16);
  }

  ir::Builder build_;
  const ir::Function& function_;
  std::optional<lower::IntegerRanges> ranges_;
  std::optional<llvm::DenseSet<const Expr*>> boundedSteps_;
  Expr* lastWrapped_ = nullptr;  ///< Its parent is visited next, and may want it unsigned.
};

}  // namespace

void wrapSignedArithmetic(lower::Context& context) {
  bool addedSequences = false;
  for (const ir::Function* function : context.module.functions) {
    Wrapper wrapper(context.module, *function);
    ir::forEachExprWithUse(function->body, [&](Expr*& expr, bool used) { wrapper.rewrite(expr, used); });
    addedSequences |= wrapper.addedSequences;
  }
  const ir::Function none;
  Wrapper wrapper(context.module, none);
  for (ir::Variable* global : context.module.globals)
    if (global->initialiser) ir::forEachExpr(global->initialiser, [&](Expr*& expr) { wrapper.rewrite(expr, true); });
  if (addedSequences) lower::flattenSequences(context);
}

}  // namespace hlsl2x::msl
