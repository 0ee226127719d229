#include "link/semantics.h"

#include <llvm/ADT/StringExtras.h>

#include "support/internal_error.h"

namespace hlsl2x::link {
namespace {

using enum SignaturePoint;
using enum ir::ScalarKind;
using Value = ir::SystemValue;

constexpr PointSet kControlPoints = {HullPointIn, HullPointOut, DomainPointIn, GeometryVertexIn};
constexpr PointSet kVertexOutputs = {VertexOut, DomainOut, GeometryOut};
constexpr PointSet kPositions = kControlPoints | kVertexOutputs | PointSet{PixelIn, MeshVertexOut};
constexpr PointSet kPrimitiveValues = kVertexOutputs | PointSet{PixelIn, MeshPrimitiveOut};
constexpr PointSet kUninterpreted = {VertexIn, PatchOut, DomainIn};
constexpr PointSet kThreads = {ComputeIn, MeshIn, AmplificationIn};
constexpr PointSet kPlainInputs = {VertexIn, HullIn, PatchIn, DomainIn, GeometryIn, PixelIn, MeshIn};

constexpr SystemValueInfo kSystemValues[] = {
    {Value::Position, "SV_Position", Float, 4, kPositions, {}, kUninterpreted},
    {Value::Target, "SV_Target", Float, 4, {PixelOut}},
    {Value::DispatchThreadId, "SV_DispatchThreadID", UInt, 3, kThreads},
    {Value::GroupId, "SV_GroupID", UInt, 3, kThreads},
    {Value::GroupThreadId, "SV_GroupThreadID", UInt, 3, kThreads},
    {Value::GroupIndex, "SV_GroupIndex", UInt, 1, kThreads},
    {Value::VertexId, "SV_VertexID", UInt, 1, {VertexIn}},
    {Value::InstanceId, "SV_InstanceID", UInt, 1, {VertexIn}, {}, kControlPoints | kVertexOutputs | PointSet{PixelIn}},
    {Value::StartVertexLocation, "SV_StartVertexLocation", UInt, 1, {VertexIn}, {}, {}, 68},
    {Value::StartInstanceLocation, "SV_StartInstanceLocation", UInt, 1, {VertexIn}, {}, {}, 68},
    {Value::ClipDistance, "SV_ClipDistance", Float, 0, kPositions, {}, kUninterpreted},
    {Value::CullDistance, "SV_CullDistance", Float, 0, kPositions, {}, kUninterpreted},
    {Value::RenderTargetArrayIndex, "SV_RenderTargetArrayIndex", UInt, 1, kPrimitiveValues, kControlPoints,
     kUninterpreted},
    {Value::ViewportArrayIndex, "SV_ViewportArrayIndex", UInt, 1, kPrimitiveValues, kControlPoints, kUninterpreted},
    {Value::ShadingRate, "SV_ShadingRate", UInt, 1, kPrimitiveValues, kControlPoints, {}, 64},
    {Value::PrimitiveId,
     "SV_PrimitiveID",
     UInt,
     1,
     {HullIn, PatchIn, DomainIn, GeometryIn, GeometryOut, PixelIn, MeshPrimitiveOut}},
    {Value::GsInstanceId, "SV_GSInstanceID", UInt, 1, {GeometryIn}},
    {Value::OutputControlPointId, "SV_OutputControlPointID", UInt, 1, {HullIn}},
    {Value::DomainLocation, "SV_DomainLocation", Float, 3, {DomainIn}},
    {Value::TessFactor, "SV_TessFactor", Float, 0, {PatchOut, DomainIn}},
    {Value::InsideTessFactor, "SV_InsideTessFactor", Float, 0, {PatchOut, DomainIn}},
    {Value::IsFrontFace, "SV_IsFrontFace", Bool, 1, {PixelIn}, {GeometryOut}},
    {Value::SampleIndex, "SV_SampleIndex", UInt, 1, {PixelIn}},
    {Value::Coverage, "SV_Coverage", UInt, 1, {PixelIn, PixelOut}},
    {Value::InnerCoverage, "SV_InnerCoverage", UInt, 1, {PixelIn}},
    {Value::StencilRef, "SV_StencilRef", UInt, 1, {PixelOut}},
    {Value::Depth, "SV_Depth", Float, 1, {PixelOut}},
    {Value::DepthGreaterEqual, "SV_DepthGreaterEqual", Float, 1, {PixelOut}},
    {Value::DepthLessEqual, "SV_DepthLessEqual", Float, 1, {PixelOut}},
    {Value::ViewId, "SV_ViewID", UInt, 1, kPlainInputs, {}, {}, 61},
    {Value::Barycentrics, "SV_Barycentrics", Float, 3, {PixelIn}, {}, {}, 61},
    {Value::CullPrimitive, "SV_CullPrimitive", Bool, 1, {PixelIn, MeshPrimitiveOut}},
};

constexpr SystemValueInfo kVulkanBuiltins[] = {
    {Value::PointSize, "PointSize", Float, 1, kPositions},
    {Value::HelperInvocation, "HelperInvocation", Bool, 1, {PixelIn}},
    {Value::StartVertexLocation, "BaseVertex", UInt, 1, {VertexIn}},
    {Value::StartInstanceLocation, "BaseInstance", UInt, 1, {VertexIn}},
    {Value::DrawIndex, "DrawIndex", UInt, 1, {VertexIn, MeshIn, AmplificationIn}},
    {Value::DeviceIndex, "DeviceIndex", UInt, 1, kPlainInputs | kThreads},
    {Value::ViewportMask, "ViewportMaskNV", UInt, 1, {MeshPrimitiveOut}},
};

}  // namespace

std::string describe(SignaturePoint point) {
  static constexpr const char* kNames[] = {"a vertex shader's input",
                                           "a vertex shader's output",
                                           "a hull shader's input outside its patch",
                                           "a hull shader's input control point",
                                           "a hull shader's output control point",
                                           "a patch constant function's input outside its patches",
                                           "a patch constant",
                                           "a domain shader's input outside its patch",
                                           "a domain shader's input control point",
                                           "a domain shader's output",
                                           "a geometry shader's input outside its primitive",
                                           "a geometry shader's input vertex",
                                           "a geometry shader's output",
                                           "a pixel shader's input",
                                           "a pixel shader's output",
                                           "a compute shader's input",
                                           "a mesh shader's input",
                                           "a mesh shader's vertex",
                                           "a mesh shader's primitive",
                                           "an amplification shader's input"};
  return kNames[static_cast<unsigned>(point)];
}

bool isOutput(SignaturePoint point) {
  return (kVertexOutputs | PointSet{HullPointOut, PatchOut, PixelOut, MeshVertexOut, MeshPrimitiveOut}).has(point);
}

bool takesUserSemantics(SignaturePoint point) {
  return !(kThreads | PointSet{HullIn, PatchIn, GeometryIn, PixelOut}).has(point);
}

llvm::ArrayRef<SystemValueInfo> systemValues() { return kSystemValues; }

const SystemValueInfo* findSystemValue(llvm::StringRef semantic) {
  if (!semantic.starts_with_insensitive("SV_")) return nullptr;
  for (const SystemValueInfo& info : kSystemValues)
    if (semantic.equals_insensitive(info.name)) return &info;
  return nullptr;
}

bool isCarried(llvm::StringRef semantic) {
  const SystemValueInfo* info = findSystemValue(semantic);
  return info && info->carried.bits != 0;
}

const SystemValueInfo* findVulkanBuiltin(llvm::StringRef name) {
  for (const SystemValueInfo& info : kVulkanBuiltins)
    if (name == info.name) return &info;
  return nullptr;
}

const SystemValueInfo& infoOf(ir::SystemValue value) {
  for (const SystemValueInfo& info : kSystemValues)
    if (info.value == value) return info;
  for (const SystemValueInfo& info : kVulkanBuiltins)
    if (info.value == value) return info;
  internalError("a system value has no row in the table");
}

llvm::StringRef modernSemantic(llvm::StringRef semantic, SignaturePoint point) {
  if (point == VertexOut && semantic.equals_insensitive("POSITION")) return "SV_Position";
  if (point == PixelIn && semantic.equals_insensitive("VPOS")) return "SV_Position";
  if (point == PixelOut && semantic.equals_insensitive("COLOR")) return "SV_Target";
  if (point == PixelOut && semantic.equals_insensitive("DEPTH")) return "SV_Depth";
  return semantic;
}

Semantic Semantic::parse(llvm::StringRef text) {
  // Half the range, so that adding the rows of an array cannot wrap.
  constexpr uint32_t kLargestIndex = INT32_MAX;
  Semantic semantic{text.rtrim("0123456789")};
  const llvm::StringRef digits = text.drop_front(semantic.name.size());
  if (!digits.empty() && (digits.getAsInteger(10, semantic.index) || semantic.index > kLargestIndex))
    semantic.index = kLargestIndex;
  return semantic;
}

std::string describe(const Semantic& semantic) {
  return semantic.name.str() + (semantic.index == 0 ? "" : std::to_string(semantic.index));
}

}  // namespace hlsl2x::link
