// What SPIRV-Tools does for us. A module is its bytes, in the host's order.
#pragma once

#include <string>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "lower/context.h"
#include "target/spirv/spirv.h"

namespace hlsl2x::routes {

/// `context.module` is the lowered tree that the module was made from. A module that fails is an internal error, unless
/// it has inline SPIR-V.
void verify(lower::Context& context, const spirv::WrittenModule& module);

void optimise(lower::Context& context, std::string& module);

/// One module with the entry points of all.
std::string join(llvm::ArrayRef<std::string> modules, const Options& options);

/// What spirv-val says against the module, or nothing.
std::string validate(llvm::StringRef module, const Options& options);

/// The module as text, with the source's names.
std::string disassemble(llvm::StringRef module);

}  // namespace hlsl2x::routes
