#pragma once

#include "syntax/token.h"
#include "syntax/tree.h"

namespace hlsl2x::syntax {

/// That of `?:` and of assignments, which group from the right.
inline constexpr uint8_t kLoosestPrecedence = 1;

struct InfixOperator {
  Operator op = Operator::None;
  uint8_t precedence = 0;  ///< Higher binds tighter; 0 if the token is no such operator.
};

constexpr InfixOperator infixOperator(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case Star: return {Operator::Multiply, 11};
    case Slash: return {Operator::Divide, 11};
    case Percent: return {Operator::Remainder, 11};
    case Plus: return {Operator::Add, 10};
    case Minus: return {Operator::Subtract, 10};
    case ShiftLeft: return {Operator::ShiftLeft, 9};
    case ShiftRight:
    case GreaterJoined: return {Operator::ShiftRight, 9};
    case Less: return {Operator::Less, 8};
    case LessEqual: return {Operator::LessEqual, 8};
    case Greater: return {Operator::Greater, 8};
    case GreaterEqual: return {Operator::GreaterEqual, 8};
    case EqualEqual: return {Operator::Equal, 7};
    case BangEqual: return {Operator::NotEqual, 7};
    case Ampersand: return {Operator::And, 6};
    case Caret: return {Operator::Xor, 5};
    case Bar: return {Operator::Or, 4};
    case AndAnd: return {Operator::LogicalAnd, 3};
    case OrOr: return {Operator::LogicalOr, 2};
    case Question:
    case Equal: return {Operator::None, kLoosestPrecedence};
    case PlusEqual: return {Operator::Add, kLoosestPrecedence};
    case MinusEqual: return {Operator::Subtract, kLoosestPrecedence};
    case StarEqual: return {Operator::Multiply, kLoosestPrecedence};
    case SlashEqual: return {Operator::Divide, kLoosestPrecedence};
    case PercentEqual: return {Operator::Remainder, kLoosestPrecedence};
    case ShiftLeftEqual: return {Operator::ShiftLeft, kLoosestPrecedence};
    case ShiftRightEqual: return {Operator::ShiftRight, kLoosestPrecedence};
    case AmpersandEqual: return {Operator::And, kLoosestPrecedence};
    case BarEqual: return {Operator::Or, kLoosestPrecedence};
    case CaretEqual: return {Operator::Xor, kLoosestPrecedence};
    default: return {};
  }
}

}  // namespace hlsl2x::syntax
