#include "reflect/vulkan_output.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Endian.h>

#include "reflect/vulkan_registry.h"

namespace hlsl2x::reflect {
namespace {

using ir::SystemValue;

SpirvDeclarations readModule(llvm::StringRef module) {
  constexpr uint32_t kOpExtension = 10, kOpExecutionMode = 16, kOpCapability = 17, kOpFunction = 54,
                     kOpExecutionModeId = 331, kHeaderBytes = 20;
  const auto word = [&](size_t index) { return llvm::support::endian::read32le(module.data() + 4 * index); };
  SpirvDeclarations result{.version = 10 + (word(1) >> 8 & 0xFF)};
  for (module = module.substr(kHeaderBytes); !module.empty(); module = module.substr(4 * (word(0) >> 16))) {
    const uint32_t opcode = word(0) & 0xFFFF, length = word(0) >> 16;
    if (opcode == kOpFunction) break;
    if (opcode == kOpCapability) result.capabilities.insert(word(1));
    if (opcode == kOpExtension) result.extensions.emplace(module.data() + 4);
    if (opcode == kOpExecutionMode || opcode == kOpExecutionModeId)
      result.executionModes.emplace(word(2), length > 3 ? word(3) : 0);
  }
  return result;
}

struct GlslWords {
  llvm::StringLiteral words;  ///< Any of these, which a shader cannot use as names of its own, brings
  llvm::StringLiteral capability;
  llvm::StringLiteral extension = "";
};

// clang-format off
constexpr GlslWords kGlslWords[] = {
    {"double dvec2 dvec3 dvec4 dmat2 dmat3 dmat4 dmat2x3 dmat2x4 dmat3x2 dmat3x4 dmat4x2 dmat4x3", "Float64"},
    {"GL_EXT_shader_explicit_arithmetic_types_float16", "Float16"},
    {"GL_EXT_shader_explicit_arithmetic_types_int16", "Int16"},
    {"GL_EXT_shader_explicit_arithmetic_types_int64 GL_ARB_gpu_shader_int64", "Int64"},
    {"GL_EXT_shader_image_int64", "Int64ImageEXT"},
    {"GL_EXT_buffer_reference", "PhysicalStorageBufferAddresses"},
    {"GL_EXT_shader_image_load_formatted", "StorageImageReadWithoutFormat"},
    {"GL_ARB_sparse_texture2", "SparseResidency"},
    {"GL_ARB_sparse_texture_clamp", "MinLod"},
    {"textureGatherOffset textureGatherOffsets sparseTextureGatherOffsetARB sparseTextureGatherOffsetsARB",
     "ImageGatherExtended"},
    {"gl_ClipDistance", "ClipDistance"},
    {"gl_CullDistance", "CullDistance"},
    {"sample gl_SampleID gl_SamplePosition interpolateAtCentroid interpolateAtOffset interpolateAtSample",
     "SampleRateShading"},
    {"gl_BaseVertex gl_BaseInstance gl_DrawID GL_ARB_shader_draw_parameters", "DrawParameters"},
    {"EmitStreamVertex EndStreamPrimitive", "GeometryStreams"},
    {"GL_EXT_multiview", "MultiView"},
    {"GL_EXT_device_group", "DeviceGroup", "SPV_KHR_device_group"},
    {"GL_EXT_demote_to_helper_invocation", "DemoteToHelperInvocationEXT"},
    {"GL_ARB_fragment_shader_interlock", "FragmentShaderPixelInterlockEXT"},
    {"GL_ARB_post_depth_coverage", "SampleMaskPostDepthCoverage", "SPV_KHR_post_depth_coverage"},
    {"GL_ARB_shader_stencil_export", "StencilExportEXT", "SPV_EXT_shader_stencil_export"},
    {"GL_AMD_shader_early_and_late_fragment_tests", "Shader", "SPV_AMD_shader_early_and_late_fragment_tests"},
    {"GL_NV_conservative_raster_underestimation", "FragmentFullyCoveredEXT", "SPV_EXT_fragment_fully_covered"},
    {"GL_NV_viewport_array2", "ShaderViewportMaskNV", "SPV_NV_viewport_array2"},
    {"GL_EXT_fragment_shader_barycentric", "FragmentBarycentricKHR"},
    {"derivative_group_quadsNV", "ComputeDerivativeGroupQuadsNV", "SPV_NV_compute_shader_derivatives"},
    {"derivative_group_linearNV", "ComputeDerivativeGroupLinearNV", "SPV_NV_compute_shader_derivatives"},
    {"GL_EXT_ray_tracing", "RayTracingKHR"},
    {"GL_EXT_ray_query", "RayQueryKHR"},
    {"GL_EXT_ray_flags_primitive_culling", "RayTraversalPrimitiveCullingKHR"},
    {"GL_EXT_opacity_micromap", "RayTracingOpacityMicromapEXT", "SPV_EXT_opacity_micromap"},
    {"GL_EXT_shader_invocation_reorder", "ShaderInvocationReorderEXT", "SPV_EXT_shader_invocation_reorder"},
    {"GL_NV_shader_invocation_reorder", "ShaderInvocationReorderNV", "SPV_NV_shader_invocation_reorder"},
    {"GL_EXT_debug_printf", "Shader", "SPV_KHR_non_semantic_info"},
    {"GL_KHR_shader_subgroup_basic", "GroupNonUniform"},
    {"GL_KHR_shader_subgroup_vote", "GroupNonUniformVote"},
    {"GL_KHR_shader_subgroup_ballot", "GroupNonUniformBallot"},
    {"GL_KHR_shader_subgroup_arithmetic", "GroupNonUniformArithmetic"},
    {"GL_KHR_shader_subgroup_shuffle", "GroupNonUniformShuffle"},
    {"GL_KHR_shader_subgroup_quad", "GroupNonUniformQuad"},
};
// clang-format on

llvm::StringSet<> wordsOutsideComments(llvm::StringRef text) {
  llvm::StringSet<> words;
  while (!text.empty()) {
    const llvm::StringRef word = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    if (!word.empty()) words.insert(word);
    text = text.starts_with("//")   ? text.split('\n').second
           : text.starts_with("/*") ? text.drop_front(2).split("*/").second
                                    : text.drop_front(std::max<size_t>(word.size(), 1));
  }
  return words;
}

bool has16Bits(const ir::Type* type) {
  return ir::contains(type, [](const ir::Type* part) { return part->isNumeric() && ir::bitWidth(part->scalar) == 16; });
}

class GlslReader {
 public:
  explicit GlslReader(const FinishedShader& shader) : shader_(shader), words_(wordsOutsideComments(shader.output)) {}

