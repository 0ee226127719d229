#pragma once

#include <string>

#include "lower/context.h"

namespace hlsl2x::spirv {

struct WrittenModule {
  std::string bytes;
  bool hasInlineSpirv = false;
};

/// Lowers the module and writes it as one SPIR-V module, with all its entry points.
WrittenModule generate(lower::Context& context);

/// What the module calls an entry point. The options can rename only one that is alone.
llvm::StringRef nameOf(const ir::EntryPoint& entry, const lower::Context& context);

}  // namespace hlsl2x::spirv
