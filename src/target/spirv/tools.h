// What SPIRV-Tools does for us. A module is its bytes, in the host's order.
#pragma once

#include <string>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "lower/context.h"

namespace hlsl2x::spirv {

struct WrittenModule {
  std::string bytes;
  bool hasInlineSpirv = false;
};

/// Verifies and optimises a new module, as far as `options.vulkan` asks. `context.module` is the lowered tree that it
/// was made from. A module that fails verification is an internal error, unless it has inline SPIR-V.
/// Nothing else checks that, so such a module is validated unless the options trust it.
std::string finish(lower::Context& context, WrittenModule module);

/// One module with the entry points of all.
std::string join(llvm::ArrayRef<std::string> modules, const Options& options);

/// What spirv-val says against the module, or nothing.
std::string validate(llvm::StringRef module, const Options& options);

/// The module as text, with the source's names.
std::string disassemble(llvm::StringRef module);

}  // namespace hlsl2x::spirv
