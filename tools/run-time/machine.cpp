#include "machine.h"

#include <algorithm>
#include <stdexcept>

namespace hlsl2x::runtime {
namespace {

constexpr uint32_t kImageSide = 512;
constexpr VkDeviceSize kStorageBytes = 4 << 20;
constexpr VkDeviceSize kUniformBytes = 65536;

void check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("Vulkan reports error " + std::to_string(result));
}

/// Calls a function of the form vkCreateX(device, info, allocator, result).
template <typename Info, typename Handle>
Handle create(VkResult (*function)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), VkDevice device,
              const std::type_identity_t<Info>& info) {
  Handle handle = {};
  check(function(device, &info, nullptr, &handle));
  return handle;
}

VkPhysicalDevice findSoftwareDevice() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = {};
  check(vkCreateInstance(&info, nullptr, &instance));
  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr));
  std::vector<VkPhysicalDevice> devices(count);
  check(vkEnumeratePhysicalDevices(instance, &count, devices.data()));
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return device;
  }
  throw std::runtime_error("lavapipe is not installed");
}

}  // namespace

Machine::Machine(const Interface& interface) : interface_(interface) {
  createDevice();
  sampler_ = create(
      vkCreateSampler, device_,
      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR});
  createLayout();
  for (const auto& [slot, descriptor] : interface.descriptors) bind(sets_[slot.first], slot.second, descriptor);
}

void Machine::createDevice() {
  VkPhysicalDevice physical = findSoftwareDevice();
  VkPhysicalDeviceVulkan13Features features13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features features12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                              .pNext = &features13};
  VkPhysicalDeviceVulkan11Features features11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                              .pNext = &features12};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features11};
  vkGetPhysicalDeviceFeatures2(physical, &features);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue};
  check(vkCreateDevice(physical, &info, nullptr, &device_));
  vkGetDeviceQueue(device_, 0, 0, &queue_);

  VkCommandPool pool = create(
      vkCreateCommandPool, device_,
      {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT});
  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device_, &commands, &commands_));
}

void Machine::createLayout() {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings(1);
  std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
  for (const auto& [slot, descriptor] : interface_.descriptors) {
    bindings.resize(slot.first + 1);
    bindings.back().push_back({slot.second, descriptor.type, descriptor.count, VK_SHADER_STAGE_COMPUTE_BIT});
    sizes.push_back({descriptor.type, descriptor.count});
  }
  const auto setCount = static_cast<uint32_t>(bindings.size());
  if (setCount > 8) throw std::runtime_error("lavapipe has eight descriptor sets");
  std::vector<VkDescriptorSetLayout> layouts;
  for (const auto& set : bindings)
    layouts.push_back(create(vkCreateDescriptorSetLayout, device_,
                             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                              .bindingCount = static_cast<uint32_t>(set.size()),
                              .pBindings = set.data()}));

  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                  static_cast<uint32_t>(interface_.pushConstants.size() * 4)};
  layout_ = create(vkCreatePipelineLayout, device_,
                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                    .setLayoutCount = setCount,
                    .pSetLayouts = layouts.data(),
                    .pushConstantRangeCount = range.size != 0 ? 1U : 0U,
                    .pPushConstantRanges = &range});
  VkDescriptorPool pool = create(vkCreateDescriptorPool, device_,
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = setCount,
                                  .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                  .pPoolSizes = sizes.data()});
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool,
                                         .descriptorSetCount = setCount,
                                         .pSetLayouts = layouts.data()};
  sets_.resize(setCount);
  check(vkAllocateDescriptorSets(device_, &info, sets_.data()));
}

/// Lavapipe has one type of memory, which the host can read and write.
VkDeviceMemory Machine::allocate(VkMemoryRequirements needs, const Descriptor& descriptor) {
  VkDeviceMemory memory = create(vkAllocateMemory, device_,
                                 {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size});
  void* bytes = nullptr;
  check(vkMapMemory(device_, memory, 0, needs.size, 0, &bytes));
  memories_.push_back({{static_cast<uint32_t*>(bytes), needs.size / 4}, &descriptor});
  return memory;
}

