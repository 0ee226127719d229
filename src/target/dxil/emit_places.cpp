// Chains of accesses, and the loads and stores at their ends.
#include <numeric>

#include "ir/queries.h"
#include "target/dxil/emitter.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::ExprKind;
using llvm::Value;
using Kind = Place::Kind;

/// A larger element of a read-only buffer is read where its members are used, not where it is copied.
constexpr uint32_t kMaxEagerScalars = 32;
/// A loop is shorter, but its array can no longer be split into registers.
constexpr uint32_t kMaxScalarsCopiedInLine = 256;

bool isAggregate(const ir::Type* type) { return type->isArray() || type->isStruct() || type->isVoid(); }

uint32_t signatureRows(const ir::Type* type, bool rowMajor) {
  if (type->isArray()) return type->length * signatureRows(type->element, rowMajor);
  return type->isMatrix() && !rowMajor ? type->columns : type->rows;
}

bool isInRegisters(const Place& place) {
  return place.kind == Kind::Buffer && !place.handle.resource->isRawOrStructured();
}

}  // namespace

llvm::SmallVector<uint32_t, 4> Place::positions() const {
  llvm::SmallVector<uint32_t, 4> result;
  for (unsigned row = 0; row < type->rows; ++row)
    for (unsigned i = 0; i < type->columns; ++i)
      result.push_back(offset.constant + row * rowStride + components[i] * componentStride);
  return result;
}

Place Emitter::place(const ir::Expr* expr) {
  charge(1);
  switch (expr->kind) {
    case ExprKind::Variable: return variablePlace(*expr->variable);
    case ExprKind::Member: return member(place(expr->operand(0)), expr->field);
    case ExprKind::Contents: return bufferPlace(expr->operand(0), expr->type);
    case ExprKind::Index: {
      const ir::Expr* base = expr->operand(0);
      if (!base->type->isObject()) {
        const Place whole = place(base);
        return base->type->isArray() ? element(whole, index(expr->operand(1)))
                                     : component(whole, index(expr->operand(1)));
      }
      if (base->type->is(ir::ObjectKind::StructuredBuffer)) return bufferPlace(base, expr->type, expr->operand(1));
      Place result = bufferPlace(base, expr->type);
      result.offset = advance({}, index(expr->operand(1)), ir::bitWidth(expr->type->scalar) / 8);
      return result;
    }
    case ExprKind::Swizzle: {
      Place result = place(expr->operand(0));
      const std::array<uint8_t, 4> outer = result.components;
      for (unsigned i = 0; i < expr->type->columns; ++i) result.components[i] = outer[expr->components[i]];
      result.type = expr->type;
      return result;
    }
    case ExprKind::Call: return call(*expr);
    case ExprKind::Sequence:
      for (const ir::Stmt* stmt : *expr->statements) statement(*stmt);
      return expr->operands.empty() ? placeOf(expr->type, {}) : place(expr->operand(0));
    case ExprKind::Zero: {
      Place result{Kind::Zero};
      result.isImmutable = true;
      enter(result, expr->type);
      return result;
    }
    case ExprKind::Assign:
      if (infoOf(expr->type).hasArray && !ir::hasSideEffects(expr->operand(0))) {
        const Place source = place(expr->operand(1));
        const Place destination = place(expr->operand(0));
        copy(destination, source);
        return source.isImmutable ? source : destination;
      }
      break;
    default: break;
  }
  return placeOf(expr->type, value(expr));
}

Place Emitter::placeOf(const ir::Type* type, ScalarList values) {
  Place result;
  result.slots = arena_.copy(values);
  result.isImmutable = true;
  enter(result, type);
  return result;
}

/// Gives the place a new type, and sets its strides if that is numeric.
void Emitter::enter(Place& place, const ir::Type* type) {
  place.type = type;
  if (isAggregate(type)) return;
  uint32_t unit = 1;
  uint32_t line = type->columns;
  bool transposed = false;
  switch (place.kind) {
    case Kind::Zero: place = placeOf(type, zeros(type)); return;
    case Kind::Values: break;
    case Kind::Memory: place.offset = place.offset.times(type->components()); break;
    case Kind::Record:
      transposed = type->isMatrix() && !place.rowMajor;
      line = transposed ? type->rows : type->columns;
      break;
    case Kind::Buffer:
      transposed = type->isMatrix() && !place.layout->rowMajor;
      unit = ir::bitWidth(type->scalar) / 8;
      line = place.layout->stride;
      break;
    case Kind::Varying:
      transposed = type->isMatrix() && !place.rowMajor;
      line = kRowComponents;
      break;
  }
  place.rowStride = transposed ? unit : line;
  place.componentStride = transposed ? line : unit;
}

