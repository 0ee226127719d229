#pragma once

#include <string>

#include "lower/context.h"

namespace hlsl2x::glsl {

/// Lowers a module and prints it as the GLSL that `options.target` names: Vulkan's, OpenGL's or OpenGL ES's.
/// GLSL has one entry point, so a library of several is an error.
std::string generate(lower::Context& context);

/// Route::Glslang: prints Vulkan GLSL for each entry point and compiles it with glslang. Returns the bytes of one
/// SPIR-V module, already optimised and verified if the options ask for that.
std::string generateSpirv(lower::Context& context);

}  // namespace hlsl2x::glsl
