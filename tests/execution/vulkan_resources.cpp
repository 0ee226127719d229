// The part of VulkanBatch that makes the resources of a job.
#include <algorithm>
#include <stdexcept>
#include <string>

#include "tests/execution/vulkan_context.h"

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

}  // namespace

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
  const VkImageAspectFlags aspect =
      resource.format == Format::Depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImage image = makeImage(info, aspect);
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
                 .subresourceRange = {aspect, 0, info.mipLevels, 0, info.arrayLayers}});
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

}  // namespace hlsl2x::execution
