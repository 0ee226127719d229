// Loads and stores of variables and payloads.
#include "support/internal_error.h"
#include "target/dxil/emit/place.h"
#include "target/dxil/emit/type_slots.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Constant;
using llvm::Value;
using Kind = Place::Kind;

llvm::Type* slotType(const Value* slot) {
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(slot)) return local->getAllocatedType();
  return llvm::cast<llvm::GlobalVariable>(slot)->getValueType();
}

}  // namespace

std::pair<Value*, llvm::Type*> address(CodeBuilder& code, const Place& place, uint32_t position) {
  Value* index = code.materialise(place.offset.at(position));
  Value* start = place.slots.front();
  if (place.kind == Kind::Memory) {
    llvm::Type* array = slotType(start);
    return {code.CreateGEP(array, start, {code.i32(0), index}), array->getArrayElementType()};
  }
  Scalars path(place.slots.drop_front());
  llvm::Type* numbers = llvm::GetElementPtrInst::getIndexedType(place.record, path);
  if (numbers->isStructTy()) {
    // A matrix fills its vectors in its own orientation, whatever their length.
    auto* vector = llvm::cast<llvm::FixedVectorType>(numbers->getStructElementType(0)->getArrayElementType());
    Value* length = code.i32(vector->getNumElements());
    Value* outer = code.CreateUDiv(index, length);
    path.append({code.i32(0), outer, code.CreateURem(index, length)});
  } else if (numbers->isArrayTy() || numbers->isVectorTy()) {
    path.push_back(index);
  }
  return {code.CreateGEP(place.record, start, path), llvm::GetElementPtrInst::getIndexedType(place.record, path)};
}

Value* loadMemory(CodeBuilder& code, const Place& place, uint32_t position) {
  llvm::Type* type = code.typeOf(place.type);
  const auto knownContents = [](Value* slot) {
    auto* global = llvm::dyn_cast<llvm::GlobalVariable>(slot);
    return global && global->isConstant() ? global->getInitializer() : nullptr;
  };
  if (place.kind == Kind::Record || place.inArray) {
    if (Constant* contents = place.offset.variable ? nullptr : knownContents(place.slots.front())) {
      Constant* item = contents->getAggregateElement(position);
      return item ? code.represent(item, type) : Constant::getNullValue(type);
    }
    const auto [pointer, stored] = address(code, place, position);
    return code.represent(code.CreateLoad(stored, pointer), type);
  }
  Scalars choices;
  do {
    Constant* contents = knownContents(place.slots[position]);
    choices.push_back(contents ? static_cast<Value*>(contents) : code.loadScalar(type, place.slots[position]));
    position += place.offset.scale;
  } while (place.offset.variable && position < place.slots.size());
  return code.pick(place.offset.variable, choices);
}

void storeMemory(CodeBuilder& code, const Place& place, uint32_t position, Value* value) {
  require(place.kind != Kind::Values, "a value is assigned to");
  if (place.kind == Kind::Record || place.inArray) {
    const auto [pointer, stored] = address(code, place, position);
    code.CreateStore(code.represent(value, stored), pointer);
    return;
  }
  if (!place.offset.variable) return code.storeScalar(value, place.slots[position]);
  for (uint32_t i = 0; position < place.slots.size(); ++i, position += place.offset.scale) {
    Value* isChosen = code.CreateICmpEQ(place.offset.variable, code.i32(i));
    Value* old = code.loadScalar(value->getType(), place.slots[position]);
    code.storeScalar(code.select(isChosen, value, old), place.slots[position]);
  }
}

}  // namespace hlsl2x::dxil
