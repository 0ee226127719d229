#pragma once

#include <string>

#include "lower/context.h"

namespace hlsl2x::routes {

/// The `--via spirv-cross` route: in place of a text target's own `generate`, for GLSL, ESSL and MSL.
std::string generateThroughSpirvCross(lower::Context& context);

}  // namespace hlsl2x::routes
