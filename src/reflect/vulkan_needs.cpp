// What a Vulkan device and pipeline must have for a shader. A capability says most of it. The rest is in the
// specification's rules for SPIR-V at run time, and depends on what the code does.
#include <algorithm>
#include <map>
#include <set>
#include <string>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/host_needs.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/coordinates.h"
#include "link/layout.h"
#include "reflect/requirements.h"
#include "reflect/vulkan_output.h"
#include "reflect/vulkan_registry.h"

namespace hlsl2x::reflect {
namespace {

using ir::Expr;
using ir::Intrinsic;
using ir::LayoutRule;
using ir::Storage;
using ir::SystemValue;

/// As in `shaderSampledImageArrayDynamicIndexing`. Empty for what any device can index.
llvm::StringRef indexedKind(Descriptor descriptor) {
  switch (descriptor) {
    case Descriptor::None:
    case Descriptor::AccelerationStructure: break;
    case Descriptor::Sampler:
    case Descriptor::SampledImage: return "SampledImage";
    case Descriptor::UniformBuffer: return "UniformBuffer";
    case Descriptor::StorageBuffer: return "StorageBuffer";
    case Descriptor::StorageImage: return "StorageImage";
    case Descriptor::UniformTexelBuffer: return "UniformTexelBuffer";
    case Descriptor::StorageTexelBuffer: return "StorageTexelBuffer";
    case Descriptor::InputAttachment: return "InputAttachment";
  }
  return "";
}

llvm::StringRef stageFlag(Stage stage) {
  switch (stage) {
    case Stage::Vertex: return "VERTEX_BIT";
    case Stage::Hull: return "TESSELLATION_CONTROL_BIT";
    case Stage::Domain: return "TESSELLATION_EVALUATION_BIT";
    case Stage::Geometry: return "GEOMETRY_BIT";
    case Stage::Pixel: return "FRAGMENT_BIT";
    case Stage::Amplification: return "TASK_BIT_EXT";
    case Stage::Mesh: return "MESH_BIT_EXT";
    case Stage::RayGeneration: return "RAYGEN_BIT_KHR";
    case Stage::Intersection: return "INTERSECTION_BIT_KHR";
    case Stage::AnyHit: return "ANY_HIT_BIT_KHR";
    case Stage::ClosestHit: return "CLOSEST_HIT_BIT_KHR";
    case Stage::Miss: return "MISS_BIT_KHR";
    case Stage::Callable: return "CALLABLE_BIT_KHR";
    case Stage::Compute:
    case Stage::Node:
    case Stage::Library: break;
  }
  return "COMPUTE_BIT";
}

/// Whether a buffer's offsets and strides are those that a rule would give it, and that the rule allows.
class LayoutComparison {
 public:
  bool follows(const ir::Variable& buffer, LayoutRule rule) {
    const link::Layout& declared = layouts_.contentsOf(buffer.type, buffer.binding->rule);
    return same(declared, layouts_.contentsOf(buffer.type, rule), rule);
  }

 private:
  bool same(const link::Layout& declared, const link::Layout& wanted, LayoutRule rule) {
    if (same_.contains({&declared, &wanted})) return true;
    if (declared.stride != wanted.stride) return false;
    if (declared.element && !same(*declared.element, *wanted.element, rule)) return false;
    for (const auto [member, other] : llvm::zip_equal(declared.members, wanted.members)) {
      const bool isPlaced =
          member.offset == other.offset && link::placeMember(other.offset, *other.layout, rule) == other.offset;
      if (!isPlaced || !same(*member.layout, *other.layout, rule)) return false;
    }
    same_.insert({&declared, &wanted});
    return true;
  }

  link::Layouts layouts_;
  llvm::DenseSet<std::pair<const link::Layout*, const link::Layout*>> same_;
};

class NeedFinder {
 public:
  NeedFinder(const FinishedShader& shader, const SpirvDeclarations& declared, unsigned version)
      : shader_(shader), module_(shader.module), declared_(declared), version_(version), device_(module_, version) {}

