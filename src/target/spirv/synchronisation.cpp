// Barriers, atomics and counters.
#include "target/spirv/intrinsics.h"

namespace hlsl2x::spirv {
namespace {

using ir::Expr;
using ir::Intrinsic;
using ir::ScalarKind;
using ir::Type;

constexpr unsigned kGroupStages = ir::traits::Quads & ~ir::traits::Pixel;

SpvOp integerAtomic(Intrinsic intrinsic, bool isSigned) {
  switch (intrinsic) {
    case Intrinsic::AtomicAdd: return SpvOpAtomicIAdd;
    case Intrinsic::AtomicAnd: return SpvOpAtomicAnd;
    case Intrinsic::AtomicOr: return SpvOpAtomicOr;
    case Intrinsic::AtomicXor: return SpvOpAtomicXor;
    case Intrinsic::AtomicMin: return isSigned ? SpvOpAtomicSMin : SpvOpAtomicUMin;
    case Intrinsic::AtomicMax: return isSigned ? SpvOpAtomicSMax : SpvOpAtomicUMax;
    case Intrinsic::AtomicExchange: return SpvOpAtomicExchange;
    default: return SpvOpAtomicCompareExchange;
  }
}

/// `memory` is the type of the place, which for a byte-address buffer is an integer.
SpvOp floatAtomic(FunctionWriter& w, const Expr& use, const Type* memory) {
  const bool wide = ir::bitWidth(memory->scalar) == 64;
  const bool bits = !ir::isFloat(memory->scalar);
  if (use.is(Intrinsic::AtomicExchange)) return SpvOpAtomicExchange;
  if (use.is(Intrinsic::AtomicCompareExchange)) {
    if (!bits) w.refuse("comparing and exchanging a float outside a byte-address buffer");
    return SpvOpAtomicCompareExchange;
  }
  if (bits) w.refuse("atomic arithmetic on a float in a byte-address buffer");
  if (use.is(Intrinsic::AtomicAdd)) {
    w.features.require(wide ? SpvCapabilityAtomicFloat64AddEXT : SpvCapabilityAtomicFloat32AddEXT);
    return SpvOpAtomicFAddEXT;
  }
  w.features.require(wide ? SpvCapabilityAtomicFloat64MinMaxEXT : SpvCapabilityAtomicFloat32MinMaxEXT);
  return use.is(Intrinsic::AtomicMin) ? SpvOpAtomicFMinEXT : SpvOpAtomicFMaxEXT;
}

struct Destination {
  Id pointer;
  const Type* type;
  Id scope;
};

Destination destinationOf(FunctionWriter& w, const Expr* operand) {
  if (!operand->is(ir::ExprKind::Texel)) {
    const Place place = w.place(operand);
    const bool inGroup =
        place.storage == SpvStorageClassWorkgroup || place.storage == SpvStorageClassTaskPayloadWorkgroupEXT;
    if (place.storage == SpvStorageClassFunction || place.storage == SpvStorageClassPrivate)
      w.refuse("an atomic on a variable that only one invocation has");
    return {w.pointerTo(place), place.type, inGroup ? w.types.u32(SpvScopeWorkgroup) : w.deviceScope()};
  }
  const Place texture = w.place(operand->operand(0));
  const Type* type = ir::scalarType(ir::texelKind(texture.type));
  const Expr* sample = operand->given(3U);
  const WordList operands{w.pointerTo(texture), w.value(operand->operand(1)),
                          sample ? w.value(sample) : w.types.u32(0)};
  const Id pointer =
      w.op(SpvOpImageTexelPointer, w.assembler.pointerType(SpvStorageClassImage, w.types.of(type)), operands);
  if (texture.nonUniform) w.assembler.decorate(pointer, SpvDecorationNonUniform);
  return {pointer, type, w.deviceScope()};
}

Id atomic(FunctionWriter& w, const Expr& use) {
  const auto [pointer, type, scope] = destinationOf(w, use.operand(0));
  const ScalarKind kind = use.operand(0)->type->scalar;
  const SpvOp opcode = ir::isFloat(kind) ? floatAtomic(w, use, type) : integerAtomic(use.intrinsic, ir::isSigned(kind));
  if (ir::isInteger(type->scalar) && ir::bitWidth(type->scalar) == 64) w.features.require(SpvCapabilityInt64Atomics);

  const bool casts = type->scalar != kind;
  const Id relaxed = w.types.u32(SpvMemorySemanticsMaskNone);
  WordList operands{pointer, scope, relaxed};
  if (opcode == SpvOpAtomicCompareExchange) operands.push_back(relaxed);
  // The instruction has the value before the comparand.
  const WordList values = w.operandValues(use, 1);
  for (const Id value : llvm::reverse(values)) operands.push_back(casts ? w.op(SpvOpBitcast, type, {value}) : value);
  const Id found = w.op(opcode, type, operands);
  return casts ? w.op(SpvOpBitcast, use.operand(0)->type, {found}) : found;
}

Id changeCounter(FunctionWriter& w, const Expr& use) {
  const Place buffer = w.place(use.operand(0));
  Place counter = w.rebase(buffer, w.globals.counterOf(*buffer.variable));
  w.enterBuffer(counter);
  const bool increments = use.is(Intrinsic::IncrementCounter);
  const Id one = w.types.u32(1);
  const Id before = w.op(increments ? SpvOpAtomicIAdd : SpvOpAtomicISub, ir::uintType(),
                         {w.pointerTo(counter), w.deviceScope(), w.types.u32(SpvMemorySemanticsMaskNone), one});
  return increments ? before : w.op(SpvOpISub, ir::uintType(), {before, one});
}

/// Takes ir::BarrierMemory and ir::BarrierScope flags.
void writeBarrier(FunctionWriter& w, unsigned memory, unsigned scope) {
  const bool hasGroup = w.globals.hasStage(kGroupStages);
  const bool hull = !hasGroup && w.globals.hasStage(ir::traits::bit(Stage::Hull));
  const bool vulkanModel = w.options.vulkan.vulkanMemoryModel;
  const bool waits = (scope & ir::kGroupSync) != 0 && (hasGroup || hull);

  uint32_t semantics = 0;
  if (memory & ir::kUavMemory) semantics |= SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
  if ((memory & ir::kGroupSharedMemory) && hasGroup) semantics |= SpvMemorySemanticsWorkgroupMemoryMask;
  if (hull && waits && vulkanModel) semantics |= SpvMemorySemanticsOutputMemoryMask;
  if (semantics != 0) semantics |= SpvMemorySemanticsAcquireReleaseMask;
  if (semantics != 0 && vulkanModel)
    semantics |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;

  const bool device = (memory & ir::kUavMemory) && ((scope & ir::kDeviceScope) || !hasGroup);
  const Id memoryScope =
      device ? w.deviceScope() : w.types.u32(hull && !vulkanModel ? SpvScopeInvocation : SpvScopeWorkgroup);
  if (waits)
    w.effect(SpvOpControlBarrier, {w.types.u32(SpvScopeWorkgroup), memoryScope, w.types.u32(semantics)});
  else if (semantics != 0)
    w.effect(SpvOpMemoryBarrier, {memoryScope, w.types.u32(semantics)});
}

}  // namespace

std::optional<Id> writeSynchronisation(FunctionWriter& w, const Expr& use) {
  if (ir::isAtomic(use.intrinsic)) return atomic(w, use);
  if (use.is(Intrinsic::IncrementCounter) || use.is(Intrinsic::DecrementCounter)) return changeCounter(w, use);
  if (!use.is(Intrinsic::Barrier)) return std::nullopt;
  writeBarrier(w, use.operand(0)->value.bits, use.operand(1)->value.bits);
  return 0;
}

}  // namespace hlsl2x::spirv
