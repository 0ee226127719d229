#include "reflect/requirements.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/host_needs.h"
#include "support/internal_error.h"

namespace hlsl2x::reflect {
namespace {

std::vector<ReflectedSetting> settingsOf(const ir::HostNeeds::NamedValues& needs) {
  std::vector<ReflectedSetting> settings;
  for (const auto& [path, value] : needs) {
    const auto [owner, name] = llvm::StringRef(path).rsplit('.');
    settings.push_back(name.empty() ? ReflectedSetting{path, "", value}
                                    : ReflectedSetting{name.str(), owner.str(), value});
  }
  return settings;
}

void findMetalNeeds(const FinishedShader& shader) {
  if (llvm::any_of(shader.module.entryPoints, [](const ir::EntryPoint* entry) { return writesPosition(*entry); }))
    needState(shader.module, "MTLRenderCommandEncoder.frontFacingWinding", "MTLWindingClockwise");
}

void findWebGpuNeeds(const FinishedShader& shader) {
  if (llvm::any_of(shader.module.entryPoints, [](const ir::EntryPoint* entry) { return writesPosition(*entry); }))
    needState(shader.module, "GPUPrimitiveState.frontFace", "cw");
}

Descriptor descriptorOfTexture(const ir::Object& texture) {
  if (texture.dimension == ir::Dimension::Subpass) return Descriptor::InputAttachment;
  if (texture.dimension == ir::Dimension::Buffer)
    return texture.writable() ? Descriptor::StorageTexelBuffer : Descriptor::UniformTexelBuffer;
  return texture.writable() ? Descriptor::StorageImage : Descriptor::SampledImage;
}

}  // namespace

Api apiOf(Target target) {
  switch (target) {
    case Target::VulkanGlsl:
    case Target::Spirv: return Api::Vulkan;
    case Target::Glsl:
    case Target::Essl: return Api::OpenGl;
    case Target::Msl: return Api::Metal;
    case Target::Dxil:
    case Target::Llvm: return Api::Direct3D;
    case Target::Wgsl: return Api::WebGpu;
  }
  internalError("unknown target");
}

Descriptor descriptorOf(const ir::Variable& resource) {
  using ir::ObjectKind;
  const ir::ResourceRole role = resource.binding->role;
  if (role == ir::ResourceRole::PushConstant || role == ir::ResourceRole::ShaderRecord) return Descriptor::None;
  const ir::Object& object = resource.type->withoutArrays()->object;
  switch (object.kind) {
    case ObjectKind::Texture: return descriptorOfTexture(object);
    case ObjectKind::Sampler:
    case ObjectKind::ComparisonSampler: return Descriptor::Sampler;
    case ObjectKind::ConstantBuffer: return Descriptor::UniformBuffer;
    case ObjectKind::TextureBuffer:
    case ObjectKind::StructuredBuffer:
    case ObjectKind::ByteAddressBuffer: return Descriptor::StorageBuffer;
    case ObjectKind::AccelerationStructure: return Descriptor::AccelerationStructure;
    default: return Descriptor::None;
  }
}

const ir::Variable* findSystemValue(const ir::EntryPoint& entry, ir::SystemValue value, ir::Storage storage) {
  const auto found = llvm::find_if(entry.interface, [&](const ir::Variable* variable) {
    return variable->varying && variable->varying->systemValue == value && variable->storage == storage;
  });
  return found == entry.interface.end() ? nullptr : *found;
}

bool writesPosition(const ir::EntryPoint& entry) {
  return entry.stage != Stage::Hull && findSystemValue(entry, ir::SystemValue::Position, ir::Storage::Output);
}

ReflectedRequirements requirementsOf(const FinishedShader& shader) {
  ReflectedRequirements result;
  const bool isEs = shader.options.target == Target::Essl;
  switch (apiOf(shader.options.target)) {
    case Api::Vulkan: result = {"Vulkan", findVulkanNeeds(shader)}; break;
    case Api::OpenGl: result = {isEs ? "OpenGL ES" : "OpenGL", findOpenGlNeeds(shader)}; break;
    case Api::Metal:
      result.api = "Metal";
      findMetalNeeds(shader);
      break;
    case Api::Direct3D:
      result.api = "Direct3D 12";
      findDirect3DNeeds(shader);
      break;
    case Api::WebGpu:
      result.api = "WebGPU";
      findWebGpuNeeds(shader);
      break;
  }
  findLimits(shader);

  const ir::HostNeeds& needs = *shader.module.hostNeeds;
  llvm::append_range(result.extensions, needs.extensions);
  if (isEs && (result.version == "2.0" || result.version == "3.0"))
    for (const std::string& extension : needs.extensions)
      result.webGlExtensions.push_back(webGlExtensionFor(extension));
  result.features = settingsOf(needs.features);
  result.state = settingsOf(needs.state);
  for (const auto& [name, least] : needs.limits)
    if (least != 0) result.limits.push_back({name, least});
  return result;
}

}  // namespace hlsl2x::reflect
