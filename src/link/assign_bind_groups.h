#pragma once

#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "hlsl2x/options.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace hlsl2x::link {

/// Sets `slot` for WebGPU, and `counterSlot` where the target has given it a value, by the rule in docs/webgpu.md: no
/// two share one, and all fit the four groups of 1,000 bindings that every device has. It needs the registers.
///
/// The stages of a program share a resource's slot only if `declarationOf` gives the same text in both.
void assignBindGroups(ir::Module& module, const Options& options, Diagnostics& diagnostics,
                      llvm::function_ref<std::string(const ir::Variable&)> declarationOf);

}  // namespace hlsl2x::link
