// The optional features of Direct3D 12 that a container says it needs, as CheckFeatureSupport names them.
#include <string>

#include <llvm/Support/Endian.h>

#include "ir/host_needs.h"
#include "reflect/requirements.h"

namespace hlsl2x::reflect {
namespace {

using llvm::support::endian::read32le;

struct OptionalFeature {
  unsigned bit;  ///< In the part SFI0.
  const char* name;
  const char* tier = "";
};

constexpr unsigned kRayQueryBit = 20, kResourceHeapBit = 25, kSamplerHeapBit = 26;

// The bits that are not here stand for what every Direct3D 12 device has.
constexpr OptionalFeature kFeatures[] = {
    {0, "D3D12_OPTIONS.DoublePrecisionFloatShaderOps"},
    {2, "FEATURE_LEVELS.MaxSupportedFeatureLevel", "D3D_FEATURE_LEVEL_11_1"},
    {3, "FEATURE_LEVELS.MaxSupportedFeatureLevel", "D3D_FEATURE_LEVEL_11_1"},
    {8, "D3D12_OPTIONS.TiledResourcesTier", "D3D12_TILED_RESOURCES_TIER_2"},
    {9, "D3D12_OPTIONS.PSSpecifiedStencilRefSupported"},
    {10, "D3D12_OPTIONS.ConservativeRasterizationTier", "D3D12_CONSERVATIVE_RASTERIZATION_TIER_3"},
    {11, "D3D12_OPTIONS.TypedUAVLoadAdditionalFormats"},
    {12, "D3D12_OPTIONS.ROVsSupported"},
    {14, "D3D12_OPTIONS1.WaveOps"},
    {15, "D3D12_OPTIONS1.Int64ShaderOps"},
    {16, "D3D12_OPTIONS3.ViewInstancingTier", "D3D12_VIEW_INSTANCING_TIER_1"},
    {17, "D3D12_OPTIONS3.BarycentricsSupported"},
    {18, "D3D12_OPTIONS4.Native16BitShaderOpsSupported"},
    {19, "D3D12_OPTIONS6.VariableShadingRateTier", "D3D12_VARIABLE_SHADING_RATE_TIER_2"},
    {kRayQueryBit, "D3D12_OPTIONS5.RaytracingTier", "D3D12_RAYTRACING_TIER_1_1"},
    {21, "D3D12_OPTIONS7.SamplerFeedbackTier", "D3D12_SAMPLER_FEEDBACK_TIER_0_9"},
    {22, "D3D12_OPTIONS9.AtomicInt64OnTypedResourceSupported"},
    {23, "D3D12_OPTIONS9.AtomicInt64OnGroupSharedSupported"},
    {24, "D3D12_OPTIONS9.DerivativesInMeshAndAmplificationShadersSupported"},
    {kResourceHeapBit, "D3D12_OPTIONS.ResourceBindingTier", "D3D12_RESOURCE_BINDING_TIER_3"},
    {kSamplerHeapBit, "D3D12_OPTIONS.ResourceBindingTier", "D3D12_RESOURCE_BINDING_TIER_3"},
    {28, "D3D12_OPTIONS11.AtomicInt64OnDescriptorHeapResourceSupported"},
    {29, "D3D12_OPTIONS14.AdvancedTextureOpsSupported"},
    {30, "D3D12_OPTIONS14.WriteableMSAATexturesSupported"},
    {31, "D3D12_OPTIONS21.SampleCmpGradientAndBiasSupported"},
    {32, "D3D12_OPTIONS21.ExtendedCommandInfoSupported"},
};

/// The contents of a container's part; empty if it has none of the name, or is no container.
llvm::StringRef findPart(llvm::StringRef container, llvm::StringRef name) {
  constexpr size_t kPartCountAt = 28, kOffsetsAt = 32, kPartHeaderSize = 8;
  if (!container.starts_with("DXBC")) return {};
  for (size_t i = 0; i < read32le(container.data() + kPartCountAt); ++i) {
    const llvm::StringRef part = container.substr(read32le(container.data() + kOffsetsAt + 4 * i));
    if (part.starts_with(name)) return part.substr(kPartHeaderSize, read32le(part.data() + name.size()));
  }
  return {};
}

}  // namespace

void findDirect3DNeeds(const FinishedShader& shader) {
  const ir::Module& module = shader.module;
  const auto need = [&](const std::string& name, llvm::StringRef tier) {
    needFeature(module, "D3D12_FEATURE_DATA_" + name, tier);
  };
  // A program's first byte has the shader model's minor number in its low half.
  if (const llvm::StringRef program = findPart(shader.output, "DXIL");
      !program.empty() && !shader.options.dxil.forLinker)
    need("SHADER_MODEL.HighestShaderModel", "D3D_SHADER_MODEL_6_" + std::to_string(program.front() & 0xF));

  const llvm::StringRef part = findPart(shader.output, "SFI0");
  const uint64_t flags = part.empty() ? 0 : llvm::support::endian::read64le(part.data());
  const auto has = [&](unsigned bit) { return (flags >> bit & 1) != 0; };
  for (const OptionalFeature& feature : kFeatures)
    if (has(feature.bit)) need(feature.name, feature.tier);
  if (has(kResourceHeapBit))
    needState(module, "D3D12_ROOT_SIGNATURE_DESC.Flags", "D3D12_ROOT_SIGNATURE_FLAG_CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED");
  if (has(kSamplerHeapBit))
    needState(module, "D3D12_ROOT_SIGNATURE_DESC.Flags", "D3D12_ROOT_SIGNATURE_FLAG_SAMPLER_HEAP_DIRECTLY_INDEXED");

  for (const ir::EntryPoint* entry : module.entryPoints) {
    if (entry->stage == Stage::Mesh || entry->stage == Stage::Amplification)
      need("D3D12_OPTIONS7.MeshShaderTier", "D3D12_MESH_SHADER_TIER_1");
    if (isRayStage(entry->stage) && !has(kRayQueryBit))
      need("D3D12_OPTIONS5.RaytracingTier", "D3D12_RAYTRACING_TIER_1_0");
    needLimit(module, "WaveLaneCountMax", entry->waveSizeMin);
  }
}

}  // namespace hlsl2x::reflect
