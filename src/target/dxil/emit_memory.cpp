// Variables: where they are kept, and the instructions that read and write them.
#include "ir/fold.h"
#include "support/internal_error.h"
#include "target/dxil/emitter.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::ScalarKind;
using ir::Storage;
using llvm::Constant;
using llvm::Value;
using Kind = Place::Kind;

constexpr uint64_t kMaxScalars = 1 << 24;
/// A static array up to this length becomes a local, which the optimiser can split into registers.
constexpr uint64_t kMaxLocalisedLength = 64;

/// A ray query is known by a number.
ScalarKind kindOf(const ir::Type* leaf) { return leaf->isNumeric() ? leaf->scalar : ScalarKind::UInt; }

llvm::Type* slotType(const Value* slot) {
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(slot)) return local->getAllocatedType();
  return llvm::cast<llvm::GlobalVariable>(slot)->getValueType();
}

}  // namespace

Emitter::TypeInfo Emitter::infoOf(const ir::Type* type) {
  if (type->isVoid()) return {};
  if (type->isNumeric() || type->is(ir::ObjectKind::RayQuery)) return {{type->components(), type->components(), 1}};
  if (const auto found = typeInfos_.find(type); found != typeInfos_.end()) return found->second;
  TypeInfo info;
  uint64_t scalars = 0;
  if (type->isArray()) {
    const TypeInfo element = infoOf(type->element);
    scalars = uint64_t{element.slots[0]} * type->length;
    info = {{static_cast<uint32_t>(scalars), element.slots[2], element.slots[2]}, true, element.hasPreciseField};
  } else if (type->isStruct()) {
    llvm::SmallVector<SlotCounts, 16> starts;
    for (const ir::Field& field : type->record->fields) {
      const TypeInfo inner = infoOf(field.type);
      starts.push_back(info.slots);
      scalars += inner.slots[0];
      for (unsigned mode = 0; mode < info.slots.size(); ++mode) info.slots[mode] += inner.slots[mode];
      info.hasArray |= inner.hasArray;
      info.hasPreciseField |= inner.hasPreciseField || field.annotations->precise;
    }
    info.fieldStarts = arena_.copy(llvm::ArrayRef(starts));
  } else {
    refuse(diag::Unsupported, "a value of type '" + describe(type) + "'");
  }
  if (scalars > kMaxScalars)
    refuse(diag::Limit, "the number of scalars in '" + describe(type) + "'", scalars, kMaxScalars);
  return typeInfos_[type] = info;
}

void Emitter::forEachKind(const ir::Type* type, llvm::function_ref<void(ScalarKind)> visit) {
  charge(type->components());
  if (type->isArray() || type->isStruct())
    for (unsigned i = 0, count = ir::partCount(type); i < count; ++i) forEachKind(ir::partType(type, i), visit);
  else if (!type->isVoid())
    for (unsigned i = 0; i < infoOf(type).slots[0]; ++i) visit(kindOf(type));
}

Scalars Emitter::zeros(const ir::Type* type) {
  Scalars result;
  forEachKind(type, [&](ScalarKind kind) { result.push_back(Constant::getNullValue(typeOf(kind))); });
  return result;
}

void Emitter::slotTypes(const ir::Type* type, uint64_t copies, bool inArray,
                        llvm::SmallVectorImpl<llvm::Type*>& types) {
  charge(1);
  if (infoOf(type).slots[0] == 0) return types.append(infoOf(type).slots[inArray ? 2 : 1], builder_.getInt32Ty());
  if (type->isArray()) return slotTypes(type->element, copies * type->length, true, types);
  if (type->isStruct()) {
    for (const ir::Field& field : type->record->fields) slotTypes(field.type, copies, inArray, types);
    return;
  }
  if (!inArray) return types.append(type->components(), typeOf(kindOf(type)));
  types.push_back(llvm::ArrayType::get(recordType(ir::scalarType(kindOf(type))), copies * type->components()));
}

