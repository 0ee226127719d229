// Signatures, system values, and the operations that belong to one stage.
#include "ir/queries.h"
#include "target/dxil/emitter.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::Intrinsic;
using ir::ScalarKind;
using ir::SystemValue;
using llvm::Value;

Op readerOf(SystemValue value) {
  switch (value) {
    case SystemValue::DispatchThreadId: return Op::ThreadId;
    case SystemValue::GroupId: return Op::GroupId;
    case SystemValue::GroupThreadId: return Op::ThreadIdInGroup;
    case SystemValue::GroupIndex: return Op::FlatThreadIdInGroup;
    case SystemValue::PrimitiveId: return Op::PrimitiveId;
    case SystemValue::GsInstanceId: return Op::GsInstanceId;
    case SystemValue::OutputControlPointId: return Op::OutputControlPointId;
    case SystemValue::DomainLocation: return Op::DomainLocation;
    case SystemValue::SampleIndex: return Op::SampleIndex;
    case SystemValue::Coverage: return Op::Coverage;
    case SystemValue::InnerCoverage: return Op::InnerCoverage;
    case SystemValue::ViewId: return Op::ViewId;
    case SystemValue::StartVertexLocation: return Op::StartVertexLocation;
    case SystemValue::StartInstanceLocation: return Op::StartInstanceLocation;
    default: return Op::None;
  }
}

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

Place Emitter::varyingPlace(const ir::Variable& variable) {
  const bool isInput = variable.storage == ir::Storage::Input;
  if (!entry_->shader.signatures.ids.contains(&variable)) {
    if (isInput) return placeOf(variable.type, systemValue(variable));
    if (variable.varying->systemValue != SystemValue::PrimitiveIndices)
      program_.context.diagnostics.fatal(variable.range, diag::Unsupported, "this output");
  }
  Place result;
  result.kind = Place::Kind::Varying;
  result.variable = &variable;
  result.isImmutable = isInput;
  result.rowMajor = variable.varying->rowMajor;
  enter(result, variable.type);
  return result;
}

Scalars Emitter::systemValue(const ir::Variable& variable) {
  Scalars values = zeros(variable.type);
  const SystemValue which = variable.varying->systemValue;
  // A culled primitive has no pixels.
  if (which == SystemValue::CullPrimitive) return values;
  const Op op = readerOf(which);
  if (op == Op::None) program_.context.diagnostics.fatal(variable.range, diag::Unsupported, "this input");
  const ScalarKind kind = variable.type->withoutArrays()->scalar;
  if (op == Op::DomainLocation) {
    const size_t axes = entry_->shader.entry->inputPrimitive == ir::Primitive::Quad ? 2 : 3;
    for (unsigned i = 0; i < std::min(values.size(), axes); ++i)
      values[i] = convert(operation(op, {i8(i)}), ScalarKind::Float, kind);
    return values;
  }
  const bool hasAxes = op == Op::ThreadId || op == Op::GroupId || op == Op::ThreadIdInGroup;
  for (unsigned i = 0; i < std::min<size_t>(values.size(), 3); ++i)
    values[i] = convert(hasAxes ? operation(op, {i32(i)}) : operation(op, {}), ScalarKind::UInt, kind);
  return values;
}

/// The element, row and column.
Scalars Emitter::signatureAddress(const Place& place, uint32_t position) {
  const ElementId id = entry_->shader.signatures.ids.at(place.variable);
  Value* column = i8(position % kRowComponents);
  if (entry_->shader.signatures[id].packing == Packing::Target)
    return {i32(id.index + position / kRowComponents), i32(0), column};
  const Offset offset = place.offset.at(id.firstRow * kRowComponents + position);
  return {i32(id.index), materialise(offset, kRowComponents), column};
}

