#include "target/dxil/emit/linkage.h"

#include "link/mangle.h"
#include "target/dxil/emit/expressions.h"

namespace hlsl2x::dxil {
namespace {

using ir::Direction;
using llvm::Value;

bool isStructOrArray(const ir::Type* type) { return type->isStruct() || type->isArray(); }

/// `declared` is sema's parameter, whose direction no pass has changed.
bool goesByPointer(const ir::Variable& declared) {
  return declared.direction != Direction::In || isStructOrArray(declared.type);
}

}  // namespace

llvm::Type* Linkage::valueType(const ir::Type* type) {
  if (type->isMatrix()) return types_.linkedType(type);
  llvm::Type* scalar = code_.typeOf(type->scalar);
  return type->isVector() ? llvm::FixedVectorType::get(scalar, type->columns) : scalar;
}

/// DXIL cannot build a struct or take one apart, so a matrix goes through memory.
Value* Linkage::pack(const ir::Type* type, ScalarList values) {
  if (type->isScalar()) return values.front();
  if (type->isMatrix()) {
    const Place memory = places_.argumentMemory(type, true);
    places_.store(memory, values);
    return code_.CreateLoad(memory.record, memory.slots.front());
  }
  Value* vector = llvm::Constant::getNullValue(valueType(type));
  for (const auto [index, value] : llvm::enumerate(values))
    vector = code_.CreateInsertElement(vector, value, code_.i32(index));
  return vector;
}

Place Linkage::unpack(const ir::Type* type, Value* packed) {
  if (type->isScalar()) return places_.placeOf(type, packed);
  if (type->isMatrix()) {
    const Place memory = places_.argumentMemory(type, true);
    code_.CreateStore(packed, memory.slots.front());
    return places_.stabilise(memory);
  }
  Scalars values;
  for (unsigned i = 0; i < type->columns; ++i) values.push_back(code_.CreateExtractElement(packed, code_.i32(i)));
  return places_.placeOf(type, values);
}

llvm::Function* Linkage::declare(llvm::StringRef name, const ir::Function& declared, const ir::Type* result,
                                 llvm::ArrayRef<ir::Variable*> parameters) {
  llvm::SmallVector<llvm::Type*, 8> types, pointees;
  const auto add = [&](const ir::Type* type, bool byPointer) {
    types.push_back(byPointer ? code_.getPtrTy() : valueType(type));
    pointees.push_back(byPointer ? types_.linkedType(type) : nullptr);
  };
  if (isStructOrArray(result)) add(result, true);
  for (const auto [parameter, source] : llvm::zip_equal(parameters, declared.parameters))
    add(parameter->type, goesByPointer(*source));
  llvm::Type* returned = result->isNumeric() ? valueType(result) : code_.getVoidTy();
  llvm::Function* function = llvm::Function::Create(llvm::FunctionType::get(returned, types, false),
                                                    llvm::GlobalValue::ExternalLinkage, name, code_.program.module);
  for (const auto [index, pointee] : llvm::enumerate(pointees))
    if (pointee) function->addParamAttr(index, llvm::Attribute::getWithByRefType(code_.getContext(), pointee));
  return function;
}

llvm::Function* Linkage::declare(const ir::EntryPoint& entry, llvm::StringRef name) {
  const auto sizeOf = [&](size_t index) {
    const bool hasIt = isRayStage(entry.stage) && index < entry.parameters.size();
    return hasIt ? layouts_.of(entry.parameters[index]->type, ir::LayoutRule::Scalar).size : 0;
  };
  code_.shader().payloadBytes = sizeOf(0);
  code_.shader().attributeBytes = sizeOf(1);
  return declare(name, *entry.function->declared, entry.result ? entry.result->type : ir::voidType(), entry.parameters);
}

void Linkage::receive(const ir::EntryPoint& entry, llvm::Function& function) {
  const ir::Function& declared = *entry.function->declared;
  const auto pointedTo = [&](const ir::Type* type, llvm::Argument* pointer, const ir::Annotations& annotations) {
    Place place = places_.record(type, pointer->getParamByRefType(), pointer, annotations.rowMajor);
    place.isPrecise = annotations.precise;
    return place;
  };
  llvm::Argument* next = function.arg_begin();
  if (const ir::Variable* result = entry.result; result && isStructOrArray(result->type))
    variables_.setPlace(*result, pointedTo(result->type, next++, *declared.annotations));
  else if (result)
    variables_.declare(*result);
  for (const auto [parameter, source] : llvm::zip(entry.parameters, declared.parameters)) {
    Place place = goesByPointer(*source) ? pointedTo(parameter->type, next++, *source->annotations)
                                         : unpack(parameter->type, next++);
    place.isImmutable = source->direction == Direction::In;
    variables_.setPlace(*parameter, place);
  }
}

void Linkage::giveResult(const ir::EntryPoint& entry) {
  const ir::Variable* result = entry.result;
  const bool byValue = result && !isStructOrArray(result->type);
  code_.CreateRet(byValue ? pack(result->type, places_.load(variables_.variablePlace(*result))) : nullptr);
}

Place Linkage::callExternal(const ir::Expr& call) {
  const ir::Function& declared = *call.function->declared;
  const std::string name = link::mangle(declared);
  llvm::Function* callee = code_.program.module.getFunction(name);
  if (!callee) callee = declare(name, declared, call.type, call.function->parameters);

  Scalars arguments;
  Place result = places_.placeOf(ir::voidType(), {});
  if (isStructOrArray(call.type)) {
    result = places_.argumentMemory(call.type, declared.annotations->rowMajor);
    arguments.push_back(result.slots.front());
  }
  llvm::SmallVector<std::pair<Place, Place>, 2> outputs;
  for (const auto [parameter, operand] : llvm::zip_equal(declared.parameters, call.operands)) {
    const Place argument = expressions_.place(operand);
    if (!goesByPointer(*parameter)) {
      arguments.push_back(pack(operand->type, places_.load(argument)));
      continue;
    }
    const Place copy = places_.argumentMemory(operand->type, parameter->annotations->rowMajor);
    if (parameter->direction != Direction::Out) places_.copy(copy, argument);
    if (parameter->direction != Direction::In) outputs.emplace_back(argument, copy);
    arguments.push_back(copy.slots.front());
  }
  Value* returned = code_.CreateCall(callee, arguments);
  for (const auto& [argument, copy] : outputs) places_.copy(argument, copy);
  return call.type->isNumeric() ? unpack(call.type, returned) : result;
}

}  // namespace hlsl2x::dxil
