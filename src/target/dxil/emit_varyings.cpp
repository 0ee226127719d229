// A stage's inputs and outputs: the elements of its signatures, and its system values.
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
    Value* vertex = index(use.operand(1));
    const auto at = [&](uint64_t corner) { return loadVarying(input, Op::AttributeAtVertex, i8(corner)); };
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(vertex)) {
      if (known->getZExtValue() > 2) refuse(diag::NotConstant, "the vertex", 0, 2);
      return at(known->getZExtValue());
    }
    const Scalars corners[] = {at(0), at(1), at(2)};
    Scalars result;
    for (const auto [first, second, third] : llvm::zip(corners[0], corners[1], corners[2]))
      result.push_back(pick(vertex, {first, second, third}));
    return result;
  }
  // A flat input is the same all over the pixel.
  if (isFlat) return loadVarying(input);
  if (element.kind == SemanticKind::Position) refuse(diag::BadInterpolant, name, "not SV_Position");
  if (use.is(Intrinsic::EvaluateAtCentroid)) return loadVarying(input, Op::EvalCentroid);
  return loadVarying(input, use.is(Intrinsic::EvaluateAtSample) ? Op::EvalSampleIndex : Op::EvalSnapped,
                     value(use.operand(1)));
}

}  // namespace hlsl2x::dxil
