// What GLSL 1.20 and ES 1.00 lack, for the route through SPIRV-Cross.
#pragma once

#include <string>

#include "lower/context.h"

namespace hlsl2x::routes {

/// Whether the options ask for GLSL 1.20 or ES 1.00.
bool isLegacyGlsl(const Options& options);

/// A lower::BodyChooser for those versions.
std::string legacyBody(const ir::Expr& use);

/// Reports what those versions lack and SPIRV-Cross would print all the same, and gives each target four components.
void prepareLegacyGlsl(lower::Context& context);

}  // namespace hlsl2x::routes
