#include "target/dxil/stage_sets.h"

#include "target/dxil/operations.h"

namespace hlsl2x::dxil {
namespace {

template <typename... Stages>
StageSet inFunctionsOr(Stages... stages) {
  return (setOf(Stage::Library) | ... | setOf(stages));
}

StageSet withThreadGroup() { return inFunctionsOr(Stage::Compute, Stage::Amplification, Stage::Mesh, Stage::Node); }

StageSet stagesOfRayOperation(Op op) {
  const StageSet withHit = inFunctionsOr(Stage::Intersection, Stage::AnyHit, Stage::ClosestHit);
  const StageSet tracing = inFunctionsOr(Stage::RayGeneration, Stage::ClosestHit, Stage::Miss);
  if (roleOf(op) == Role::HitObject) return tracing;
  switch (op) {
    case Op::ReorderBarrier:
    case Op::ReorderThread: return inFunctionsOr(Stage::RayGeneration);
    case Op::IgnoreHit:
    case Op::AcceptHitAndEndSearch: return setOf(Stage::AnyHit);
    case Op::ReportHit: return inFunctionsOr(Stage::Intersection);
    case Op::TraceRay: return tracing;
    case Op::CallShader: return tracing | setOf(Stage::Callable);
    case Op::DispatchRaysIndex:
    case Op::DispatchRaysDimensions: return withHit | tracing | setOf(Stage::Callable);
    case Op::RayFlags:
    case Op::WorldRayOrigin:
    case Op::WorldRayDirection:
    case Op::RayTMin:
    case Op::RayTCurrent: return withHit | setOf(Stage::Miss);
    case Op::InstanceId:
    case Op::InstanceIndex:
    case Op::HitKind:
    case Op::ObjectRayOrigin:
    case Op::ObjectRayDirection:
    case Op::ObjectToWorld:
    case Op::WorldToObject:
    case Op::PrimitiveIndex:
    case Op::GeometryIndex: return withHit;
    default: return kAllStages;
  }
}

}  // namespace

bool synchronisesGroup(const llvm::Instruction& instruction) {
  constexpr uint32_t kOnlyUavsOnDevice = 2;
  return operationOf(&instruction) == Op::Barrier && constantOperand(instruction, 0) != kOnlyUavsOnDevice;
}

/// What only an entry point's wrapper has, such as the reading of SV_GroupID, is left out: its stage is known.
StageSet stagesOf(const llvm::Instruction& instruction) {
  const Op op = operationOf(&instruction);
  if (op == Op::None) return kAllStages;
  if (synchronisesGroup(instruction)) return withThreadGroup();
  if (takesDerivatives(op)) return withThreadGroup() | setOf(Stage::Pixel);
  switch (op) {
    case Op::QuadReadLaneAt:
    case Op::QuadReadAcross:
    case Op::QuadVote: return withThreadGroup() | setOf(Stage::Pixel);
    case Op::WriteFeedback:
    case Op::WriteFeedbackBias: return inFunctionsOr(Stage::Pixel);
    case Op::Discard:
    case Op::TargetSamplePosition:
    case Op::TargetSampleCount: return setOf(Stage::Pixel);
    case Op::SetMeshOutputCounts: return setOf(Stage::Mesh);
    case Op::DispatchMesh: return setOf(Stage::Amplification);
    // A patch constant function has these, and counts as an exported function.
    case Op::StorePatchConstant:
    case Op::OutputControlPointId: return setOf(Stage::Hull);
    case Op::LoadPatchConstant:
    case Op::LoadOutputControlPoint: return setOf(Stage::Hull) | setOf(Stage::Domain);
    case Op::PrimitiveId: return setOf(Stage::Hull) | setOf(Stage::Domain) | setOf(Stage::Geometry);
    case Op::ViewId:
      return setOf(Stage::Vertex) | setOf(Stage::Hull) | setOf(Stage::Domain) | setOf(Stage::Geometry) |
             setOf(Stage::Pixel) | setOf(Stage::Mesh);
    default: return stagesOfRayOperation(op);
  }
}

}  // namespace hlsl2x::dxil