VkBuffer Machine::createBuffer(const Descriptor& descriptor, VkDeviceSize size) {
  constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                        VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
  VkBuffer buffer =
      create(vkCreateBuffer, device_, {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = kUsage});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer, &needs);
  check(vkBindBufferMemory(device_, buffer, allocate(needs, descriptor), 0));
  return buffer;
}

/// Lavapipe keeps every image as rows in its memory, whatever its layout, so the host fills it like a buffer.
VkImageView Machine::createImage(const Descriptor& descriptor) {
  const VkImageViewType view = descriptor.view;
  const bool line = view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
  const bool volume = view == VK_IMAGE_VIEW_TYPE_3D;
  const bool cube = view == VK_IMAGE_VIEW_TYPE_CUBE || view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  const uint32_t layers = view >= VK_IMAGE_VIEW_TYPE_CUBE ? 6 : 1;
  const uint32_t side = volume || layers > 1 ? kImageSide / 8 : kImageSide;
  VkImage image = create(vkCreateImage, device_,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .flags = cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                          .imageType = line     ? VK_IMAGE_TYPE_1D
                                       : volume ? VK_IMAGE_TYPE_3D
                                                : VK_IMAGE_TYPE_2D,
                          .format = descriptor.format,
                          .extent = {side, line ? 1 : side, volume ? side : 1},
                          .mipLevels = 1,
                          .arrayLayers = layers,
                          .samples = VK_SAMPLE_COUNT_1_BIT,
                          .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device_, image, &needs);
  check(vkBindImageMemory(device_, image, allocate(needs, descriptor), 0));
  return create(vkCreateImageView, device_,
                {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                 .image = image,
                 .viewType = view,
                 .format = descriptor.format,
                 .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layers}});
}

/// All the elements of an array are one resource.
void Machine::bind(VkDescriptorSet set, uint32_t binding, const Descriptor& descriptor) {
  VkDescriptorImageInfo image{.sampler = sampler_, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorBufferInfo buffer{.range = VK_WHOLE_SIZE};
  VkBufferView texels = {};
  switch (descriptor.type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER: break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER: buffer.buffer = createBuffer(descriptor, kUniformBytes); break;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER: buffer.buffer = createBuffer(descriptor, kStorageBytes); break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      texels = create(vkCreateBufferView, device_,
                      {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                       .buffer = createBuffer(descriptor, kStorageBytes),
                       .format = descriptor.format,
                       .range = VK_WHOLE_SIZE});
      break;
    default: image.imageView = createImage(descriptor);
  }
  for (uint32_t element = 0; element < descriptor.count; ++element) {
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     nullptr,
                                     set,
                                     binding,
                                     element,
                                     1,
                                     descriptor.type,
                                     &image,
                                     &buffer,
                                     &texels};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }
}

VkPipeline Machine::createPipeline(const Words& module, const std::string& entry) {
  VkShaderModule shader = create(
      vkCreateShaderModule, device_,
      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = module.size() * 4, .pCode = module.data()});
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .module = shader,
                                                   .pName = entry.c_str()},
                                         .layout = layout_};
  VkPipeline pipeline = {};
  check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return pipeline;
}

void Machine::reset() {
  for (const auto& [words, descriptor] : memories_) {
    const Words& contents = descriptor->contents;
    for (size_t at = 0; at < words.size() && !contents.empty(); at += contents.size())
      std::copy_n(contents.begin(), std::min(contents.size(), words.size() - at), &words[at]);
  }
}

void Machine::dispatch(VkPipeline pipeline, uint32_t side) {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &begin));
  vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, sets_.size(), sets_.data(), 0,
                          nullptr);
  if (const Words& constants = interface_.pushConstants; !constants.empty())
    vkCmdPushConstants(commands_, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, constants.size() * 4, constants.data());
  vkCmdDispatch(commands_, side, side, 1);
  check(vkEndCommandBuffer(commands_));
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE));
  check(vkQueueWaitIdle(queue_));
}

Words Machine::results() const {
  Words all;
  for (const auto& [words, descriptor] : memories_)
    if (descriptor->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || descriptor->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
        descriptor->type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
      all.insert(all.end(), words.begin(), words.end());
  return all;
}

}  // namespace hlsl2x::runtime
