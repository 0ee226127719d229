#pragma once

#include <string>

#include "lower/context.h"

namespace hlsl2x::routes {

/// The `--via glslang` route: prints Vulkan GLSL for each entry point, and compiles it to one SPIR-V module.
std::string generateThroughGlslang(lower::Context& context);

/// For the GLSL or ESSL that SPIRV-Cross printed of the module's entry point, which its version does not always allow:
/// stops the compile if glslang refuses it.
void checkForeignText(const std::string& text, lower::Context& context);

}  // namespace hlsl2x::routes
