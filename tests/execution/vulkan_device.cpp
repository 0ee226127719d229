// Runs SPIR-V on lavapipe. Everything is bound where the reflection says, so that is tested too.
#include <cstring>
#include <map>
#include <stdexcept>

#include <llvm/ADT/STLExtras.h>

#include "tests/execution/vulkan_context.h"

namespace hlsl2x::execution {
namespace {

VkDescriptorType descriptorType(const ReflectedResource& resource) {
  switch (resource.kind) {
    case ResourceKind::ConstantBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case ResourceKind::TextureBuffer:
    case ResourceKind::StructuredBuffer:
    case ResourceKind::ByteAddressBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case ResourceKind::TypedBuffer:
      return resource.writable ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case ResourceKind::Texture:
      return resource.writable ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case ResourceKind::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    default: throw std::runtime_error("the device cannot bind '" + resource.name + "'");
  }
}

class VulkanRun {
 public:
  explicit VulkanRun(Job& job) : job_(job) {}

  void run() {
    for (const Shader& shader : job_.shaders)
      for (const ReflectedResource& resource : shader.reflection.resources)
        if (resource.used) addResource(resource);
    bindResources();
    if (job_.isDraw())
      draw();
    else
      dispatch();
  }

 private:
  struct Descriptor {
    std::string owner;
    VkDescriptorType type = {};
    std::vector<VkDescriptorBufferInfo> buffers;
    std::vector<VkDescriptorImageInfo> images;
    std::vector<VkBufferView> views;

    uint32_t count() const { return buffers.size() + images.size() + views.size(); }
  };

  /// Null if an earlier stage has filled the slot.
  Descriptor* claim(const ReflectedSlot& slot, const std::string& owner, VkDescriptorType type) {
    if (slotOf_.try_emplace(owner, slot).first->second != slot)
      throw std::runtime_error("the stages bind '" + owner + "' differently");
    if (sets_.size() <= slot.set) sets_.resize(slot.set + 1);
    const auto [entry, isNew] = sets_[slot.set].try_emplace(slot.binding, Descriptor{owner, type});
    if (entry->second.owner != owner)
      throw std::runtime_error("'" + owner + "' shares a slot with '" + entry->second.owner + "'");
    return isNew ? &entry->second : nullptr;
  }

  void addResource(const ReflectedResource& reflected) {
    if (reflected.kind == ResourceKind::PushConstants) {
      pushConstants_ = job_.resource(reflected.name).bytes;
      return;
    }
    const uint32_t given =
        llvm::count_if(job_.resources, [&](const Resource& each) { return each.name == reflected.name; });
    const uint32_t count = reflected.count != 0 ? reflected.count : given;
    if (Descriptor* descriptor = claim(reflected.slot.value(), reflected.name, descriptorType(reflected)))
      for (uint32_t element = 0; element < count; ++element)
        addElement(*descriptor, job_.resource(reflected.name, element), reflected.writable);
    if (!reflected.counterSlot) return;
    if (Descriptor* counters =
            claim(*reflected.counterSlot, "the counter of " + reflected.name, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER))
      for (uint32_t element = 0; element < count; ++element)
        counters->buffers.push_back(
            {batch_.makeBuffer(&job_.resource(reflected.name, element).counter, 4), 0, VK_WHOLE_SIZE});
  }

  /// Makes each buffer that this one points to.
  void fillAddresses(Resource& resource) {
    for (const Address& address : resource.addresses) {
      if (!addressOf_.contains(address.target)) {
        Resource& target = job_.resource(address.target);
        fillAddresses(target);
        addressOf_[address.target] = batch_.addressOf(batch_.makeBuffer(target.bytes.data(), target.bytes.size()));
      }
      if (address.offset + sizeof(VkDeviceAddress) > resource.bytes.size())
        throw std::runtime_error("'" + resource.name + "' has no room for an address");
      std::memcpy(&resource.bytes[address.offset], &addressOf_[address.target], sizeof(VkDeviceAddress));
    }
  }

