// Hit objects and the reordering of threads, which two extensions bring to Vulkan.
#pragma once

#include <cstdint>

#include <llvm/ADT/StringRef.h>

#include "lower/context.h"

namespace hlsl2x::vulkan {

/// What differs between the two, besides their instructions.
struct Reordering {
  bool isNv;  ///< It has no ray flags, ray queries or changes of the shader table index.
  llvm::StringLiteral extension;
  llvm::StringLiteral suffix;  ///< Of the names in GLSL.
  uint32_t capability;
  uint32_t type;
  uint32_t attributeStorage;
};

/// SPV_EXT_shader_invocation_reorder, unless the options list NVIDIA's, or go through our glslang, which has no other.
const Reordering& reorderingOf(const Options& options);

struct HitInstruction {
  uint32_t opcode;
  llvm::StringRef function;                   ///< In GLSL, without the suffix.
  llvm::SmallVector<ir::Expr*, 12> operands;  ///< In the order of both.
};

/// For a use of ir::Family::HitObject after placeHitObjects. Stops the compile if the extension lacks it.
HitInstruction hitInstruction(lower::Context& context, const ir::Expr& use);

}  // namespace hlsl2x::vulkan
