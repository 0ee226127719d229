// The operations that only some stages have: barriers, streams, meshes and rays.
#include "target/dxil/emitter.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::Intrinsic;
using llvm::Value;

/// A value of the current ray or of a ray query, read one scalar at a time.
struct RayValue {
  Intrinsic intrinsic;
  Op op;
  Op committedOp = Op::None;
};

#define SAME(name) {Intrinsic::name, Op::name}
#define OF_HIT(name) {Intrinsic::Query##name, Op::Candidate##name, Op::Committed##name}
// clang-format off
constexpr RayValue kRayValues[] = {
    SAME(IgnoreHit), SAME(AcceptHitAndEndSearch), SAME(DispatchRaysIndex), SAME(DispatchRaysDimensions),
    SAME(WorldRayOrigin), SAME(WorldRayDirection), SAME(RayTMin), SAME(RayTCurrent), SAME(RayFlags),
    SAME(ObjectRayOrigin), SAME(ObjectRayDirection), SAME(PrimitiveIndex), SAME(InstanceId), SAME(InstanceIndex),
    SAME(GeometryIndex), SAME(HitKind), SAME(ObjectToWorld), SAME(WorldToObject),
    SAME(QueryProceed), SAME(QueryAbort), SAME(QueryCommitTriangle), SAME(QueryCommitProcedural), SAME(QueryRayFlags),
    SAME(QueryRayTMin), SAME(QueryWorldRayOrigin), SAME(QueryWorldRayDirection),
    {Intrinsic::QueryNonOpaque, Op::CandidateNonOpaque},
    {Intrinsic::QueryHitType, Op::CandidateType, Op::CommittedStatus},
    OF_HIT(RayT), OF_HIT(InstanceIndex), OF_HIT(InstanceId), OF_HIT(HitGroupOffset), OF_HIT(GeometryIndex),
    OF_HIT(PrimitiveIndex), OF_HIT(ObjectRayOrigin), OF_HIT(ObjectRayDirection), OF_HIT(ObjectToWorld),
    OF_HIT(WorldToObject), OF_HIT(Barycentrics), OF_HIT(FrontFace),
};
// clang-format on
#undef SAME
#undef OF_HIT

}  // namespace

void Emitter::barrier(const ir::Expr& use) {
  enum Mode : uint32_t { kNothing = 0, kSync = 1, kUavOnDevice = 2, kUavInGroup = 4, kGroupShared = 8 };
  const uint64_t memory = use.operand(0)->value.bits;
  const uint64_t scope = use.operand(1)->value.bits;
  uint32_t mode = (scope & ir::kGroupSync) ? kSync : kNothing;
  if (memory & ir::kUavMemory) mode |= (scope & ir::kDeviceScope) ? kUavOnDevice : kUavInGroup;
  // A barrier must order some memory.
  if ((memory & ir::kGroupSharedMemory) || mode == kSync) mode |= kGroupShared;
  if (!entry_->shader.hasThreadGroup() && calls_ == Calls::Inlined) {
    if (mode & kSync) refuse(diag::GroupBarrier, entry_->shader.stage());
    mode = (memory & ir::kUavMemory) ? kUavOnDevice : kNothing;
  }
  if (mode != 0) operation(Op::Barrier, {i32(mode)});
}

Value* Emitter::isHelperLane() {
  if (program_.shaderModel() >= 66 || calls_ == Calls::Kept) return operation(Op::IsHelperLane, {});
  if (helperFlag_) return builder_.CreateLoad(builder_.getInt1Ty(), helperFlag_);
  return builder_.getFalse();
}

std::optional<Scalars> Emitter::stageIntrinsic(const ir::Expr& use) {
  switch (use.intrinsic) {
    case Intrinsic::EvaluateAtSample:
    case Intrinsic::EvaluateAtCentroid:
    case Intrinsic::EvaluateSnapped:
    case Intrinsic::AttributeAtVertex: return interpolate(use);
    case Intrinsic::TargetSampleCount: return Scalars{operation(Op::TargetSampleCount, {})};
    case Intrinsic::TargetSamplePosition: return extract(operation(Op::TargetSamplePosition, value(use.operand(0))), 2);
    case Intrinsic::IsHelperLane: return Scalars{isHelperLane()};
    case Intrinsic::Barrier: barrier(use); break;
    case Intrinsic::EmitVertex: operation(Op::EmitStream, {i8(use.operand(0)->value.bits)}); break;
    case Intrinsic::EndPrimitive: operation(Op::CutStream, {i8(use.operand(0)->value.bits)}); break;
    case Intrinsic::SetMeshOutputCounts:
      operation(Op::SetMeshOutputCounts, {scalar(use.operand(0)), scalar(use.operand(1))});
      break;
    default: return rayIntrinsic(use);
  }
  return Scalars();
}

/// Also DispatchMesh, which passes its payload as rays do.
std::optional<Scalars> Emitter::rayIntrinsic(const ir::Expr& use) {
  const auto* known = llvm::find_if(kRayValues, [&](const RayValue& row) { return use.is(row.intrinsic); });
  Op op = use.is(Intrinsic::DispatchMesh) ? Op::DispatchMesh
          : use.is(Intrinsic::TraceRay)   ? Op::TraceRay
          : use.is(Intrinsic::CallShader) ? Op::CallShader
          : use.is(Intrinsic::ReportHit)  ? Op::ReportHit
          : use.is(Intrinsic::QueryTrace) ? Op::QueryTrace
          : known != std::end(kRayValues) ? known->op
                                          : Op::None;
  if (op == Op::None) return std::nullopt;
  llvm::ArrayRef<ir::Expr*> given = use.operands;
  if (known != std::end(kRayValues) && known->committedOp != Op::None && given.consume_back()->value.bits != 0)
    op = known->committedOp;

  Scalars operands;
  llvm::Type* payload = nullptr;
  for (const ir::Expr* operand : given) {
    if (operand->type->isResource()) {
      operands.push_back(handle(operand).value);
    } else if (operand->type->isStruct()) {
      const Place record = place(operand);
      payload = record.record;
      operands.push_back(record.slots.front());
    } else {
      operands.append(value(operand));
    }
  }
  const ir::Type* type = use.type;
  if (type->components() == 1) {
    Value* result = operation(op, operands, payload);
    return type->isVoid() ? Scalars() : Scalars{result};
  }
  // The operations give a 3x4 matrix, of which the tree's is the transpose.
  Scalars result;
  for (unsigned i = 0; i < type->components(); ++i) {
    Scalars selected = operands;
    if (type->isMatrix()) selected.push_back(i32(i % type->columns));
    selected.push_back(i8(type->isMatrix() ? i / type->columns : i));
    result.push_back(operation(op, selected));
  }
  return result;
}

}  // namespace hlsl2x::dxil
