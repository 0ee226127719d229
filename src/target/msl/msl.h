#pragma once

#include <string>

#include "lower/context.h"

namespace hlsl2x::msl {

/// Lowers the module's one entry point, and prints it in the Metal Shading Language.
std::string generate(lower::Context& context);

}  // namespace hlsl2x::msl
