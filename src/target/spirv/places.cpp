// The part of FunctionWriter that follows chains of accesses, and loads and stores through them.
#include "ir/fold.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"
#include "target/spirv/function_writer.h"
#include "target/spirv/intrinsics.h"
#include "target/spirv/messages.h"
#include "target/spirv/varyings.h"

namespace hlsl2x::spirv {
namespace {

using ir::Expr;
using ir::ExprKind;
using ir::ObjectKind;
using ir::Type;

Place valuePlace(Id value, const Type* type) { return {.base = value, .baseType = type, .type = type}; }

/// Moves to the type and layout of a part, which the caller has added to the path.
void descend(Place& place, unsigned part) {
  const link::Layout* outer = place.layout;
  place.type = ir::partType(place.type, part);
  place.layout = nullptr;
  if (outer && (place.type->isArray() || place.type->isStruct()))
    place.layout = outer->type->isStruct() ? outer->members[part].layout : outer->element;
}

SpvCapability nonUniformCapability(const Type* resource) {
  const ir::Object& object = resource->object;
  switch (object.kind) {
    case ObjectKind::ConstantBuffer: return SpvCapabilityUniformBufferArrayNonUniformIndexing;
    case ObjectKind::TextureBuffer:
    case ObjectKind::StructuredBuffer:
    case ObjectKind::ByteAddressBuffer: return SpvCapabilityStorageBufferArrayNonUniformIndexing;
    case ObjectKind::Sampler:
    case ObjectKind::ComparisonSampler: return SpvCapabilitySampledImageArrayNonUniformIndexing;
    case ObjectKind::Texture: break;
    default: return SpvCapabilityShaderNonUniform;
  }
  if (object.dimension == ir::Dimension::Subpass) return SpvCapabilityInputAttachmentArrayNonUniformIndexing;
  if (object.dimension == ir::Dimension::Buffer)
    return object.writable() ? SpvCapabilityStorageTexelBufferArrayNonUniformIndexing
                             : SpvCapabilityUniformTexelBufferArrayNonUniformIndexing;
  return object.writable() ? SpvCapabilityStorageImageArrayNonUniformIndexing
                           : SpvCapabilitySampledImageArrayNonUniformIndexing;
}

uint32_t widestScalarBytes(const Type* type) {
  type = type->withoutArrays();
  if (type->isObject()) return 4;
  if (!type->isStruct()) return ir::bitWidth(type->scalar) / 8;
  uint32_t widest = 1;
  for (const ir::Field& field : type->record->fields) widest = std::max(widest, widestScalarBytes(field.type));
  return widest;
}

bool isPrivate(const Place& place) {
  return place.storage == SpvStorageClassFunction || place.storage == SpvStorageClassPrivate;
}

}  // namespace

Place FunctionWriter::place(const Expr* expr) {
  HLSL2X_ENSURE_STACK(place(expr));
  switch (expr->kind) {
    case ExprKind::Variable: return variablePlace(*expr->variable);
    case ExprKind::Index: return indexPlace(*expr);
    case ExprKind::Contents: return contentsPlace(*expr);
    case ExprKind::Member: {
      Place result = place(expr->operand(0));
      step(result, expr->field);
      return result;
    }
    case ExprKind::Swizzle: {
      Place result = place(expr->operand(0));
      if (expr->type->isScalar()) {
        step(result, expr->components[0]);
        return result;
      }
      llvm::SmallVector<uint8_t, 4> chosen(llvm::ArrayRef(expr->components).take_front(expr->type->columns));
      if (!result.swizzle.empty())
        for (uint8_t& component : chosen) component = result.swizzle[component];
      result.swizzle = std::move(chosen);
      return result;
    }
    default: return valuePlace(value(expr), expr->type);
  }
}

Place FunctionWriter::placeOf(const Global& global, const Type* type) {
  if (!global.inMemory) return valuePlace(global.id, type);
  written.globals.insert(&global);
  return {.base = global.id, .inMemory = true, .storage = global.storage, .type = type, .global = &global};
}

Place FunctionWriter::variablePlace(const ir::Variable& variable) {
  const Type* type = variable.type;
  if (!variable.isGlobal()) {
    const ModuleState::Local& local = state.locals[variable.id];
    require(local.id != 0, "a local is used before it is declared");
    return {.base = local.id, .inMemory = local.inMemory, .storage = local.storage, .baseType = type, .type = type};
  }
  // Only its use says which view of the bytes is needed: see `rebase`.
  if (type->withoutArrays()->is(ObjectKind::ByteAddressBuffer))
    return {.inMemory = true, .type = type, .variable = &variable};

  const ir::SystemValue systemValue = variable.varying ? variable.varying->systemValue : ir::SystemValue::None;
  if (systemValue == ir::SystemValue::HelperInvocation) return valuePlace(isHelperLane(*this), type);
  const Global& global = globals.of(variable);
  if (systemValue == ir::SystemValue::InnerCoverage)
    return valuePlace(convert(load(placeOf(global, ir::boolType())), ir::boolType(), type->scalar), type);

  Place result = placeOf(global, type);
  result.variable = &variable;
  if (global.wrapped && !global.resource) result.path.push_back(types.i32(0));
  return result;
}

Place FunctionWriter::rebase(Place place, const Global& global) {
  written.globals.insert(&global);
  place.base = global.id;
  place.storage = global.storage;
  place.global = &global;
  return place;
}

void FunctionWriter::enterBuffer(Place& place) {
  const link::Layout& contents = *place.global->contents;
  if (place.global->wrapped) place.path.push_back(types.i32(0));
  place.type = contents.type;
  place.layout = contents.type->isArray() || contents.type->isStruct() ? &contents : nullptr;
}

Place FunctionWriter::contentsPlace(const Expr& expr) {
  const Expr* buffer = expr.operand(0);
  Place result;
  if (buffer->type->is(ObjectKind::BufferPointer)) {
    const Global& pointee = globals.pointeeOf(buffer->type);
    const Expr* address = buffer->is(ir::Intrinsic::PointerCast) ? buffer->operand(0) : buffer;
    const Id pointer = assembler.pointerType(pointee.storage, pointee.resourceType);
    result = {.base = op(address->type->isScalar() ? SpvOpConvertUToPtr : SpvOpBitcast, pointer, {value(address)}),
              .inMemory = true,
              .storage = pointee.storage,
              .global = &pointee,
              .alignment = buffer->type->object.parameter};
  } else {
    result = place(buffer);
  }
  enterBuffer(result);
  return result;
}

Place FunctionWriter::indexPlace(const Expr& expr) {
  Place result = place(expr.operand(0));
  const Expr* subscript = expr.operand(1);
  if (result.type->is(ObjectKind::ByteAddressBuffer)) {
    // Only an atomic asks for another kind, and it casts.
    const ir::ScalarKind kind = ir::integerKind(ir::bitWidth(expr.type->scalar), false);
    result = rebase(result, globals.viewOf(*result.variable, kind));
  }
  if (result.type->isResource()) enterBuffer(result);

  const unsigned size = result.swizzle.empty() ? ir::partCount(result.type) : result.swizzle.size();
  if (subscript->is(ExprKind::Literal) && subscript->value.bits < size) {
    step(result, subscript->value.bits);
    return result;
  }
  if (!subscript->is(ir::Intrinsic::NonUniformIndex) || !expr.type->withoutArrays()->isResource()) {
    // An access chain may hold no negative constant, and Direct3D's indices are unsigned anyway.
    const Id given = value(subscript);
    const int64_t known = assembler.isConstant(given) ? ir::evaluateInteger(subscript).value_or(0) : 0;
    if (known < 0)
      index(result, types.u32(static_cast<uint32_t>(known)), ir::uintType());
    else
      index(result, given, subscript->type);
    return result;
  }

  features.require(SpvCapabilityShaderNonUniform);
  features.require(nonUniformCapability(expr.type->withoutArrays()));
  const Id marked = op(SpvOpCopyObject, subscript->type, {value(subscript->operand(0))});
  assembler.decorate(marked, SpvDecorationNonUniform);
  result.nonUniform = true;
  index(result, marked, subscript->type);
  return result;
}

void FunctionWriter::step(Place& place, unsigned part) {
  if (!place.swizzle.empty()) part = place.swizzle[part];
  place.swizzle.clear();
  place.path.push_back(place.inMemory ? types.i32(static_cast<int32_t>(part)) : part);
  descend(place, part);
}

void FunctionWriter::index(Place& place, Id index, const Type* indexType) {
  if (!place.inMemory && place.type->isVector()) {
    const Type* component = ir::partType(place.type);
    place = valuePlace(op(SpvOpVectorExtractDynamic, component, {load(place), index}), component);
    return;
  }
  if (!place.swizzle.empty()) {
    WordList components;
    for (const uint8_t component : place.swizzle) components.push_back(types.scalar(indexType->scalar, {component}));
    const Id table = construct(ir::vectorType(indexType->scalar, components.size()), components);
    index = op(SpvOpVectorExtractDynamic, indexType, {table, index});
    place.swizzle.clear();
  }
  moveToMemory(place);
  place.path.push_back(index);
  descend(place, 0);
}

void FunctionWriter::moveToMemory(Place& place) {
  if (place.inMemory) return;
  if (assembler.isConstant(place.base)) {
    place = rebase(place, globals.tableOf(place.base, place.baseType));
  } else {
    const Id copy = newLocal(place.baseType);
    effect(SpvOpStore, {copy, place.base});
    place.base = copy;
  }
  place.inMemory = true;
  for (uint32_t& part : place.path) part = types.i32(static_cast<int32_t>(part));
}

Id FunctionWriter::pointeeType(const Place& place) {
  const Global* global = place.global;
  if (global && global->resource) {
    if (place.type->withoutArrays() == global->resource && global->id != 0)
      return types.inArraysOf(place.type, global->resourceType);
    if (place.layout == global->contents && !global->wrapped) return global->resourceType;
  }
  return place.layout ? types.inBuffer(*place.layout) : types.of(place.type);
}

Id FunctionWriter::follow(SpvOp opcode, Id type, const Place& place) {
  constexpr size_t kLongestPath = 255;
  if (place.path.size() > kLongestPath)
    state.context.diagnostics.fatal(features.where, PastLimit, kLongestPath, "indices and members in one access");
  WordList operands{place.base};
  operands.append(place.path);
  return op(opcode, type, operands);
}

Id FunctionWriter::pointerTo(const Place& place) {
  if (!place.inMemory) {
    Place copy = place;
    moveToMemory(copy);
    return pointerTo(copy);
  }
  if (place.base == 0) return pointerTo(rebase(place, globals.of(*place.variable)));
  if (place.path.empty()) return place.base;
  const Id pointer = follow(SpvOpAccessChain, assembler.pointerType(place.storage, pointeeType(place)), place);
  if (place.nonUniform) assembler.decorate(pointer, SpvDecorationNonUniform);
  return pointer;
}

WordList FunctionWriter::memoryOperands(const Place& place, bool storing) {
  if (place.storage == SpvStorageClassPhysicalStorageBuffer) {
    const uint32_t promised = place.path.empty() ? place.alignment : 0;
    return {SpvMemoryAccessAlignedMask, std::max(promised, widestScalarBytes(place.type))};
  }
  if (!options.vulkan.vulkanMemoryModel || !place.global) return {};
  const bool writableBuffer = place.global->contents && place.global->resource->object.writable();
  if (place.storage != SpvStorageClassWorkgroup && !writableBuffer) return {};
  if (!place.global->coherent) return {SpvMemoryAccessNonPrivatePointerMask};
  const uint32_t publish = storing ? SpvMemoryAccessMakePointerAvailableMask : SpvMemoryAccessMakePointerVisibleMask;
  return {SpvMemoryAccessNonPrivatePointerMask | publish, deviceScope()};
}

/// Turns an array or struct of the type that it has in a buffer into the plain one, or back.
Id FunctionWriter::relayout(Id value, const link::Layout& layout, Id bufferType, bool intoBuffer) {
  const Type* type = layout.type;
  if (!type->isArray() && !type->isStruct()) return value;
  const Id result = intoBuffer ? bufferType : types.of(type);
  // Older Mesa cannot copy a whole block logically.
  if (features.version >= 14 && !types.isBlock(bufferType)) return op(SpvOpCopyLogical, result, {value});

  WordList parts;
  for (unsigned i = 0; i < ir::partCount(type); ++i) {
    const link::Layout& inner = type->isStruct() ? *layout.members[i].layout : *layout.element;
    const Id innerBufferType = types.inBuffer(inner);
    const Id taken = op(SpvOpCompositeExtract, intoBuffer ? types.of(inner.type) : innerBufferType, {value, i});
    parts.push_back(relayout(taken, inner, innerBufferType, intoBuffer));
  }
  return op(SpvOpCompositeConstruct, result, parts);
}

Id FunctionWriter::load(const Place& place) {
  Id result = place.base;
  if (place.inMemory) {
    WordList operands{pointerTo(place)};
    operands.append(memoryOperands(place, false));
    const Id type = pointeeType(place);
    result = op(SpvOpLoad, type, operands);
    if (place.nonUniform && place.type->isResource()) assembler.decorate(result, SpvDecorationNonUniform);
    if (place.layout) result = relayout(result, *place.layout, type, false);
  } else if (!place.path.empty()) {
    result = follow(SpvOpCompositeExtract, types.of(place.type), place);
  }
  if (place.swizzle.empty()) return result;
  WordList operands{result, result};
  llvm::append_range(operands, place.swizzle);
  return op(SpvOpVectorShuffle, ir::vectorType(place.type->scalar, place.swizzle.size()), operands);
}

void FunctionWriter::store(const Place& place, Id value) {
  require(place.inMemory, "a store to something that is no variable");
  if (!place.swizzle.empty() && !isPrivate(place)) {
    // Other invocations may be writing the other components.
    for (unsigned i = 0; i < place.swizzle.size(); ++i) {
      Place component = place;
      step(component, i);
      store(component, part(value, place.type, i));
    }
    return;
  }

  const Id pointer = pointerTo(place);
  if (!place.swizzle.empty()) {
    const unsigned size = place.type->columns;
    WordList operands{op(SpvOpLoad, place.type, {pointer}), value};
    for (unsigned i = 0; i < size; ++i) operands.push_back(i);
    for (unsigned i = 0; i < place.swizzle.size(); ++i) operands[2 + place.swizzle[i]] = size + i;
    value = op(SpvOpVectorShuffle, place.type, operands);
  }
  WordList operands{pointer, place.layout ? relayout(value, *place.layout, pointeeType(place), true) : value};
  operands.append(memoryOperands(place, true));
  effect(SpvOpStore, operands);
}

Id FunctionWriter::readBuiltIn(SpvBuiltIn which, const Type* type) {
  WordList operands{placeOf(globals.builtIn(which, type), type).base};
  // That model has no Volatile decoration.
  if (options.vulkan.vulkanMemoryModel && isVolatileBuiltIn(which, globals.stages()))
    operands.push_back(SpvMemoryAccessVolatileMask);
  return op(SpvOpLoad, type, operands);
}

}  // namespace hlsl2x::spirv
