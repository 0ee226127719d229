#pragma once

#include <llvm/ADT/StringRef.h>

#include "ir/module.h"

namespace hlsl2x::ir {

/// Checks the rules in tree.h: operand types, one parent for each node, and locals declared before their use.
/// A breach is an internal error that names `after`, the pass that ran last.
void verify(Module& module, llvm::StringRef after);

}  // namespace hlsl2x::ir
