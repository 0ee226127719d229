#include "reflect/vulkan_registry.h"

#include <algorithm>
#include <string>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/host_needs.h"
#include "support/internal_error.h"

namespace hlsl2x::reflect {
namespace {

constexpr unsigned kNever = 99;

struct Extension {
  llvm::StringLiteral name;
  unsigned coreVersion;
  llvm::StringLiteral dependencies = "";  ///< Device extensions.
};

/// The struct VkPhysicalDevice`name`, and those of its members that a shader can need.
struct FeatureStruct {
  llvm::StringLiteral name, extension, members;
};

struct Capability {
  uint32_t number;
  llvm::StringLiteral name;
  /// A feature, or a flag of subgroupSupportedOperations. Empty if it needs nothing, only its SPIR-V extension, or a
  /// feature that depends on the use.
  llvm::StringLiteral need = "";
};

// clang-format off
/// Those that have joined the core or depend on others.
constexpr Extension kExtensions[] = {
    {"EXT_descriptor_indexing", 12, "KHR_maintenance3"},
    {"EXT_mesh_shader", kNever, "KHR_spirv_1_4"},
    {"EXT_mutable_descriptor_type", kNever, "KHR_maintenance3"},
    {"EXT_opacity_micromap", kNever, "KHR_acceleration_structure KHR_synchronization2"},
    {"EXT_ray_tracing_invocation_reorder", kNever, "KHR_ray_tracing_pipeline"},
    {"EXT_scalar_block_layout", 12},
    {"EXT_shader_atomic_float2", kNever, "EXT_shader_atomic_float"},
    {"EXT_shader_demote_to_helper_invocation", 13},
    {"EXT_shader_viewport_index_layer", 12},
    {"EXT_subgroup_size_control", 13},
    {"KHR_16bit_storage", 11, "KHR_storage_buffer_storage_class"},
    {"KHR_8bit_storage", 12, "KHR_storage_buffer_storage_class"},
    {"KHR_acceleration_structure", kNever, "EXT_descriptor_indexing KHR_buffer_device_address KHR_deferred_host_operations"},
    {"KHR_buffer_device_address", 12, "KHR_device_group"},
    {"KHR_create_renderpass2", 12, "KHR_multiview KHR_maintenance2"},
    {"KHR_device_group", 11},
    {"KHR_fragment_shading_rate", kNever, "KHR_create_renderpass2"},
    {"KHR_get_memory_requirements2", 11},
    {"KHR_maintenance1", 11},
    {"KHR_maintenance2", 11},
    {"KHR_maintenance3", 11},
    {"KHR_maintenance4", 13},
    {"KHR_multiview", 11},
    {"KHR_ray_query", kNever, "KHR_spirv_1_4 KHR_acceleration_structure"},
    {"KHR_ray_tracing_maintenance1", kNever, "KHR_acceleration_structure"},
    {"KHR_ray_tracing_pipeline", kNever, "KHR_spirv_1_4 KHR_acceleration_structure"},
    {"KHR_ray_tracing_position_fetch", kNever, "KHR_acceleration_structure"},
    {"KHR_relaxed_block_layout", 11},
    {"KHR_shader_atomic_int64", 12},
    {"KHR_shader_draw_parameters", 11},
    {"KHR_shader_expect_assume", 14},
    {"KHR_shader_float16_int8", 12},
    {"KHR_shader_float_controls", 12},
    {"KHR_shader_float_controls2", 14, "KHR_shader_float_controls"},
    {"KHR_shader_integer_dot_product", 13},
    {"KHR_shader_non_semantic_info", 13},
    {"KHR_shader_quad_control", kNever, "KHR_vulkan_memory_model KHR_shader_maximal_reconvergence"},
    {"KHR_shader_subgroup_extended_types", 12},
    {"KHR_shader_subgroup_rotate", 14},
    {"KHR_shader_terminate_invocation", 13},
    {"KHR_spirv_1_4", 12, "KHR_shader_float_controls"},
    {"KHR_storage_buffer_storage_class", 11},
    {"KHR_synchronization2", 13},
    {"KHR_variable_pointers", 11, "KHR_storage_buffer_storage_class"},
    {"KHR_vulkan_memory_model", 12},
    {"NVX_multiview_per_view_attributes", kNever, "KHR_multiview"},
    {"NV_ray_tracing", kNever, "KHR_get_memory_requirements2"},
    {"NV_ray_tracing_invocation_reorder", kNever, "KHR_ray_tracing_pipeline"},
    {"NV_ray_tracing_motion_blur", kNever, "KHR_ray_tracing_pipeline"},
};

/// Any feature that is not here is in VkPhysicalDeviceFeatures, or is one of the two that came with Vulkan 1.2 itself.
constexpr FeatureStruct kFeatureStructs[] = {
    {"VariablePointersFeatures", "KHR_variable_pointers",
     "variablePointersStorageBuffer variablePointers"},
    {"MultiviewFeatures", "KHR_multiview",
     "multiview multiviewGeometryShader multiviewTessellationShader"},
    {"16BitStorageFeatures", "KHR_16bit_storage",
     "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 storageInputOutput16"},
    {"ShaderSubgroupExtendedTypesFeatures", "KHR_shader_subgroup_extended_types", "shaderSubgroupExtendedTypes"},
    {"Robustness2FeaturesEXT", "EXT_robustness2", "robustBufferAccess2 robustImageAccess2"},
    {"Maintenance4Features", "KHR_maintenance4", "maintenance4"},
    {"ShaderDrawParametersFeatures", "KHR_shader_draw_parameters", "shaderDrawParameters"},
    {"ShaderFloat16Int8Features", "KHR_shader_float16_int8", "shaderFloat16 shaderInt8"},
    {"DescriptorIndexingFeatures", "EXT_descriptor_indexing",
     "shaderInputAttachmentArrayDynamicIndexing shaderUniformTexelBufferArrayDynamicIndexing "
     "shaderStorageTexelBufferArrayDynamicIndexing shaderUniformBufferArrayNonUniformIndexing "
     "shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing "
     "shaderStorageImageArrayNonUniformIndexing shaderInputAttachmentArrayNonUniformIndexing "
     "shaderUniformTexelBufferArrayNonUniformIndexing shaderStorageTexelBufferArrayNonUniformIndexing "
     "runtimeDescriptorArray"},
    {"8BitStorageFeatures", "KHR_8bit_storage",
     "storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8"},
    {"VulkanMemoryModelFeatures", "KHR_vulkan_memory_model",
     "vulkanMemoryModel vulkanMemoryModelDeviceScope"},
    {"ShaderAtomicInt64Features", "KHR_shader_atomic_int64",
     "shaderBufferInt64Atomics shaderSharedInt64Atomics"},
    {"ShaderAtomicFloatFeaturesEXT", "EXT_shader_atomic_float",
     "shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics "
     "shaderBufferFloat64AtomicAdd shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd "
     "shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd shaderImageFloat32Atomics "
     "shaderImageFloat32AtomicAdd"},
    {"ShaderAtomicFloat2FeaturesEXT", "EXT_shader_atomic_float2",
     "shaderBufferFloat16Atomics shaderBufferFloat16AtomicAdd shaderBufferFloat16AtomicMinMax "
     "shaderBufferFloat32AtomicMinMax shaderBufferFloat64AtomicMinMax shaderSharedFloat16Atomics "
     "shaderSharedFloat16AtomicAdd shaderSharedFloat16AtomicMinMax shaderSharedFloat32AtomicMinMax "
     "shaderSharedFloat64AtomicMinMax shaderImageFloat32AtomicMinMax"},
    {"TransformFeedbackFeaturesEXT", "EXT_transform_feedback", "transformFeedback geometryStreams"},
    {"ShaderImageFootprintFeaturesNV", "NV_shader_image_footprint", "imageFootprint"},
    {"MeshShaderFeaturesEXT", "EXT_mesh_shader",
     "taskShader meshShader multiviewMeshShader primitiveFragmentShadingRateMeshShader"},
    {"AccelerationStructureFeaturesKHR", "KHR_acceleration_structure", "accelerationStructure"},
    {"RayTracingPipelineFeaturesKHR", "KHR_ray_tracing_pipeline",
     "rayTracingPipeline rayTraversalPrimitiveCulling"},
    {"OpacityMicromapFeaturesEXT", "EXT_opacity_micromap", "micromap"},
    {"RayQueryFeaturesKHR", "KHR_ray_query", "rayQuery"},
    {"RayTracingMaintenance1FeaturesKHR", "KHR_ray_tracing_maintenance1", "rayTracingMaintenance1"},
    {"FragmentDensityMapFeaturesEXT", "EXT_fragment_density_map", "fragmentDensityMap"},
    {"ScalarBlockLayoutFeatures", "EXT_scalar_block_layout", "scalarBlockLayout"},
    {"BufferDeviceAddressFeatures", "KHR_buffer_device_address", "bufferDeviceAddress"},
    {"ShaderClockFeaturesKHR", "KHR_shader_clock", "shaderSubgroupClock shaderDeviceClock"},
    {"ShaderSMBuiltinsFeaturesNV", "NV_shader_sm_builtins", "shaderSMBuiltins"},
    {"FragmentShaderInterlockFeaturesEXT", "EXT_fragment_shader_interlock",
     "fragmentShaderSampleInterlock fragmentShaderPixelInterlock fragmentShaderShadingRateInterlock"},
    {"ShaderDemoteToHelperInvocationFeatures", "EXT_shader_demote_to_helper_invocation", "shaderDemoteToHelperInvocation"},
    {"SubgroupSizeControlFeatures", "EXT_subgroup_size_control", "subgroupSizeControl"},
    {"ShaderSubgroupUniformControlFlowFeaturesKHR", "KHR_shader_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow"},
    {"WorkgroupMemoryExplicitLayoutFeaturesKHR", "KHR_workgroup_memory_explicit_layout",
     "workgroupMemoryExplicitLayout workgroupMemoryExplicitLayout8BitAccess "
     "workgroupMemoryExplicitLayout16BitAccess"},
    {"ShaderImageAtomicInt64FeaturesEXT", "EXT_shader_image_atomic_int64", "shaderImageInt64Atomics"},
    {"FragmentShadingRateFeaturesKHR", "KHR_fragment_shading_rate",
     "pipelineFragmentShadingRate primitiveFragmentShadingRate"},
    {"MutableDescriptorTypeFeaturesEXT", "EXT_mutable_descriptor_type", "mutableDescriptorType"},
    {"ShaderIntegerDotProductFeatures", "KHR_shader_integer_dot_product", "shaderIntegerDotProduct"},
    {"FragmentShaderBarycentricFeaturesKHR", "KHR_fragment_shader_barycentric", "fragmentShaderBarycentric"},
    {"RayTracingMotionBlurFeaturesNV", "NV_ray_tracing_motion_blur", "rayTracingMotionBlur"},
    {"ShaderEarlyAndLateFragmentTestsFeaturesAMD", "AMD_shader_early_and_late_fragment_tests", "shaderEarlyAndLateFragmentTests"},
    {"RayTracingPositionFetchFeaturesKHR", "KHR_ray_tracing_position_fetch", "rayTracingPositionFetch"},
    {"CooperativeMatrixFeaturesKHR", "KHR_cooperative_matrix", "cooperativeMatrix"},
    {"ShaderMaximalReconvergenceFeaturesKHR", "KHR_shader_maximal_reconvergence", "shaderMaximalReconvergence"},
    {"ShaderSubgroupRotateFeatures", "KHR_shader_subgroup_rotate", "shaderSubgroupRotate"},
    {"ShaderExpectAssumeFeatures", "KHR_shader_expect_assume", "shaderExpectAssume"},
    {"ShaderFloatControls2Features", "KHR_shader_float_controls2", "shaderFloatControls2"},
    {"ShaderQuadControlFeaturesKHR", "KHR_shader_quad_control", "shaderQuadControl"},
};

constexpr Capability kCapabilities[] = {
    {0, "Matrix"},
    {1, "Shader"},
    {2, "Geometry", "geometryShader"},
    {3, "Tessellation", "tessellationShader"},
    {9, "Float16", "shaderFloat16"},
    {10, "Float64", "shaderFloat64"},
    {11, "Int64", "shaderInt64"},
    {12, "Int64Atomics"},
    {22, "Int16", "shaderInt16"},
    {23, "TessellationPointSize", "shaderTessellationAndGeometryPointSize"},
    {24, "GeometryPointSize", "shaderTessellationAndGeometryPointSize"},
    {25, "ImageGatherExtended", "shaderImageGatherExtended"},
    {27, "StorageImageMultisample", "shaderStorageImageMultisample"},
    {28, "UniformBufferArrayDynamicIndexing", "shaderUniformBufferArrayDynamicIndexing"},
    {29, "SampledImageArrayDynamicIndexing", "shaderSampledImageArrayDynamicIndexing"},
    {30, "StorageBufferArrayDynamicIndexing", "shaderStorageBufferArrayDynamicIndexing"},
    {31, "StorageImageArrayDynamicIndexing", "shaderStorageImageArrayDynamicIndexing"},
    {32, "ClipDistance", "shaderClipDistance"},
    {33, "CullDistance", "shaderCullDistance"},
    {34, "ImageCubeArray", "imageCubeArray"},
    {35, "SampleRateShading", "sampleRateShading"},
    {39, "Int8", "shaderInt8"},
    {40, "InputAttachment"},
    {41, "SparseResidency", "shaderResourceResidency"},
    {42, "MinLod", "shaderResourceMinLod"},
    {43, "Sampled1D"},
    {44, "Image1D"},
    {45, "SampledCubeArray", "imageCubeArray"},
    {46, "SampledBuffer"},
    {47, "ImageBuffer"},
    {48, "ImageMSArray", "shaderStorageImageMultisample"},
    {49, "StorageImageExtendedFormats"},
    {50, "ImageQuery"},
    {51, "DerivativeControl"},
    {52, "InterpolationFunction", "sampleRateShading"},
    {53, "TransformFeedback", "transformFeedback"},
    {54, "GeometryStreams", "geometryStreams"},
    {55, "StorageImageReadWithoutFormat", "shaderStorageImageReadWithoutFormat"},
    {56, "StorageImageWriteWithoutFormat", "shaderStorageImageWriteWithoutFormat"},
    {57, "MultiViewport", "multiViewport"},
    {61, "GroupNonUniform", "VK_SUBGROUP_FEATURE_BASIC_BIT"},
    {62, "GroupNonUniformVote", "VK_SUBGROUP_FEATURE_VOTE_BIT"},
    {63, "GroupNonUniformArithmetic", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"},
    {64, "GroupNonUniformBallot", "VK_SUBGROUP_FEATURE_BALLOT_BIT"},
    {65, "GroupNonUniformShuffle", "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"},
    {66, "GroupNonUniformShuffleRelative", "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"},
    {67, "GroupNonUniformClustered", "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"},
    {68, "GroupNonUniformQuad", "VK_SUBGROUP_FEATURE_QUAD_BIT"},
    {69, "ShaderLayer", "shaderOutputLayer"},
    {70, "ShaderViewportIndex", "shaderOutputViewportIndex"},
    {4422, "FragmentShadingRateKHR"},
    {4423, "SubgroupBallotKHR"},
    {4427, "DrawParameters", "shaderDrawParameters"},
    {4428, "WorkgroupMemoryExplicitLayoutKHR", "workgroupMemoryExplicitLayout"},
    {4429, "WorkgroupMemoryExplicitLayout8BitAccessKHR", "workgroupMemoryExplicitLayout8BitAccess"},
    {4430, "WorkgroupMemoryExplicitLayout16BitAccessKHR", "workgroupMemoryExplicitLayout16BitAccess"},
    {4431, "SubgroupVoteKHR"},
    {4433, "StorageBuffer16BitAccess", "storageBuffer16BitAccess"},
    {4434, "UniformAndStorageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess"},
    {4435, "StoragePushConstant16", "storagePushConstant16"},
    {4436, "StorageInputOutput16", "storageInputOutput16"},
    {4437, "DeviceGroup"},
    {4439, "MultiView", "multiview"},
    {4441, "VariablePointersStorageBuffer", "variablePointersStorageBuffer"},
    {4442, "VariablePointers", "variablePointers"},
    {4447, "SampleMaskPostDepthCoverage"},
    {4448, "StorageBuffer8BitAccess", "storageBuffer8BitAccess"},
    {4449, "UniformAndStorageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess"},
    {4450, "StoragePushConstant8", "storagePushConstant8"},
    {4464, "DenormPreserve"},
    {4465, "DenormFlushToZero"},
    {4466, "SignedZeroInfNanPreserve"},
    {4467, "RoundingModeRTE"},
    {4468, "RoundingModeRTZ"},
    {4472, "RayQueryKHR", "rayQuery"},
    {4478, "RayTraversalPrimitiveCullingKHR"},
    {4479, "RayTracingKHR", "rayTracingPipeline"},
    {5009, "ImageGatherBiasLodAMD"},
    {5010, "FragmentMaskAMD"},
    {5013, "StencilExportEXT"},
    {5015, "ImageReadWriteLodAMD"},
    {5016, "Int64ImageEXT", "shaderImageInt64Atomics"},
    {5055, "ShaderClockKHR"},
    {5087, "QuadControlKHR", "shaderQuadControl"},
    {5249, "SampleMaskOverrideCoverageNV"},
    {5251, "GeometryShaderPassthroughNV"},
    {5254, "ShaderViewportIndexLayerEXT"},
    {5255, "ShaderViewportMaskNV"},
    {5260, "PerViewAttributesNV"},
    {5265, "FragmentFullyCoveredEXT"},
    {5266, "MeshShadingNV"},
    {5282, "ImageFootprintNV", "imageFootprint"},
    {5283, "MeshShadingEXT"},
    {5284, "FragmentBarycentricKHR", "fragmentShaderBarycentric"},
    {5288, "ComputeDerivativeGroupQuadsNV"},
    {5291, "FragmentDensityEXT", "fragmentDensityMap"},
    {5297, "GroupNonUniformPartitionedNV", "VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV"},
    {5301, "ShaderNonUniform"},
    {5302, "RuntimeDescriptorArray", "runtimeDescriptorArray"},
    {5303, "InputAttachmentArrayDynamicIndexing", "shaderInputAttachmentArrayDynamicIndexing"},
    {5304, "UniformTexelBufferArrayDynamicIndexing", "shaderUniformTexelBufferArrayDynamicIndexing"},
    {5305, "StorageTexelBufferArrayDynamicIndexing", "shaderStorageTexelBufferArrayDynamicIndexing"},
    {5306, "UniformBufferArrayNonUniformIndexing", "shaderUniformBufferArrayNonUniformIndexing"},
    {5307, "SampledImageArrayNonUniformIndexing", "shaderSampledImageArrayNonUniformIndexing"},
    {5308, "StorageBufferArrayNonUniformIndexing", "shaderStorageBufferArrayNonUniformIndexing"},
    {5309, "StorageImageArrayNonUniformIndexing", "shaderStorageImageArrayNonUniformIndexing"},
    {5310, "InputAttachmentArrayNonUniformIndexing", "shaderInputAttachmentArrayNonUniformIndexing"},
    {5311, "UniformTexelBufferArrayNonUniformIndexing", "shaderUniformTexelBufferArrayNonUniformIndexing"},
    {5312, "StorageTexelBufferArrayNonUniformIndexing", "shaderStorageTexelBufferArrayNonUniformIndexing"},
    {5336, "RayTracingPositionFetchKHR", "rayTracingPositionFetch"},
    {5340, "RayTracingNV"},
    {5341, "RayTracingMotionBlurNV", "rayTracingMotionBlur"},
    {5345, "VulkanMemoryModel", "vulkanMemoryModel"},
    {5346, "VulkanMemoryModelDeviceScope", "vulkanMemoryModelDeviceScope"},
    {5347, "PhysicalStorageBufferAddresses", "bufferDeviceAddress"},
    {5350, "ComputeDerivativeGroupLinearNV"},
    {5363, "FragmentShaderSampleInterlockEXT", "fragmentShaderSampleInterlock"},
    {5372, "FragmentShaderShadingRateInterlockEXT", "fragmentShaderShadingRateInterlock"},
    {5373, "ShaderSMBuiltinsNV", "shaderSMBuiltins"},
    {5378, "FragmentShaderPixelInterlockEXT", "fragmentShaderPixelInterlock"},
    {5379, "DemoteToHelperInvocationEXT", "shaderDemoteToHelperInvocation"},
    {5381, "RayTracingOpacityMicromapEXT"},
    {5383, "ShaderInvocationReorderNV"},
    {5388, "ShaderInvocationReorderEXT"},
    {5391, "RayQueryPositionFetchKHR", "rayTracingPositionFetch"},
    {5612, "AtomicFloat32MinMaxEXT"},
    {5613, "AtomicFloat64MinMaxEXT"},
    {5616, "AtomicFloat16MinMaxEXT"},
    {5629, "ExpectAssumeKHR", "shaderExpectAssume"},
    {6016, "DotProductInputAllKHR", "shaderIntegerDotProduct"},
    {6017, "DotProductInput4x8BitKHR", "shaderIntegerDotProduct"},
    {6018, "DotProductInput4x8BitPackedKHR", "shaderIntegerDotProduct"},
    {6019, "DotProductKHR", "shaderIntegerDotProduct"},
    {6020, "RayCullMaskKHR", "rayTracingMaintenance1"},
    {6022, "CooperativeMatrixKHR", "cooperativeMatrix"},
    {6026, "GroupNonUniformRotateKHR", "shaderSubgroupRotate"},
    {6029, "FloatControls2", "shaderFloatControls2"},
    {6033, "AtomicFloat32AddEXT"},
    {6034, "AtomicFloat64AddEXT"},
    {6095, "AtomicFloat16AddEXT"},
};

/// SPIR-V extensions whose Vulkan extension has another name.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> kSpirvExtensions[] = {
    {"EXT_demote_to_helper_invocation", "EXT_shader_demote_to_helper_invocation"},
    {"EXT_float8", "EXT_shader_float8"},
    {"EXT_fragment_fully_covered", "EXT_conservative_rasterization"},
    {"EXT_fragment_invocation_density", "EXT_fragment_density_map"},
    {"EXT_long_vector", "EXT_shader_long_vector"},
    {"EXT_physical_storage_buffer", "EXT_buffer_device_address"},
    {"EXT_replicated_composites", "EXT_shader_replicated_composites"},
    {"EXT_shader_atomic_float16_add", "EXT_shader_atomic_float2"},
    {"EXT_shader_atomic_float_add", "EXT_shader_atomic_float"},
    {"EXT_shader_atomic_float_min_max", "EXT_shader_atomic_float2"},
    {"EXT_shader_image_int64", "EXT_shader_image_atomic_int64"},
    {"EXT_shader_invocation_reorder", "EXT_ray_tracing_invocation_reorder"},
    {"KHR_bfloat16", "KHR_shader_bfloat16"},
    {"KHR_expect_assume", "KHR_shader_expect_assume"},
    {"KHR_float_controls", "KHR_shader_float_controls"},
    {"KHR_float_controls2", "KHR_shader_float_controls2"},
    {"KHR_fma", "KHR_shader_fma"},
    {"KHR_integer_dot_product", "KHR_shader_integer_dot_product"},
    {"KHR_maximal_reconvergence", "KHR_shader_maximal_reconvergence"},
    {"KHR_non_semantic_info", "KHR_shader_non_semantic_info"},
    {"KHR_physical_storage_buffer", "KHR_buffer_device_address"},
    {"KHR_post_depth_coverage", "EXT_post_depth_coverage"},
    {"KHR_quad_control", "KHR_shader_quad_control"},
    {"KHR_ray_cull_mask", "KHR_ray_tracing_maintenance1"},
    {"KHR_ray_tracing", "KHR_ray_tracing_pipeline"},
    {"KHR_relaxed_extended_instruction", "KHR_shader_relaxed_extended_instruction"},
    {"KHR_shader_ballot", "EXT_shader_subgroup_ballot"},
    {"KHR_subgroup_rotate", "KHR_shader_subgroup_rotate"},
    {"KHR_subgroup_uniform_control_flow", "KHR_shader_subgroup_uniform_control_flow"},
    {"KHR_subgroup_vote", "EXT_shader_subgroup_vote"},
    {"KHR_terminate_invocation", "KHR_shader_terminate_invocation"},
    {"KHR_untyped_pointers", "KHR_shader_untyped_pointers"},
    {"NV_linear_swept_spheres", "NV_ray_tracing_linear_swept_spheres"},
    {"NV_shader_atomic_fp16_vector", "NV_shader_atomic_float16_vector"},
    {"NV_shader_invocation_reorder", "NV_ray_tracing_invocation_reorder"},
    {"NV_shading_rate", "NV_shading_rate_image"},
    {"NV_tensor_addressing", "NV_cooperative_matrix2"},
};
// clang-format on

template <typename Row, size_t Count, typename Test>
const Row* findRow(const Row (&rows)[Count], const Test& test) {
  const Row* found = llvm::find_if(rows, test);
  return found == std::end(rows) ? nullptr : found;
}

const Extension* findExtension(llvm::StringRef name) {
  return findRow(kExtensions, [&](const Extension& row) { return row.name == name; });
}

}  // namespace

void VulkanRegistry::needExtension(llvm::StringRef name) const {
  const Extension* extension = findExtension(name);
  if (extension && version_ >= extension->coreVersion) return;
  ir::needExtension(module_, "VK_" + name.str());
  if (extension == nullptr || extension->dependencies.empty()) return;
  for (const llvm::StringRef dependency : llvm::split(extension->dependencies, ' ')) needExtension(dependency);
}

void VulkanRegistry::needFeature(llvm::StringRef name) const {
  const FeatureStruct* owner = findRow(kFeatureStructs, [&](const FeatureStruct& row) {
    return llvm::is_contained(llvm::split(row.members, ' '), name);
  });
  std::string structName =
      name == "shaderOutputLayer" || name == "shaderOutputViewportIndex" ? "Vulkan12Features" : "Features";
  if (owner) {
    needExtension(owner->extension);
    // This extension has no struct, and enables its feature by itself.
    if (name == "shaderDrawParameters" && version_ == 10) return;
    // From 1.2 on, each version has one struct, which may not be chained together with those that it replaces.
    const Extension* extension = findExtension(owner->extension);
    const bool isGathered = extension && version_ >= std::max(extension->coreVersion, 12u);
    structName = isGathered ? "Vulkan" + std::to_string(extension->coreVersion) + "Features" : owner->name.str();
  }
  ir::needFeature(module_, "VkPhysicalDevice" + structName + "." + name.str());
}

void VulkanRegistry::needProperty(llvm::StringRef name, llvm::StringRef flag) const {
  const char* owner = name.starts_with("shader") ? "FloatControls" : "Subgroup";
  ir::needFeature(module_, (llvm::Twine("VkPhysicalDevice") + owner + "Properties." + name).str(), flag);
}

void VulkanRegistry::needCapability(uint32_t capability) const {
  const Capability* known = findRow(kCapabilities, [&](const Capability& row) { return row.number == capability; });
  if (known == nullptr) return ir::needFeature(module_, "SpvCapability", std::to_string(capability));
  if (known->need.empty()) return;
  if (!known->need.starts_with("VK_")) return needFeature(known->need);
  // Each capability of subgroups implies the basic one.
  needProperty("supportedOperations", "VK_SUBGROUP_FEATURE_BASIC_BIT");
  needProperty("supportedOperations", known->need);
}

void VulkanRegistry::needSpirvExtension(llvm::StringRef name) const {
  name.consume_front("SPV_");
  const auto* renamed = findRow(kSpirvExtensions, [&](const auto& row) { return row.first == name; });
  needExtension(renamed ? llvm::StringRef(renamed->second) : name);
}

uint32_t capabilityNamed(llvm::StringRef name) {
  const Capability* known = findRow(kCapabilities, [&](const Capability& row) { return row.name == name; });
  require(known != nullptr, "a capability is not in the table of Vulkan's needs");
  return known->number;
}

}  // namespace hlsl2x::reflect
