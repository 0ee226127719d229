#include "target/dxil/emit/stage_io.h"

#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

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

}  // namespace

void StageIo::beginWrapper() {
  helperFlag_ = nullptr;
  if (!code_.tree().hasIntrinsic(ir::Intrinsic::IsHelperLane) || code_.program.shaderModel >= kShaderModel6_6 ||
      code_.shader().stage() != Stage::Pixel || code_.calls == Calls::Kept)
    return;
  helperFlag_ = code_.newLocal(code_.getInt1Ty(), "isHelper");
  code_.CreateStore(code_.CreateIsNull(code_.operation(Op::Coverage, {})), helperFlag_);
}

Scalars StageIo::systemValue(const ir::Variable& variable) {
  Scalars values = types_.zeros(variable.type);
  const SystemValue which = variable.varying->systemValue;
  // A culled primitive has no pixels.
  if (which == SystemValue::CullPrimitive) return values;
  const Op op = readerOf(which);
  if (op == Op::None) code_.program.context.diagnostics.fatal(variable.range, diag::Unsupported, "this input");
  const ScalarKind kind = variable.type->withoutArrays()->scalar;
  if (op == Op::DomainLocation) {
    const size_t axes = code_.shader().entry->inputPrimitive == ir::Primitive::Quad ? 2 : 3;
    for (unsigned i = 0; i < std::min(values.size(), axes); ++i)
      values[i] = code_.convert(code_.operation(op, {code_.i8(i)}), ScalarKind::Float, kind);
    return values;
  }
  const bool hasAxes = op == Op::ThreadId || op == Op::GroupId || op == Op::ThreadIdInGroup;
  for (unsigned i = 0; i < std::min<size_t>(values.size(), 3); ++i)
    values[i] =
        code_.convert(hasAxes ? code_.operation(op, {code_.i32(i)}) : code_.operation(op, {}), ScalarKind::UInt, kind);
  return values;
}

/// The element, row and column.
Scalars StageIo::signatureAddress(const Place& place, uint32_t position) {
  const ElementId id = code_.shader().signatures.ids.at(place.variable);
  Value* column = code_.i8(position % kRowComponents);
  if (code_.shader().signatures[id].packing == Packing::Target)
    return {code_.i32(id.index + position / kRowComponents), code_.i32(0), column};
  const Offset offset = place.offset.at(id.firstRow * kRowComponents + position);
  return {code_.i32(id.index), code_.materialise(offset, kRowComponents), column};
}

Scalars StageIo::loadVarying(const Place& place, Op op, ScalarList extra) {
  const bool isOutput = place.variable->storage == ir::Storage::Output;
  if (isOutput && (code_.shader().stage() != Stage::Hull || !place.outer))
    code_.refuse(diag::OutputRead, place.variable->varying->semantic);
  const ElementId id = code_.shader().signatures.ids.at(place.variable);
  Value* vertex = place.outer ? place.outer : code_.absent(code_.getInt32Ty());
  if (op == Op::None && id.signature == SignatureKind::PatchOrPrimitive) {
    op = Op::LoadPatchConstant;
  } else if (op == Op::None) {
    op = isOutput ? Op::LoadOutputControlPoint : Op::LoadInput;
    extra = vertex;
  }
  const ScalarKind carried = code_.shader().signatures[id].scalar;
  Scalars values;
  for (uint32_t position : place.positions()) {
    Scalars operands = signatureAddress(place, position);
    llvm::append_range(operands, extra);
    values.push_back(code_.convert(code_.operation(op, operands, code_.typeOf(carried)), carried, place.type->scalar));
  }
  return values;
}