Place Emitter::member(Place place, unsigned field) {
  const ir::Field& declared = place.type->record->fields[field];
  place.isPrecise |= declared.annotations->precise;
  place.rowMajor = declared.rowMajor;
  if (place.kind == Kind::Buffer) {
    const link::Layout::Member& placed = place.layout->members[field];
    place.offset.constant += placed.offset;
    place.layout = placed.layout;
  } else if (place.kind == Kind::Record) {
    Scalars path(place.slots);
    path.push_back(i32(field));
    place.slots = arena_.copy(ScalarList(path));
  } else if (place.kind != Kind::Zero) {
    const unsigned mode = place.kind == Kind::Values ? 0 : place.inArray ? 2 : 1;
    place.slots = place.slots.slice(infoOf(place.type).fieldStarts[field][mode], infoOf(declared.type).slots[mode]);
  }
  enter(place, declared.type);
  return place;
}

Place Emitter::element(Place place, Value* index) {
  const ir::Type* type = place.type->element;
  if (place.kind == Kind::Values && !llvm::isa<llvm::ConstantInt>(index)) place = spill(place);
  switch (place.kind) {
    case Kind::Zero: break;
    case Kind::Values: {
      const uint64_t position = llvm::cast<llvm::ConstantInt>(index)->getZExtValue();
      if (position >= place.type->length) return placeOf(type, zeros(type));
      const uint32_t count = infoOf(type).slots[0];
      place.slots = place.slots.slice(position * count, count);
      break;
    }
    case Kind::Memory:
      place.inArray = true;
      place.offset = advance(place.offset.times(place.type->length), index, 1);
      break;
    case Kind::Record: {
      Scalars path(place.slots);
      path.push_back(index);
      place.slots = arena_.copy(ScalarList(path));
      break;
    }
    case Kind::Buffer:
      place.offset = advance(place.offset, index, place.layout->stride);
      place.layout = place.layout->element;
      break;
    case Kind::Varying:
      if (!place.outer && isArrayed(*place.variable))
        place.outer = index;
      else
        place.offset = advance(place.offset, index, signatureRows(type, place.rowMajor) * kRowComponents);
      break;
  }
  enter(place, type);
  return place;
}

/// A row of a matrix or a component of a vector.
Place Emitter::component(Place place, Value* index) {
  const ir::Type* whole = place.type;
  const bool isRow = whole->isMatrix();
  const unsigned count = isRow ? whole->rows : whole->columns;
  const uint32_t stride = isRow ? place.rowStride : place.componentStride;
  const ir::Type* type = ir::scalarOrVectorType(whole->scalar, isRow ? whole->columns : 1);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index)) {
    const unsigned position = std::min<uint64_t>(known->getZExtValue(), count - 1);
    index = i32(isRow ? position : place.components[position]);
  } else if (const bool withinRow = place.kind == Kind::Varying && stride % kRowComponents != 0;
             place.kind == Kind::Values || (isInRegisters(place) && stride % kRegisterBytes != 0) ||
             (withinRow && place.isImmutable)) {
    const Scalars all = load(place);
    Scalars chosen, choices(count);
    for (unsigned i = 0; i < type->columns; ++i) {
      for (unsigned k = 0; k < count; ++k) choices[k] = all[k * type->columns + i];
      chosen.push_back(pick(index, choices));
    }
    return placeOf(type, chosen);
  } else {
    if (!isRow && !std::equal(place.components.begin(), place.components.begin() + count, "\0\1\2\3")) {
      Scalars choices;
      for (unsigned k = 0; k < count; ++k) choices.push_back(i32(place.components[k]));
      index = pick(index, choices);
    }
    if (withinRow) place.column = std::exchange(index, i32(0));
  }
  place.offset = advance(place.offset, index, stride);
  place.components = {0, 1, 2, 3};
  place.type = type;
  return place;
}

Place Emitter::part(const Place& place, unsigned index) {
  return place.type->isArray() ? element(place, i32(index)) : member(place, index);
}

Offset Emitter::advance(Offset offset, Value* index, uint32_t stride) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index))
    return offset.at(offset.constant + static_cast<uint32_t>(known->getZExtValue()) * stride);
  if (stride == 0) return offset;
  if (!offset.variable) return {index, stride, offset.constant};
  const uint32_t scale = std::gcd(offset.scale, stride);
  Value* earlier = materialise(offset.at(0), scale);
  return {builder_.CreateAdd(earlier, materialise({index, stride, 0}, scale)), scale, offset.constant};
}

