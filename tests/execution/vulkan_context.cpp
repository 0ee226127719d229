#include "tests/execution/vulkan_context.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::execution {
namespace {

VkFormat vulkanFormat(Format format) {
  static constexpr VkFormat kFormats[] = {
      VK_FORMAT_R32_SFLOAT,        VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32_UINT,
      VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32_SINT,      VK_FORMAT_R32G32B32A32_SINT,   VK_FORMAT_D32_SFLOAT};
  return kFormats[static_cast<size_t>(format)];
}

VkImageViewType viewType(Shape shape) {
  static constexpr VkImageViewType kTypes[] = {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_2D,
                                               VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_3D,
                                               VK_IMAGE_VIEW_TYPE_CUBE};
  return kTypes[static_cast<size_t>(shape)];
}

std::vector<VkBufferImageCopy> levelCopies(const Resource& texture, const VkImageCreateInfo& image,
                                           VkImageAspectFlags aspect) {
  std::vector<VkBufferImageCopy> copies;
  VkDeviceSize offset = 0;
  for (uint32_t level = 0; level < texture.levels; ++level) {
    const auto halved = [&](uint32_t size) { return std::max(size >> level, 1u); };
    const VkExtent3D extent = {halved(image.extent.width), halved(image.extent.height), halved(image.extent.depth)};
    copies.push_back(
        {.bufferOffset = offset, .imageSubresource = {aspect, level, 0, image.arrayLayers}, .imageExtent = extent});
    offset += VkDeviceSize{4} * componentCount(texture.format) * extent.width * extent.height * extent.depth *
              image.arrayLayers;
  }
  if (offset != texture.bytes.size())
    throw std::runtime_error("texture '" + texture.name + "' needs " + std::to_string(offset / 4) + " values");
  return copies;
}

bool hasAddresses() { return VulkanContext::get().features12.bufferDeviceAddress; }

}  // namespace

void check(VkResult result, const char* call) {
  if (result != VK_SUCCESS) throw std::runtime_error(std::string(call) + " gave VkResult " + std::to_string(result));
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
  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "vkEnumeratePhysicalDevices");
  std::vector<VkPhysicalDevice> candidates(count);
  check(vkEnumeratePhysicalDevices(instance, &count, candidates.data()), "vkEnumeratePhysicalDevices");
  for (const VkPhysicalDevice candidate : candidates) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) physicalDevice = candidate;
  }
  if (!physicalDevice) throw std::runtime_error("there is no software Vulkan device; install mesa-vulkan-drivers");

  vkGetPhysicalDeviceFeatures2(physicalDevice, &features);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queueInfo{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo deviceInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .pNext = &features,
                                      .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &queueInfo};
  check(vkCreateDevice(physicalDevice, &deviceInfo, nullptr, &device), "vkCreateDevice");
  vkGetDeviceQueue(device, 0, 0, &queue);
}

VulkanBatch::VulkanBatch() {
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
                 .pNext = hasAddresses() ? &addressable : nullptr,
                 .allocationSize = requirements.size});
}

VkBuffer VulkanBatch::makeBuffer(void* bytes, size_t size) {
  constexpr VkBufferUsageFlags kAnyUse = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                         VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
  const VkBufferUsageFlags usage = kAnyUse | (hasAddresses() ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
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

VkBufferView VulkanBatch::makeBufferView(Resource& resource) {
  return create(vkCreateBufferView, vkDestroyBufferView,
                {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                 .buffer = makeBuffer(resource.bytes.data(), resource.bytes.size()),
                 .format = vulkanFormat(resource.format),
                 .range = VK_WHOLE_SIZE});
}

VkImageView VulkanBatch::makeImage(Resource& resource, VkImageUsageFlags usage) {
  const bool volume = resource.shape == Shape::Texture3D;
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = resource.shape == Shape::Cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType = volume                               ? VK_IMAGE_TYPE_3D
                   : resource.shape == Shape::Texture1D ? VK_IMAGE_TYPE_1D
                                                        : VK_IMAGE_TYPE_2D,
      .format = vulkanFormat(resource.format),
      .extent = {resource.size[0], resource.size[1], volume ? resource.size[2] : 1},
      .mipLevels = resource.levels,
      .arrayLayers = volume ? 1 : resource.size[2],
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  const VkImage image = create(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(device, image, &requirements);
  check(vkBindImageMemory(device, image, allocate(requirements), 0), "vkBindImageMemory");

  const VkImageAspectFlags aspect =
      resource.format == Format::Depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageSubresourceRange whole = {aspect, 0, info.mipLevels, 0, info.arrayLayers};
  const VkImageMemoryBarrier toGeneral{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = image,
                                       .subresourceRange = whole};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                       nullptr, 1, &toGeneral);
  const std::vector<VkBufferImageCopy> copies = levelCopies(resource, info, aspect);
  const VkBuffer staging = makeBuffer(resource.bytes.data(), resource.bytes.size());
  vkCmdCopyBufferToImage(commands, staging, image, VK_IMAGE_LAYOUT_GENERAL, copies.size(), copies.data());
  if (usage != VK_IMAGE_USAGE_SAMPLED_BIT)
    downloads_.push_back([=, this] {
      vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, staging, copies.size(), copies.data());
    });
  return create(vkCreateImageView, vkDestroyImageView,
                {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                 .image = image,
                 .viewType = viewType(resource.shape),
                 .format = info.format,
                 .subresourceRange = whole});
}

VkSampler VulkanBatch::makeSampler(const Resource& resource) {
  const VkFilter filter = resource.linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerAddressMode address =
      resource.repeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return create(vkCreateSampler, vkDestroySampler,
                {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                 .magFilter = filter,
                 .minFilter = filter,
                 .mipmapMode = resource.linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                 .addressModeU = address,
                 .addressModeV = address,
                 .addressModeW = address,
                 .compareEnable = resource.compareLess,
                 .compareOp = VK_COMPARE_OP_LESS,
                 .maxLod = VK_LOD_CLAMP_NONE});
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
  const VkQueue queue = VulkanContext::get().queue;
  check(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit");
  check(vkQueueWaitIdle(queue), "vkQueueWaitIdle");
  for (const auto& readBack : readBacks_) readBack();
}

}  // namespace hlsl2x::execution
