#pragma once

#include "ir/builder.h"
#include "ir/walk.h"

namespace hlsl2x::lower {

/// What a target's own operators already do as Direct3D's do.
struct OperatorSupport {
  bool maskedShifts = false;          ///< Otherwise a count that may be too large gets an And.
  bool signedRemainder = false;       ///< Otherwise `a % b` on signed integers is `a - a / b * b`.
  bool vectorLogic = false;           ///< Otherwise And, Or and Xor on bool vectors go through uint vectors.
  bool zeroDivisors = false;          ///< Otherwise unsigned `/` and `%` by what may be zero become intrinsics.
  bool nanOperands = true;            ///< Otherwise Formulas makes min, max, clamp and saturate pass over a NaN.
  bool saturatingConversions = true;  ///< Otherwise Formulas restates conversions of floats to integers.
  bool formulasAsFunctions = false;   ///< For text: see Formulas. Otherwise each is written out where it is used.
};

/// Restates an operator whose meaning in GLSL, Metal or SPIR-V is not Direct3D's. `finishIntrinsic` may replace the
/// Intrinsic node that this makes.
///
/// The operands must be legal already: expandIntrinsics applies it to every node, from the leaves up.
/// Afterwards: Remainder of floats as Intrinsic::Fmod. No arithmetic, increment or ordering on bools. May add Sequence
///         nodes.
void legaliseOperator(ir::Builder& b, ir::Expr*& expr, bool used, const OperatorSupport& support,
                      ir::ExprVisitor finishIntrinsic);

}  // namespace hlsl2x::lower