  void run() {
    if (declared_.version == 14) device_.needExtension("KHR_spirv_1_4");
    for (const uint32_t capability : declared_.capabilities) device_.needCapability(capability);
    for (const std::string& extension : declared_.extensions) device_.needSpirvExtension(extension);
    if (module_.hasIntrinsic(Intrinsic::SamplePosition))
      ir::needFeature(module_, "VkPhysicalDeviceLimits.standardSampleLocations");
    findCompanions();
    findModeNeeds();
    findResourceNeeds();
    for (const ir::EntryPoint* entry : module_.entryPoints) {
      findStageFeatures(*entry);
      findPipelineState(*entry);
    }
    for (const ir::Function* function : module_.functions)
      ir::forEachExpr(function->body, [&](const Expr* expr) { findCodeNeeds(*expr); });
  }

 private:
  bool usesWaves() const {
    return llvm::any_of(module_.hostNeeds->features,
                        [](const auto& feature) { return feature.first.ends_with(".supportedOperations"); });
  }

  /// Features that come with a capability or an extension, though the registry does not tie them to it.
  void findCompanions() {
    if (declared_.has("RayTracingKHR") || declared_.has("RayQueryKHR")) device_.needFeature("accelerationStructure");
    if (declared_.has("RayTraversalPrimitiveCullingKHR") && !declared_.has("RayQueryKHR"))
      device_.needFeature("rayTraversalPrimitiveCulling");
    if (declared_.extensions.contains("SPV_EXT_opacity_micromap")) device_.needFeature("micromap");
    // These structs have members of the same names as others.
    if (declared_.extensions.contains("SPV_KHR_opacity_micromap"))
      ir::needFeature(module_, "VkPhysicalDeviceOpacityMicromapFeaturesKHR.micromap");
    for (const std::string vendor : {"EXT", "NV"})
      if (declared_.has("ShaderInvocationReorder" + vendor))
        ir::needFeature(
            module_, "VkPhysicalDeviceRayTracingInvocationReorderFeatures" + vendor + ".rayTracingInvocationReorder");
    if (declared_.has("ShaderViewportIndexLayerEXT") && version_ >= 12)
      for (const char* feature : {"shaderOutputLayer", "shaderOutputViewportIndex"}) device_.needFeature(feature);
    if (declared_.extensions.contains("SPV_KHR_maximal_reconvergence"))
      device_.needFeature("shaderMaximalReconvergence");
    if (declared_.extensions.contains("SPV_KHR_subgroup_uniform_control_flow"))
      device_.needFeature("shaderSubgroupUniformControlFlow");
    if (declared_.extensions.contains("SPV_AMD_shader_early_and_late_fragment_tests"))
      device_.needFeature("shaderEarlyAndLateFragmentTests");

    const std::string derivatives = declared_.extensions.contains("SPV_NV_compute_shader_derivatives") ? "NV" : "KHR";
    for (const std::string shape : {"Quads", "Linear"})
      if (declared_.has("ComputeDerivativeGroup" + shape + "NV"))
        needFeature(module_, "VkPhysicalDeviceComputeShaderDerivativesFeatures" + derivatives +
                                 ".computeDerivativeGroup" + shape);
  }

  void findModeNeeds() {
    constexpr uint32_t kLocalSizeId = 38;
    constexpr std::pair<uint32_t, const char*> kFloatControls[] = {{4459, "DenormPreserve"},
                                                                   {4460, "DenormFlushToZero"},
                                                                   {4461, "SignedZeroInfNanPreserve"},
                                                                   {4462, "RoundingModeRTE"},
                                                                   {4463, "RoundingModeRTZ"}};
    for (const auto& [mode, width] : declared_.executionModes) {
      if (mode == kLocalSizeId) device_.needFeature("maintenance4");
      for (const auto& [number, name] : kFloatControls)
        if (mode == number) device_.needProperty((llvm::Twine("shader") + name + "Float" + llvm::Twine(width)).str());
    }
  }

  void findLayoutNeeds(const ir::Variable& buffer) {
    const bool isUniform = descriptorOf(buffer) == Descriptor::UniformBuffer;
    if (layouts_.follows(buffer, isUniform ? LayoutRule::Std140 : LayoutRule::Std430)) return;
    if (layouts_.follows(buffer, isUniform ? LayoutRule::RelaxedStd140 : LayoutRule::RelaxedStd430))
      return device_.needExtension("KHR_relaxed_block_layout");
    device_.needFeature("scalarBlockLayout");
  }

