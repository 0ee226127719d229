#pragma once

#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "hlsl2x/options.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace hlsl2x::link {

/// assignRegisters for RegisterUse::Direct3D, given the resources in the order of their first uses, by which DXC
/// numbers those of one struct. Returns `Module::resources` in the order in which DXC lists them.
std::vector<ir::Variable*> assignDirect3DRegisters(ir::Module& module, const Options& options, Diagnostics& diagnostics,
                                                   llvm::ArrayRef<const ir::Variable*> byFirstUse);

}  // namespace hlsl2x::link
