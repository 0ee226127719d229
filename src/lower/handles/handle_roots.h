#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Gives a global to each handle that has none: an unbounded array for each type that is taken from a descriptor heap,
/// and a Static for each ray query that is declared.
void addHandleRoots(Context& context);

}  // namespace hlsl2x::lower
