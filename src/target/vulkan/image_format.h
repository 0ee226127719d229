#pragma once

#include <cstdint>

#include "lower/context.h"

namespace hlsl2x::vulkan {

struct ImageFormat {
  const char* name;      ///< As vk::image_format spells it.
  const char* glslName;  ///< Empty for the unknown format.
  uint8_t value;         ///< In SPIR-V.
  bool extended;         ///< Needs shaderStorageImageExtendedFormats.
};

/// The format with which Vulkan declares a texture, or an array of them. A wrong vk::image_format stops the
/// compile.
///
/// Direct3D takes the format from the view, so ours is the unknown one unless the texture has `atomics`.
/// Convention::Dxc guesses it from the element type, as DXC does.
const ImageFormat& imageFormatOf(const ir::Variable& texture, bool atomics, const lower::Context& context);

}  // namespace hlsl2x::vulkan
