// Draws on a device that has only what reflection lists, under the validation layers.
#include <list>
#include <map>
#include <stdexcept>

#include <llvm/ADT/STLExtras.h>

#include "tests/drawing/scene.h"
#include "tests/drawing/vulkan_device.h"

namespace hlsl2x::drawing {
namespace {

using execution::check;

constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_GENERAL;

template <typename List>
uint32_t countOf(const List& list) {
  return static_cast<uint32_t>(list.size());
}

VkFormat formatOf(const Texture& texture) {
  if (texture.format == Format::Depth32) return VK_FORMAT_D32_SFLOAT;
  return texture.format == Format::Rgba8 ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R32_UINT;
}

VkFormat formatOf(const Stream& stream) {
  constexpr VkFormat kFloats[] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
                                  VK_FORMAT_R32G32B32A32_SFLOAT};
  constexpr VkFormat kIntegers[] = {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT,
                                    VK_FORMAT_R32G32B32A32_UINT};
  return (stream.isInteger ? kIntegers : kFloats)[stream.components - 1];
}

VkShaderStageFlagBits stageOf(const Shader& shader) {
  return shader.reflection.entryPoints.at(0).stage == Stage::Vertex ? VK_SHADER_STAGE_VERTEX_BIT
                                                                    : VK_SHADER_STAGE_FRAGMENT_BIT;
}

VkDescriptorType descriptorTypeOf(const ReflectedResource& resource) {
  if (resource.kind == ResourceKind::ConstantBuffer) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  return resource.kind == ResourceKind::Sampler ? VK_DESCRIPTOR_TYPE_SAMPLER : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

/// Starts as a zeroed create-info would have it.
struct FixedState {
  VkFrontFace frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE;
  bool negativeViewport = false;

  explicit FixedState(const std::vector<Shader>& program) {
    for (const Shader& shader : program)
      for (const ReflectedSetting& state : shader.reflection.requirements.state) {
        if (state.name == "frontFace" && state.value == "VK_FRONT_FACE_CLOCKWISE")
          frontFace = VK_FRONT_FACE_CLOCKWISE;
        else if (state.name == "height" && state.value == "negative")
          negativeViewport = true;
        else
          throw std::runtime_error("this host cannot set " + state.name);
      }
  }
};

class Frame {
 public:
  Frame(const Scene& scene, const Programs& programs, VkDevice device)
      : scene_(scene), programs_(programs), batch_(device, /*hasAddresses=*/false), commands_(batch_.commands) {}

  Bytes draw() {
    for (const auto& [name, texture] : scene_.textures) makeImage(name, texture);
    for (const Pass& pass : scene_.passes) {
      batch_.barrier();
      const VkRenderPass renderPass = begin(pass);
      for (const Draw& draw : pass.draws) record(draw, pass, renderPass);
      vkCmdEndRenderPass(commands_);
    }
    batch_.barrier();
    const Texture& target = scene_.firstTarget(scene_.passes.back());
    Bytes picture(size_t{target.width} * target.height * 4);
    const VkBufferImageCopy copy = wholeOf(target);
    vkCmdCopyImageToBuffer(commands_, images_.at(scene_.passes.back().targets[0]).image, kLayout,
                           batch_.makeBuffer(picture.data(), picture.size()), 1, &copy);
    batch_.submit();
    return picture;
  }

 private:
  struct Image {
    VkImage image;
    VkImageView view;
  };

  static VkBufferImageCopy wholeOf(const Texture& texture) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, texture.isCube ? 6u : 1u},
            .imageExtent = {texture.width, texture.height, 1}};
  }

  VkBuffer makeBuffer(Bytes bytes) {
    Bytes& kept = contents_.emplace_back(std::move(bytes));
    return batch_.makeBuffer(kept.data(), kept.size());
  }

  void makeImage(const std::string& name, const Texture& texture) {
    const bool isDepth = texture.format == Format::Depth32;
    const VkImageAspectFlags aspect = isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageUsageFlags usage =
        isDepth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const VkBufferImageCopy copy = wholeOf(texture);
    const VkImage image =
        batch_.makeImage({.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .flags = texture.isCube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                          .imageType = VK_IMAGE_TYPE_2D,
                          .format = formatOf(texture),
                          .extent = copy.imageExtent,
                          .mipLevels = 1,
                          .arrayLayers = copy.imageSubresource.layerCount,
                          .samples = static_cast<VkSampleCountFlagBits>(texture.samples),
                          .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                   VK_IMAGE_USAGE_TRANSFER_DST_BIT},
                         aspect);
    if (!texture.texels.empty())
      vkCmdCopyBufferToImage(commands_, makeBuffer(texture.texels), image, kLayout, 1, &copy);
    images_[name] = {image, batch_.create(vkCreateImageView, vkDestroyImageView,
                                          {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                           .image = image,
                                           .viewType = texture.isCube ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D,
                                           .format = formatOf(texture),
                                           .subresourceRange = {aspect, 0, 1, 0, copy.imageSubresource.layerCount}})};
  }

  VkSampler makeSampler(const Sampler& sampler) {
    const VkSamplerAddressMode address =
        sampler.repeats ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    return batch_.create(vkCreateSampler, vkDestroySampler,
                         {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                          .magFilter = VK_FILTER_LINEAR,
                          .minFilter = VK_FILTER_LINEAR,
                          .addressModeU = address,
                          .addressModeV = address,
                          .compareEnable = sampler.compares,
                          .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL});
  }

  VkRenderPass begin(const Pass& pass) {
    std::vector<VkAttachmentDescription> attachments;
    std::vector<VkImageView> views;
    std::vector<VkClearValue> clears;
    const auto attach = [&](const std::string& name) {
      const Texture& texture = scene_.textures.at(name);
      attachments.push_back({.format = formatOf(texture),
                             .samples = static_cast<VkSampleCountFlagBits>(texture.samples),
                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                             .initialLayout = kLayout,
                             .finalLayout = kLayout});
      views.push_back(images_.at(name).view);
      clears.push_back(name == pass.depth ? VkClearValue{.depthStencil = {1, 0}} : VkClearValue{});
      return VkAttachmentReference{countOf(views) - 1, kLayout};
    };
    std::vector<VkAttachmentReference> targets, resolved, depth;
    for (const std::string& name : pass.targets) targets.push_back(attach(name));
    for (const std::string& name : pass.resolved) resolved.push_back(attach(name));
    if (!pass.depth.empty()) depth.push_back(attach(pass.depth));

    const VkSubpassDescription subpass{.colorAttachmentCount = countOf(targets),
                                       .pColorAttachments = targets.data(),
                                       .pResolveAttachments = resolved.data(),
                                       .pDepthStencilAttachment = depth.data()};
    const VkRenderPass renderPass = batch_.create(vkCreateRenderPass, vkDestroyRenderPass,
                                                  {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                                   .attachmentCount = countOf(attachments),
                                                   .pAttachments = attachments.data(),
                                                   .subpassCount = 1,
                                                   .pSubpasses = &subpass});
    const Texture& size = scene_.firstTarget(pass);
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = renderPass,
                                     .framebuffer = batch_.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                                                  {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                                   .renderPass = renderPass,
                                                                   .attachmentCount = countOf(views),
                                                                   .pAttachments = views.data(),
                                                                   .width = size.width,
                                                                   .height = size.height,
                                                                   .layers = 1}),
                                     .renderArea = {{}, {size.width, size.height}},
                                     .clearValueCount = countOf(clears),
                                     .pClearValues = clears.data()};
    vkCmdBeginRenderPass(commands_, &info, VK_SUBPASS_CONTENTS_INLINE);
    return renderPass;
  }

  VkDescriptorSet makeSet(const Draw& draw, VkDescriptorSetLayout& layout) {
    std::map<uint32_t, VkDescriptorSetLayoutBinding> slots;
    for (const Shader& shader : programs_.at(draw.program))
      for (const ReflectedResource& resource : shader.reflection.resources) {
        if (!resource.used) continue;
        if (resource.slot->set != 0) throw std::runtime_error("this host has one descriptor set");
        VkDescriptorSetLayoutBinding& slot = slots[resource.slot->binding];
        slot = {resource.slot->binding, descriptorTypeOf(resource), 1, slot.stageFlags | stageOf(shader)};
      }
    const auto bindings = llvm::to_vector(llvm::make_second_range(slots));
    layout = batch_.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                            .bindingCount = countOf(bindings),
                            .pBindings = bindings.data()});
    constexpr uint32_t kMost = 16;
    const std::vector<VkDescriptorPoolSize> sizes = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, kMost},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLER, kMost},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, kMost}};
    const VkDescriptorSetAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = batch_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                         .maxSets = 1,
                                         .poolSizeCount = countOf(sizes),
                                         .pPoolSizes = sizes.data()}),
        .descriptorSetCount = 1,
        .pSetLayouts = &layout};
    VkDescriptorSet set = {};
    check(vkAllocateDescriptorSets(batch_.device, &info, &set), "vkAllocateDescriptorSets");
    return set;
  }

  void describe(VkDescriptorSet set, const Draw& draw, const ReflectedResource& resource,
                const Reflection& reflection) {
    VkDescriptorBufferInfo buffer{.range = resource.bufferSize};
    VkDescriptorImageInfo image{.imageLayout = kLayout};
    if (resource.kind == ResourceKind::ConstantBuffer)
      buffer.buffer = makeBuffer(fillBuffer(draw, resource, reflection));
    if (resource.kind == ResourceKind::Sampler) image.sampler = makeSampler(scene_.samplers.at(resource.name));
    if (resource.kind == ResourceKind::Texture) image.imageView = images_.at(draw.textures.at(resource.name)).view;
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = resource.slot->binding,
                                     .descriptorCount = 1,
                                     .descriptorType = descriptorTypeOf(resource),
                                     .pImageInfo = &image,
                                     .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(batch_.device, 1, &write, 0, nullptr);
  }

  VkPipelineLayout bindResources(const Draw& draw) {
    VkDescriptorSetLayout setLayout = {};
    const VkDescriptorSet set = makeSet(draw, setLayout);
    for (const Shader& shader : programs_.at(draw.program))
      for (const ReflectedResource& resource : shader.reflection.resources)
        if (resource.used) describe(set, draw, resource, shader.reflection);
    const VkPipelineLayout layout = batch_.create(
        vkCreatePipelineLayout, vkDestroyPipelineLayout,
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &setLayout});
    vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, nullptr);
    return layout;
  }

  std::vector<VkPipelineShaderStageCreateInfo> makeStages(const std::vector<Shader>& program) {
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const Shader& shader : program)
      stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                        .stage = stageOf(shader),
                        .module = batch_.create(vkCreateShaderModule, vkDestroyShaderModule,
                                                {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                 .codeSize = shader.code.size(),
                                                 .pCode = reinterpret_cast<const uint32_t*>(shader.code.data())}),
                        .pName = shader.reflection.entryPoints.at(0).outputName.c_str()});
    return stages;
  }

  /// `info` has the layout, the render pass and the vertex input.
  void bindPipeline(VkGraphicsPipelineCreateInfo info, const std::vector<Shader>& program, const Pass& pass) {
    const FixedState state(program);
    const Texture& target = scene_.firstTarget(pass);
    const auto width = static_cast<float>(target.width), height = static_cast<float>(target.height);
    const VkViewport viewport{
        0, state.negativeViewport ? height : 0, width, state.negativeViewport ? -height : height, 0, 1};
    const VkRect2D scissor{{}, {target.width, target.height}};
    const std::vector<VkPipelineColorBlendAttachmentState> blends(pass.targets.size(), {.colorWriteMask = 0xF});
    const std::vector<VkPipelineShaderStageCreateInfo> stages = makeStages(program);
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
    const VkPipelineRasterizationStateCreateInfo rasteriser{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = VK_CULL_MODE_BACK_BIT,
        .frontFace = state.frontFace,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(target.samples)};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = true,
        .depthWriteEnable = true,
        .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = countOf(blends),
        .pAttachments = blends.data()};
    info.stageCount = countOf(stages);
    info.pStages = stages.data();
    info.pInputAssemblyState = &assembly;
    info.pViewportState = &viewports;
    info.pRasterizationState = &rasteriser;
    info.pMultisampleState = &samples;
    info.pDepthStencilState = &depth;
    info.pColorBlendState = &blending;
    VkPipeline pipeline = {};
    check(vkCreateGraphicsPipelines(batch_.device, {}, 1, &info, nullptr, &pipeline), "vkCreateGraphicsPipelines");
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, batch_.own(pipeline, vkDestroyPipeline));
  }

  void record(const Draw& draw, const Pass& pass, VkRenderPass renderPass) {
    const std::vector<Shader>& program = programs_.at(draw.program);
    const Mesh& mesh = scene_.meshes.at(draw.mesh);
    std::vector<VkVertexInputBindingDescription> buffers;
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (const ReflectedVarying& input : program.front().reflection.entryPoints.at(0).inputs) {
      if (!input.location) continue;
      const Stream& stream = streamFor(mesh, input);
      const uint32_t binding = countOf(buffers);
      buffers.push_back({binding, stream.components * 4,
                         stream.isPerInstance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
      attributes.push_back({*input.location, binding, formatOf(stream), 0});
      const VkBuffer buffer = makeBuffer(stream.values);
      const VkDeviceSize offset = 0;
      vkCmdBindVertexBuffers(commands_, binding, 1, &buffer, &offset);
    }
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     nullptr,
                                                     0,
                                                     countOf(buffers),
                                                     buffers.data(),
                                                     countOf(attributes),
                                                     attributes.data()};
    bindPipeline({.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                  .pVertexInputState = &input,
                  .layout = bindResources(draw),
                  .renderPass = renderPass},
                 program, pass);
    const auto* indices = reinterpret_cast<const uint8_t*>(mesh.indices.data());
    vkCmdBindIndexBuffer(commands_, makeBuffer({indices, indices + mesh.indices.size() * 4}), 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands_, countOf(mesh.indices), mesh.instances, 0, 0, 0);
  }

  const Scene& scene_;
  const Programs& programs_;
  std::list<Bytes> contents_;  ///< Of the buffers, which the batch reads back into.
  execution::VulkanBatch batch_;
  const VkCommandBuffer commands_;
  std::map<std::string, Image> images_;
};

}  // namespace

Bytes drawWithVulkan(const Scene& scene, const Programs& programs) {
  std::vector<ReflectedRequirements> needs;
  for (const auto& [name, program] : programs)
    for (const Shader& shader : program) needs.push_back(shader.reflection.requirements);
  const ValidatedDevice device(needs);
  Bytes picture = Frame(scene, programs, device.handle()).draw();
  device.throwComplaints();
  return picture;
}

}  // namespace hlsl2x::drawing