  void findResourceNeeds() {
    std::map<std::pair<uint32_t, uint32_t>, std::set<Descriptor>> heaps;
    for (const auto [variable, resource] : llvm::zip_equal(module_.resources, shader_.reflection.resources)) {
      if (!resource.used) continue;
      writesMemory_ |= resource.writable;
      if (link::hasTypedContents(variable->type)) findLayoutNeeds(*variable);
      if (shader_.options.boundsChecks == false) findRobustnessNeeds(*variable->type->withoutArrays());
      if (resource.heap && resource.slot)
        heaps[{resource.slot->set, resource.slot->binding}].insert(descriptorOf(*variable));
    }
    if (llvm::any_of(llvm::make_second_range(heaps), [](const auto& kinds) { return kinds.size() > 1; }))
      device_.needFeature("mutableDescriptorType");

    const Options& options = shader_.options;
    const bool declaresAsItIs = options.layout == BufferLayout::Scalar ||
                                (options.layout == BufferLayout::Direct3D && options.convention == Convention::Dxc);
    if (declaresAsItIs && declared_.has("PhysicalStorageBufferAddresses")) device_.needFeature("scalarBlockLayout");
  }

  /// An application that turns the shader's bounds checks off has the device give Direct3D's results.
  void findRobustnessNeeds(const ir::Type& resource) {
    const bool isTexture = resource.is(ir::ObjectKind::Texture);
    if (isTexture && resource.object.dimension != ir::Dimension::Buffer) {
      device_.needFeature("robustImageAccess2");
    } else if (isTexture || resource.is(ir::ObjectKind::StructuredBuffer) ||
               resource.is(ir::ObjectKind::ByteAddressBuffer)) {
      device_.needFeature("robustBufferAccess");
      device_.needFeature("robustBufferAccess2");
    }
  }

  void findStageFeatures(const ir::EntryPoint& entry) {
    const Stage stage = entry.stage;
    const bool tessellates = stage == Stage::Hull || stage == Stage::Domain, isMesh = stage == Stage::Mesh;
    if (isMesh || stage == Stage::Amplification) device_.needFeature(isMesh ? "meshShader" : "taskShader");
    if (writesMemory_ && stage == Stage::Pixel) device_.needFeature("fragmentStoresAndAtomics");
    if (writesMemory_ && (stage == Stage::Vertex || tessellates || stage == Stage::Geometry))
      device_.needFeature("vertexPipelineStoresAndAtomics");
    if (usesWaves()) device_.needProperty("supportedStages", "VK_SHADER_STAGE_" + stageFlag(stage).str());

    if (declared_.has("MultiView") && (tessellates || isMesh || stage == Stage::Geometry))
      device_.needFeature(tessellates ? "multiviewTessellationShader"
                          : isMesh    ? "multiviewMeshShader"
                                      : "multiviewGeometryShader");
    if (findSystemValue(entry, SystemValue::ViewportArrayIndex, Storage::Output)) device_.needFeature("multiViewport");
    if (findSystemValue(entry, SystemValue::ShadingRate, Storage::Input))
      device_.needFeature("pipelineFragmentShadingRate");
    if (findSystemValue(entry, SystemValue::ShadingRate, Storage::Output)) {
      device_.needFeature("primitiveFragmentShadingRate");
      if (isMesh) device_.needFeature("primitiveFragmentShadingRateMeshShader");
    }
    for (const ir::Variable* variable : entry.interface)
      if (variable->varying && variable->varying->blendIndex != 0) device_.needFeature("dualSrcBlend");
  }

  void findPipelineState(const ir::EntryPoint& entry) {
    if (writesPosition(entry)) {
      needState(module_, "VkPipelineRasterizationStateCreateInfo.frontFace", "VK_FRONT_FACE_CLOCKWISE");
      if (!link::coordinatesOf(shader_.options).flipY) {
        needState(module_, "VkViewport.height", "negative");
        device_.needExtension("KHR_maintenance1");
      }
    }
    if (entry.stage == Stage::Hull && entry.inputControlPoints != 0)
      needState(module_, "VkPipelineTessellationStateCreateInfo.patchControlPoints",
                std::to_string(entry.inputControlPoints));
    if (entry.waveSizeMin != 0) {
      device_.needFeature("subgroupSizeControl");
      needState(module_, "VkPipelineShaderStageRequiredSubgroupSizeCreateInfo.requiredSubgroupSize",
                std::to_string(entry.waveSizePreferred != 0 ? entry.waveSizePreferred : entry.waveSizeMin));
    }
  }

