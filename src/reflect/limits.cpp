// How much of each of the device's limits a shader takes, under the API's name for the limit.
#include <algorithm>
#include <map>
#include <string>

#include <llvm/ADT/STLExtras.h>

#include "ir/host_needs.h"
#include "link/bindings.h"
#include "link/layout.h"
#include "reflect/requirements.h"
#include "support/one_of.h"

namespace hlsl2x::reflect {
namespace {

using ir::Storage;
using ir::SystemValue;

constexpr uint32_t kComponentsInLocation = 4;

/// How Vulkan and OpenGL name a stage within the name of a limit. Empty for stages that have no such limits.
struct StageWords {
  std::string vulkan, openGl;
};

StageWords stageWords(Stage stage) {
  switch (stage) {
    case Stage::Vertex: return {"Vertex", "VERTEX"};
    case Stage::Hull: return {"TessellationControlPerVertex", "TESS_CONTROL"};
    case Stage::Domain: return {"TessellationEvaluation", "TESS_EVALUATION"};
    case Stage::Geometry: return {"Geometry", "GEOMETRY"};
    case Stage::Pixel: return {"Fragment", "FRAGMENT"};
    case Stage::Compute: return {"Compute", "COMPUTE"};
    case Stage::Amplification: return {"Task", ""};
    case Stage::Mesh: return {"Mesh", ""};
    default: return {};
  }
}

uint32_t locationsOf(const ir::Type* type) {
  if (type->isArray()) return type->length * locationsOf(type->element);
  const bool isLong = ir::bitWidth(type->scalar) == 64 && type->columns > 2;
  return type->rows * (isLong ? 2 : 1);
}

/// The type that one vertex or primitive has of an input or output.
const ir::Type* typeForOne(const ir::Variable& variable, Stage stage) {
  const ir::Rate rate = variable.varying->rate;
  const bool isArrayed = rate == ir::Rate::PerVertex || (rate == ir::Rate::PerPrimitive && stage == Stage::Mesh);
  return isArrayed && variable.type->isArray() ? variable.type->element : variable.type;
}

class LimitFinder {
 public:
  explicit LimitFinder(const FinishedShader& shader) : shader_(shader), api_(apiOf(shader.options.target)) {}

  void run() {
    for (const ir::EntryPoint* entry : shader_.module.entryPoints) {
      words_ = stageWords(entry->stage);
      if (entry->threadGroupSize[0] != 0) measureThreadGroup(*entry);
      measureInterface(*entry);
      measurePrimitives(*entry);
    }
    if (api_ == Api::Vulkan) measureDescriptors();
    if (api_ == Api::OpenGl) measureUnits();
  }

 private:
  void need(uint64_t least, const std::string& vulkan, const std::string& openGl = "", const std::string& metal = "") {
    const std::string& name = api_ == Api::Vulkan ? vulkan : api_ == Api::OpenGl ? openGl : metal;
    if (!name.empty()) needLimit(shader_.module, name, std::min<uint64_t>(least, UINT32_MAX));
  }

  void measureThreadGroup(const ir::EntryPoint& entry) {
    const std::string vulkan = "max" + words_.vulkan;
    const auto [x, y, z] = entry.threadGroupSize;
    need(uint64_t{x} * y * z, vulkan + "WorkGroupInvocations", "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS",
         "maxTotalThreadsPerThreadgroup");
    for (const auto [axis, size] : llvm::enumerate(entry.threadGroupSize)) {
      const std::string index = "[" + std::to_string(axis) + "]";
      if (size > 1) need(size, vulkan + "WorkGroupSize" + index, "GL_MAX_COMPUTE_WORK_GROUP_SIZE" + index);
    }

    link::Layouts layouts;
    uint64_t bytes = 0;
    for (const ir::Variable* global : shader_.module.globals) {
      if (global->storage != Storage::Groupshared) continue;
      const link::Layout& layout =
          layouts.of(global->type, api_ == Api::Metal ? ir::LayoutRule::Metal : ir::LayoutRule::Std430);
      bytes = llvm::alignTo(bytes, layout.alignment) + layout.size;
    }
    need(bytes, vulkan + "SharedMemorySize", "GL_MAX_COMPUTE_SHARED_MEMORY_SIZE", "maxThreadgroupMemoryLength");
  }

