#pragma once

#include "lower/context.h"

namespace hlsl2x::vulkan {

/// Reports the constant counts of a SetMeshOutputCounts that are above what the shader declares, as Vulkan forbids.
void checkMeshOutputCounts(lower::Context& context, const ir::Expr& use);

}  // namespace hlsl2x::vulkan
