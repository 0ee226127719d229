// The intrinsics that only some stages have: interpolation, barriers, streams, meshes and rays.
#include "target/dxil/emit/intrinsics.h"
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

Scalars interpolate(const IntrinsicContext& cx, const ir::Expr& use) {
  CodeBuilder& code = cx.code;
  const Place input = cx.expressions.place(use.operand(0));
  const char* name = ir::infoOf(use.intrinsic).name;
  if (input.kind != Place::Kind::Varying) code.refuse(diag::BadInterpolant, name, "interpolated");
  const Element& element = code.shader().signatures[code.shader().signatures.ids.at(input.variable)];
  const bool isFlat = element.interpolation == InterpolationMode::Constant;
  if (use.is(Intrinsic::AttributeAtVertex)) {
    if (!isFlat) code.refuse(diag::BadInterpolant, name, "'nointerpolation'");
    Value* vertex = cx.expressions.index(use.operand(1));
    const auto at = [&](uint64_t corner) {
      return cx.stage.loadVarying(input, Op::AttributeAtVertex, code.i8(corner));
    };
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(vertex)) {
      if (known->getZExtValue() > 2) code.refuse(diag::NotConstant, "the vertex", 0, 2);
      return at(known->getZExtValue());
    }
    const Scalars corners[] = {at(0), at(1), at(2)};
    Scalars result;
    for (const auto [first, second, third] : llvm::zip(corners[0], corners[1], corners[2]))
      result.push_back(code.pick(vertex, {first, second, third}));
    return result;
  }
  // A flat input is the same all over the pixel.
  if (isFlat) return cx.stage.loadVarying(input);
  if (element.kind == SemanticKind::Position) code.refuse(diag::BadInterpolant, name, "not SV_Position");
  if (use.is(Intrinsic::EvaluateAtCentroid)) return cx.stage.loadVarying(input, Op::EvalCentroid);
  return cx.stage.loadVarying(input, use.is(Intrinsic::EvaluateAtSample) ? Op::EvalSampleIndex : Op::EvalSnapped,
                              cx.expressions.value(use.operand(1)));
}

/// Also DispatchMesh, which passes its payload as rays do.
std::optional<Scalars> rayIntrinsic(const IntrinsicContext& cx, const ir::Expr& use) {
  CodeBuilder& code = cx.code;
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
  llvm::Type* payload = appendRayOperands(cx, given, operands);
  const auto* flags = op == Op::TraceRay ? llvm::dyn_cast<llvm::ConstantInt>(operands[1]) : nullptr;
  if (flags && (flags->getZExtValue() & ir::kForceMicromapTwoState) != 0) code.program.mayUse(kShaderModel6_9);
  Scalars result = rayResult(code, op, operands, payload, use.type, code.getInt8Ty());
  if (op == Op::IgnoreHit || op == Op::AcceptHitAndEndSearch) {
    code.CreateUnreachable();
    code.startBlock(code.newBlock("unreachable"));
  }
  return result;
}

}  // namespace

llvm::Type* appendRayOperands(const IntrinsicContext& cx, llvm::ArrayRef<ir::Expr*> given, Scalars& operands) {
  llvm::Type* payload = nullptr;
  for (const ir::Expr* operand : given) {
    if (operand->type->isResource()) {
      operands.push_back(cx.expressions.handle(operand).value);
    } else if (operand->type->isStruct()) {
      const Place record = cx.expressions.place(operand);
      payload = record.record;
      operands.push_back(record.slots.front());
    } else if (!operand->is(ir::ExprKind::Absent)) {
      operands.append(cx.expressions.value(operand));
    }
  }
  return payload;
}

Scalars rayResult(CodeBuilder& code, Op op, const Scalars& operands, llvm::Type* record, const ir::Type* type,
                  llvm::Type* componentType) {
  if (type->components() == 1) {
    Value* result = code.operation(op, operands, record);
    return type->isVoid() ? Scalars() : Scalars{result};
  }
  // The operations give a 3x4 matrix, of which the tree's is the transpose.
  Scalars result;
  for (unsigned i = 0; i < type->components(); ++i) {
    Scalars selected = operands;
    if (type->isMatrix()) selected.push_back(code.i32(i % type->columns));
    selected.push_back(llvm::ConstantInt::get(componentType, type->isMatrix() ? i / type->columns : i));
    result.push_back(code.operation(op, selected));
  }
  return result;
}

std::optional<Scalars> stageIntrinsic(const IntrinsicContext& cx, const ir::Expr& use) {
  CodeBuilder& code = cx.code;
  switch (use.intrinsic) {
    case Intrinsic::EvaluateAtSample:
    case Intrinsic::EvaluateAtCentroid:
    case Intrinsic::EvaluateSnapped:
    case Intrinsic::AttributeAtVertex: return interpolate(cx, use);
    case Intrinsic::TargetSampleCount: return Scalars{code.operation(Op::TargetSampleCount, {})};
    case Intrinsic::TargetSamplePosition:
      return code.extract(code.operation(Op::TargetSamplePosition, cx.expressions.value(use.operand(0))), 2);
    case Intrinsic::IsHelperLane: return Scalars{cx.stage.isHelperLane()};
    case Intrinsic::Barrier: cx.stage.barrier(use); break;
    case Intrinsic::EmitVertex: code.operation(Op::EmitStream, {code.i8(use.operand(0)->value.bits)}); break;
    case Intrinsic::EndPrimitive: code.operation(Op::CutStream, {code.i8(use.operand(0)->value.bits)}); break;
    case Intrinsic::SetMeshOutputCounts:
      code.operation(Op::SetMeshOutputCounts,
                     {cx.expressions.scalar(use.operand(0)), cx.expressions.scalar(use.operand(1))});
      break;
    default: return use.is(ir::Family::HitObject) ? hitObjectIntrinsic(cx, use) : rayIntrinsic(cx, use);
  }
  return Scalars();
}

}  // namespace hlsl2x::dxil
