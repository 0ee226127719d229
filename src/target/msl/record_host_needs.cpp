#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "ir/host_needs.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

void recordCompileOptions(const ir::Module& module, const Program& program) {
  std::string version = "MTLLanguageVersion" + versionName(program.version);
  std::ranges::replace(version, '.', '_');
  ir::needFeature(module, "MTLCompileOptions.languageVersion", version);
  // Only Apple's own GPUs have what is new in MSL 3.2.
  if (program.version >= 32) ir::needFeature(module, "MTLDevice.supportsFamily", "MTLGPUFamilyApple1");
  if (program.isPrecise() || !program.context.options.language.finiteMath)
    ir::needState(module, "MTLCompileOptions.mathMode", program.isPrecise() ? "MTLMathModeSafe" : "MTLMathModeRelaxed");
  if (module.hasIntrinsic(ir::Intrinsic::Printf)) ir::needState(module, "MTLCompileOptions.enableLogging", "true");
}

void recordResources(const ir::Module& module, const Program& program) {
  for (const ir::Variable* resource : program.bound) {
    if (!resource->binding->used) continue;
    const ir::Type* type = resource->type->withoutArrays();
    const TextureUse use = program.textureUses.lookup(resource);
    if (use.read && use.written)
      ir::needFeature(module, "MTLDevice.readWriteTextureSupport", "MTLReadWriteTextureTier1");
    if (type->object.access == ir::Access::RasterizerOrdered)
      ir::needFeature(module, "MTLDevice.rasterOrderGroupsSupported");
    if (type->is(ir::ObjectKind::AccelerationStructure))
      ir::needFeature(module, program.entry.stage == Stage::Compute ? "MTLDevice.supportsRaytracing"
                                                                    : "MTLDevice.supportsRaytracingFromRender");
    if (!resource->binding->inArgumentBuffer) continue;
    if (isDescriptorTable(resource->type) || use.written)
      ir::needFeature(module, "MTLDevice.argumentBuffersSupport", "MTLArgumentBuffersTier2");
    if (isSampler(type)) ir::needState(module, "MTLSamplerDescriptor.supportArgumentBuffers", "true");
  }
}

void recordInterface(const ir::Module& module, const Program& program) {
  if (module.hasIntrinsic(ir::Intrinsic::CalculateLod) || module.hasIntrinsic(ir::Intrinsic::CalculateLodUnclamped))
    ir::needFeature(module, "MTLDevice.supportsQueryTextureLOD");
  if (module.hasIntrinsic(ir::Intrinsic::SamplePosition))
    ir::needState(module, "MTLRenderPassDescriptor.samplePositions", "default");
  // The GPU chooses it, so the application can only check.
  if (const uint32_t least = program.entry.waveSizeMin, most = program.entry.waveSizeMax; least != 0)
    ir::needFeature(module, "MTLComputePipelineState.threadExecutionWidth",
                    std::to_string(least) + (most > least ? " to " + std::to_string(most) : ""));
  // Vertices are captured by their id alone.
  if (program.entry.stage == Stage::Vertex && program.context.options.metal.tessellated)
    ir::needState(module, "MTLRenderCommandEncoder.instanceCount", "1");
  for (const StageStruct::Member& input : program.input.members) {
    if (!input.interpolant.empty()) ir::needFeature(module, "MTLDevice.supportsPullModelInterpolation");
    if (input.attributes.starts_with("barycentric"))
      ir::needFeature(module, "MTLDevice.supportsShaderBarycentricCoordinates");
  }
  // Direct3D ignores a depth or stencil output that has no attachment. Metal refuses the pipeline.
  for (const StageStruct::Member& output : program.output.members) {
    if (output.attributes.ends_with("invariant")) ir::needState(module, "MTLCompileOptions.preserveInvariance", "true");
    if (output.attributes.starts_with("depth"))
      ir::needState(module, "MTLRenderPipelineDescriptor.depthAttachmentPixelFormat", "not MTLPixelFormatInvalid");
    if (output.attributes == "stencil")
      ir::needState(module, "MTLRenderPipelineDescriptor.stencilAttachmentPixelFormat", "not MTLPixelFormatInvalid");
  }
}

llvm::StringRef partitionModeOf(ir::Partitioning partitioning) {
  switch (partitioning) {
    case ir::Partitioning::Integer: return "MTLTessellationPartitionModeInteger";
    case ir::Partitioning::Pow2: return "MTLTessellationPartitionModePow2";
    case ir::Partitioning::FractionalEven: return "MTLTessellationPartitionModeFractionalEven";
    case ir::Partitioning::FractionalOdd: break;
  }
  return "MTLTessellationPartitionModeFractionalOdd";
}

}  // namespace

std::array<PipelineSetting, 3> tessellatorSettings(const ir::EntryPoint& hull) {
  // Metal's tessellator names the winding in a domain whose second axis points the other way from Direct3D's.
  return {{{"tessellationPartitionMode", partitionModeOf(hull.partitioning).str()},
           {"tessellationOutputWindingOrder", hull.clockwise ? "MTLWindingCounterClockwise" : "MTLWindingClockwise"},
           {"maxTessellationFactor", std::to_string(static_cast<int>(hull.maxTessFactor))}}};
}

void recordHostNeeds(lower::Context& context, const Program& program) {
  const ir::Module& module = context.module;
  if (!module.hostNeeds) return;
  recordCompileOptions(module, program);
  recordResources(module, program);
  recordInterface(module, program);
  if (program.entry.stage != Stage::Hull) return;
  for (const auto& [property, value] : tessellatorSettings(program.entry))
    ir::needState(module, "MTLRenderPipelineDescriptor." + property, value);
}

}  // namespace hlsl2x::msl
