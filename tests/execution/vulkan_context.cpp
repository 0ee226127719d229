#include "tests/execution/vulkan_context.h"

#include <cstring>
#include <stdexcept>
#include <string>

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::execution {
void check(VkResult result, const char* call) {
  if (result != VK_SUCCESS) throw std::runtime_error(std::string(call) + " gave VkResult " + std::to_string(result));
}

VkPhysicalDevice softwareDevice(VkInstance instance) {
  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "vkEnumeratePhysicalDevices");
  std::vector<VkPhysicalDevice> candidates(count);
  check(vkEnumeratePhysicalDevices(instance, &count, candidates.data()), "vkEnumeratePhysicalDevices");
  for (const VkPhysicalDevice candidate : candidates) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return candidate;
  }
  throw std::runtime_error("there is no software Vulkan device; install mesa-vulkan-drivers");
}

VkDevice makeDevice(VkPhysicalDevice physicalDevice, const VkPhysicalDeviceFeatures2& features,
                    const std::vector<const char*>& extensions) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queueInfo{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queueInfo,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = {};
  check(vkCreateDevice(physicalDevice, &info, nullptr, &device), "vkCreateDevice");
  return device;
}

const VulkanContext& VulkanContext::get() {
  static const VulkanContext context;
  return context;
}

VulkanContext::VulkanContext() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
  check(vkCreateInstance(&instanceInfo, nullptr, &instance), "vkCreateInstance");
  physicalDevice = softwareDevice(instance);
  vkGetPhysicalDeviceFeatures2(physicalDevice, &features);
  device = makeDevice(physicalDevice, features);
}

VulkanBatch::VulkanBatch(VkDevice device, bool hasAddresses) : device(device), hasAddresses_(hasAddresses) {
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = create(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
      .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &info, &commands), "vkAllocateCommandBuffers");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
}

VulkanBatch::~VulkanBatch() {
  for (const auto& cleanUp : llvm::reverse(cleanUps_)) cleanUp();
}

/// A software device has one type of memory, which the host can see.
VkDeviceMemory VulkanBatch::allocate(const VkMemoryRequirements& requirements) {
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return create(vkAllocateMemory, vkFreeMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .pNext = hasAddresses_ ? &addressable : nullptr,
                 .allocationSize = requirements.size});
}

VkBuffer VulkanBatch::makeBuffer(void* bytes, size_t size) {
  constexpr VkBufferUsageFlags kAnyUse =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
      VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
  const VkBufferUsageFlags usage = kAnyUse | (hasAddresses_ ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
  const VkBuffer buffer = create(vkCreateBuffer, vkDestroyBuffer,
                                 {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage});
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device, buffer, &requirements);
  const VkDeviceMemory memory = allocate(requirements);
  check(vkBindBufferMemory(device, buffer, memory, 0), "vkBindBufferMemory");
  void* mapped = nullptr;
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
  std::memcpy(mapped, bytes, size);
  readBacks_.push_back([=] { std::memcpy(bytes, mapped, size); });
  return buffer;
}

VkDeviceAddress VulkanBatch::addressOf(VkBuffer buffer) const {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
  return vkGetBufferDeviceAddress(device, &info);
}

VkImage VulkanBatch::makeImage(const VkImageCreateInfo& info, VkImageAspectFlags aspect) {
  const VkImage image = create(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(device, image, &requirements);
  check(vkBindImageMemory(device, image, allocate(requirements), 0), "vkBindImageMemory");
  const VkImageMemoryBarrier toGeneral{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = image,
                                       .subresourceRange = {aspect, 0, info.mipLevels, 0, info.arrayLayers}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                       nullptr, 1, &toGeneral);
  return image;
}

void VulkanBatch::barrier() {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                       nullptr);
}

void VulkanBatch::submit() {
  barrier();
  for (const auto& download : downloads_) download();
  barrier();
  check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  VkQueue queue = {};
  vkGetDeviceQueue(device, 0, 0, &queue);
  check(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit");
  check(vkQueueWaitIdle(queue), "vkQueueWaitIdle");
  for (const auto& readBack : readBacks_) readBack();
}

}  // namespace hlsl2x::execution
