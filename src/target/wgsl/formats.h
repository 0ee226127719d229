#pragma once

#include <string>

#include <llvm/ADT/SmallVector.h>

#include "target/wgsl/program.h"

namespace hlsl2x::wgsl {

/// How a storage texture or a typed buffer holds a texel.
struct Format {
  enum class Encoding : uint8_t { Unorm, Snorm, Float, UInt, Int };

  std::string name;                    ///< As WebGPU spells it.
  llvm::SmallVector<uint8_t, 4> bits;  ///< Of each channel, from the lowest bit on.
  Encoding encoding = Encoding::Float;

  unsigned texelBits() const;
};

bool isFormat(llvm::StringRef name);

/// The format that vk::image_format or a setting gives a writable texture or a typed buffer, or else that its element
/// suggests. It records the features that the format needs for this use.
Format formatOf(const ir::Variable& resource, const ResourceUse& use, Program& program);

}  // namespace hlsl2x::wgsl