/// The offset divided by `unit`, which must divide its scale.
Value* Emitter::materialise(Offset offset, uint32_t unit) {
  const uint32_t constant = offset.constant / unit;
  if (!offset.variable) return i32(constant);
  Value* scaled =
      offset.scale == unit ? offset.variable : builder_.CreateMul(offset.variable, i32(offset.scale / unit));
  return constant == 0 ? scaled : builder_.CreateAdd(scaled, i32(constant));
}

Value* Emitter::pick(Value* index, ScalarList choices) {
  Value* result = choices.front();
  for (unsigned i = 1; i < choices.size(); ++i)
    result = select(builder_.CreateICmpEQ(index, i32(i)), choices[i], result);
  return result;
}

Scalars Emitter::load(const Place& place) {
  Scalars values;
  loadInto(place, values);
  return values;
}

void Emitter::loadInto(const Place& place, Scalars& values) {
  if (isAggregate(place.type)) {
    charge(place.kind == Kind::Values ? place.slots.size() : 1);
    if (place.kind == Kind::Values || place.type->isVoid())
      return values.append(place.slots.begin(), place.slots.end());
    for (unsigned i = 0, count = ir::partCount(place.type); i < count; ++i) loadInto(part(place, i), values);
    return;
  }
  charge(place.type->components());
  if (place.kind == Kind::Buffer) return values.append(loadBuffer(place));
  if (place.kind == Kind::Varying) return values.append(loadVarying(place));
  for (uint32_t position : place.positions())
    values.push_back(place.kind == Kind::Values ? place.slots[position] : loadMemory(place, position));
}

void Emitter::store(const Place& place, ScalarList values) {
  charge(1);
  if (place.type->isVoid()) return;
  if (isAggregate(place.type)) {
    for (unsigned i = 0, count = ir::partCount(place.type); i < count; ++i) {
      const Place inner = part(place, i);
      const uint32_t size = infoOf(inner.type).slots[0];
      store(inner, values.take_front(size));
      values = values.drop_front(size);
    }
    return;
  }
  if (place.isPrecise && ir::isFloat(place.type->scalar))
    for (Value* component : values) operation(Op::Precise, {component});
  if (place.kind == Kind::Buffer) return storeBuffer(place, values);
  if (place.kind == Kind::Varying) return storeVarying(place, values);
  for (const auto [position, component] : llvm::zip(place.positions(), values)) storeMemory(place, position, component);
}

/// Two places of one type are the same or do not overlap, so parts may be copied one by one.
void Emitter::copy(const Place& destination, const Place& source) {
  const TypeInfo info = infoOf(source.type);
  if (!info.hasArray || info.slots[0] <= kMaxScalarsCopiedInLine || source.kind == Kind::Values)
    return store(destination, load(source));
  if (source.type->isArray()) return copyInLoop(destination, source);
  for (unsigned i = 0, count = ir::partCount(source.type); i < count; ++i)
    copy(member(destination, i), member(source, i));
}

void Emitter::copyInLoop(const Place& destination, const Place& source) {
  llvm::BasicBlock* before = builder_.GetInsertBlock();
  llvm::BasicBlock* loop = newBlock("copy");
  llvm::BasicBlock* after = newBlock("copied");
  builder_.CreateBr(loop);
  startBlock(loop);
  llvm::PHINode* counter = builder_.CreatePHI(builder_.getInt32Ty(), 2);
  const Place from = element(source, counter);
  copy(element(destination, counter), from);
  Value* next = builder_.CreateAdd(counter, i32(1));
  counter->addIncoming(i32(0), before);
  counter->addIncoming(next, builder_.GetInsertBlock());
  builder_.CreateCondBr(builder_.CreateICmpULT(next, i32(source.type->length)), loop, after);
  startBlock(after);
}

/// A place with the value that this one has now, whatever is stored later.
Place Emitter::stabilise(const Place& place) {
  const TypeInfo info = infoOf(place.type);
  if (place.kind == Kind::Values) {
    // Copied once here, and not at each use with an index that is only known at run time.
    return info.hasArray ? spill(place) : place;
  }
  const bool isWorthWaiting =
      place.kind == Kind::Zero || isInRegisters(place) || info.hasArray || info.slots[0] > kMaxEagerScalars;
  if (place.isImmutable && isAggregate(place.type) && isWorthWaiting) return place;
  if (!info.hasArray) return placeOf(place.type, load(place));
  Place own = allocate(place.type, "copy");
  copy(own, place);
  own.isImmutable = true;
  return own;
}

}  // namespace hlsl2x::dxil
