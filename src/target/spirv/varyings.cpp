#include "target/spirv/varyings.h"

#include "support/internal_error.h"
#include "target/vulkan/implied_capabilities.h"

namespace hlsl2x::spirv {
namespace {

using ir::Rate;
using ir::SystemValue;

SpvBuiltIn primitiveIndices(const ir::Type* type) {
  const unsigned corners = type->withoutArrays()->components();
  return corners == 3   ? SpvBuiltInPrimitiveTriangleIndicesEXT
         : corners == 2 ? SpvBuiltInPrimitiveLineIndicesEXT
                        : SpvBuiltInPrimitivePointIndicesEXT;
}

SpvBuiltIn builtInOf(const ir::Variable& variable, Stage stage) {
  const bool pixel = stage == Stage::Pixel;
  switch (variable.varying->systemValue) {
    case SystemValue::Position: return pixel ? SpvBuiltInFragCoord : SpvBuiltInPosition;
    case SystemValue::ClipDistance: return SpvBuiltInClipDistance;
    case SystemValue::CullDistance: return SpvBuiltInCullDistance;
    case SystemValue::VertexId: return SpvBuiltInVertexIndex;
    case SystemValue::InstanceId: return SpvBuiltInInstanceIndex;
    case SystemValue::StartVertexLocation: return SpvBuiltInBaseVertex;
    case SystemValue::StartInstanceLocation: return SpvBuiltInBaseInstance;
    case SystemValue::PrimitiveId: return SpvBuiltInPrimitiveId;
    case SystemValue::GsInstanceId:
    case SystemValue::OutputControlPointId: return SpvBuiltInInvocationId;
    case SystemValue::DomainLocation: return SpvBuiltInTessCoord;
    case SystemValue::TessFactor: return SpvBuiltInTessLevelOuter;
    case SystemValue::InsideTessFactor: return SpvBuiltInTessLevelInner;
    case SystemValue::IsFrontFace: return SpvBuiltInFrontFacing;
    case SystemValue::SampleIndex: return SpvBuiltInSampleId;
    case SystemValue::Coverage: return SpvBuiltInSampleMask;
    case SystemValue::InnerCoverage: return SpvBuiltInFullyCoveredEXT;
    case SystemValue::StencilRef: return SpvBuiltInFragStencilRefEXT;
    case SystemValue::ShadingRate: return pixel ? SpvBuiltInShadingRateKHR : SpvBuiltInPrimitiveShadingRateKHR;
    case SystemValue::Depth:
    case SystemValue::DepthGreaterEqual:
    case SystemValue::DepthLessEqual: return SpvBuiltInFragDepth;
    case SystemValue::RenderTargetArrayIndex: return SpvBuiltInLayer;
    case SystemValue::ViewportArrayIndex: return SpvBuiltInViewportIndex;
    case SystemValue::ViewId: return SpvBuiltInViewIndex;
    case SystemValue::Barycentrics:
      return variable.varying->interpolation.noPerspective ? SpvBuiltInBaryCoordNoPerspKHR : SpvBuiltInBaryCoordKHR;
    case SystemValue::DispatchThreadId: return SpvBuiltInGlobalInvocationId;
    case SystemValue::GroupId: return SpvBuiltInWorkgroupId;
    case SystemValue::GroupThreadId: return SpvBuiltInLocalInvocationId;
    case SystemValue::GroupIndex: return SpvBuiltInLocalInvocationIndex;
    case SystemValue::CullPrimitive: return SpvBuiltInCullPrimitiveEXT;
    case SystemValue::PrimitiveIndices: return primitiveIndices(variable.type);
    case SystemValue::PointSize: return SpvBuiltInPointSize;
    case SystemValue::HelperInvocation: return SpvBuiltInHelperInvocation;
    case SystemValue::DrawIndex: return SpvBuiltInDrawIndex;
    case SystemValue::DeviceIndex: return SpvBuiltInDeviceIndex;
    case SystemValue::ViewportMask: return SpvBuiltInViewportMaskNV;
    case SystemValue::None:
    case SystemValue::Target: break;
  }
  internalError("a varying with a location is no built-in");
}

SpvCapability capabilityInStage(SpvBuiltIn which, Stage stage, unsigned version) {
  if (which == SpvBuiltInPrimitiveId && stage == Stage::Pixel) return SpvCapabilityGeometry;
  if (which == SpvBuiltInPointSize && stage == Stage::Geometry) return SpvCapabilityGeometryPointSize;
  if (which == SpvBuiltInPointSize && (stage == Stage::Hull || stage == Stage::Domain))
    return SpvCapabilityTessellationPointSize;
  const bool isLayer = which == SpvBuiltInLayer;
  if ((!isLayer && which != SpvBuiltInViewportIndex) || stage == Stage::Mesh) return capabilityOfBuiltIn(which);

  const SpvCapability original = isLayer ? SpvCapabilityGeometry : SpvCapabilityMultiViewport;
  if (stage == Stage::Geometry) return original;
  if (version >= 15) return isLayer ? SpvCapabilityShaderLayer : SpvCapabilityShaderViewportIndex;
  return stage == Stage::Pixel ? original : SpvCapabilityShaderViewportIndexLayerEXT;
}

bool hasLocation(const ir::Varying& varying) {
  return varying.systemValue == SystemValue::None || varying.systemValue == SystemValue::Target;
}

/// Whether inline SPIR-V has said where the variable is.
bool isPlacedInline(const ir::Variable& variable) {
  const ir::InlineSpirv* attributes = variable.annotations->spirv;
  return attributes && llvm::any_of(attributes->decorations, [](const ir::SpirvDecoration& each) {
           return each.decoration == SpvDecorationBuiltIn || each.decoration == SpvDecorationLocation;
         });
}

void decorateInterpolation(Assembler& assembler, Id id, const ir::Variable& variable, Stage stage) {
  const ir::Varying& varying = *variable.varying;
  const bool input = variable.storage == ir::Storage::Input;
  if (stage == (input ? Stage::Vertex : Stage::Pixel)) return;
  const ir::ScalarKind kind = variable.type->withoutArrays()->scalar;
  const bool pixel = stage == Stage::Pixel;
  const bool located = hasLocation(varying);

  if (pixel && varying.rate == Rate::PerVertex) {
    assembler.features.require(SpvCapabilityFragmentBarycentricKHR);
    assembler.decorate(id, SpvDecorationPerVertexKHR);
  }
  const bool mustBeFlat =
      (ir::isInteger(kind) || kind == ir::ScalarKind::Double) && varying.systemValue != SystemValue::InnerCoverage;
  const bool asksFlat = located && varying.interpolation.flat && !(pixel && varying.rate == Rate::PerVertex);
  if ((pixel && mustBeFlat) || asksFlat) return assembler.decorate(id, SpvDecorationFlat);
  if (!located && !pixel) return;
  if (located && varying.interpolation.noPerspective) assembler.decorate(id, SpvDecorationNoPerspective);
  if (varying.interpolation.sample) {
    assembler.features.require(SpvCapabilitySampleRateShading);
    assembler.decorate(id, SpvDecorationSample);
  } else if (varying.interpolation.centroid) {
    assembler.decorate(id, SpvDecorationCentroid);
  }
}

/// As the source wrote it, if the variable is all that the declaration holds.
std::string semanticOf(const ir::Variable& variable) {
  const ir::Varying& varying = *variable.varying;
  const std::string numbered = varying.semantic.str() + std::to_string(varying.semanticIndex);
  return varying.semanticIndex == 0 && variable.annotations->semantic != numbered ? varying.semantic.str() : numbered;
}

}  // namespace

const ir::Type* declaredType(ir::Module& module, const ir::Variable& varying) {
  const SystemValue value = varying.varying->systemValue;
  if (value == SystemValue::InnerCoverage) return ir::boolType();
  const bool isMask = value == SystemValue::Coverage || value == SystemValue::ViewportMask;
  return isMask && !varying.type->isArray() ? module.arrayType(varying.type, 1) : varying.type;
}

void decorateVarying(Assembler& assembler, Id id, const ir::Variable& variable, Stage stage, const Options& options) {
  const ir::Varying& varying = *variable.varying;
  const bool input = variable.storage == ir::Storage::Input;
  const std::string semantic = semanticOf(variable);
  if (!hasLocation(varying)) {
    const SpvBuiltIn builtIn = builtInOf(variable, stage);
    assembler.features.require(capabilityInStage(builtIn, stage, assembler.features.version));
    assembler.decorate(id, SpvDecorationBuiltIn, {builtIn});
  } else {
    assembler.name(id, (input ? "in.var." : "out.var.") + semantic);
    if (!isPlacedInline(variable)) assembler.decorate(id, SpvDecorationLocation, {varying.location});
    if (varying.blendIndex != 0 || variable.annotations->index)
      assembler.decorate(id, SpvDecorationIndex, {varying.blendIndex});
    if (variable.minPrecision) assembler.decorate(id, SpvDecorationRelaxedPrecision);
  }

  decorateInterpolation(assembler, id, variable, stage);
  if (varying.rate == Rate::PerPatch) assembler.decorate(id, SpvDecorationPatch);
  if (varying.rate == Rate::PerPrimitive && varying.systemValue != SystemValue::PrimitiveIndices) {
    assembler.features.require(SpvCapabilityMeshShadingEXT);
    assembler.decorate(id, SpvDecorationPerPrimitiveEXT);
  }
  if (varying.stream != 0) {
    assembler.features.require(SpvCapabilityGeometryStreams);
    assembler.decorate(id, SpvDecorationStream, {varying.stream});
  }
  if (!input && variable.annotations->precise && varying.systemValue == SystemValue::Position)
    assembler.decorate(id, SpvDecorationInvariant);

  if (!options.vulkan.reflectionDecorations || varying.semantic.empty()) return;
  assembler.features.requireExtension("SPV_GOOGLE_hlsl_functionality1", 14);
  WordList operands{id, SpvDecorationUserSemantic};
  appendText(operands, semantic);
  assembler.annotate(SpvOpDecorateString, operands);
}

bool isVolatileBuiltIn(uint32_t builtIn, unsigned stages) {
  switch (builtIn) {
    case SpvBuiltInHelperInvocation: return true;
    case SpvBuiltInRayTmaxKHR: return (stages & ir::traits::Intersection) != 0;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId: return (stages & ir::traits::RayStages) != 0;
    default: return false;
  }
}

}  // namespace hlsl2x::spirv
