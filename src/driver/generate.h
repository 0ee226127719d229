#pragma once

#include <string>

#include "lower/context.h"
#include "syntax/parse.h"

namespace hlsl2x::driver {

/// Hands the module to the target and route that the options name, and returns the output.
std::string generate(lower::Context& context, const syntax::Unit& unit);

}  // namespace hlsl2x::driver
