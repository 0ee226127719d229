#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// What a target's own operators already do as Direct3D's do.
struct OperatorSupport {
  bool maskedShifts = false;     ///< Otherwise a count that may be too large gets an And.
  bool signedRemainder = false;  ///< Otherwise `a % b` on signed integers is `a - a / b * b`.
  bool vectorLogic = false;      ///< Otherwise And, Or and Xor on bool vectors go through uint vectors.
};

/// Restates the operators whose meaning in GLSL, Metal or SPIR-V is not Direct3D's.
///
/// Needs:  lowerMatrices. expandIntrinsics runs it, on the module and on each body that it adds.
/// Leaves: Remainder of floats as Intrinsic::Fmod. No arithmetic, increment or ordering on bools. May add Sequence
///         nodes.
void legaliseOperators(ir::Module& module, ir::Function& function, const OperatorSupport& support);

}  // namespace hlsl2x::lower
