#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Makes each vector of more than four components an array of scalars, which has the same bytes in a buffer.
///
///     sum += max(a * b, 0);   =>   for (int i = 0; i < 64; ++i) sum[i] += max(a[i] * b[i], 0);
///
/// The operators and intrinsics of one expression share a loop, so the code does not grow with the vectors' length.
void lowerLongVectors(Context& context);
inline constexpr Contract lowerLongVectorsContract = {.needs = Form::MachineTypes, .undoes = Form::NoSequences};

}  // namespace hlsl2x::lower
