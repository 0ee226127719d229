#pragma once

#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "lower/context.h"
#include "lower/expressions/legalise_operators.h"

namespace hlsl2x::lower {

/// Says what a target lacks: it returns a body in HLSL for this use of an intrinsic, or nothing if the target spells
/// it itself. In a body the operands are `a`, `b`, `c`..., R is the result's type, T the type of `a`, S its scalar,
/// and B, I, U and F are bool, int, uint and float in its shape. A body may call other intrinsics, and the same one
/// on other types, but may not use resources, nor break a form that the module has.
using BodyChooser = llvm::function_ref<std::string(const ir::Expr& use)>;

/// Replaces the intrinsics that a target lacks by calls of functions written in HLSL, compiled only when needed.
///
/// Some never reach the chooser, since no target has Direct3D's form of them: Clip, SinCos, Rcp, Log10, Ldexp, Modf,
/// Frexp, Lit, Dst, ColorToUbyte4, UnsignedDivide, UnsignedRemainder, the Tess* family, All and Any of a scalar, and
/// Dot of scalars. Nor do those that Formulas restates.
///
/// It also applies legaliseOperator, since each of the two can make work for the other.
void expandIntrinsics(Context& context, BodyChooser choose, const OperatorSupport& operators);
inline constexpr Contract expandIntrinsicsContract = {.needs = Form::NoAggregateOperations,
                                                      .leaves = Form::ExpandedIntrinsics,
                                                      .undoes = Form::Pruned | Form::NoSequences};

/// A body that serves any target, made of more basic intrinsics; empty if there is none. See standard_bodies.cpp.
std::string standardBody(const ir::Expr& use);

}  // namespace hlsl2x::lower