/// The contents of each slot of a variable that has these constants as its value, or zeros if there are none.
llvm::SmallVector<Constant*, 4> Emitter::slotConstants(const ir::Type* type, ScalarList values) {
  llvm::SmallVector<llvm::Type*, 4> types;
  slotTypes(type, 1, false, types);
  std::vector<llvm::SmallVector<Constant*, 4>> contents(types.size());
  const auto distribute = [&](auto& self, const ir::Type* inner, unsigned slot, bool inArray) -> void {
    if (inner->isArray()) {
      for (unsigned i = 0; i < inner->length; ++i) self(self, inner->element, slot, true);
    } else if (inner->isStruct()) {
      for (const auto [field, start] : llvm::zip(inner->record->fields, infoOf(inner).fieldStarts))
        self(self, field.type, slot + start[inArray ? 2 : 1], inArray);
    } else {
      for (unsigned i = 0; i < inner->components(); ++i) {
        Value* next = values.consume_front();
        if (inArray) next = represent(next, types[slot]->getArrayElementType());
        contents[inArray ? slot : slot + i].push_back(llvm::cast<Constant>(next));
      }
    }
  };
  if (!values.empty()) distribute(distribute, type, 0, false);

  llvm::SmallVector<Constant*, 4> result;
  for (const auto [slot, items] : llvm::zip(types, contents)) {
    auto* array = llvm::dyn_cast<llvm::ArrayType>(slot);
    result.push_back(items.empty() ? Constant::getNullValue(slot)
                     : array       ? llvm::ConstantArray::get(array, items)
                                   : items.front());
  }
  return result;
}

Place Emitter::memory(const ir::Type* type, ScalarList slots, bool inArray) {
  Place result;
  result.kind = Kind::Memory;
  result.slots = arena_.copy(slots);
  result.inArray = inArray;
  enter(result, type);
  return result;
}

Value* Emitter::newLocal(llvm::Type* type, llvm::StringRef name) {
  return new llvm::AllocaInst(type, 0, nullptr, program_.module.getDataLayout().getABITypeAlign(type), name,
                              prologueEnd_->getIterator());
}

llvm::GlobalVariable* Emitter::newGlobal(Constant* initialiser, llvm::StringRef name, unsigned addressSpace) {
  const auto linkage = addressSpace == 0 ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::ExternalLinkage;
  auto* global = new llvm::GlobalVariable(program_.module, initialiser->getType(), false, linkage, initialiser, name,
                                          nullptr, llvm::GlobalValue::NotThreadLocal, addressSpace);
  global->setAlignment(program_.module.getDataLayout().getABITypeAlign(initialiser->getType()));
  return global;
}

Place Emitter::allocate(const ir::Type* type, llvm::StringRef name, bool unset) {
  llvm::SmallVector<llvm::Type*, 4> types;
  slotTypes(type, 1, false, types);
  Scalars slots;
  Value* marker = nullptr;
  for (llvm::Type* slot : types) {
    slots.push_back(newLocal(slot, name));
    if (!unset || slot->isArrayTy()) continue;
    if (!marker || marker->getType() != slot) marker = operation(Op::Unset, {}, slot);
    builder_.CreateStore(marker, slots.back());
  }
  return memory(type, slots);
}

