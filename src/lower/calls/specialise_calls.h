#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Clones functions for the arguments that no target can pass: references into global memory, arrays of resources,
/// the destinations of atomics, interpolants, and values that must be immediates, such as texel offsets.
///
///     void count(inout uint n) { InterlockedAdd(n, 1); }
///     count(tiles[i].n);   =>   count_tiles(i)
///
/// A loop whose counter feeds an immediate is unrolled.
///
/// Afterwards: no Direction::Reference, except on inline SPIR-V functions. The Offset of a Sample or TexelLoad is made
/// of literals if its value can be known.
void specialiseCalls(Context& context);
inline constexpr Contract specialiseCallsContract = {
    .needs = Form::WrappedEntry, .leaves = Form::NoReferences, .undoes = Form::Pruned | Form::NoSequences};

}  // namespace hlsl2x::lower
