// The plain Vulkan under the Vulkan device: a software GPU, and objects that live as long as one job.
#pragma once

#include <functional>
#include <vector>

#include <vulkan/vulkan.h>

#include "tests/execution/device.h"

namespace hlsl2x::execution {

/// Throws unless the result is success.
void check(VkResult result, const char* call);

/// Mesa's lavapipe.
VkPhysicalDevice softwareDevice(VkInstance instance);
/// With one queue.
VkDevice makeDevice(VkPhysicalDevice physicalDevice, const VkPhysicalDeviceFeatures2& features,
                    const std::vector<const char*>& extensions = {});

/// The software device, with every feature that it has enabled.
struct VulkanContext {
  /// Made on first use, and kept until the process ends.
  static const VulkanContext& get();

  VkInstance instance = {};
  VkPhysicalDevice physicalDevice = {};
  VkDevice device = {};
  VkPhysicalDeviceVulkan13Features features13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features features12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
  VkPhysicalDeviceVulkan11Features features11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};

 private:
  VulkanContext();
};

/// Records one command buffer, and owns what it uses. Images are always in the general layout.
class VulkanBatch {
 public:
  VulkanBatch() : VulkanBatch(VulkanContext::get().device, VulkanContext::get().features12.bufferDeviceAddress) {}
  VulkanBatch(VkDevice device, bool hasAddresses);
  VulkanBatch(const VulkanBatch&) = delete;
  VulkanBatch& operator=(const VulkanBatch&) = delete;
  ~VulkanBatch();

  const VkDevice device;
  VkCommandBuffer commands = {};

  /// Calls a vkCreate function, and destroys the object with the batch.
  template <typename Info, typename Handle>
  Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle = {};
    check(make(device, &info, nullptr, &handle), "creating an object");
    return own(handle, destroy);
  }
  template <typename Handle>
  Handle own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    cleanUps_.push_back([=, this] { destroy(device, handle, nullptr); });
    return handle;
  }

  /// `submit` copies the bytes of a buffer or of a writable texture back to where they came from.
  VkBuffer makeBuffer(void* bytes, size_t size);
  VkDeviceAddress addressOf(VkBuffer buffer) const;
  /// With memory, and in the general layout.
  VkImage makeImage(const VkImageCreateInfo& info, VkImageAspectFlags aspect);
  VkBufferView makeBufferView(Resource& resource);
  VkImageView makeImage(Resource& resource, VkImageUsageFlags usage);
  VkSampler makeSampler(const Resource& resource);

  void barrier();
  void submit();

 private:
  VkDeviceMemory allocate(const VkMemoryRequirements& requirements);

  const bool hasAddresses_;
  std::vector<std::function<void()>> cleanUps_, downloads_, readBacks_;
};

}  // namespace hlsl2x::execution
