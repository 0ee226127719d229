#include "interface.h"

#include <bit>
#include <random>
#include <stdexcept>

#include <spirv_cross.hpp>

namespace hlsl2x::runtime {
namespace {

using spirv_cross::SPIRType;

constexpr uint32_t kUnboundedCount = 16;
constexpr uint32_t kElements = 1021;  ///< A prime, so that the rows of an image differ.

class Filler {
 public:
  explicit Filler(const spirv_cross::Compiler& compiler) : compiler_(compiler) {}

  Words block(const SPIRType& type) {
    words_.assign(compiler_.get_declared_struct_size_runtime_array(type, kElements) / 4 + 4, 0);
    fillStruct(type, 0);
    words_.resize(words_.size() - 4);
    return words_;
  }

  Words texels(SPIRType::BaseType kind) {
    Words words(kElements);
    for (uint32_t& word : words) word = number(kind);
    return words;
  }

 private:
  uint32_t number(SPIRType::BaseType kind) {
    const uint32_t bits = random_();
    if (kind == SPIRType::Half) return 0x34003400 | (bits & 0x03FF03FF);
    return kind == SPIRType::Float ? std::bit_cast<uint32_t>(0.25F + static_cast<float>(bits % 768) / 1024)
                                   : 1 + bits % 8;
  }

  void fillStruct(const SPIRType& record, uint32_t offset) {
    for (uint32_t i = 0; i < record.member_types.size(); ++i)
      fill(record.member_types[i], offset + compiler_.type_struct_member_offset(record, i));
  }

  void fill(uint32_t typeId, uint32_t offset) {
    const SPIRType& type = compiler_.get_type(typeId);
    if (!type.array.empty()) {
      const uint32_t stride = compiler_.get_decoration(typeId, spv::DecorationArrayStride);
      for (uint32_t i = 0; i < (type.array.back() != 0 ? type.array.back() : kElements); ++i)
        fill(type.parent_type, offset + i * stride);
    } else if (type.basetype == SPIRType::Struct) {
      fillStruct(type, offset);
    } else {
      const uint32_t count = type.columns > 1 ? 4 * std::max(type.columns, type.vecsize) : type.vecsize;
      for (uint32_t i = offset / 4; i < (offset + count * type.width / 8 + 3) / 4 && i < words_.size(); ++i)
        words_[i] = number(type.basetype);
    }
  }

  const spirv_cross::Compiler& compiler_;
  std::minstd_rand random_;
  Words words_;
};

/// Always of 32 bits, with as many channels as the shader declares.
VkFormat formatOf(spv::ImageFormat declared, SPIRType::BaseType kind) {
  const auto choose = [&](VkFormat floats, VkFormat signedInts, VkFormat unsignedInts) {
    return kind == SPIRType::Float ? floats : kind == SPIRType::Int ? signedInts : unsignedInts;
  };
  switch (declared) {
    case spv::ImageFormatR16f:
    case spv::ImageFormatR32f:
    case spv::ImageFormatR32i:
    case spv::ImageFormatR32ui: return choose(VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32_SINT, VK_FORMAT_R32_UINT);
    case spv::ImageFormatRg16f:
    case spv::ImageFormatRg32f:
    case spv::ImageFormatRg32i:
    case spv::ImageFormatRg32ui: return choose(VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32_UINT);
    default: return choose(VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R32G32B32A32_UINT);
  }
}

VkImageViewType viewOf(const SPIRType::ImageType& image) {
  if (image.ms) throw std::runtime_error("multisampled textures are not supported");
  switch (image.dim) {
    case spv::Dim1D: return image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case spv::Dim3D: return VK_IMAGE_VIEW_TYPE_3D;
    case spv::DimCube: return image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default: return image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

Descriptor describe(const spirv_cross::Compiler& compiler, const spirv_cross::Resource& resource,
                    VkDescriptorType kind) {
  const SPIRType& type = compiler.get_type(resource.type_id);
  Descriptor descriptor{.type = kind};
  if (!type.array.empty()) descriptor.count = type.array.front() != 0 ? type.array.front() : kUnboundedCount;
  if (type.basetype == SPIRType::Struct)
    descriptor.contents = Filler(compiler).block(compiler.get_type(resource.base_type_id));
  if (type.basetype != SPIRType::Image && type.basetype != SPIRType::SampledImage) return descriptor;

  const SPIRType::BaseType texel = compiler.get_type(type.image.type).basetype;
  descriptor.view = viewOf(type.image);
  descriptor.format = formatOf(type.image.format, texel);
  descriptor.contents = Filler(compiler).texels(texel);
  if (type.image.dim == spv::DimBuffer)
    descriptor.type =
        type.image.sampled == 2 ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  return descriptor;
}

}  // namespace

std::string Interface::add(const Words& module) {
  const spirv_cross::Compiler compiler(module);
  const spirv_cross::ShaderResources all = compiler.get_shader_resources();
  if (!all.acceleration_structures.empty()) throw std::runtime_error("acceleration structures are not supported");
  for (const auto& [resources, kind] : {std::pair{&all.uniform_buffers, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
                                        {&all.storage_buffers, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                                        {&all.separate_images, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
                                        {&all.storage_images, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
                                        {&all.sampled_images, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
                                        {&all.separate_samplers, VK_DESCRIPTOR_TYPE_SAMPLER}}) {
    for (const spirv_cross::Resource& resource : *resources) {
      const Descriptor wanted = describe(compiler, resource, kind);
      const std::pair slot{compiler.get_decoration(resource.id, spv::DecorationDescriptorSet),
                           compiler.get_decoration(resource.id, spv::DecorationBinding)};
      if (descriptors.try_emplace(slot, wanted).first->second.type != wanted.type)
        throw std::runtime_error("two kinds of descriptor share a binding");
    }
  }
  if (pushConstants.empty() && !all.push_constant_buffers.empty())
    pushConstants = Filler(compiler).block(compiler.get_type(all.push_constant_buffers.front().base_type_id));
  return compiler.get_entry_points_and_stages().front().name;
}

}  // namespace hlsl2x::runtime
