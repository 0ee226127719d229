#pragma once

#include <string>

#include "lower/context.h"
#include "target/spirv/spirv.h"

namespace hlsl2x::routes {

/// Verifies and optimises a new module, as far as `options.vulkan` asks, and returns its bytes.
/// Nothing else checks inline SPIR-V, so a module that has some is validated unless the options trust it.
std::string finishModule(lower::Context& context, spirv::WrittenModule module);

}  // namespace hlsl2x::routes
