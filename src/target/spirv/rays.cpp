// Ray-tracing shaders and ray queries. Flags, hit kinds and statuses have the same values as Direct3D's.
#include "target/spirv/intrinsics.h"
#include "target/vulkan/reordering.h"

namespace hlsl2x::spirv {
namespace {

using ir::Expr;
using ir::Intrinsic;

constexpr uint32_t kSkipFlags = SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask;

SpvBuiltIn builtInOf(Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::DispatchRaysIndex: return SpvBuiltInLaunchIdKHR;
    case Intrinsic::DispatchRaysDimensions: return SpvBuiltInLaunchSizeKHR;
    case Intrinsic::WorldRayOrigin: return SpvBuiltInWorldRayOriginKHR;
    case Intrinsic::WorldRayDirection: return SpvBuiltInWorldRayDirectionKHR;
    case Intrinsic::RayTMin: return SpvBuiltInRayTminKHR;
    case Intrinsic::RayTCurrent: return SpvBuiltInRayTmaxKHR;
    case Intrinsic::RayFlags: return SpvBuiltInIncomingRayFlagsKHR;
    case Intrinsic::ObjectRayOrigin: return SpvBuiltInObjectRayOriginKHR;
    case Intrinsic::ObjectRayDirection: return SpvBuiltInObjectRayDirectionKHR;
    case Intrinsic::PrimitiveIndex: return SpvBuiltInPrimitiveId;
    case Intrinsic::InstanceId: return SpvBuiltInInstanceCustomIndexKHR;
    case Intrinsic::InstanceIndex: return SpvBuiltInInstanceId;
    case Intrinsic::GeometryIndex: return SpvBuiltInRayGeometryIndexKHR;
    case Intrinsic::HitKind: return SpvBuiltInHitKindKHR;
    case Intrinsic::ObjectToWorld: return SpvBuiltInObjectToWorldKHR;
    case Intrinsic::WorldToObject: return SpvBuiltInWorldToObjectKHR;
    default: return SpvBuiltInMax;
  }
}

/// The instruction that takes the query, and then the intrinsic's other operands.
SpvOp queryInstruction(Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::QueryTrace: return SpvOpRayQueryInitializeKHR;
    case Intrinsic::QueryProceed: return SpvOpRayQueryProceedKHR;
    case Intrinsic::QueryAbort: return SpvOpRayQueryTerminateKHR;
    case Intrinsic::QueryCommitTriangle: return SpvOpRayQueryConfirmIntersectionKHR;
    case Intrinsic::QueryCommitProcedural: return SpvOpRayQueryGenerateIntersectionKHR;
    case Intrinsic::QueryNonOpaque: return SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR;
    case Intrinsic::QueryRayFlags: return SpvOpRayQueryGetRayFlagsKHR;
    case Intrinsic::QueryRayTMin: return SpvOpRayQueryGetRayTMinKHR;
    case Intrinsic::QueryWorldRayOrigin: return SpvOpRayQueryGetWorldRayOriginKHR;
    case Intrinsic::QueryWorldRayDirection: return SpvOpRayQueryGetWorldRayDirectionKHR;
    case Intrinsic::QueryHitType: return SpvOpRayQueryGetIntersectionTypeKHR;
    case Intrinsic::QueryRayT: return SpvOpRayQueryGetIntersectionTKHR;
    case Intrinsic::QueryInstanceIndex: return SpvOpRayQueryGetIntersectionInstanceIdKHR;
    case Intrinsic::QueryInstanceId: return SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR;
    case Intrinsic::QueryHitGroupOffset: return SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR;
    case Intrinsic::QueryGeometryIndex: return SpvOpRayQueryGetIntersectionGeometryIndexKHR;
    case Intrinsic::QueryPrimitiveIndex: return SpvOpRayQueryGetIntersectionPrimitiveIndexKHR;
    case Intrinsic::QueryObjectRayOrigin: return SpvOpRayQueryGetIntersectionObjectRayOriginKHR;
    case Intrinsic::QueryObjectRayDirection: return SpvOpRayQueryGetIntersectionObjectRayDirectionKHR;
    case Intrinsic::QueryObjectToWorld: return SpvOpRayQueryGetIntersectionObjectToWorldKHR;
    case Intrinsic::QueryWorldToObject: return SpvOpRayQueryGetIntersectionWorldToObjectKHR;
    case Intrinsic::QueryBarycentrics: return SpvOpRayQueryGetIntersectionBarycentricsKHR;
    case Intrinsic::QueryFrontFace: return SpvOpRayQueryGetIntersectionFrontFaceKHR;
    default: return SpvOpNop;
  }
}

