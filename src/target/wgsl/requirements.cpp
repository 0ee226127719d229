#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "ir/host_needs.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

HLSL2X_WARNING(RaisedLimit, "webgpu-limit",
               "this shader needs a device whose '{0}' is at least {1}, and WebGPU's default is {2}; request it");

class LimitRecorder {
 public:
  explicit LimitRecorder(const Program& program) : program_(program), entry_(program.entry) {}

  void run() {
    measureBindings();
    if (entry_.stage == Stage::Compute)
      measureThreadGroup();
    else
      measureInterface();
  }

 private:
  /// A build that stands in for DXC's may make warnings errors, so there it is only reflected.
  void need(llvm::StringRef limit, uint64_t least, uint32_t usual) const {
    if (least <= usual) return;
    needLimit(program_.module, limit, std::min<uint64_t>(least, UINT32_MAX));
    if (program_.context.options.convention != Convention::Dxc)
      program_.context.diagnostics.report(entry_.function->range, RaisedLimit, limit, least, usual);
  }

  void measureBindings() const {
    uint32_t uniforms = 0, buffers = 0, samplers = 0, textures = 0, storageTextures = 0, longestUniform = 0;
    for (const ReflectedBindGroupLayout& layout : program_.layouts)
      for (const ReflectedBindGroupEntry& entry : layout.entries) {
        const bool isUniform = entry.buffer && entry.buffer->type == "uniform";
        ++(isUniform       ? uniforms
           : entry.buffer  ? buffers
           : entry.sampler ? samplers
           : entry.texture ? textures
                           : storageTextures);
        if (isUniform) longestUniform = std::max(longestUniform, entry.buffer->minBindingSize);
        if (entry.storageTexture && entry.storageTexture->access != "write-only")
          needExtension(program_.module, "readonly_and_readwrite_storage_textures");
      }
    need("maxUniformBuffersPerShaderStage", uniforms, 12);
    need("maxStorageBuffersPerShaderStage", buffers, 8);
    need("maxSamplersPerShaderStage", samplers, 16);
    need("maxSampledTexturesPerShaderStage", textures, 16);
    need("maxStorageTexturesPerShaderStage", storageTextures, 4);
    need("maxUniformBufferBindingSize", longestUniform, 65536);
  }

  void measureThreadGroup() const {
    const auto [x, y, z] = program_.workgroupSize;
    need("maxComputeInvocationsPerWorkgroup", uint64_t{x} * y * z, 256);
    need("maxComputeWorkgroupSizeX", x, 256);
    need("maxComputeWorkgroupSizeY", y, 256);
    need("maxComputeWorkgroupSizeZ", z, 64);
    need("maxComputeWorkgroupStorageSize", program_.workgroupBytes(), kUsualWorkgroupBytes);
  }

  /// Clip distances, and a pixel shader's built-in inputs but its position, take the room of varyings.
  void measureInterface() const {
    uint32_t attributes = 0, locations = 0, varyings = 0, clipRows = 0;
    for (const Variable* variable : entry_.interface) {
      const Varying& varying = *variable->varying;
      if (varying.systemValue == SystemValue::ClipDistance) clipRows = llvm::divideCeil(variable->type->length, 4);
      if (varying.systemValue != SystemValue::None) continue;
      const bool isAttribute = variable->storage == Storage::Input && entry_.stage == Stage::Vertex;
      uint32_t& end = isAttribute ? attributes : locations;
      end = std::max(end, varying.location + 1);
      varyings += isAttribute ? 0 : 1;
    }
    if (entry_.stage == Stage::Pixel)
      varyings += llvm::count_if(entry_.function->parameters, [&](const Variable* parameter) {
        const std::string written = program_.attributes.lookup(parameter);
        return written.starts_with("@builtin") && !written.starts_with("@builtin(position");
      });
    need("maxVertexAttributes", attributes, 16);
    need("maxInterStageShaderVariables", std::max(locations, varyings) + clipRows, 16);
  }

  const Program& program_;
  const EntryPoint& entry_;
};

}  // namespace

void recordRequirements(Program& program) {
  Module& module = program.module;
  LimitRecorder(program).run();
  if (module.hostNeeds == nullptr) return;
  for (const llvm::StringRef feature : program.features) needFeature(module, feature);
  if (program.features.contains("texture-formats-tier1") || program.features.contains("texture-formats-tier2"))
    needExtension(module, "texture_formats_tier1");
  for (const llvm::StringRef extension : program.extensions) {
    std::string feature = extension == "f16" ? "shader-f16" : extension.str();
    std::ranges::replace(feature, '_', '-');
    needFeature(module, feature);
  }
  module.hostNeeds->bindGroupLayouts = std::move(program.layouts);
}

}  // namespace hlsl2x::wgsl
