#include "target/dxil/instructions.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "target/dxil/operations.h"

namespace hlsl2x::dxil {

using llvm::Instruction;
using llvm::Value;

ElementId elementOf(const Instruction& call) {
  const uint32_t index = constantOperand(call, 0);
  switch (operationOf(&call)) {
    case Op::StoreOutput:
    case Op::StoreVertexOutput:
    case Op::LoadOutputControlPoint: return {SignatureKind::Output, index};
    case Op::LoadPatchConstant:
    case Op::StorePatchConstant:
    case Op::StorePrimitiveOutput: return {SignatureKind::PatchOrPrimitive, index};
    default: return {SignatureKind::Input, index};
  }
}

const llvm::Use* addressOperand(const Instruction& instruction) {
  if (llvm::isa<llvm::StoreInst>(instruction)) return &instruction.getOperandUse(1);
  const bool isAccess = llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction);
  return isAccess ? &instruction.getOperandUse(0) : nullptr;
}

const Value* accessedMemory(const Instruction& instruction) {
  const llvm::Use* operand = addressOperand(instruction);
  if (!operand) return nullptr;
  const Value* address = operand->get();
  while (const auto* element = llvm::dyn_cast<llvm::GEPOperator>(address)) address = element->getPointerOperand();
  return address;
}

llvm::Type* pointeeOf(const Value* pointer) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(pointer)) return global->getValueType();
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(pointer)) return local->getAllocatedType();
  if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer)) return element->getResultElementType();
  if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(pointer)) return parameter->getParamByRefType();
  const auto* call = llvm::dyn_cast<llvm::CallInst>(pointer);
  return call ? resultPointeeOf(*call->getCalledFunction()) : nullptr;
}

llvm::Type* resultPointeeOf(const llvm::Function& operation) {
  llvm::StringRef name = operation.getName();
  if (!name.consume_front("dx.op.")) return nullptr;
  return llvm::StructType::getTypeByName(operation.getContext(), name.split('.').second);
}

bool isArgumentMemory(const Value* memory) {
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(memory);
  return local && local->isUsedWithInAlloca();
}

void replace(Instruction& instruction, Value* value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

void mark(Instruction& instruction, llvm::StringRef kind) {
  llvm::LLVMContext& context = instruction.getContext();
  llvm::Constant* one = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1);
  instruction.setMetadata(kind, llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(one)));
}

void removeUnusedGlobals(llvm::Module& module) {
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    global.removeDeadConstantUsers();
    if (global.use_empty()) global.eraseFromParent();
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module))
    if (function.empty() && function.use_empty()) function.eraseFromParent();
}

}  // namespace hlsl2x::dxil
