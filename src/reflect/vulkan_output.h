#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "reflect/requirements.h"

namespace hlsl2x::reflect {

/// What a SPIR-V module declares.
struct SpirvDeclarations {
  unsigned version = 10;  ///< 10 to 16.
  std::set<uint32_t> capabilities;
  std::set<std::string> extensions;
  std::set<std::pair<uint32_t, uint32_t>> executionModes;  ///< Each with its first operand, or 0.

  bool has(llvm::StringRef capability) const;
};

/// Of the output if it is SPIR-V. For Vulkan GLSL, of the module that glslang will make of it.
SpirvDeclarations declarationsOf(const FinishedShader& shader);

}  // namespace hlsl2x::reflect
