#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

#include "ir/module.h"

namespace hlsl2x::routes {

/// Reflects a module with SPIRV-Cross, and says where its bindings, offsets or strides are not those that link gave
/// the tree it was made from. Empty if they agree.
std::string checkReflection(llvm::StringRef module, const ir::Module& lowered);

}  // namespace hlsl2x::routes