/// Puts values in memory, where they can be indexed.
Place Emitter::spill(const Place& values) {
  Place result;
  if (llvm::all_of(values.slots, llvm::IsaPred<Constant>)) {
    Scalars slots;
    for (Constant* contents : slotConstants(values.type, values.slots)) {
      llvm::GlobalVariable*& global = constantArrays_[contents];
      if (!global) (global = newGlobal(contents, "constants"))->setConstant(true);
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

Place Emitter::variablePlace(const ir::Variable& variable) {
  if (const auto found = places_.find(&variable); found != places_.end()) return found->second;
  require(variable.isGlobal(), "a local is used before it is declared");
  if (const auto found = sharedPlaces_.find(&variable); found != sharedPlaces_.end()) return found->second;
  // Whatever a global needs goes where it serves all of the function.
  const llvm::IRBuilderBase::InsertPointGuard guard(builder_);
  builder_.SetInsertPoint(prologueEnd_);
  Place result;
  switch (variable.storage) {
    case Storage::Static:
    case Storage::SpecConstant: result = staticPlace(variable); break;
    case Storage::Groupshared: result = groupSharedPlace(variable); break;
    case Storage::Input:
    case Storage::Output: result = varyingPlace(variable); break;
    case Storage::Resource: refuse(diag::Unsupported, "a value of type '" + describe(variable.type) + "'");
    default: result = recordPlace(variable); break;
  }
  result.isPrecise = variable.annotations->precise;
  const bool isShared = result.kind != Kind::Varying && llvm::all_of(result.slots, llvm::IsaPred<Constant>);
  return (isShared ? sharedPlaces_ : places_)[&variable] = result;
}

Place Emitter::staticPlace(const ir::Variable& variable) {
  Scalars values;
  if (variable.initialiser) {
    const std::optional<ir::Constant> known = ir::evaluate(variable.initialiser);
    require(known.has_value(), "a global's initialiser is not constant");
    forEachKind(variable.type, [&](ScalarKind kind) { values.push_back(constant(kind, (*known)[values.size()])); });
  }
  if (!written_.contains(&variable) && !variable.type->withoutArrays()->isObject())
    return stabilise(placeOf(variable.type, variable.initialiser ? values : zeros(variable.type)));

  Scalars slots;
  for (Constant* contents : slotConstants(variable.type, values)) {
    auto* array = llvm::dyn_cast<llvm::ArrayType>(contents->getType());
    if (calls_ == Calls::Kept || (array && array->getNumElements() > kMaxLocalisedLength)) {
      slots.push_back(newGlobal(contents, variable.name));
      continue;
    }
    slots.push_back(newLocal(contents->getType(), variable.name));
    if (!array) builder_.CreateStore(contents, slots.back());
    for (unsigned i = 0; array && i < array->getNumElements(); ++i)
      builder_.CreateStore(contents->getAggregateElement(i), builder_.CreateConstGEP2_32(array, slots.back(), 0, i));
  }
  return memory(variable.type, slots);
}

/// Even a vector is an array here: choosing a component by reading and writing all would race with other threads.
Place Emitter::groupSharedPlace(const ir::Variable& variable) {
  llvm::SmallVector<llvm::Type*, 4> types;
  slotTypes(variable.type, 1, true, types);
  Scalars slots;
  for (llvm::Type* type : types) {
    // Atomic instructions take only integers.
    if (hasFloatAtomics_.contains(&variable) && type->isArrayTy() && type->getArrayElementType()->isFloatTy())
      type = llvm::ArrayType::get(builder_.getInt32Ty(), type->getArrayNumElements());
    slots.push_back(newGlobal(llvm::UndefValue::get(type), variable.name, kGroupSharedSpace));
  }
  return memory(variable.type, slots, true);
}

/// A type as it lies in memory that other shaders read.
llvm::Type* Emitter::recordType(const ir::Type* type) {
  if (type->isArray()) return llvm::ArrayType::get(recordType(type->element), type->length);
  if (!type->isStruct()) {
    infoOf(type);
    llvm::Type* scalar = type->scalar == ScalarKind::Bool ? builder_.getInt32Ty() : typeOf(type->scalar);
    return type->components() == 1 ? scalar : llvm::ArrayType::get(scalar, type->components());
  }
  if (llvm::Type* known = recordTypes_.lookup(type)) return known;
  llvm::SmallVector<llvm::Type*, 8> fields;
  for (const ir::Field& field : type->record->fields) fields.push_back(recordType(field.type));
  return recordTypes_[type] =
             llvm::StructType::create(program_.llvmContext, fields, ("struct." + type->record->name).str());
}

llvm::StructType* Emitter::payloadType(const ir::Variable& variable) {
  if (!variable.type->isStruct()) refuse(diag::Unsupported, "a payload that is not a struct");
  return llvm::cast<llvm::StructType>(recordType(variable.type));
}

Place Emitter::recordPlace(const ir::Variable& variable) {
  Place result;
  result.kind = Kind::Record;
  result.type = variable.type;
  result.record = payloadType(variable);
  const bool isTaskPayload = variable.storage == Storage::TaskPayload;
  result.isImmutable = isTaskPayload && entry_->shader.stage() == Stage::Mesh;
  Value* start = result.isImmutable ? operation(Op::GetMeshPayload, {}, result.record)
                                    : newGlobal(llvm::UndefValue::get(result.record), variable.name,
                                                isTaskPayload ? kGroupSharedSpace : 0);
  result.slots = arena_.copy(ScalarList{start, i32(0)});
  return result;
}

/// The address of a scalar that is in an array or a record, and the type that is stored there.
std::pair<Value*, llvm::Type*> Emitter::address(const Place& place, uint32_t position) {
  Value* index = materialise(place.offset.at(position));
  Value* start = place.slots.front();
  if (place.kind == Kind::Memory) {
    llvm::Type* array = slotType(start);
    return {builder_.CreateGEP(array, start, {i32(0), index}), array->getArrayElementType()};
  }
  Scalars path(place.slots.drop_front());
  if (llvm::GetElementPtrInst::getIndexedType(place.record, path)->isArrayTy()) path.push_back(index);
  return {builder_.CreateGEP(place.record, start, path), llvm::GetElementPtrInst::getIndexedType(place.record, path)};
}

/// Between a value and its form in memory: a bool is kept in a uint, and so may a float be.
Value* Emitter::represent(Value* value, llvm::Type* type) {
  if (value->getType() == type) return value;
  if (type->isIntegerTy(1)) return builder_.CreateIsNotNull(value);
  return value->getType()->isIntegerTy(1) ? builder_.CreateZExt(value, type) : builder_.CreateBitCast(value, type);
}

Value* Emitter::loadMemory(const Place& place, uint32_t position) {
  llvm::Type* type = typeOf(kindOf(place.type));
  const auto knownContents = [](Value* slot) {
    auto* global = llvm::dyn_cast<llvm::GlobalVariable>(slot);
    return global && global->isConstant() ? global->getInitializer() : nullptr;
  };
  if (place.kind == Kind::Record || place.inArray) {
    if (Constant* contents = place.offset.variable ? nullptr : knownContents(place.slots.front())) {
      Constant* item = contents->getAggregateElement(position);
      return item ? represent(item, type) : Constant::getNullValue(type);
    }
    const auto [pointer, stored] = address(place, position);
    return represent(builder_.CreateLoad(stored, pointer), type);
  }
  Scalars choices;
  do {
    Constant* contents = knownContents(place.slots[position]);
    choices.push_back(contents ? static_cast<Value*>(contents) : builder_.CreateLoad(type, place.slots[position]));
    position += place.offset.scale;
  } while (place.offset.variable && position < place.slots.size());
  return pick(place.offset.variable, choices);
}

void Emitter::storeMemory(const Place& place, uint32_t position, Value* value) {
  require(place.kind != Kind::Values, "a value is assigned to");
  if (place.kind == Kind::Record || place.inArray) {
    const auto [pointer, stored] = address(place, position);
    builder_.CreateStore(represent(value, stored), pointer);
    return;
  }
  if (!place.offset.variable) {
    builder_.CreateStore(value, place.slots[position]);
    return;
  }
  for (uint32_t i = 0; position < place.slots.size(); ++i, position += place.offset.scale) {
    Value* isChosen = builder_.CreateICmpEQ(place.offset.variable, i32(i));
    Value* old = builder_.CreateLoad(value->getType(), place.slots[position]);
    builder_.CreateStore(select(isChosen, value, old), place.slots[position]);
  }
}

}  // namespace hlsl2x::dxil
