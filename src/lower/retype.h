#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/module.h"

namespace hlsl2x::lower {

/// Replaces types wherever they stand: in arrays, fields and buffers, and on variables, functions and expressions.
/// `replace` is asked about each type that has no others in it, and returns it if it is to stay.
void retype(ir::Module& module, llvm::function_ref<const ir::Type*(const ir::Type*)> replace);

}  // namespace hlsl2x::lower