void StageIo::storeVarying(const Place& place, ScalarList values) {
  if (place.variable->varying->systemValue == SystemValue::PrimitiveIndices) {
    if (values.size() != place.variable->type->element->components() || place.column)
      code_.refuse(diag::PartialIndices);
    Scalars operands = {place.outer, code_.i32(0), code_.i32(0), code_.i32(0)};
    for (const auto [position, vertex] : llvm::zip(place.positions(), values))
      operands[1 + position] = code_.convert(vertex, place.type->scalar, ScalarKind::UInt);
    code_.operation(Op::EmitIndices, operands);
    return;
  }
  const auto storeAll = [&](unsigned column) {
    for (const auto [position, component] : llvm::zip(place.positions(), values))
      storeOutput(place, position + column, component);
  };
  if (!place.column) return storeAll(0);
  // The operation takes only a constant column.
  const Signatures& signatures = code_.shader().signatures;
  for (unsigned column = 0; column < signatures[signatures.ids.at(place.variable)].columns; ++column) {
    llvm::BasicBlock* then = code_.newBlock("then");
    llvm::BasicBlock* after = code_.newBlock("endif");
    code_.CreateCondBr(code_.CreateICmpEQ(place.column, code_.i32(column)), then, after);
    code_.startBlock(then);
    storeAll(column);
    code_.jump(after);
    code_.startBlock(after);
  }
}

void StageIo::storeOutput(const Place& place, uint32_t position, Value* value) {
  const ElementId id = code_.shader().signatures.ids.at(place.variable);
  const ScalarKind declared = code_.shader().signatures[id].scalar;
  Scalars operands = signatureAddress(place, position);
  operands.push_back(
      code_.convert(value, place.type->scalar, declared == ScalarKind::Bool ? ScalarKind::UInt : declared));
  llvm::Type* type = operands.back()->getType();
  const bool isThird = id.signature == SignatureKind::PatchOrPrimitive;
  if (code_.shader().stage() != Stage::Mesh) {
    code_.operation(isThird ? Op::StorePatchConstant : Op::StoreOutput, operands, type);
    return;
  }
  operands.push_back(place.outer);
  code_.operation(isThird ? Op::StorePrimitiveOutput : Op::StoreVertexOutput, operands, type);
}

void StageIo::barrier(const ir::Expr& use) {
  enum Mode : uint32_t { kNothing = 0, kSync = 1, kUavOnDevice = 2, kUavInGroup = 4, kGroupShared = 8 };
  const uint64_t memory = use.operand(0)->value.bits;
  const uint64_t scope = use.operand(1)->value.bits;
  if (scope & ir::kReorderScope) {
    if (memory & ir::kUavMemory)
      code_.operation(Op::ReorderBarrier, {code_.i32(ir::kUavMemory), code_.i32(ir::kReorderScope)});
    if (!(scope & (ir::kGroupSync | ir::kGroupScope | ir::kDeviceScope))) return;
  }
  uint32_t mode = (scope & ir::kGroupSync) ? kSync : kNothing;
  if (memory & ir::kUavMemory) mode |= (scope & ir::kDeviceScope) ? kUavOnDevice : kUavInGroup;
  // A barrier must order some memory.
  if ((memory & ir::kGroupSharedMemory) || mode == kSync) mode |= kGroupShared;
  if (!code_.shader().hasThreadGroup() && code_.shader().stage() != Stage::Library && code_.calls == Calls::Inlined) {
    if (mode & kSync) code_.refuse(diag::GroupBarrier, code_.shader().stage());
    mode = (memory & ir::kUavMemory) ? kUavOnDevice : kNothing;
  }
  if (mode != 0) code_.operation(Op::Barrier, {code_.i32(mode)});
}

Value* StageIo::isHelperLane() {
  if (code_.shader().stage() == Stage::Library)
    code_.requireModel(kShaderModel6_6, "IsHelperLane in an exported function");
  if (code_.program.shaderModel >= kShaderModel6_6 || code_.calls == Calls::Kept)
    return code_.operation(Op::IsHelperLane, {});
  if (helperFlag_) return code_.CreateLoad(code_.getInt1Ty(), helperFlag_);
  return code_.getFalse();
}

void StageIo::discard() {
  if (helperFlag_) code_.CreateStore(code_.getTrue(), helperFlag_);
  code_.operation(Op::Discard, {code_.getTrue()});
}

}  // namespace hlsl2x::dxil
