#include "lower/expressions/legalise_operators.h"

#include "ir/fold.h"
#include "ir/queries.h"
#include "lower/rewrites.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

bool isPositiveConstant(const Expr* expr) {
  const std::optional<Constant> value = evaluate(expr);
  return value && llvm::all_of(*value, [&](Scalar each) {
           return isSigned(expr->type->scalar) ? each.asInt() > 0 : each.bits != 0;
         });
}

/// Knows the usual ways to write a divisor that is safe, so that such a division is printed as it was written.
bool mayBeZero(const Expr* divisor) {
  HLSL2X_ENSURE_STACK(mayBeZero(divisor));
  if (isPositiveConstant(divisor) || divisor->is(Intrinsic::WaveLaneCount)) return false;
  if (divisor->is(ExprKind::Splat) || divisor->is(ExprKind::Convert)) {
    const ScalarKind from = divisor->operand(0)->type->scalar;
    return !isInteger(from) || bitWidth(from) > bitWidth(divisor->type->scalar) || mayBeZero(divisor->operand(0));
  }
  if (divisor->is(Intrinsic::Max) || divisor->is(BinaryOp::Or))
    return llvm::none_of(divisor->operands, isPositiveConstant);
  return !divisor->is(BinaryOp::ShiftLeft) || literalValue(divisor->operand(0)) != Scalar{1};
}

class Legaliser {
 public:
  Legaliser(Builder& b, const OperatorSupport& support, ExprVisitor finishIntrinsic)
      : b_(b), support_(support), finishIntrinsic_(finishIntrinsic) {}

  void legalise(Expr*& expr, bool used) {
    HLSL2X_ENSURE_STACK(legalise(expr, used));
    if (expr->is(ExprKind::Unary)) return legaliseUnary(expr, used);
    if ((!expr->is(ExprKind::Binary) && !expr->is(ExprKind::Assign)) || expr->binary == BinaryOp::Comma) return;
    b_.at(expr);
    if (expr->binary == BinaryOp::ShiftLeft || expr->binary == BinaryOp::ShiftRight) maskCount(expr->operand(1));
    // No target has compound assignment of bools.
    const bool updatesBool = expr->is(ExprKind::Assign) && expr->binary != BinaryOp::None && isBool(expr);
    const bool needsGuard = !support_.zeroDivisors && dividesUnsigned(expr) && mayBeZero(expr->operand(1));
    if (isLegal(expr->binary, expr->operand(0)->type) && !updatesBool && !needsGuard) return;
    if (expr->is(ExprKind::Assign))
      expr = expandUpdate(b_, expr, used, [&](Expr*& operation) { legalise(operation, true); });
    else if (needsGuard)
      expr = asIntrinsic(expr->is(BinaryOp::Divide) ? Intrinsic::UnsignedDivide : Intrinsic::UnsignedRemainder, expr);
    else
      expr = isBool(expr->operand(0)) ? throughIntegers(expr) : remainder(expr);
  }

 private:
  static bool isBool(const Expr* expr) { return expr->type->isNumeric() && expr->type->scalar == ScalarKind::Bool; }

  static bool dividesUnsigned(const Expr* expr) {
    if (expr->binary != BinaryOp::Divide && expr->binary != BinaryOp::Remainder) return false;
    const ScalarKind kind = expr->operand(1)->type->scalar;
    return isInteger(kind) && !isSigned(kind);
  }

  bool isLegal(BinaryOp op, const Type* type) const {
    if (op == BinaryOp::None) return true;
    if (type->scalar != ScalarKind::Bool)
      return op != BinaryOp::Remainder ||
             (!isFloat(type->scalar) && (support_.signedRemainder || !isSigned(type->scalar)));
    if (isBitwise(op)) return support_.vectorLogic || type->isScalar();
    return isOneOf(op, BinaryOp::Equal, BinaryOp::NotEqual, BinaryOp::LogicalAnd, BinaryOp::LogicalOr, BinaryOp::Comma);
  }

  void legaliseUnary(Expr*& expr, bool used) {
    if (!isBool(expr) || expr->unary == UnaryOp::Not) return;
    b_.at(expr);
    if (isIncrement(expr))
      expr = expandUpdate(b_, expr, used, [&](Expr*& operation) { legalise(operation, true); });
    else
      expr = b_.convert(b_.unary(expr->unary, b_.convert(expr->operand(0), ScalarKind::Int)), expr->type);
  }

  void maskCount(Expr*& count) {
    const uint64_t mask = bitWidth(count->type->scalar) - 1;
    if (const std::optional<Scalar> literal = literalValue(count)) {
      count = b_.literal(count->type, {literal->bits & mask});
      return;
    }
    if (support_.maskedShifts || isBool(count)) return;
    Expr*& scalar = count->is(ExprKind::Splat) ? count->operand(0) : count;
    if (scalar->is(BinaryOp::And) && literalValue(scalar->operand(1)).value_or(Scalar{mask + 1}).bits <= mask) return;
    scalar = b_.binary(BinaryOp::And, scalar, b_.literal(scalar->type, {mask}));
  }

  Expr* throughIntegers(Expr* expr) {
    Expr* left = b_.convert(expr->operand(0), ScalarKind::UInt);
    Expr* right = b_.convert(expr->operand(1), ScalarKind::UInt);
    return b_.convert(b_.binary(expr->binary, left, right), expr->type);
  }

  Expr* asIntrinsic(Intrinsic intrinsic, Expr* expr) {
    Expr* use = b_.intrinsic(intrinsic, expr->type, expr->operands);
    finishIntrinsic_(use);
    return use;
  }

  Expr* remainder(Expr* expr) {
    if (isFloat(expr->type->scalar)) return asIntrinsic(Intrinsic::Fmod, expr);
    Block setup;
    makeReusable(b_, setup, expr->operands);
    Expr* left = expr->operand(0);
    Expr* right = expr->operand(1);
    Expr* whole = b_.binary(BinaryOp::Multiply, b_.binary(BinaryOp::Divide, b_.clone(left), b_.clone(right)), right);
    return b_.sequence(std::move(setup), b_.binary(BinaryOp::Subtract, left, whole));
  }

  Builder& b_;
  const OperatorSupport& support_;
  const ExprVisitor finishIntrinsic_;
};

}  // namespace

void legaliseOperator(Builder& b, Expr*& expr, bool used, const OperatorSupport& support, ExprVisitor finishIntrinsic) {
  Legaliser(b, support, finishIntrinsic).legalise(expr, used);
}

}  // namespace hlsl2x::lower