Scalars Emitter::loadVarying(const Place& place, Op op, ScalarList extra) {
  const bool isOutput = place.variable->storage == ir::Storage::Output;
  if (isOutput && (entry_->shader.stage() != Stage::Hull || !place.outer))
    refuse(diag::OutputRead, place.variable->varying->semantic);
  const ElementId id = entry_->shader.signatures.ids.at(place.variable);
  Value* vertex = place.outer ? place.outer : absent(builder_.getInt32Ty());
  if (op == Op::None && id.signature == SignatureKind::PatchOrPrimitive) {
    op = Op::LoadPatchConstant;
  } else if (op == Op::None) {
    op = isOutput ? Op::LoadOutputControlPoint : Op::LoadInput;
    extra = vertex;
  }
  const ScalarKind carried = entry_->shader.signatures[id].scalar;
  Scalars values;
  for (uint32_t position : place.positions()) {
    Scalars operands = signatureAddress(place, position);
    llvm::append_range(operands, extra);
    values.push_back(convert(operation(op, operands, typeOf(carried)), carried, place.type->scalar));
  }
  return values;
}

void Emitter::storeVarying(const Place& place, ScalarList values) {
  if (place.variable->varying->systemValue == SystemValue::PrimitiveIndices) {
    if (values.size() != place.variable->type->element->components() || place.column) refuse(diag::PartialIndices);
    Scalars operands = {place.outer, i32(0), i32(0), i32(0)};
    for (const auto [position, vertex] : llvm::zip(place.positions(), values))
      operands[1 + position] = convert(vertex, place.type->scalar, ScalarKind::UInt);
    operation(Op::EmitIndices, operands);
    return;
  }
  const auto storeAll = [&](unsigned column) {
    for (const auto [position, component] : llvm::zip(place.positions(), values))
      storeOutput(place, position + column, component);
  };
  if (!place.column) return storeAll(0);
  // The operation takes only a constant column.
  const Signatures& signatures = entry_->shader.signatures;
  for (unsigned column = 0; column < signatures[signatures.ids.at(place.variable)].columns; ++column) {
    llvm::BasicBlock* then = newBlock("then");
    llvm::BasicBlock* after = newBlock("endif");
    builder_.CreateCondBr(builder_.CreateICmpEQ(place.column, i32(column)), then, after);
    startBlock(then);
    storeAll(column);
    jump(after);
    startBlock(after);
  }
}

void Emitter::storeOutput(const Place& place, uint32_t position, Value* value) {
  const ElementId id = entry_->shader.signatures.ids.at(place.variable);
  const ScalarKind declared = entry_->shader.signatures[id].scalar;
  Scalars operands = signatureAddress(place, position);
  operands.push_back(convert(value, place.type->scalar, declared == ScalarKind::Bool ? ScalarKind::UInt : declared));
  llvm::Type* type = operands.back()->getType();
  const bool isThird = id.signature == SignatureKind::PatchOrPrimitive;
  if (entry_->shader.stage() != Stage::Mesh) {
    operation(isThird ? Op::StorePatchConstant : Op::StoreOutput, operands, type);
    return;
  }
  operands.push_back(place.outer);
  operation(isThird ? Op::StorePrimitiveOutput : Op::StoreVertexOutput, operands, type);
}

Scalars Emitter::interpolate(const ir::Expr& use) {
  const Place input = place(use.operand(0));
  const char* name = ir::infoOf(use.intrinsic).name;
  if (input.kind != Place::Kind::Varying) refuse(diag::BadInterpolant, name, "interpolated");
  const Element& element = entry_->shader.signatures[entry_->shader.signatures.ids.at(input.variable)];
  const bool isFlat = element.interpolation == InterpolationMode::Constant;
  if (use.is(Intrinsic::AttributeAtVertex)) {
    if (!isFlat) refuse(diag::BadInterpolant, name, "'nointerpolation'");
    const auto* vertex = llvm::dyn_cast<llvm::ConstantInt>(index(use.operand(1)));
    if (!vertex || vertex->getZExtValue() > 2) refuse(diag::NotConstant, "the vertex", 0, 2);
    return loadVarying(input, Op::AttributeAtVertex, i8(vertex->getZExtValue()));
  }
  // A flat input is the same all over the pixel.
  if (isFlat) return loadVarying(input);
  if (element.kind == SemanticKind::Position) refuse(diag::BadInterpolant, name, "not SV_Position");
  if (use.is(Intrinsic::EvaluateAtCentroid)) return loadVarying(input, Op::EvalCentroid);
  return loadVarying(input, use.is(Intrinsic::EvaluateAtSample) ? Op::EvalSampleIndex : Op::EvalSnapped,
                     value(use.operand(1)));
}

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