  void measureInterface(const ir::EntryPoint& entry) {
    // OpenGL links by name, and packs the varyings itself.
    const auto add = [&](uint32_t& total, uint32_t location, uint32_t count) {
      total = api_ == Api::OpenGl ? total + count : std::max(total, location + count);
    };
    uint32_t inputs = 0, outputs = 0, patch = 0;
    for (const ir::Variable* variable : entry.interface) {
      if (variable->varying == nullptr) continue;
      const ir::Varying& varying = *variable->varying;
      const ir::Type* type = typeForOne(*variable, entry.stage);
      const uint32_t count = locationsOf(type);
      const bool isInput = variable->storage == Storage::Input;
      if (varying.systemValue == SystemValue::ClipDistance) need(count, "maxClipDistances", "GL_MAX_CLIP_DISTANCES");
      if (varying.systemValue == SystemValue::CullDistance) need(count, "maxCullDistances", "GL_MAX_CULL_DISTANCES");
      if (varying.systemValue == SystemValue::Target && !(isOpenGl2_ && varying.location == 0))
        need(varying.location + count, "maxFragmentOutputAttachments", "GL_MAX_DRAW_BUFFERS");
      if (varying.systemValue != SystemValue::None) continue;
      if (isInput && entry.stage == Stage::Vertex)
        need(varying.location + count, "maxVertexInputAttributes", "GL_MAX_VERTEX_ATTRIBS");
      else
        add(varying.rate == ir::Rate::PerPatch ? patch : isInput ? inputs : outputs, varying.location, count);
    }
    // OpenGL 2 and OpenGL ES 2 have one limit for both sides.
    if (isOpenGl2_) {
      const bool isEs = shader_.options.target == Target::Essl;
      return need((inputs + outputs) * (isEs ? 1 : kComponentsInLocation), "",
                  isEs ? "GL_MAX_VARYING_VECTORS" : "GL_MAX_VARYING_FLOATS");
    }
    need(inputs * kComponentsInLocation, "max" + words_.vulkan + "InputComponents",
         "GL_MAX_" + words_.openGl + "_INPUT_COMPONENTS");
    need(outputs * kComponentsInLocation, "max" + words_.vulkan + "OutputComponents",
         "GL_MAX_" + words_.openGl + "_OUTPUT_COMPONENTS");
    need(patch * kComponentsInLocation, "maxTessellationControlPerPatchOutputComponents",
         "GL_MAX_TESS_PATCH_COMPONENTS");
  }

  void measurePrimitives(const ir::EntryPoint& entry) {
    if (entry.stage == Stage::Hull || entry.stage == Stage::Domain)
      need(std::max(entry.inputControlPoints, entry.outputControlPoints), "maxTessellationPatchSize",
           "GL_MAX_PATCH_VERTICES");
    if (entry.stage == Stage::Geometry) {
      need(entry.maxVertices, "maxGeometryOutputVertices", "GL_MAX_GEOMETRY_OUTPUT_VERTICES");
      if (entry.instances > 1)
        need(entry.instances, "maxGeometryShaderInvocations", "GL_MAX_GEOMETRY_SHADER_INVOCATIONS");
    }
    if (entry.stage == Stage::Mesh) {
      need(entry.maxVertices, "maxMeshOutputVertices");
      need(entry.maxPrimitives, "maxMeshOutputPrimitives");
    }
  }

