#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Traces every resource, ray query and stream back to the globals that it can be, and names those at its uses.
///
///     Texture2D t = maps[i]; shade(t);   =>   uint t = i; shade_maps(t);
///
/// Functions are cloned for the globals that they are given. Where several remain, the use tests a tag.
/// Descriptor heaps become unbounded arrays, one for each type, and ray queries become Static globals.
///
/// Afterwards: each expression of a handle type is a global, indexed down through its arrays, with NonUniformIndex
/// directly on the indices that need it. No parameter, local, field or result has a handle type.
void resolveHandles(Context& context);
inline constexpr Contract resolveHandlesContract = {
    .needs = Form::NoReferences | Form::PlainOutArguments | Form::NoAggregateOperations,
    .leaves = Form::ResolvedHandles,
    .undoes = Form::Pruned | Form::NoSequences};

}  // namespace hlsl2x::lower
