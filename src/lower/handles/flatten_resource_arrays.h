#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// If the options ask for it, makes each element of a bounded array of resources a resource of its own.
///
///     Texture2D maps[2];   maps[1], maps[i]   =>   Texture2D maps_0, maps_1;   maps_1, maps[i]
///
/// An array that is still indexed at run time, or used whole, becomes a static variable that lists the elements.
/// Arrays of at most `alwaysUpTo` elements are flattened whatever the options say, for a target that has none.
void flattenResourceArrays(Context& context, uint32_t alwaysUpTo = 0);
inline constexpr Contract flattenResourceArraysContract = {.needs = Form::WrappedEntry,
                                                           .undoes = Form::ResolvedHandles};

}  // namespace hlsl2x::lower