  static const char* vulkanLimitOf(Descriptor descriptor) {
    switch (descriptor) {
      case Descriptor::None: break;
      case Descriptor::Sampler: return "maxPerStageDescriptorSamplers";
      case Descriptor::UniformBuffer: return "maxPerStageDescriptorUniformBuffers";
      case Descriptor::StorageBuffer: return "maxPerStageDescriptorStorageBuffers";
      case Descriptor::SampledImage:
      case Descriptor::UniformTexelBuffer: return "maxPerStageDescriptorSampledImages";
      case Descriptor::StorageImage:
      case Descriptor::StorageTexelBuffer: return "maxPerStageDescriptorStorageImages";
      case Descriptor::InputAttachment: return "maxPerStageDescriptorInputAttachments";
      case Descriptor::AccelerationStructure: return "maxPerStageDescriptorAccelerationStructures";
    }
    return "";
  }

  void measureDescriptors() {
    std::map<std::string, uint64_t> counts;
    for (const auto [variable, resource] : llvm::zip_equal(shader_.module.resources, shader_.reflection.resources)) {
      if (!resource.used) continue;
      if (resource.kind == ResourceKind::PushConstants) need(resource.bufferSize, "maxPushConstantsSize");
      if (resource.kind == ResourceKind::ConstantBuffer) need(resource.bufferSize, "maxUniformBufferRange");
      if (!resource.slot) continue;
      need(uint64_t{resource.slot->set} + 1, "maxBoundDescriptorSets");
      counts[vulkanLimitOf(descriptorOf(*variable))] += resource.count;
      if (resource.kind == ResourceKind::CombinedTextureSampler)
        counts[vulkanLimitOf(Descriptor::Sampler)] += resource.count;
      if (resource.counterSlot) counts[vulkanLimitOf(Descriptor::StorageBuffer)] += resource.count;
    }
    for (const auto& [name, count] : counts) need(count, name);
  }

  void measureUnits() {
    const std::string stage = "GL_MAX_" + words_.openGl;
    std::map<std::string, uint64_t> counts;
    for (const auto [variable, resource] : llvm::zip_equal(shader_.module.resources, shader_.reflection.resources)) {
      const auto take = [&](const std::optional<ReflectedSlot>& slot, const std::string& ofStage, const char* ofAll) {
        if (!resource.used || !slot) return;
        const uint32_t count = link::descriptorCount(variable->type);
        counts[ofStage] += count;
        need(uint64_t{slot->binding} + count, "", ofAll);
      };
      const Descriptor descriptor = descriptorOf(*variable);
      if (!resource.texture.empty()) {
        take(resource.slot, (words_.openGl == "FRAGMENT" ? "GL_MAX" : stage) + "_TEXTURE_IMAGE_UNITS",
             "GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS");
      } else if (descriptor == Descriptor::StorageImage || descriptor == Descriptor::StorageTexelBuffer) {
        take(resource.slot, stage + "_IMAGE_UNIFORMS", "GL_MAX_IMAGE_UNITS");
      } else if (descriptor == Descriptor::StorageBuffer) {
        for (const std::optional<ReflectedSlot>& slot : {resource.slot, resource.counterSlot})
          take(slot, stage + "_SHADER_STORAGE_BLOCKS", "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS");
      } else if (resource.bufferSize != 0 && resource.used && resource.slot) {
        take(resource.slot, stage + "_UNIFORM_BLOCKS", "GL_MAX_UNIFORM_BUFFER_BINDINGS");
        need(resource.bufferSize, "", "GL_MAX_UNIFORM_BLOCK_SIZE");
      }
    }
    for (const auto& [name, count] : counts) need(count, "", name);
  }

  const FinishedShader& shader_;
  const Api api_;
  const bool isOpenGl2_ = api_ == Api::OpenGl && isOneOf(shader_.options.openGl.version, 100u, 120u);
  StageWords words_;
};

}  // namespace

// Direct3D's limits are the same on every device, and the compiler has checked them. WebGPU's depend on how
// its target declares things, so that records them.
void findLimits(const FinishedShader& shader) {
  if (!isOneOf(apiOf(shader.options.target), Api::Direct3D, Api::WebGpu)) LimitFinder(shader).run();
}

}  // namespace hlsl2x::reflect
