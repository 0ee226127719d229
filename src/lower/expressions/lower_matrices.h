#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Reduces matrices to those that GLSL, Metal and SPIR-V have, where an HLSL row is a column.
///
/// 1xN and Nx1 become vectors, 1x1 a scalar, and integer and bool matrices arrays of rows. Other operations are done
/// row by row.
///
/// Afterwards: float matrices of 2 to 4 rows and columns. On them: Index, Construct from rows, Zero, Conditional, plain
/// Assign, Add, Subtract, Multiply whose right operand is a Splat (the only Splat of a matrix), Mul,
/// Transpose and Determinant.
void lowerMatrices(Context& context);
inline constexpr Contract lowerMatricesContract = {.needs = Form::NoAggregateOperations | Form::StorageTypes,
                                                   .leaves = Form::NativeMatrices,
                                                   .undoes = Form::NoSequences | Form::ExpandedIntrinsics};

}  // namespace hlsl2x::lower
