#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/rewrites.h"
#include "support/platform/stack.h"
#include "target/glsl/arithmetic.h"
#include "target/glsl/long_zeros.h"
#include "target/glsl/passes.h"

namespace hlsl2x::glsl {
namespace {

using namespace ir;

class Legaliser {
 public:
  explicit Legaliser(Module& module) : module_(module), b_(module), arithmetic_(module), zeros_(module) {}

  void run() {
    for (Function* function : std::vector<Function*>(module_.functions)) {
      const unsigned before = effects_;
      legalise(function->body);
      if (effects_ == before && !function->annotations->spirv) inertFunctions_.insert(function);
    }
    for (Variable* global : module_.globals) {
      if (!global->initialiser) continue;
      forEachExpr(global->initialiser, [&](Expr*& part) { arithmetic_.legalise(part, true, true); });
      zeros_.legalise(global);
    }
  }

 private:
  struct Facts {
    bool inert = true;  ///< Skipping the expression would change nothing but its own value.
    bool constant = true;
  };

  void legalise(const Block& block) {
    forEachRootExpr(block, [&](Expr*& root, bool used) { legalise(root, used); });
    forEachOuterStmt(block, [&](Stmt& stmt) {
      if (stmt.is(StmtKind::Discard)) ++effects_;
      if (stmt.is(StmtKind::Switch)) narrowSelector(stmt);
    });
  }

  Facts legalise(Expr*& expr, bool used) {
    HLSL2X_ENSURE_STACK(legalise(expr, used));
    bool laterOperandsInert = true;
    Facts facts = {.inert = !expr->is(ExprKind::Sequence)};
    if (!facts.inert) legalise(*expr->statements);
    for (unsigned index = 0; index < expr->operands.size(); ++index) {
      if (!expr->given(index)) continue;
      const Facts operand = legalise(expr->operand(index), true);
      laterOperandsInert &= operand.inert || index == 0;
      facts.inert &= operand.inert;
      facts.constant &= operand.constant;
      if (!writesOperand(expr, index)) continue;
      facts.inert = false;
      const Variable* root = rootVariable(expr->operand(index));
      if (!root || root->isGlobal() || root->direction != Direction::In || accessedBuffer(expr->operand(index)))
        ++effects_;
    }
    if (hasOwnEffects(expr)) {
      facts.inert = false;
      ++effects_;
    }
    facts.constant = arithmetic_.legalise(expr, used, facts.constant);
    expr = restate(expr, used, laterOperandsInert);
    return facts;
  }

  bool hasOwnEffects(const Expr* expr) const {
    if (expr->is(ExprKind::Call)) return !inertFunctions_.contains(expr->function);
    return expr->is(ExprKind::Intrinsic) && infoOf(expr->intrinsic).effects >= Effects::Convergent;
  }

  Expr* restate(Expr* expr, bool used, bool mayShortCircuit) {
    b_.at(expr);
    const bool isLogic = expr->type == boolType();
    if (expr->is(ExprKind::Binary) && isLogic && mayShortCircuit) shortCircuit(expr);
    if (expr->is(ExprKind::Assign) && isLogic && expr->binary != BinaryOp::None)
      return lower::expandUpdate(b_, expr, used, [&](Expr*& operation) {
        if (mayShortCircuit) shortCircuit(operation);
      });
    if (expr->is(Intrinsic::Select) && mayShortCircuit) {
      Expr* condition = expr->operand(0)->is(ExprKind::Splat) ? expr->operand(0)->operand(0) : expr->operand(0);
      if (condition->type->isScalar()) return b_.conditional(condition, expr->operand(1), expr->operand(2));
    }
    if (expr->is(Intrinsic::SplitDouble)) {
      Block setup;
      expr->operand(0) = b_.reusable(setup, expr->operand(0));
      return b_.sequence(std::move(setup), expr);
    }
    if (expr->is(ExprKind::Zero)) return zeros_.legalise(expr);
    if (expr->is(ExprKind::Index)) {
      if (expr->operand(0)->type->isObject()) return hideWildIndex(expr);
      keepInBounds(expr);
      return expr->operand(0)->is(ExprKind::Swizzle) ? indexBeforeSwizzle(expr) : expr;
    }
    if (expr->is(Intrinsic::PointerCast) && evaluate(expr->operand(0))) {
      // glslang would fold an access through a constant pointer to the pointer itself.
      Block setup;
      expr->operand(0) = b_.use(b_.local(setup, "address", expr->operand(0)->type, expr->operand(0)));
      return b_.sequence(std::move(setup), expr);
    }
    return readsInterpolant(expr) ? interpolateWhole(expr) : expr;
  }

