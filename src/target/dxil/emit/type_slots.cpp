#include "target/dxil/emit/type_slots.h"

#include <string>
#include <vector>

#include <llvm/Support/FormatVariadic.h>

#include "target/dxil/clang_names.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Constant;
using llvm::Value;

constexpr uint64_t kMaxScalars = 1 << 24;

}  // namespace

TypeInfo TypeSlots::infoOf(const ir::Type* type) {
  if (type->isVoid()) return {};
  if (type->isNumeric() || type->is(ir::ObjectKind::RayQuery) || type->is(ir::ObjectKind::HitObject))
    return {{type->components(), type->components(), 1}};
  if (const auto found = typeInfos_.find(type); found != typeInfos_.end()) return found->second;
  TypeInfo info;
  uint64_t scalars = 0;
  if (type->isArray()) {
    const TypeInfo element = infoOf(type->element);
    scalars = uint64_t{element.scalars()} * type->length;
    info = {{static_cast<uint32_t>(scalars), element.slots[kInArray], element.slots[kInArray]},
            true,
            element.hasPreciseField};
  } else if (type->isStruct()) {
    llvm::SmallVector<SlotCounts, 16> starts;
    for (const ir::Field& field : type->record->fields) {
      const TypeInfo inner = infoOf(field.type);
      starts.push_back(info.slots);
      scalars += inner.scalars();
      for (unsigned mode = 0; mode < info.slots.size(); ++mode) info.slots[mode] += inner.slots[mode];
      info.hasArray |= inner.hasArray;
      info.hasPreciseField |= inner.hasPreciseField || field.annotations->precise;
    }
    info.fieldStarts = arena_.copy(llvm::ArrayRef(starts));
  } else {
    code_.refuse(diag::Unsupported, "a value of type '" + describe(type) + "'");
  }
  if (scalars > kMaxScalars)
    code_.refuse(diag::Limit, "the number of scalars in '" + describe(type) + "'", scalars, kMaxScalars);
  return typeInfos_[type] = info;
}

void TypeSlots::forEachLeaf(const ir::Type* type, llvm::function_ref<void(const ir::Type*)> visit) {
  code_.charge(type->components());
  if (type->isArray() || type->isStruct())
    for (unsigned i = 0, count = ir::partCount(type); i < count; ++i) forEachLeaf(ir::partType(type, i), visit);
  else if (!type->isVoid())
    for (unsigned i = 0; i < infoOf(type).scalars(); ++i) visit(type);
}

Scalars TypeSlots::zeros(const ir::Type* type) {
  Scalars result;
  forEachLeaf(type, [&](const ir::Type* leaf) { result.push_back(Constant::getNullValue(code_.typeOf(leaf))); });
  return result;
}

void TypeSlots::slotTypes(const ir::Type* type, uint64_t copies, bool inArray,
                          llvm::SmallVectorImpl<llvm::Type*>& types) {
  code_.charge(1);
  if (infoOf(type).scalars() == 0) return types.append(infoOf(type).slots[memoryForm(inArray)], code_.getInt32Ty());
  if (type->isArray()) return slotTypes(type->element, copies * type->length, true, types);
  if (type->isStruct()) {
    for (const ir::Field& field : type->record->fields) slotTypes(field.type, copies, inArray, types);
    return;
  }
  if (!inArray) return types.append(type->components(), code_.typeOf(type));
  types.push_back(llvm::ArrayType::get(type->isNumeric() ? code_.storedType(type->scalar) : code_.typeOf(type),
                                       copies * type->components()));
}

/// The contents of each slot of a variable that has these constants as its value, or zeros if there are none.
llvm::SmallVector<Constant*, 4> TypeSlots::slotConstants(const ir::Type* type, ScalarList values) {
  llvm::SmallVector<llvm::Type*, 4> types;
  slotTypes(type, 1, false, types);
  std::vector<llvm::SmallVector<Constant*, 4>> contents(types.size());
  const auto distribute = [&](auto& self, const ir::Type* inner, unsigned slot, bool inArray) -> void {
    if (inner->isArray()) {
      for (unsigned i = 0; i < inner->length; ++i) self(self, inner->element, slot, true);
    } else if (inner->isStruct()) {
      for (const auto [field, start] : llvm::zip(inner->record->fields, infoOf(inner).fieldStarts))
        self(self, field.type, slot + start[memoryForm(inArray)], inArray);
    } else {
      for (unsigned i = 0; i < inner->components(); ++i) {
        Value* next = values.consume_front();
        if (inArray) next = code_.represent(next, types[slot]->getArrayElementType());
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

/// A type as it lies in memory that other shaders read. Only a library may have vectors.
llvm::Type* TypeSlots::recordType(const ir::Type* type, bool hasVectors) {
  if (type->isArray()) return llvm::ArrayType::get(recordType(type->element, hasVectors), type->length);
  if (llvm::Type* known = recordTypes_.lookup({type, hasVectors})) return known;
  llvm::SmallVector<llvm::Type*, 8> fields;
  std::string name;
  if (type->isStruct()) {
    for (const ir::Field& field : type->record->fields) fields.push_back(recordType(field.type, hasVectors));
    name = (type->record->isClass ? "class." : "struct.") + clangSpelling(type->record->name);
  } else {
    infoOf(type);
    llvm::Type* scalar = code_.storedType(type->scalar);
    if (!hasVectors || type->isScalar())
      return type->components() == 1 ? scalar : llvm::ArrayType::get(scalar, type->components());
    llvm::Type* vector = llvm::FixedVectorType::get(scalar, type->columns);
    if (type->isVector()) return vector;
    fields.push_back(llvm::ArrayType::get(vector, type->rows));
    name = llvm::formatv("class.matrix.{0}.{1}.{2}", ir::nameOf(type->scalar), unsigned{type->rows}, type->columns);
  }
  llvm::StructType* made = llvm::StructType::create(code_.getContext(), fields, name);
  if (type->isStruct() && type->record->annotations->qualifiedPayload)
    code_.program.qualifiedPayloads.emplace_back(made, type->record);
  return recordTypes_[{type, hasVectors}] = made;
}

llvm::StructType* TypeSlots::payloadType(const ir::Variable& variable) {
  if (!variable.type->isStruct()) code_.refuse(diag::Unsupported, "a payload that is not a struct");
  return llvm::cast<llvm::StructType>(recordType(variable.type, variable.storage != ir::Storage::TaskPayload));
}

}  // namespace hlsl2x::dxil