  SpirvDeclarations read() && {
    for (const GlslWords& row : kGlslWords) {
      if (llvm::none_of(llvm::split(row.words, ' '), [&](llvm::StringRef word) { return words_.contains(word); }))
        continue;
      add(row.capability);
      if (!row.extension.empty()) result_.extensions.emplace(row.extension);
    }
    for (const ir::EntryPoint* entry : shader_.module.entryPoints) readEntryPoint(*entry);
    for (const auto [variable, resource] : llvm::zip_equal(shader_.module.resources, shader_.reflection.resources))
      if (resource.used || shader_.options.bindings.keepUnused) readResource(*variable, resource);
    if (words_.contains("GL_EXT_spirv_intrinsics")) readInlineSpirv();
    return std::move(result_);
  }

 private:
  void add(llvm::StringRef capability) { result_.capabilities.insert(capabilityNamed(capability)); }

  void readEntryPoint(const ir::EntryPoint& entry) {
    const Stage stage = entry.stage;
    const bool tessellates = stage == Stage::Hull || stage == Stage::Domain;
    if (tessellates) add("Tessellation");
    if (stage == Stage::Geometry) add("Geometry");
    for (const ir::Variable* variable : entry.interface) {
      if (variable->varying == nullptr) continue;
      const SystemValue value = variable->varying->systemValue;
      const bool isLayer = value == SystemValue::RenderTargetArrayIndex;
      const bool isViewport = value == SystemValue::ViewportArrayIndex;
      if (has16Bits(variable->type)) add("StorageInputOutput16");
      if (stage == Stage::Pixel && (isLayer || value == SystemValue::PrimitiveId)) add("Geometry");
      if (isViewport) add("MultiViewport");
      if ((isLayer || isViewport) && (stage == Stage::Vertex || stage == Stage::Domain)) {
        if (shader_.options.vulkan.version >= 12)
          add(isLayer ? "ShaderLayer" : "ShaderViewportIndex");
        else
          result_.extensions.emplace("SPV_EXT_shader_viewport_index_layer");
      }
      if (value == SystemValue::PointSize && (tessellates || stage == Stage::Geometry)) add("GeometryPointSize");
    }
  }

  void readResource(const ir::Variable& variable, const ReflectedResource& resource) {
    const ir::Type* type = variable.type->withoutArrays();
    const Descriptor descriptor = descriptorOf(variable);
    const bool isImage = descriptor == Descriptor::StorageImage || descriptor == Descriptor::StorageTexelBuffer;
    if (resource.count == 0) add("RuntimeDescriptorArray");
    if (resource.view == TextureView::CubeArray) add("SampledCubeArray");
    if (isImage && type->object.multisampled) add("StorageImageMultisample");
    if (isImage && resource.format.empty() && words_.contains("imageStore")) add("StorageImageWriteWithoutFormat");

    const bool isRaw = type->is(ir::ObjectKind::ByteAddressBuffer);
    const bool mayHave16Bits = result_.has("Float16") || result_.has("Int16");
    if (resource.view || !(isRaw ? mayHave16Bits : type->element && has16Bits(type->element))) return;
    add(resource.kind == ResourceKind::PushConstants ? "StoragePushConstant16"
        : descriptor == Descriptor::UniformBuffer    ? "UniformAndStorageBuffer16BitAccess"
                                                     : "StorageBuffer16BitAccess");
  }

  /// The text has them as `extensions = ["SPV_A", "SPV_B"], capabilities = [1, 2]`.
  void readInlineSpirv() {
    for (const llvm::StringRef word : words_.keys())
      if (word.starts_with("SPV_")) result_.extensions.emplace(word);
    for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(shader_.output, "capabilities"))) {
      const auto [before, list] = rest.split(']').first.split('[');
      if (before.trim() != "=") continue;
      for (const llvm::StringRef item : llvm::split(list, ','))
        if (uint32_t number = 0; llvm::to_integer(item.trim(), number)) result_.capabilities.insert(number);
    }
  }

  const FinishedShader& shader_;
  const llvm::StringSet<> words_;
  SpirvDeclarations result_;
};

}  // namespace

bool SpirvDeclarations::has(llvm::StringRef capability) const {
  return capabilities.contains(capabilityNamed(capability));
}

SpirvDeclarations declarationsOf(const FinishedShader& shader) {
  return shader.options.target == Target::Spirv ? readModule(shader.output) : GlslReader(shader).read();
}

}  // namespace hlsl2x::reflect
