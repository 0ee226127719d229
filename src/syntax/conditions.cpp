#include <llvm/Support/SaveAndRestore.h>

#include "support/containers.h"
#include "syntax/literals.h"
#include "syntax/messages.h"
#include "syntax/operators.h"
#include "syntax/preprocessor.h"
#include "syntax/syntax_limits.h"

namespace hlsl2x::syntax {
namespace {

using enum TokenKind;

struct Value {
  uint64_t bits = 0;
  bool isUnsigned = false;

  static Value of(bool truth) { return {truth ? 1U : 0U}; }
};

bool isLess(Value left, Value right) {
  if (left.isUnsigned || right.isUnsigned) return left.bits < right.bits;
  return static_cast<int64_t>(left.bits) < static_cast<int64_t>(right.bits);
}

Value divide(Operator op, Value left, Value right) {
  const bool quotient = op == Operator::Divide;
  if (left.isUnsigned || right.isUnsigned) return {quotient ? left.bits / right.bits : left.bits % right.bits, true};
  const auto a = static_cast<int64_t>(left.bits), b = static_cast<int64_t>(right.bits);
  if (b == -1) return {quotient ? 0 - left.bits : 0};
  return {static_cast<uint64_t>(quotient ? a / b : a % b)};
}

Value apply(Operator op, Value left, Value right) {
  const bool isUnsigned = left.isUnsigned || right.isUnsigned;
  const uint64_t count = std::min<uint64_t>(right.bits, 63);
  switch (op) {
    case Operator::Add: return {left.bits + right.bits, isUnsigned};
    case Operator::Subtract: return {left.bits - right.bits, isUnsigned};
    case Operator::Multiply: return {left.bits * right.bits, isUnsigned};
    case Operator::ShiftLeft: return {left.bits << count, left.isUnsigned};
    case Operator::ShiftRight:
      if (left.isUnsigned) return {left.bits >> count, true};
      return {static_cast<uint64_t>(static_cast<int64_t>(left.bits) >> count)};
    case Operator::And: return {left.bits & right.bits, isUnsigned};
    case Operator::Or: return {left.bits | right.bits, isUnsigned};
    case Operator::Xor: return {left.bits ^ right.bits, isUnsigned};
    case Operator::Less: return Value::of(isLess(left, right));
    case Operator::LessEqual: return Value::of(!isLess(right, left));
    case Operator::Greater: return Value::of(isLess(right, left));
    case Operator::GreaterEqual: return Value::of(!isLess(left, right));
    case Operator::Equal: return Value::of(left.bits == right.bits);
    case Operator::NotEqual: return Value::of(left.bits != right.bits);
    case Operator::LogicalAnd: return Value::of(left.bits != 0 && right.bits != 0);
    case Operator::LogicalOr: return Value::of(left.bits != 0 || right.bits != 0);
    default: return right.bits == 0 ? Value{} : divide(op, left, right);
  }
}

/// C's integer expressions, in 64 bits. `live` is false in an operand whose value does not matter.
class Evaluator {
 public:
  Evaluator(llvm::ArrayRef<Token> tokens, SourceLocation end, Diagnostics& diagnostics)
      : rest_(tokens), end_(end), diagnostics_(diagnostics) {}

  bool run() {
    const Value value = conditional(true);
    if (!rest_.empty()) fail("an operator");
    return !failed_ && value.bits != 0;
  }

 private:
  bool take(TokenKind kind) {
    if (rest_.empty() || !rest_[0].is(kind)) return false;
    rest_ = rest_.drop_front();
    return true;
  }

  Value fail(const char* expected) {
    if (!failed_ && rest_.empty()) diagnostics_.report(end_, diag::Expected, expected);
    if (!failed_ && !rest_.empty())
      diagnostics_.report(rest_[0].location, diag::ExpectedBefore, expected, rest_[0].spelling());
    failed_ = true;
    rest_ = {};
    return {};
  }

  Value conditional(bool live) {
    const Value condition = binary(kLoosestPrecedence + 1, live);
    if (!take(Question)) return condition;
    const llvm::SaveAndRestore depth(depth_, depth_ + 1);
    const Value then = conditional(live && condition.bits != 0);
    if (!take(Colon)) return fail("':'");
    const Value otherwise = conditional(live && condition.bits == 0);
    return {condition.bits != 0 ? then.bits : otherwise.bits, then.isUnsigned || otherwise.isUnsigned};
  }

  Value binary(uint8_t leastPrecedence, bool live) {
    Value left = unary(live);
    while (!rest_.empty() && infixOperator(rest_[0].kind).precedence >= leastPrecedence) {
      const Token& token = takeFirst(rest_);
      const auto [op, precedence] = infixOperator(token.kind);
      const bool decided = op == (left.bits == 0 ? Operator::LogicalAnd : Operator::LogicalOr);
      const Value right = binary(precedence + 1, live && !decided);
      if ((op == Operator::Divide || op == Operator::Remainder) && right.bits == 0 && live && !failed_)
        diagnostics_.report(token.location, diag::DivisionByZero);
      left = apply(op, left, right);
    }
    return left;
  }

  Value unary(bool live) {
    const llvm::SaveAndRestore depth(depth_, depth_ + 1);
    if (depth_ > kMaxNesting) diagnostics_.fatal(end_, diag::NestedTooDeeply, kMaxNesting);
    if (take(Plus)) return unary(live);
    if (take(Minus)) return apply(Operator::Subtract, {}, unary(live));
    if (take(Tilde)) return apply(Operator::Xor, {~uint64_t{0}}, unary(live));
    if (take(Bang)) return Value::of(unary(live).bits == 0);
    if (take(LeftParen)) {
      const Value inner = conditional(live);
      return take(RightParen) ? inner : fail("')'");
    }
    if (!rest_.empty() && rest_[0].is(Word)) return Value::of(takeFirst(rest_).isWord("true"));
    if (rest_.empty() || !(rest_[0].is(Number) || rest_[0].is(CharacterLiteral))) return fail("a value");
    const Token& token = takeFirst(rest_);
    Expr literal;
    readNumber(token, literal, diagnostics_);
    if (literal.is(ExprKind::Float)) diagnostics_.report(token.location, diag::BadConditionToken, token.spelling());
    if (!literal.is(ExprKind::Integer)) return {};
    return {literal.integer, literal.integer > INT64_MAX || literal.suffix == Suffix::Unsigned ||
                                 literal.suffix == Suffix::UnsignedLong || literal.suffix == Suffix::UnsignedLongLong};
  }

  llvm::ArrayRef<Token> rest_;
  SourceLocation end_;
  Diagnostics& diagnostics_;
  unsigned depth_ = 0;
  bool failed_ = false;
};

}  // namespace

bool evaluateCondition(llvm::ArrayRef<Token> tokens, SourceLocation end, Diagnostics& diagnostics) {
  return Evaluator(tokens, end, diagnostics).run();
}

}  // namespace hlsl2x::syntax
