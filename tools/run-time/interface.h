// What a compute shader binds, and made-up contents for it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <vulkan/vulkan.h>

namespace hlsl2x::runtime {

using Words = std::vector<uint32_t>;

struct Descriptor {
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_MAX_ENUM;
  uint32_t count = 1;
  VkImageViewType view = VK_IMAGE_VIEW_TYPE_2D;
  VkFormat format = VK_FORMAT_UNDEFINED;
  Words contents;  ///< Repeated to fill the resource.
};

struct Interface {
  std::map<std::pair<uint32_t, uint32_t>, Descriptor> descriptors;  ///< By set and binding.
  Words pushConstants;

  /// Adds what the module binds and no earlier one did, and returns the name of its entry point.
  /// Floats are between 0.25 and 1, and integers between 1 and 8, so that counts and indices stay small.
  std::string add(const Words& module);
};

}  // namespace hlsl2x::runtime
