#include "target/glsl/built_ins.h"

#include "support/internal_error.h"

namespace hlsl2x::glsl {
namespace {

using ir::SystemValue;

constexpr ir::ScalarKind kInt = ir::ScalarKind::Int;

/// Which feature lets a stage see gl_Layer or gl_ViewportIndex.
Feature routingFeature(Stage stage, Feature inPixelShader, Feature inGeometryShader) {
  if (stage == Stage::Pixel) return inPixelShader;
  return stage == Stage::Vertex || stage == Stage::Domain ? Feature::VertexLayer : inGeometryShader;
}

Feature pointSizeFeature(Stage stage) {
  if (stage == Stage::Geometry) return Feature::GeometryPointSize;
  return stage == Stage::Hull || stage == Stage::Domain ? Feature::TessellationPointSize : Feature::None;
}

const char* primitiveIndices(ir::Primitive primitive) {
  if (primitive == ir::Primitive::Point) return "gl_PrimitivePointIndicesEXT";
  return primitive == ir::Primitive::Line ? "gl_PrimitiveLineIndicesEXT" : "gl_PrimitiveTriangleIndicesEXT";
}

BuiltIn scalarBuiltIn(const ir::Varying& varying, bool input, const ir::EntryPoint& entry, const Dialect& dialect) {
  const Stage stage = entry.stage;
  const auto drawParameter = [&](const char* core, const char* extension) {
    return BuiltIn{dialect.has(Feature::DrawParameters) ? core : extension, Feature::DrawParameters, kInt};
  };
  switch (varying.systemValue) {
    case SystemValue::None:
    case SystemValue::Target: break;
    case SystemValue::Position: return {stage == Stage::Pixel ? "gl_FragCoord" : "gl_Position"};
    case SystemValue::PointSize: return {"gl_PointSize", pointSizeFeature(stage)};
    case SystemValue::ClipDistance: return {"gl_ClipDistance", Feature::ClipDistance};
    case SystemValue::CullDistance: return {"gl_CullDistance", Feature::CullDistance};
    case SystemValue::VertexId: return {dialect.isVulkan() ? "gl_VertexIndex" : "gl_VertexID", Feature::None, kInt};
    case SystemValue::InstanceId:
      return {dialect.isVulkan() ? "gl_InstanceIndex" : "gl_InstanceID", Feature::None, kInt};
    case SystemValue::StartVertexLocation: return drawParameter("gl_BaseVertex", "gl_BaseVertexARB");
    case SystemValue::StartInstanceLocation: return drawParameter("gl_BaseInstance", "gl_BaseInstanceARB");
    case SystemValue::DrawIndex: return drawParameter("gl_DrawID", "gl_DrawIDARB");
    case SystemValue::PrimitiveId:
      return {input && stage == Stage::Geometry ? "gl_PrimitiveIDIn" : "gl_PrimitiveID", Feature::PixelPrimitiveId,
              kInt};
    case SystemValue::GsInstanceId: return {"gl_InvocationID", Feature::Instancing, kInt};
    case SystemValue::OutputControlPointId: return {"gl_InvocationID", Feature::None, kInt};
    case SystemValue::DomainLocation: return {"gl_TessCoord"};
    case SystemValue::TessFactor: return {"gl_TessLevelOuter"};
    case SystemValue::InsideTessFactor: return {"gl_TessLevelInner"};
    case SystemValue::IsFrontFace: return {"gl_FrontFacing"};
    case SystemValue::SampleIndex: return {"gl_SampleID", Feature::SampleVariables, kInt};
    case SystemValue::Coverage:
      return {input ? "gl_SampleMaskIn[0]" : "gl_SampleMask[0]", Feature::SampleVariables, kInt};
    case SystemValue::InnerCoverage: return {"gl_FragFullyCoveredNV", Feature::InnerCoverage, ir::ScalarKind::Bool};
    case SystemValue::StencilRef: return {"gl_FragStencilRefARB", Feature::StencilExport, kInt};
    case SystemValue::ShadingRate:
      return {input ? "gl_ShadingRateEXT" : "gl_PrimitiveShadingRateEXT", Feature::ShadingRate, kInt};
    case SystemValue::Depth:
    case SystemValue::DepthGreaterEqual:
    case SystemValue::DepthLessEqual: return {"gl_FragDepth"};
    case SystemValue::RenderTargetArrayIndex:
      return {"gl_Layer", routingFeature(stage, Feature::PixelLayer, Feature::None), kInt};
    case SystemValue::ViewportArrayIndex:
      return {"gl_ViewportIndex", routingFeature(stage, Feature::PixelViewport, Feature::Viewports), kInt};
    case SystemValue::ViewportMask: return {"gl_ViewportMask[0]", Feature::ViewportMask, kInt};
    case SystemValue::ViewId: return {"gl_ViewIndex", Feature::Multiview, kInt};
    case SystemValue::DeviceIndex: return {"gl_DeviceIndex", Feature::DeviceGroup, kInt};
    case SystemValue::Barycentrics:
      return {varying.interpolation.noPerspective ? "gl_BaryCoordNoPerspEXT" : "gl_BaryCoordEXT",
              Feature::Barycentrics};
    case SystemValue::DispatchThreadId: return {"gl_GlobalInvocationID"};
    case SystemValue::GroupId: return {"gl_WorkGroupID"};
    case SystemValue::GroupThreadId: return {"gl_LocalInvocationID"};
    case SystemValue::GroupIndex: return {"gl_LocalInvocationIndex"};
    case SystemValue::CullPrimitive: return {"gl_CullPrimitiveEXT"};
    case SystemValue::PrimitiveIndices: return {primitiveIndices(entry.outputPrimitive)};
    case SystemValue::HelperInvocation: return {"gl_HelperInvocation", Feature::HelperInvocation};
  }
  internalError("a varying is taken for a built-in");
}

}  // namespace

bool isBuiltIn(const ir::Variable& variable) {
  return variable.varying && variable.varying->systemValue != SystemValue::None &&
         variable.varying->systemValue != SystemValue::Target;
}

BuiltIn builtInOf(const ir::Variable& variable, const ir::EntryPoint& entry, const Dialect& dialect) {
  const ir::Varying& varying = *variable.varying;
  const bool input = variable.storage == ir::Storage::Input;
  const bool mesh = entry.stage == Stage::Mesh && !input;
  BuiltIn builtIn = scalarBuiltIn(varying, input, entry, dialect);
  if (varying.rate == ir::Rate::PerVertex) builtIn.array = mesh ? "gl_MeshVerticesEXT" : input ? "gl_in" : "gl_out";
  if (varying.rate == ir::Rate::PerPrimitive && mesh && varying.systemValue != SystemValue::PrimitiveIndices)
    builtIn.array = "gl_MeshPrimitivesEXT";
  return builtIn;
}

}  // namespace hlsl2x::glsl
