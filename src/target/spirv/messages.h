#pragma once

#include "support/diagnostics.h"
#include "target/vulkan/messages.h"

namespace hlsl2x::spirv {

using namespace vulkan;

HLSL2X_ERROR(NoEquivalent, "spirv-no-equivalent", "Vulkan has no equivalent of {0}");
HLSL2X_ERROR(VariableOffset, "spirv-variable-offset",
             "Vulkan samples only with a constant texel offset; add this one to the coordinate instead");
HLSL2X_ERROR(MustBeConstant, "spirv-constant", "this operand is written into the SPIR-V, so it must be a constant");
HLSL2X_ERROR(ConflictingTests, "spirv-conflicting-tests",
             "this contradicts what the shader has already promised about {0}");
HLSL2X_ERROR(NoEntryPoints, "spirv-no-entry",
             "Vulkan takes only modules with entry points, and no function here has a [shader] attribute");
HLSL2X_ERROR(PastLimit, "spirv-limit", "SPIR-V allows at most {0} {1}");

}  // namespace hlsl2x::spirv
