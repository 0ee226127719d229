// What a library holds, and what may pass between libraries.
#pragma once

#include <vector>

#include "link/entry_checks.h"

namespace hlsl2x::link {

/// The functions that have a `shader` attribute. For Direct3D the exported functions follow, with Stage::Library, and
/// DxilOptions::exports chooses among both kinds and renames them. Each has only its name, stage and function.
std::vector<ir::EntryPoint> chooseExports(const EntryContext& context, SourceLocation start);

/// Reports a function, exported or defined by another library, whose parameters or result cannot be passed.
void checkLinkedSignature(const EntryContext& context, const ir::Function& function);

}  // namespace hlsl2x::link