  void findIndexNeeds(const Expr& element) {
    const Expr* index = element.operand(1);
    const ir::Variable* array = ir::rootVariable(&element);
    if (ir::literalValue(index) || array == nullptr || array->binding == nullptr) return;
    const std::string kind = indexedKind(descriptorOf(*array)).str();
    if (kind.empty()) return;
    device_.needFeature("shader" + kind + "ArrayDynamicIndexing");
    if (index->is(Intrinsic::NonUniformIndex)) device_.needFeature("shader" + kind + "ArrayNonUniformIndexing");
  }

  void findAtomicNeeds(const Expr& atomic) {
    const ir::ScalarKind kind = atomic.operand(0)->type->scalar;
    const ir::AddressSpace space = ir::addressSpaceOf(atomic.operand(0));
    const bool isShared = space == ir::AddressSpace::Groupshared || space == ir::AddressSpace::TaskPayload;
    const std::string memory = space == ir::AddressSpace::Texture ? "shaderImage"
                               : isShared                         ? "shaderShared"
                                                                  : "shaderBuffer";
    const std::string width = std::to_string(ir::bitWidth(kind));
    const bool compares = atomic.is(Intrinsic::AtomicMin) || atomic.is(Intrinsic::AtomicMax);
    if (ir::isFloat(kind))
      device_.needFeature(memory + "Float" + width +
                          (compares                          ? "AtomicMinMax"
                           : atomic.is(Intrinsic::AtomicAdd) ? "AtomicAdd"
                                                             : "Atomics"));
    else if (width == "64")
      device_.needFeature(memory + "Int64Atomics");
  }

  void findCodeNeeds(const Expr& expr) {
    constexpr uint64_t kDeviceScope = 1;
    if (expr.is(ir::ExprKind::Index) && expr.type->withoutArrays()->isResource()) findIndexNeeds(expr);
    if (!expr.is(ir::ExprKind::Intrinsic) || expr.operands.empty()) return;
    if (ir::isAtomic(expr.intrinsic)) findAtomicNeeds(expr);
    if (expr.is(Intrinsic::ReadClock))
      device_.needFeature(expr.operand(0)->value.bits == kDeviceScope ? "shaderDeviceClock" : "shaderSubgroupClock");
    const ir::Type* operand = expr.operand(0)->type;
    const llvm::StringRef name = ir::infoOf(expr.intrinsic).name;
    if ((name.starts_with("Wave") || name.starts_with("Quad")) && operand->isNumeric() &&
        ir::bitWidth(operand->scalar) != 32 && operand->scalar != ir::ScalarKind::Double)
      device_.needFeature("shaderSubgroupExtendedTypes");
  }

  const FinishedShader& shader_;
  const ir::Module& module_;
  const SpirvDeclarations& declared_;
  const unsigned version_;
  const VulkanRegistry device_;
  LayoutComparison layouts_;
  bool writesMemory_ = false;
};

}  // namespace

std::string findVulkanNeeds(const FinishedShader& shader) {
  const SpirvDeclarations declared = declarationsOf(shader);
  const unsigned spirv = declared.version;
  const unsigned version = std::max(shader.options.vulkan.version, spirv >= 16   ? 13u
                                                                   : spirv == 15 ? 12u
                                                                   : spirv > 10  ? 11u
                                                                                 : 10u);
  NeedFinder(shader, declared, version).run();
  return "1." + std::to_string(version % 10);
}

std::string vulkanFormatFor(llvm::StringRef format) {
  if (format == "r11f_g11f_b10f") return "VK_FORMAT_B10G11R11_UFLOAT_PACK32";
  if (format.consume_front("rgb10_a2"))
    return format.empty() ? "VK_FORMAT_A2B10G10R10_UNORM_PACK32" : "VK_FORMAT_A2B10G10R10_UINT_PACK32";
  const llvm::StringRef channels = format.take_while(llvm::isAlpha);
  const llvm::StringRef bits = format.substr(channels.size()).take_while(llvm::isDigit);
  const llvm::StringRef kind = format.substr(channels.size() + bits.size());
  std::string name = "VK_FORMAT_";
  for (const char channel : channels) name += llvm::toUpper(channel) + bits.str();
  return name + (kind == "f"    ? "_SFLOAT"
                 : kind == "i"  ? "_SINT"
                 : kind == "ui" ? "_UINT"
                 : kind.empty() ? "_UNORM"
                                : "_SNORM");
}

}  // namespace hlsl2x::reflect
