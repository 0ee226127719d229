#include "target/dxil/bitcode_tables.h"

#include <functional>

#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "support/internal_error.h"
#include "support/platform/stack.h"
#include "target/dxil/debug_records.h"
#include "target/dxil/instructions.h"

namespace hlsl2x::dxil {

namespace bitc = llvm::bitc;

/// As many values, and as many nodes, as a small shader has.
constexpr unsigned kUsualItems = 190;

void notDxil(const llvm::Twine& what) { internalError(what + " is not DXIL"); }

bool isWrittenAsData(const llvm::Constant* constant) {
  return llvm::isa<llvm::ConstantDataArray>(constant) && !constant->getType()->getArrayElementType()->isHalfTy();
}

const llvm::Constant* castSourceOf(const llvm::Constant* constant) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(constant);
  const llvm::MDNode* source = variable ? variable->getMetadata(llvm::LLVMContext::MD_associated) : nullptr;
  return source ? llvm::mdconst::extract<llvm::Constant>(source->getOperand(0)) : nullptr;
}

BitcodeTables::BitcodeTables(const llvm::Module& module, const DebugRecords* debug) : debug_(debug) {
  metadataIds_.reserve(kUsualItems);
  valueIds_.reserve(kUsualItems);
  // Only debug calls refer to it, but LLVM 3.7 always listed it, and vkd3d needs it.
  typeIds_[llvm::Type::getMetadataTy(module.getContext())] = types.size();
  types.push_back({bitc::TYPE_CODE_METADATA});
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() && variable.use_empty()) continue;
    variables.push_back(&variable);
    valueIds_[&variable] = valueCount_++;
    typeIdOf(&variable);
  }
  for (const llvm::Function& function : module) {
    valueIds_[&function] = valueCount_++;
    typeIdOf(&function);
  }
  for (const llvm::GlobalVariable* variable : variables)
    if (variable->hasInitializer()) addConstant(variable->getInitializer());
  for (const llvm::NamedMDNode& named : module.named_metadata()) {
    if (!debug && isForDebuggers(named)) continue;
    namedMetadata.push_back(&named);
    for (const llvm::MDNode* operand : named.operands()) addMetadata(operand);
  }
  for (const llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function)) addInstruction(instruction);
}

void BitcodeTables::addInstruction(const llvm::Instruction& instruction) {
  typeIdOf(&instruction);
  for (const llvm::Value* operand : instruction.operands())
    if (const auto* constant = llvm::dyn_cast<llvm::Constant>(operand)) addConstant(constant);
  if (const auto* dispatch = llvm::dyn_cast<llvm::SwitchInst>(&instruction))
    for (const auto& arm : dispatch->cases()) addConstant(arm.getCaseValue());
  if (debug_) {
    addLocation(instruction.getDebugLoc().get());
    for (const DebugCall& call : debug_->callsBefore(instruction)) {
      if (llvm::isa<llvm::ConstantAsMetadata>(call.value)) addMetadata(call.value);
      if (call.offset) addConstant(call.offset);
      for (const llvm::MDNode* node : {call.variable, call.piece, call.layout}) addMetadata(node);
      addLocation(call.location);
    }
  }
  if (!instruction.hasMetadataOtherThanDebugLoc()) return;
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>, 2> attached;
  instruction.getAllMetadataOtherThanDebugLoc(attached);
  for (const auto& [kind, node] : attached) addMetadata(node);
}

/// An instruction's own location is a record of the function, and no node.
void BitcodeTables::addLocation(const llvm::DILocation* location) {
  if (!location) return;
  addMetadata(location->getScope());
  addMetadata(location->getInlinedAt());
}

void BitcodeTables::addConstant(const llvm::Constant* constant) {
  if (valueIds_.contains(constant)) return;
  if (llvm::isa<llvm::ConstantAggregate, llvm::ConstantDataSequential>(constant) && !isWrittenAsData(constant))
    for (unsigned i = 0; const llvm::Constant* part = constant->getAggregateElement(i); ++i) addConstant(part);
  typeIdOf(constant);
  constants.push_back(constant);
  valueIds_[constant] = valueCount_++;
}

void BitcodeTables::addMetadata(const llvm::Metadata* item) {
  HLSL2X_ENSURE_STACK(addMetadata(item));
  if (!item || !metadataIds_.try_emplace(item).second) return;
  if (const auto* tuple = llvm::dyn_cast<llvm::MDTuple>(item)) {
    for (const llvm::Metadata* operand : tuple->operands()) addMetadata(operand);
  } else if (const auto* node = llvm::dyn_cast<llvm::MDNode>(item)) {
    if (!debug_) notDxil("a kind of metadata");
    for (const NodeRecord::Field& field : debug_->recordOf(*node).fields) addMetadata(field.item);
  }
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantAsMetadata>(item)) addConstant(constant->getValue());
  metadata.push_back(item);
  metadataIds_[item] = metadata.size();
}