  static void shortCircuit(Expr* logic) {
    if (logic->is(BinaryOp::And)) logic->binary = BinaryOp::LogicalAnd;
    if (logic->is(BinaryOp::Or)) logic->binary = BinaryOp::LogicalOr;
  }

  /// GLSL refuses a constant index that is out of bounds even in code that never runs.
  void keepInBounds(Expr* element) {
    const Type* base = element->operand(0)->type;
    const std::optional<int64_t> index = evaluateInteger(element->operand(1));
    const int64_t count = partCount(base) == 0 ? INT32_MAX : partCount(base);
    if (index && (*index < 0 || *index >= count))
      element->operand(1) = b_.i32(std::clamp<int64_t>(*index, 0, count - 1));
  }

  /// Past the end of a buffer an access must miss, so an index that GLSL would refuse is kept in a variable.
  Expr* hideWildIndex(Expr* element) {
    Expr*& index = element->operand(1);
    const std::optional<int64_t> known = evaluateInteger(index);
    if (!known || (*known >= 0 && *known < INT32_MAX)) return element;
    Block setup;
    Expr* hidden = b_.use(b_.local(setup, "index", index->type, index));
    index = b_.sequence(std::move(setup), hidden);
    return element;
  }

  /// Mesa forgets the swizzle in `v.zw[i]` where that is an argument, or is in shared memory.
  Expr* indexBeforeSwizzle(Expr* element) {
    HLSL2X_ENSURE_STACK(indexBeforeSwizzle(element));
    Expr* swizzle = element->operand(0);
    if (const std::optional<int64_t> known = evaluateInteger(element->operand(1))) return b_.part(swizzle, *known);
    lower::indexThroughSwizzle(b_, *element);
    return element->operand(0)->is(ExprKind::Swizzle) ? indexBeforeSwizzle(element) : element;
  }

  Expr* interpolateWhole(Expr* use) {
    Expr* interpolant = use->operand(0);
    const Variable* root = rootVariable(interpolant);
    const bool varies =
        root && root->varying && root->varying->systemValue == SystemValue::None && !root->varying->interpolation.flat;
    if (!varies || !isFloat(use->type->scalar)) return interpolant;
    if (!isAccess(interpolant) || !interpolant->operand(0)->type->isVector()) return use;
    use->operand(0) = interpolant->operand(0);
    use->type = use->operand(0)->type;
    interpolant->operand(0) = interpolateWhole(use);
    return interpolant;
  }

  void narrowSelector(Stmt& stmt) {
    const Type* type = stmt.expr->type;
    if (isInteger(type->scalar) && bitWidth(type->scalar) == 32) return;
    b_.at(stmt.expr);
    if (bitWidth(type->scalar) != 64) {
      stmt.expr = b_.convert(stmt.expr, ScalarKind::Int);
      return;
    }
    Block setup;
    Expr* value = b_.reusable(setup, stmt.expr);
    Expr* ordinal = b_.i32(0);
    int64_t count = 0;
    for (SwitchCase& branch : stmt.cases)
      for (Scalar& label : branch.labels) {
        Expr* matches = b_.binary(BinaryOp::Equal, b_.clone(value), b_.literal(type, label));
        label = Scalar::ofInt(++count);
        ordinal = b_.conditional(matches, b_.i32(count), ordinal);
      }
    stmt.expr = b_.sequence(std::move(setup), ordinal);
  }

  Module& module_;
  Builder b_;
  ArithmeticLegaliser arithmetic_;
  LongZeros zeros_;
  unsigned effects_ = 0;  ///< Counts what a function does that its caller, or another lane, could notice.
  llvm::DenseSet<const Function*> inertFunctions_;
};

}  // namespace

void legaliseExpressions(lower::Context& context) { Legaliser(context.module).run(); }

}  // namespace hlsl2x::glsl