  void addElement(Descriptor& descriptor, Resource& resource, bool writable) {
    fillAddresses(resource);
    switch (resource.kind) {
      case Resource::Kind::Buffer:
        // Constant buffers are read a register at a time.
        if (descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
          resource.bytes.resize((resource.bytes.size() + 15) & ~size_t{15});
        descriptor.buffers.push_back(
            {batch_.makeBuffer(resource.bytes.data(), resource.bytes.size()), 0, VK_WHOLE_SIZE});
        break;
      case Resource::Kind::TypedBuffer: descriptor.views.push_back(batch_.makeBufferView(resource)); break;
      case Resource::Kind::Texture:
        descriptor.images.push_back(
            {{},
             batch_.makeImage(resource, writable ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT),
             VK_IMAGE_LAYOUT_GENERAL});
        break;
      case Resource::Kind::Sampler: descriptor.images.push_back({batch_.makeSampler(resource)}); break;
    }
  }

  VkDescriptorSet makeSet(const std::map<uint32_t, Descriptor>& descriptors, VkDescriptorSetLayout& layout) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    std::vector<VkDescriptorPoolSize> sizes = {{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
    for (const auto& [binding, descriptor] : descriptors) {
      bindings.push_back({binding, descriptor.type, descriptor.count(), VK_SHADER_STAGE_ALL});
      sizes.push_back({descriptor.type, descriptor.count()});
    }
    layout = batch_.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                            .bindingCount = static_cast<uint32_t>(bindings.size()),
                            .pBindings = bindings.data()});
    const VkDescriptorPool pool = batch_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                                {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                 .maxSets = 1,
                                                 .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                                 .pPoolSizes = sizes.data()});
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &layout};
    VkDescriptorSet set = {};
    check(vkAllocateDescriptorSets(batch_.device, &info, &set), "vkAllocateDescriptorSets");
    for (const auto& [binding, descriptor] : descriptors) {
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set,
                                       .dstBinding = binding,
                                       .descriptorCount = descriptor.count(),
                                       .descriptorType = descriptor.type,
                                       .pImageInfo = descriptor.images.data(),
                                       .pBufferInfo = descriptor.buffers.data(),
                                       .pTexelBufferView = descriptor.views.data()};
      vkUpdateDescriptorSets(batch_.device, 1, &write, 0, nullptr);
    }
    return set;
  }

  void bindResources() {
    std::vector<VkDescriptorSetLayout> layouts(sets_.size());
    std::vector<VkDescriptorSet> sets;
    for (auto [descriptors, layout] : llvm::zip_equal(sets_, layouts)) sets.push_back(makeSet(descriptors, layout));
    const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, static_cast<uint32_t>(pushConstants_.size())};
    layout_ = batch_.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                            {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                             .setLayoutCount = static_cast<uint32_t>(layouts.size()),
                             .pSetLayouts = layouts.data(),
                             .pushConstantRangeCount = range.size != 0 ? 1u : 0u,
                             .pPushConstantRanges = &range});
    if (!sets.empty())
      vkCmdBindDescriptorSets(batch_.commands,
                              job_.isDraw() ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE, layout_,
                              0, sets.size(), sets.data(), 0, nullptr);
    if (range.size != 0)
      vkCmdPushConstants(batch_.commands, layout_, range.stageFlags, 0, range.size, pushConstants_.data());
  }

  VkPipelineShaderStageCreateInfo makeStage(const Shader& shader, VkShaderStageFlagBits stage) {
    std::vector<uint32_t> words(shader.code.size() / 4);
    std::memcpy(words.data(), shader.code.data(), shader.code.size());
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = batch_.create(vkCreateShaderModule, vkDestroyShaderModule,
                                    {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = shader.code.size(),
                                     .pCode = words.data()}),
            .pName = shader.reflection.entryPoints.at(0).outputName.c_str()};
  }

  void dispatch() {
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = makeStage(job_.shaders[0], VK_SHADER_STAGE_COMPUTE_BIT),
                                           .layout = layout_};
    VkPipeline pipeline = {};
    check(vkCreateComputePipelines(batch_.device, {}, 1, &info, nullptr, &pipeline), "vkCreateComputePipelines");
    batch_.barrier();
    vkCmdBindPipeline(batch_.commands, VK_PIPELINE_BIND_POINT_COMPUTE, batch_.own(pipeline, vkDestroyPipeline));
    vkCmdDispatch(batch_.commands, job_.groups[0], job_.groups[1], job_.groups[2]);
    batch_.submit();
  }

  VkPipelineVertexInputStateCreateInfo bindVertexBuffers() {
    for (const ReflectedVarying& input : job_.shaders[0].reflection.entryPoints.at(0).inputs) {
      if (!input.location) continue;
      VertexAttribute& given = job_.draw.attribute(input);
      const uint32_t binding = vertexBindings_.size();
      vertexBindings_.push_back({binding, 4 * sizeof(float), VK_VERTEX_INPUT_RATE_VERTEX});
      vertexAttributes_.push_back({*input.location, binding, VK_FORMAT_R32G32B32A32_SFLOAT, 0});
      const VkBuffer buffer = batch_.makeBuffer(given.values.data(), given.values.size() * sizeof(float));
      const VkDeviceSize offset = 0;
      vkCmdBindVertexBuffers(batch_.commands, binding, 1, &buffer, &offset);
    }
    const uint32_t count = vertexBindings_.size();
    return {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            nullptr,
            0,
            count,
            vertexBindings_.data(),
            count,
            vertexAttributes_.data()};
  }

  VkPipeline makeGraphicsPipeline(const VkRect2D& area) {
    static const std::map<Stage, VkShaderStageFlagBits> kBits = {
        {Stage::Vertex, VK_SHADER_STAGE_VERTEX_BIT},
        {Stage::Hull, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
        {Stage::Domain, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
        {Stage::Geometry, VK_SHADER_STAGE_GEOMETRY_BIT},
        {Stage::Pixel, VK_SHADER_STAGE_FRAGMENT_BIT}};
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const Shader& shader : job_.shaders)
      stages.push_back(makeStage(shader, kBits.at(shader.reflection.entryPoints.at(0).stage)));
    const bool tessellates = stages[1].stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    const VkPipelineTessellationStateCreateInfo patches{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
    const VkPipelineVertexInputStateCreateInfo vertexInput = bindVertexBuffers();
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = tessellates ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const float width = area.extent.width, height = area.extent.height;
    const VkViewport viewport =
        job_.draw.shadersFlipY ? VkViewport{0, 0, width, height, 0, 1} : VkViewport{0, height, width, -height, 0, 1};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &area};
    const VkPipelineRasterizationStateCreateInfo rasteriser{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .frontFace = VK_FRONT_FACE_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState replace{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 1,
                                                    .pAttachments = &replace};
    const VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
    const VkPipelineRenderingCreateInfo targets{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = 1,
                                                .pColorAttachmentFormats = &format};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &targets,
                                            .stageCount = static_cast<uint32_t>(stages.size()),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &vertexInput,
                                            .pInputAssemblyState = &assembly,
                                            .pTessellationState = &patches,
                                            .pViewportState = &viewports,
                                            .pRasterizationState = &rasteriser,
                                            .pMultisampleState = &samples,
                                            .pColorBlendState = &blend,
                                            .layout = layout_};
    VkPipeline pipeline = {};
    check(vkCreateGraphicsPipelines(batch_.device, {}, 1, &info, nullptr, &pipeline), "vkCreateGraphicsPipelines");
    return batch_.own(pipeline, vkDestroyPipeline);
  }

  void draw() {
    Draw& draw = job_.draw;
    Resource target{.bytes = Bytes(4 * sizeof(float) * draw.width * draw.height), .size = {draw.width, draw.height, 1}};
    const VkRenderingAttachmentInfo attachment{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = batch_.makeImage(target, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                    .renderArea = {{}, {draw.width, draw.height}},
                                    .layerCount = 1,
                                    .colorAttachmentCount = 1,
                                    .pColorAttachments = &attachment};
    vkCmdBindPipeline(batch_.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, makeGraphicsPipeline(rendering.renderArea));
    batch_.barrier();
    vkCmdBeginRendering(batch_.commands, &rendering);
    vkCmdDraw(batch_.commands, draw.vertexCount, 1, 0, 0);
    vkCmdEndRendering(batch_.commands);
    batch_.submit();
    draw.pixels = std::move(target.bytes);
  }

  Job& job_;
  VulkanBatch batch_;
  std::vector<std::map<uint32_t, Descriptor>> sets_;
  std::map<std::string, ReflectedSlot> slotOf_;
  std::map<std::string, VkDeviceAddress> addressOf_;
  Bytes pushConstants_;
  VkPipelineLayout layout_ = {};
  std::vector<VkVertexInputBindingDescription> vertexBindings_;
  std::vector<VkVertexInputAttributeDescription> vertexAttributes_;
};

class VulkanDevice : public Device {
 public:
  explicit VulkanDevice(Route route) : route_(route) {}

  void configure(Options& options) const override {
    options.target = Target::Spirv;
    options.route = route_;
  }

  bool has(std::string_view feature) const override {
    const VulkanContext& context = VulkanContext::get();
    if (feature == "int16") return context.features.features.shaderInt16;
    if (feature == "int64") return context.features.features.shaderInt64;
    if (feature == "double") return context.features.features.shaderFloat64;
    if (feature == "half") return context.features12.shaderFloat16;
    if (feature == "int64-atomics") return context.features12.shaderBufferInt64Atomics;
    if (feature == "resource-indexing" || feature == "heaps") return context.features12.runtimeDescriptorArray;
    if (feature == "buffer-pointers") return context.features12.bufferDeviceAddress;
    return feature == "draw" || feature == "wave" || feature == "clip-distances";
  }

  void run(Job& job) override { VulkanRun(job).run(); }

 private:
  const Route route_;
};

const DeviceRegistration kDirect("vulkan", [] { return std::make_unique<VulkanDevice>(Route::Direct); });
const DeviceRegistration kThroughGlslang("glslang", [] { return std::make_unique<VulkanDevice>(Route::Glslang); });

}  // namespace
}  // namespace hlsl2x::execution
