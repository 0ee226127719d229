#pragma once

#include <string>
#include <vector>

#include "lower/context.h"

namespace hlsl2x::glsl {

/// Lowers a module and prints it as the GLSL that `options.target` names: Vulkan's, OpenGL's or OpenGL ES's.
/// GLSL has one entry point, so a library of several is an error.
std::string generate(lower::Context& context);

/// Vulkan GLSL for each of the module's entry points.
std::vector<std::string> generateEach(lower::Context& context);

}  // namespace hlsl2x::glsl
