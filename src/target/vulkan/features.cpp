#include "target/vulkan/features.h"

#include <llvm/ADT/STLExtras.h>

#include "target/vulkan/messages.h"
#include "target/vulkan/reordering.h"

namespace hlsl2x::vulkan {
namespace {

constexpr const char* kDemoteExtension = "SPV_EXT_demote_to_helper_invocation";
constexpr const char* kMicromapExtension = "SPV_EXT_opacity_micromap";
constexpr const char* kNewerMicromapExtension = "SPV_KHR_opacity_micromap";

struct Origin {
  llvm::StringRef extension;
  unsigned coreVersion = 0;
};

Origin originOf(uint32_t capability) {
  if (capability >= SpvCapabilityShaderNonUniform &&
      capability <= SpvCapabilityStorageTexelBufferArrayNonUniformIndexing)
    return {"SPV_EXT_descriptor_indexing", 15};
  switch (capability) {
    case SpvCapabilityStorageBuffer16BitAccess:
    case SpvCapabilityUniformAndStorageBuffer16BitAccess:
    case SpvCapabilityStoragePushConstant16:
    case SpvCapabilityStorageInputOutput16: return {"SPV_KHR_16bit_storage", 13};
    case SpvCapabilityDrawParameters: return {"SPV_KHR_shader_draw_parameters", 13};
    case SpvCapabilityMultiView: return {"SPV_KHR_multiview", 13};
    case SpvCapabilityDeviceGroup: return {"SPV_KHR_device_group", 13};
    case SpvCapabilityDenormPreserve:
    case SpvCapabilityDenormFlushToZero:
    case SpvCapabilityRoundingModeRTE:
    case SpvCapabilityRoundingModeRTZ:
    case SpvCapabilitySignedZeroInfNanPreserve: return {"SPV_KHR_float_controls", 14};
    case SpvCapabilityPhysicalStorageBufferAddresses: return {"SPV_KHR_physical_storage_buffer", 15};
    case SpvCapabilityVulkanMemoryModel: return {"SPV_KHR_vulkan_memory_model", 15};
    case SpvCapabilityDemoteToHelperInvocation: return {kDemoteExtension, 16};
    case SpvCapabilityShaderViewportIndexLayerEXT: return {"SPV_EXT_shader_viewport_index_layer"};
    case SpvCapabilityShaderViewportMaskNV: return {"SPV_NV_viewport_array2"};
    case SpvCapabilityStencilExportEXT: return {"SPV_EXT_shader_stencil_export"};
    case SpvCapabilitySampleMaskPostDepthCoverage: return {"SPV_KHR_post_depth_coverage"};
    case SpvCapabilityFragmentFullyCoveredEXT: return {"SPV_EXT_fragment_fully_covered"};
    case SpvCapabilityFragmentBarycentricKHR: return {"SPV_KHR_fragment_shader_barycentric"};
    case SpvCapabilityFragmentShadingRateKHR: return {"SPV_KHR_fragment_shading_rate"};
    case SpvCapabilityFragmentShaderPixelInterlockEXT:
    case SpvCapabilityFragmentShaderSampleInterlockEXT:
    case SpvCapabilityFragmentShaderShadingRateInterlockEXT: return {"SPV_EXT_fragment_shader_interlock"};
    case SpvCapabilityComputeDerivativeGroupQuadsNV:
    case SpvCapabilityComputeDerivativeGroupLinearNV: return {kDerivativesExtension};
    case SpvCapabilityInt64ImageEXT: return {"SPV_EXT_shader_image_int64"};
    case SpvCapabilityAtomicFloat32AddEXT:
    case SpvCapabilityAtomicFloat64AddEXT: return {"SPV_EXT_shader_atomic_float_add"};
    case SpvCapabilityAtomicFloat32MinMaxEXT:
    case SpvCapabilityAtomicFloat64MinMaxEXT: return {"SPV_EXT_shader_atomic_float_min_max"};
    case SpvCapabilityShaderClockKHR: return {"SPV_KHR_shader_clock"};
    case SpvCapabilityMeshShadingEXT: return {"SPV_EXT_mesh_shader"};
    case SpvCapabilityRayTracingKHR: return {"SPV_KHR_ray_tracing"};
    case SpvCapabilityRayQueryKHR: return {"SPV_KHR_ray_query"};
    case SpvCapabilityRayTracingOpacityMicromapEXT: return {kMicromapExtension};
    case kCapabilityMicromapMode: return {kNewerMicromapExtension};
    case kCapabilityQuadControl: return {"SPV_KHR_quad_control"};
    default: return {};
  }
}

struct Floor {
  unsigned version = 10;
  const char* vulkan = nullptr;
  const char* what = nullptr;
};

Floor floorOf(uint32_t capability) {
  if (capability >= SpvCapabilityGroupNonUniform && capability <= SpvCapabilityGroupNonUniformQuad)
    return {13, "1.1", "wave operations"};
  if (capability == SpvCapabilityMeshShadingEXT) return {14, "1.2", "mesh and amplification shaders"};
  if (capability == SpvCapabilityRayTracingKHR) return {14, "1.2", "ray-tracing shaders"};
  if (capability == SpvCapabilityVulkanMemoryModel) return {13, "1.1", "shaders with the Vulkan memory model"};
  return {};
}

}  // namespace

unsigned versionOf(const VulkanOptions& options) {
  if (options.spirvVersion != 0) return options.spirvVersion;
  return options.version >= 13 ? 16 : options.version == 12 ? 15 : options.version == 11 ? 13 : 10;
}

Features::Features(const Options& options, Diagnostics& diagnostics)
    : version(versionOf(options.vulkan)), options_(options), diagnostics_(diagnostics) {
  declare(SpvCapabilityShader);
}

void Features::require(uint32_t capability) {
  if (!capabilities_.insert(capability)) return;
  if (const Floor floor = floorOf(capability); version < floor.version)
    diagnostics_.report(where, VersionTooOld, floor.what, floor.vulkan, floor.version % 10);

  Origin origin = originOf(capability);
  if (origin.extension == kDerivativesExtension && lists(kOlderDerivativesExtension))
    origin.extension = kOlderDerivativesExtension;
  if (origin.extension == kMicromapExtension && lists(kNewerMicromapExtension))
    origin.extension = kNewerMicromapExtension;
  if (!origin.extension.empty()) requireExtension(origin.extension, origin.coreVersion);
}

// The validator cannot tell a wrong number from one that is newer than itself. Khronos gives out enumerants in step
// with opcodes, which have 16 bits.
void Features::noteInline(const char* kind, uint32_t number) {
  hasInlineSpirv = true;
  if (number > SpvOpCodeMask) diagnostics_.fatal(where, NoSuchNumber, kind, number);
}

void Features::requireExtension(llvm::StringRef name, unsigned coreVersion) {
  if (coreVersion != 0 && version >= coreVersion) return;
  if (extensions_.insert(name) && !allows(name)) diagnostics_.report(where, ExtensionNotAllowed, name);
}

const Reordering& Features::requireReordering() {
  const Reordering& chosen = reorderingOf(options_);
  require(chosen.capability);
  requireExtension(chosen.extension);
  if (!chosen.isNv) requireExtension("SPV_KHR_physical_storage_buffer", 15);
  return chosen;
}

bool Features::enableMicromapsInQueries() {
  if (lists(kNewerMicromapExtension)) require(kCapabilityMicromapMode);
  return has(kCapabilityMicromapMode);
}

bool Features::demotes() const {
  if (options_.route == Route::SpirvCross) return options_.target == Target::Msl && options_.metal.version >= 23;
  if (version >= 16 || lists(kDemoteExtension)) return true;
  // An engine that was built around DXC has not enabled the feature unless it names the extension.
  return options_.convention == Convention::Native && allows(kDemoteExtension);
}

bool Features::lists(llvm::StringRef extension) const {
  return llvm::is_contained(options_.vulkan.allowedExtensions, extension);
}

bool Features::allows(llvm::StringRef extension) const {
  return options_.vulkan.allowedExtensions.empty() || lists(extension) ||
         (extension.starts_with("SPV_KHR_") && lists("KHR"));
}

}  // namespace hlsl2x::vulkan