/// The flags of a ray, with those that its query's type always has.
Id rayFlags(FunctionWriter& w, const Expr* flags, const ir::Object& query = {}) {
  const uint32_t always = query.parameter;
  const std::optional<int64_t> known = ir::evaluateInteger(flags);
  const uint32_t certain = static_cast<uint32_t>(known.value_or(0)) | always;
  if (certain & kSkipFlags) w.features.require(SpvCapabilityRayTraversalPrimitiveCullingKHR);
  if ((certain & ir::kForceMicromapTwoState) || (!known && query.allowsMicromaps))
    w.features.require(SpvCapabilityRayTracingOpacityMicromapEXT);
  if (query.allowsMicromaps && w.features.enableMicromapsInQueries())
    w.written.modes.push_back(
        {SpvOpExecutionModeId, {vulkan::kModeOpacityMicromap, w.types.constant(ir::boolType(), ir::Scalar{1})}});
  if (known) return w.types.u32(certain);
  const Id given = w.value(flags);
  return always == 0 ? given : w.op(SpvOpBitwiseOr, ir::uintType(), {given, w.types.u32(always)});
}

Id queryOperation(FunctionWriter& w, const Expr& use, SpvOp opcode) {
  const Expr* query = use.operand(0);
  WordList operands{w.pointerTo(w.place(query))};
  for (const Expr* operand : use.operands.drop_front()) {
    if (use.is(Intrinsic::QueryTrace) && operand == use.operand(2))
      operands.push_back(rayFlags(w, operand, query->type->object));
    else if (operand->type == ir::boolType())
      operands.push_back(w.types.u32(operand->value.bits ? SpvRayQueryIntersectionRayQueryCommittedIntersectionKHR
                                                         : SpvRayQueryIntersectionRayQueryCandidateIntersectionKHR));
    else
      operands.push_back(w.value(operand));
  }
  if (use.type->isVoid()) {
    w.effect(opcode, operands);
    return 0;
  }
  const Id result = w.op(opcode, use.type, operands);
  return use.is(Intrinsic::QueryNonOpaque) ? w.op(SpvOpLogicalNot, use.type, {result}) : result;
}

Id traceRay(FunctionWriter& w, const Expr& use) {
  WordList operands{w.value(use.operand(0)), rayFlags(w, use.operand(1))};
  for (const Expr* operand : use.operands.drop_front(2).drop_back()) operands.push_back(w.value(operand));
  operands.push_back(w.place(use.operands.back()).base);
  w.effect(SpvOpTraceRayKHR, operands);
  return 0;
}

Id hitObjectOperation(FunctionWriter& w, const Expr& use) {
  w.features.requireReordering();
  const vulkan::HitInstruction instruction = vulkan::hitInstruction(w.state.context, use);
  const Expr* flags = use.is(Intrinsic::HitObjectTraceRay)   ? use.operand(2)
                      : use.is(Intrinsic::HitObjectMakeMiss) ? use.operand(1)
                                                             : nullptr;
  WordList operands;
  for (const Expr* operand : instruction.operands) {
    const bool isPointer = operand->type->isRayState() || (operand->is(ir::ExprKind::Variable) &&
                                                           isOneOf(operand->variable->storage, ir::Storage::RayPayload,
                                                                   ir::Storage::HitObjectAttribute));
    operands.push_back(isPointer          ? w.pointerTo(w.place(operand))
                       : operand == flags ? rayFlags(w, flags)
                                          : w.value(operand));
  }
  if (!use.type->isVoid()) return w.op(instruction.opcode, use.type, operands);
  w.effect(instruction.opcode, operands);
  return 0;
}

}  // namespace

std::optional<Id> writeRayOperation(FunctionWriter& w, const Expr& use) {
  if (use.is(ir::Family::HitObject)) return hitObjectOperation(w, use);
  if (const SpvBuiltIn which = builtInOf(use.intrinsic); which != SpvBuiltInMax) return w.readBuiltIn(which, use.type);
  if (const SpvOp opcode = queryInstruction(use.intrinsic)) return queryOperation(w, use, opcode);
  switch (use.intrinsic) {
    case Intrinsic::TraceRay: return traceRay(w, use);
    case Intrinsic::CallShader:
      w.effect(SpvOpExecuteCallableKHR, {w.value(use.operand(0)), w.place(use.operand(1)).base});
      return 0;
    case Intrinsic::ReportHit:
      return w.op(SpvOpReportIntersectionKHR, use.type, {w.value(use.operand(0)), w.value(use.operand(1))});
    case Intrinsic::IgnoreHit: w.endBlock(SpvOpIgnoreIntersectionKHR); return 0;
    case Intrinsic::AcceptHitAndEndSearch: w.endBlock(SpvOpTerminateRayKHR); return 0;
    default: return std::nullopt;
  }
}

}  // namespace hlsl2x::spirv
