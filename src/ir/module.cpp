#include "ir/module.h"

namespace hlsl2x::ir {

void Module::goOnFrom(const Snapshot& snapshot) {
  static_cast<ModuleContents&>(*this) = snapshot.contents;
  code.goOnFrom(snapshot.code);
  arena.goOnFrom(snapshot.arena);
}

const Type* Module::arrayType(const Type* element, uint32_t length) {
  const Type*& type = arrays_[{element, length}];
  if (type == nullptr) type = arena.make<Type>(Type{.kind = TypeKind::Array, .length = length, .element = element});
  return type;
}

const Type* Module::objectType(const Object& object, const Type* element) {
  objectKinds_ |= 1U << static_cast<unsigned>(object.kind);
  auto& known = objectsByElement_[element];
  for (const Type* type : known)
    if (type->object == object) return type;
  return known.emplace_back(arena.make<Type>(Type{.kind = TypeKind::Object, .element = element, .object = object}));
}

Struct* Module::addStruct(llvm::StringRef name, SourceRange range) {
  Struct* record = arena.make<Struct>(name, range);
  record->type = arena.make<Type>(Type{.kind = TypeKind::Struct, .record = record});
  return record;
}

const Type* Module::addEnum(llvm::StringRef name, ScalarKind underlying) {
  return arena.make<Type>(Type{.kind = TypeKind::Enum, .scalar = underlying, .enumName = name});
}

Variable* Module::addVariable(llvm::StringRef name, const Type* type, Storage storage, SourceRange range) {
  Variable* variable = (storage == Storage::Local ? code : arena).make<Variable>(name, type, storage, range);
  variable->id = variableCount_++;
  if (variable->isGlobal()) globals.push_back(variable);
  if (storage == Storage::Resource) {
    variable->binding = arena.make<Binding>();
    resources.push_back(variable);
  }
  return variable;
}

Function* Module::addFunction(llvm::StringRef name, const Type* result, SourceRange range) {
  Function* function = arena.make<Function>(name, result, range);
  function->id = functionCount_++;
  return functions.emplace_back(function);
}

}  // namespace hlsl2x::ir
