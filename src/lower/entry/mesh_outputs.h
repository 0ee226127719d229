#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// The part of lowerStageOperations for a mesh shader.
void lowerMeshOutputs(Context& context, const ir::EntryPoint& entry);

}  // namespace hlsl2x::lower
