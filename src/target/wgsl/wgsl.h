#pragma once

#include <string>

#include "lower/context.h"

namespace hlsl2x::wgsl {

/// Lowers the module's one entry point, and prints it in the WebGPU Shading Language.
std::string generate(lower::Context& context);

}  // namespace hlsl2x::wgsl
