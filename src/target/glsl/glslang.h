#pragma once

#include <string>

#include "lower/context.h"

namespace hlsl2x::glsl {

/// Compiles the Vulkan GLSL that was printed for an entry point, and returns the bytes of its SPIR-V.
/// We wrote the text, so an error in it is an internal one.
std::string compileWithGlslang(const std::string& text, const ir::EntryPoint& entry, lower::Context& context);

}  // namespace hlsl2x::glsl
