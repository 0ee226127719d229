#include "target/dxil/emit/places.h"

#include <algorithm>
#include <utility>

namespace hlsl2x::dxil {
namespace {

using llvm::Constant;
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

Place Places::placeOf(const ir::Type* type, ScalarList values) {
  Place result;
  result.slots = arena_.copy(values);
  result.isImmutable = true;
  enter(result, type);
  return result;
}

Place Places::zero(const ir::Type* type) {
  Place result{Kind::Zero};
  result.isImmutable = true;
  enter(result, type);
  return result;
}

Place Places::memory(const ir::Type* type, ScalarList slots, bool inArray) {
  Place result;
  result.kind = Kind::Memory;
  result.slots = arena_.copy(slots);
  result.inArray = inArray;
  enter(result, type);
  return result;
}

Place Places::allocate(const ir::Type* type, llvm::StringRef name, bool unset) {
  llvm::SmallVector<llvm::Type*, 4> types;
  types_.slotTypes(type, 1, false, types);
  Scalars slots;
  Value* marker = nullptr;
  for (llvm::Type* slot : types) {
    slots.push_back(code_.newLocal(slot, name));
    if (!unset || slot->isArrayTy()) continue;
    if (!marker || marker->getType() != slot) marker = code_.operation(Op::Unset, {}, slot);
    code_.storeScalar(marker, slots.back());
  }
  return memory(type, slots);
}

Place Places::record(const ir::Type* type, llvm::Type* stored, Value* start, bool rowMajor) {
  Place result{Kind::Record, type, arena_.copy(ScalarList{start, code_.i32(0)})};
  result.record = stored;
  result.rowMajor = rowMajor;
  enter(result, type);
  return result;
}

Place Places::argumentMemory(const ir::Type* type, bool rowMajor) {
  llvm::Type* stored = types_.linkedType(type);
  auto* local = llvm::cast<llvm::AllocaInst>(code_.newLocal(stored, "argument"));
  local->setUsedWithInAlloca(true);
  return record(type, stored, local, rowMajor);
}

/// Puts values in memory, where they can be indexed.
Place Places::spill(const Place& values) {
  Place result;
  if (llvm::all_of(values.slots, llvm::IsaPred<Constant>)) {
    Scalars slots;
    for (Constant* contents : types_.slotConstants(values.type, values.slots)) {
      llvm::GlobalVariable*& global = constantArrays_[contents];
      if (!global) (global = code_.newGlobal(contents, "constants"))->setConstant(true);
      slots.push_back(global);
    }
    result = memory(values.type, slots);
  } else {
    result = allocate(values.type, "copy");
    store(result, values.slots);
  }
  result.isImmutable = true;
  return result;
}

/// Gives the place a new type, and sets its strides if that is numeric.
void Places::enter(Place& place, const ir::Type* type) {
  place.type = type;
  if (isAggregate(type)) return;
  uint32_t unit = 1;
  uint32_t line = type->columns;
  bool transposed = false;
  switch (place.kind) {
    case Kind::Zero: place = placeOf(type, types_.zeros(type)); return;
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

Place Places::member(Place place, unsigned field) {
  const ir::Field& declared = place.type->record->fields[field];
  place.isPrecise |= declared.annotations->precise;
  place.rowMajor = declared.rowMajor;
  if (place.kind == Kind::Buffer) {
    const link::Layout::Member& placed = place.layout->members[field];
    place.offset.constant += placed.offset;
    place.layout = placed.layout;
  } else if (place.kind == Kind::Record) {
    Scalars path(place.slots);
    path.push_back(code_.i32(field));
    place.slots = arena_.copy(ScalarList(path));
  } else if (place.kind != Kind::Zero) {
    const SlotForm form = place.kind == Kind::Values ? kAsValues : memoryForm(place.inArray);
    place.slots =
        place.slots.slice(types_.infoOf(place.type).fieldStarts[field][form], types_.infoOf(declared.type).slots[form]);
  }
  enter(place, declared.type);
  return place;
}

Place Places::element(Place place, Value* index) {
  const ir::Type* type = place.type->element;
  if (place.kind == Kind::Values && !llvm::isa<llvm::ConstantInt>(index)) place = spill(place);
  switch (place.kind) {
    case Kind::Zero: break;
    case Kind::Values: {
      const uint64_t position = llvm::cast<llvm::ConstantInt>(index)->getZExtValue();
      if (position >= place.type->length) return placeOf(type, types_.zeros(type));
      const uint32_t count = types_.infoOf(type).scalars();
      place.slots = place.slots.slice(position * count, count);
      break;
    }
    case Kind::Memory:
      place.inArray = true;
      place.offset = code_.advance(place.offset.times(place.type->length), index, 1);
      break;
    case Kind::Record: {
      Scalars path(place.slots);
      path.push_back(index);
      place.slots = arena_.copy(ScalarList(path));
      break;
    }
    case Kind::Buffer:
      place.offset = code_.advance(place.offset, index, place.layout->stride);
      place.layout = place.layout->element;
      break;
    case Kind::Varying:
      if (!place.outer && isArrayed(*place.variable))
        place.outer = index;
      else
        place.offset = code_.advance(place.offset, index, signatureRows(type, place.rowMajor) * kRowComponents);
      break;
  }
  enter(place, type);
  return place;
}

/// A row of a matrix or a component of a vector.
Place Places::component(Place place, Value* index) {
  const ir::Type* whole = place.type;
  const bool isRow = whole->isMatrix();
  const unsigned count = isRow ? whole->rows : whole->columns;
  const uint32_t stride = isRow ? place.rowStride : place.componentStride;
  const ir::Type* type = ir::scalarOrVectorType(whole->scalar, isRow ? whole->columns : 1);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index)) {
    const unsigned position = std::min<uint64_t>(known->getZExtValue(), count - 1);
    index = code_.i32(isRow ? position : place.components[position]);
  } else if (const bool withinRow = place.kind == Kind::Varying && stride % kRowComponents != 0;
             place.kind == Kind::Values || (isInRegisters(place) && stride % kRegisterBytes != 0) ||
             (withinRow && place.isImmutable)) {
    const Scalars all = load(place);
    Scalars chosen, choices(count);
    for (unsigned i = 0; i < type->columns; ++i) {
      for (unsigned k = 0; k < count; ++k) choices[k] = all[k * type->columns + i];
      chosen.push_back(code_.pick(index, choices));
    }
    return placeOf(type, chosen);
  } else {
    if (!isRow && !std::equal(place.components.begin(), place.components.begin() + count, "\0\1\2\3")) {
      Scalars choices;
      for (unsigned k = 0; k < count; ++k) choices.push_back(code_.i32(place.components[k]));
      index = code_.pick(index, choices);
    }
    if (withinRow) place.column = std::exchange(index, code_.i32(0));
  }
  place.offset = code_.advance(place.offset, index, stride);
  place.components = {0, 1, 2, 3};
  place.type = type;
  return place;
}

Place Places::part(const Place& place, unsigned index) {
  return place.type->isArray() ? element(place, code_.i32(index)) : member(place, index);
}

Scalars Places::load(const Place& place) {
  Scalars values;
  loadInto(place, values);
  return values;
}

void Places::loadInto(const Place& place, Scalars& values) {
  if (isAggregate(place.type)) {
    code_.charge(place.kind == Kind::Values ? place.slots.size() : 1);
    if (place.kind == Kind::Values || place.type->isVoid())
      return values.append(place.slots.begin(), place.slots.end());
    for (unsigned i = 0, count = ir::partCount(place.type); i < count; ++i) loadInto(part(place, i), values);
    return;
  }
  code_.charge(place.type->components());
  if (place.kind == Kind::Buffer) return values.append(loadBuffer(code_, place));
  if (place.kind == Kind::Varying) return values.append(stage_.loadVarying(place));
  for (uint32_t position : place.positions())
    values.push_back(place.kind == Kind::Values ? place.slots[position] : loadMemory(code_, place, position));
}

void Places::store(const Place& place, ScalarList values) {
  code_.charge(1);
  if (place.type->isVoid()) return;
  if (isAggregate(place.type)) {
    for (unsigned i = 0, count = ir::partCount(place.type); i < count; ++i) {
      const Place inner = part(place, i);
      const uint32_t size = types_.infoOf(inner.type).scalars();
      store(inner, values.take_front(size));
      values = values.drop_front(size);
    }
    return;
  }
  if (place.isPrecise && ir::isFloat(place.type->scalar))
    for (Value* component : values) code_.operation(Op::Precise, {component});
  if (place.kind == Kind::Buffer) return storeBuffer(code_, place, values);
  if (place.kind == Kind::Varying) return stage_.storeVarying(place, values);
  for (const auto [position, component] : llvm::zip(place.positions(), values))
    storeMemory(code_, place, position, component);
}

/// Two places of one type are the same or do not overlap, so parts may be copied one by one.
void Places::copy(const Place& destination, const Place& source) {
  const TypeInfo info = types_.infoOf(source.type);
  if (!info.hasArray || info.scalars() <= kMaxScalarsCopiedInLine || source.kind == Kind::Values)
    return store(destination, load(source));
  if (source.type->isArray()) return copyInLoop(destination, source);
  for (unsigned i = 0, count = ir::partCount(source.type); i < count; ++i)
    copy(member(destination, i), member(source, i));
}

void Places::copyInLoop(const Place& destination, const Place& source) {
  llvm::BasicBlock* before = code_.GetInsertBlock();
  llvm::BasicBlock* loop = code_.newBlock("copy");
  llvm::BasicBlock* after = code_.newBlock("copied");
  code_.CreateBr(loop);
  code_.startBlock(loop);
  llvm::PHINode* counter = code_.CreatePHI(code_.getInt32Ty(), 2);
  const Place from = element(source, counter);
  copy(element(destination, counter), from);
  Value* next = code_.CreateAdd(counter, code_.i32(1));
  counter->addIncoming(code_.i32(0), before);
  counter->addIncoming(next, code_.GetInsertBlock());
  code_.CreateCondBr(code_.CreateICmpULT(next, code_.i32(source.type->length)), loop, after);
  code_.startBlock(after);
}

/// A place with the value that this one has now, whatever is stored later.
Place Places::stabilise(const Place& place) {
  const TypeInfo info = types_.infoOf(place.type);
  if (place.kind == Kind::Values) {
    // Copied once here, and not at each use with an index that is only known at run time.
    return info.hasArray ? spill(place) : place;
  }
  const bool readsLater =
      place.kind == Kind::Zero || isInRegisters(place) || info.hasArray || info.scalars() > kMaxEagerScalars;
  if (place.isImmutable && isAggregate(place.type) && readsLater) return place;
  if (!info.hasArray) return placeOf(place.type, load(place));
  Place own = allocate(place.type, "copy");
  copy(own, place);
  own.isImmutable = true;
  return own;
}

}  // namespace hlsl2x::dxil
