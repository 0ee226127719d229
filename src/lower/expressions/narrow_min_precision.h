#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Gives min-precision values the 16-bit types, for a target that has those but no way to say "at least 16 bits".
///
///     min16float shade = tint * light;  float sum = shade * 1e5f;
///     =>   half shade = half(tint) * light;  float sum = float(shade) * 1e5f;
///
/// Operations, locals, parameters, results and the fields of structs become narrow. What the application or another
/// stage can see keeps its 32 bits, and so do arrays, globals and constants: min precision allows more.
/// It changes only vertex, pixel and compute shaders, and none that evaluates an attribute, since later passes follow
/// the inputs and outputs of the others through copies.
void narrowMinPrecision(Context& context);
inline constexpr Contract narrowMinPrecisionContract = {
    .needs = Form::WrappedEntry, .undoes = Form::PlainOutArguments | Form::NoAggregateOperations};

}  // namespace hlsl2x::lower
