#pragma once

#include <string>

#include "lower/context.h"

namespace hlsl2x::spirv {

/// Lowers the module and writes it as one SPIR-V module, with all its entry points. Returns the module's bytes.
/// The module is already optimised and verified if the options ask for that.
std::string generate(lower::Context& context);

/// What the module calls an entry point. The options can rename only one that is alone.
llvm::StringRef nameOf(const ir::EntryPoint& entry, const lower::Context& context);

}  // namespace hlsl2x::spirv
