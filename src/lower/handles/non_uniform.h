#pragma once

#include "ir/module.h"

namespace hlsl2x::lower {

/// Moves NonUniformIndex from where the source has it to each index of a resource array that its value can reach.
void placeNonUniformMarks(ir::Module& module);

}  // namespace hlsl2x::lower
