#pragma once

#include "ir/module.h"

namespace hlsl2x::lower {

/// Gives a global to each handle that has none: an unbounded array for each type that is taken from a descriptor heap,
/// and a Static for each ray query that is declared.
void addHandleRoots(ir::Module& module);

}  // namespace hlsl2x::lower
