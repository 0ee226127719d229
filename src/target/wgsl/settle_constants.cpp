#include <cmath>

#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/containers.h"
#include "support/one_of.h"
#include "support/platform/stack.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

constexpr uint64_t kLargestWave = 128;

bool isFinite(const Type* type, llvm::ArrayRef<Scalar> value) {
  return !isFloat(type->scalar) || llvm::all_of(value, [](Scalar each) { return std::isfinite(each.asFloat()); });
}

bool computesHalf(const Expr& expr) {
  return (expr.is(ExprKind::Binary) || expr.is(ExprKind::Convert)) && expr.type->scalar == ScalarKind::Half;
}

/// Whether WGSL computes the same from these constants, so that the source's form can stay. It computes literals alone
/// in 64 bits, and refuses what overflows.
bool staysAsWritten(const Expr& expr, const Constant& value) {
  if (!isFinite(expr.type, value) || computesHalf(expr) ||
      llvm::all_of(expr.operands, [](const Expr* each) { return each->is(ExprKind::Literal); }))
    return false;
  const ScalarKind from = expr.operand(0)->type->scalar;
  if (expr.is(ExprKind::Convert)) return expr.type->scalar == ScalarKind::Float;
  if (expr.is(ExprKind::Unary)) return isFloat(from) || expr.unary != UnaryOp::Negate;
  if (!expr.is(ExprKind::Binary)) return false;
  if (!isInteger(from) || isComparison(expr.binary)) return true;
  const Constant left = *evaluate(expr.operand(0)), right = *evaluate(expr.operand(1));
  for (const auto [a, b, result] : llvm::zip(left, right, value))
    if (foldBinary(expr.binary, ScalarKind::Int64, a, b) != result) return false;
  return true;
}

class ConstantSettler {
 public:
  explicit ConstantSettler(Program& program) : program_(program), module_(program.module), b_(module_) {}

  void run() {
    const std::vector<Function*> functions = module_.functions;
    for (const Function* function : functions) insertAll(written_, writtenVariables(function->body));
    Block prologue;
    for (Variable* global : module_.globals) settleGlobal(*global, prologue);
    for (const Function* function : functions) visit(function->body);
    Block& start = program_.entry.function->body;
    start.insert(start.begin(), prologue.begin(), prologue.end());
    // Callees come first.
    std::ranges::rotate(module_.functions, module_.functions.begin() + std::ssize(functions));
  }

 private:
  void settle(Variable& variable) {
    variable.isConst = variable.initialiser != nullptr && !written_.contains(&variable);
    variable.value.reset();
    // Each later question about it is then answered at once.
    if (variable.isGlobal() || variable.type->isNumeric()) rememberValue(module_.arena, variable);
  }

  void settleGlobal(Variable& global, Block& prologue) {
    if (global.initialiser && !visit(global.initialiser)) {
      if (global.storage != Storage::Static) program_.refuse(global.range, "constants that are infinite or NaN");
      Expr* value = std::exchange(global.initialiser, nullptr);
      prologue.push_back(b_.at(value).store(b_.use(&global), value));
    }
    if (global.storage == Storage::Static) settle(global);
  }

  void visit(const Block& block) {
    HLSL2X_ENSURE_STACK(visit(block));
    for (Stmt* stmt : block) {
      if (Variable* local = stmt->variable) {
        if (local->initialiser) visit(local->initialiser);
        settle(*local);
      }
      forEachChildBlock(*stmt, [&](Block& inner) { visit(inner); });
      if (stmt->expr) visit(stmt->expr);
      if (stmt->step) visit(stmt->step);
    }
  }

  /// Returns whether the expression is then a constant to WGSL.
  bool visit(Expr*& expr) {
    HLSL2X_ENSURE_STACK(visit(expr));
    if (expr->is(ExprKind::Variable)) return expr->variable->isConst && expr->variable->storage == Storage::Static;
    if (expr->is(ExprKind::Literal)) {
      if (isFinite(expr->type, expr->value)) return true;
      const uint64_t bits = storedBits(expr->value, ScalarKind::Float);
      expr = b_.at(expr).convert(b_.bitcast(atRunTime(b_.u32(bits)), ScalarKind::Float), expr->type);
      return false;
    }
    if (expr->operands.empty()) return expr->is(ExprKind::Zero) || expr->is(ExprKind::Construct);
    bool isConstant = true;
    for (Expr*& operand : expr->operands) isConstant &= visit(operand);
    if (expr->operands.size() == 2) isConstant &= guardSecondOperand(*expr);
    // WGSL does not say which way a half rounds.
    if (computesHalf(*expr) && evaluate(expr)) return fold(expr);
    if (!isConstant || expr->is(ExprKind::Call) ||
        (expr->is(ExprKind::Intrinsic) && infoOf(expr->intrinsic).effects != Effects::Pure))
      return false;
    return isAccess(expr) || expr->is(ExprKind::Construct) || expr->is(ExprKind::Splat) || fold(expr);
  }

  bool fold(Expr*& expr) {
    const std::optional<Constant> value = evaluate(expr);
    b_.at(expr);
    if (!value) {
      expr->operand(0) = atRunTime(expr->operand(0));
      return false;
    }
    if (staysAsWritten(*expr, *value)) return true;
    expr = b_.constant(expr->type, *value);
    return visit(expr);
  }

  /// WGSL refuses some constant operands even in code that never runs, and naga also those that a `let` holds.
  /// Returns false if it leaves the operand to run time.
  bool guardSecondOperand(Expr& expr) {
    Expr*& operand = expr.operand(1);
    const BinaryOp op = expr.is(ExprKind::Binary) || expr.is(ExprKind::Assign) ? expr.binary : BinaryOp::None;
    const bool divides = isOneOf(op, BinaryOp::Divide, BinaryOp::Remainder) && isInteger(expr.type->scalar);
    if (!divides && !isShift(op) && !expr.is(ExprKind::Index) && !expr.is(Intrinsic::WaveReadLaneAt)) return true;
    std::optional<Constant> value = evaluate(operand);
    if (!value) return true;
    b_.at(operand);
    if (divides || expr.operand(0)->type->isObject()) {
      const bool isRefused = divides ? llvm::is_contained(*value, Scalar{0}) : value->front().bits >= INT32_MAX / 16;
      if (isRefused) operand = atRunTime(operand);
      return !isRefused;
    }
    const uint64_t end = isShift(op) ? 32 : expr.is(ExprKind::Index) ? partCount(expr.operand(0)->type) : kLargestWave;
    if (llvm::all_of(*value, [&](Scalar each) { return each.bits < end; })) return true;
    for (Scalar& each : *value) each.bits %= end;
    operand = b_.constant(operand->type, *value);
    return true;
  }

  /// The result of a function is never a constant.
  Expr* atRunTime(Expr* value) {
    Function*& identity = identities_[value->type];
    if (identity == nullptr) {
      identity = module_.addFunction("hlsl_atRunTime", value->type, b_.range);
      identity->defined = true;
      identity->body = {b_.statement(StmtKind::Return, b_.use(b_.addParameter(identity, "value", value->type)))};
    }
    return b_.call(identity, value);
  }

  Program& program_;
  Module& module_;
  Builder b_;
  VariableSet written_;
  llvm::DenseMap<const Type*, Function*> identities_;
};

}  // namespace

void settleConstants(lower::Context&, Program& program) { ConstantSettler(program).run(); }

}  // namespace hlsl2x::wgsl
