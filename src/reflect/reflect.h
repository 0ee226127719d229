#pragma once

#include <string_view>

#include "hlsl2x/options.h"
#include "hlsl2x/reflection.h"
#include "ir/module.h"

namespace hlsl2x::reflect {

/// Describes a module that a target has finished with. Types and layouts are those of the source's declarations.
/// `output` is what the target wrote. The module has `hostNeeds`.
Reflection describe(const ir::Module& module, const Options& options, std::string_view output);

}  // namespace hlsl2x::reflect
