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

/// For the GLSL or ESSL that SPIRV-Cross printed of the module's entry point, which its version does not always allow:
/// stops the compile if glslang refuses it.
void checkForeignText(const std::string& text, lower::Context& context);

}  // namespace hlsl2x::glsl