void BitcodeTables::numberLocalMetadata(const llvm::Function& function) {
  localMetadata.clear();
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    for (const DebugCall& call : debug_->callsBefore(instruction))
      if (metadataIds_.try_emplace(call.value, metadata.size() + localMetadata.size() + 1).second)
        localMetadata.push_back(call.value);
}

unsigned BitcodeTables::enterFunction(const llvm::Function& function) {
  if (debug_) numberLocalMetadata(function);
  unsigned blocks = 0;
  unsigned values = valueCount_;
  for (const llvm::Argument& parameter : function.args()) valueIds_[&parameter] = values++;
  for (const llvm::BasicBlock& block : function) {
    valueIds_[&block] = blocks++;
    for (const llvm::Instruction& instruction : block)
      if (!instruction.getType()->isVoidTy()) valueIds_[&instruction] = values++;
  }
  return valueCount_ + function.arg_size();
}

unsigned BitcodeTables::pointerId(unsigned pointee, unsigned addressSpace) {
  if (const auto found = pointerIds_.find({pointee, addressSpace}); found != pointerIds_.end()) return found->second;
  types.push_back({bitc::TYPE_CODE_POINTER, {pointee, addressSpace}});
  return pointerIds_[{pointee, addressSpace}] = types.size() - 1;
}

unsigned BitcodeTables::typeIdOf(const llvm::Value* value) {
  if (!value->getType()->isPointerTy()) return typeId(value->getType());
  const unsigned space = value->getType()->getPointerAddressSpace();
  if (const auto* function = llvm::dyn_cast<llvm::Function>(value)) return pointerId(signatureId(*function), space);
  llvm::Type* pointee = pointeeOf(value);
  if (!pointee) notDxil("a pointer to an unknown variable");
  return pointerId(typeId(pointee), space);
}

unsigned BitcodeTables::signatureId(const llvm::Function& function) {
  llvm::FunctionType* type = function.getFunctionType();
  if (llvm::none_of(type->subtypes(), std::mem_fn(&llvm::Type::isPointerTy))) return typeId(type);
  if (const auto found = signatureIds_.find(&function); found != signatureIds_.end()) return found->second;
  llvm::Type* result = type->getReturnType();
  TypeRecord record{bitc::TYPE_CODE_FUNCTION,
                    {0, result->isPointerTy() ? pointerId(typeId(resultPointeeOf(function)), 0) : typeId(result)}};
  for (const llvm::Argument& parameter : function.args()) record.operands.push_back(typeIdOf(&parameter));
  types.push_back(std::move(record));
  return signatureIds_[&function] = types.size() - 1;
}

unsigned BitcodeTables::typeId(llvm::Type* type) {
  if (const auto found = typeIds_.find(type); found != typeIds_.end()) return found->second;
  TypeRecord record = describeType(type);
  types.push_back(std::move(record));
  return typeIds_[type] = types.size() - 1;
}

BitcodeTables::TypeRecord BitcodeTables::describeType(llvm::Type* type) {
  const auto withParts = [&](unsigned code, uint64_t first, llvm::Type* pointee) {
    TypeRecord record{code, {first}};
    for (llvm::Type* part : type->subtypes())
      record.operands.push_back(part->isPointerTy() ? pointerId(typeId(pointee), part->getPointerAddressSpace())
                                                    : typeId(part));
    return record;
  };
  switch (type->getTypeID()) {
    case llvm::Type::VoidTyID: return {bitc::TYPE_CODE_VOID};
    case llvm::Type::HalfTyID: return {bitc::TYPE_CODE_HALF};
    case llvm::Type::FloatTyID: return {bitc::TYPE_CODE_FLOAT};
    case llvm::Type::DoubleTyID: return {bitc::TYPE_CODE_DOUBLE};
    case llvm::Type::IntegerTyID:
      if (!llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth())) break;
      return {bitc::TYPE_CODE_INTEGER, {type->getIntegerBitWidth()}};
    case llvm::Type::ArrayTyID: return withParts(bitc::TYPE_CODE_ARRAY, type->getArrayNumElements(), nullptr);
    case llvm::Type::FixedVectorTyID:
      return withParts(bitc::TYPE_CODE_VECTOR, llvm::cast<llvm::FixedVectorType>(type)->getNumElements(), nullptr);
    case llvm::Type::FunctionTyID: return withParts(bitc::TYPE_CODE_FUNCTION, 0, nullptr);
    case llvm::Type::StructTyID: {
      // The only pointer in a struct is a handle's.
      const bool isNamed = !llvm::cast<llvm::StructType>(type)->isLiteral();
      TypeRecord record = withParts(isNamed ? bitc::TYPE_CODE_STRUCT_NAMED : bitc::TYPE_CODE_STRUCT_ANON, 0,
                                    llvm::Type::getInt8Ty(type->getContext()));
      if (isNamed) record.name = type->getStructName();
      return record;
    }
    default: break;
  }
  notDxil("a type");
}

}  // namespace hlsl2x::dxil
