#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// What a target's own `discard` does as Direct3D's does.
struct DiscardSupport {
  bool servesNeighbours = true;  ///< The lane goes on, so that derivatives and quad operations after it hold.
  bool stopsEffects = true;      ///< The lane makes no more writes, and IsHelperLane is never false in it.
};

/// Gives `discard` Direct3D's meaning with a flag, where the code after one could tell the difference.
///
///     discard;         =>   discarded = true;
///     buffer[i] = x;   =>   if (!discarded) buffer[i] = x;
///     (at the end)     =>   if (discarded) discard;
///
/// A `discard` stays where it is, after the store to the flag, unless its neighbours need the lane and would lose it.
/// A library of several entry points is left alone.
void deferDiscards(Context& context, const DiscardSupport& support);
inline constexpr Contract deferDiscardsContract = {.needs = Form::WrappedEntry | Form::ExpandedIntrinsics,
                                                   .undoes = Form::NoSequences};

/// Whether code after a `discard` takes derivatives, reads across its quad or asks whether it is a helper.
bool needsHelperLanes(const ir::Module& module);

}  // namespace hlsl2x::lower
