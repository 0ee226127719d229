// From what LLVM's transformations leave to what DXIL allows.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

#include "link/bindings.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Instruction;
using llvm::Value;

void replace(Instruction& instruction, Value* value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

void replaceByZero(Instruction& instruction) {
  if (instruction.getType()->isVoidTy())
    instruction.eraseFromParent();
  else
    replace(instruction, llvm::Constant::getNullValue(instruction.getType()));
}

/// Removes an access, whose result is a scalar or a struct of them, as if all that it read were zero.
void removeAccess(Instruction& access) {
  if (!access.getType()->isStructTy()) return replaceByZero(access);
  for (llvm::User* user : llvm::make_early_inc_range(access.users())) replaceByZero(*llvm::cast<Instruction>(user));
  access.eraseFromParent();
}

class Legaliser {
 public:
  explicit Legaliser(Program& program) : program_(program), builder_(program.llvmContext) {}

  void run(llvm::Function& function) {
    llvm::SmallVector<Instruction*, 8> outOfRange;
    for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      const Op op = operationOf(&instruction);
      if (op == Op::Unset) {
        replaceByZero(instruction);
        continue;
      }
      for (llvm::Use& operand : instruction.operands()) {
        // `undef` in a call is an operand that is left out.
        const bool isUndefined =
            op == Op::None ? llvm::isa<llvm::UndefValue>(operand) : llvm::isa<llvm::PoisonValue>(operand);
        if (isUndefined && !operand->getType()->isPointerTy())
          operand.set(llvm::Constant::getNullValue(operand->getType()));
      }
      if (addressOperand(instruction) ? !restoreAddress(instruction)
                                      : op == Op::LoadConstants && !isInBuffer(instruction))
        outOfRange.push_back(&instruction);
      if (op == Op::RawBufferLoad) narrowMask(instruction);
      if (op == Op::SampleBias || op == Op::SampleCmpBias) clampBias(instruction);
      setFloatRules(instruction);
    }
    for (Instruction* access : outOfRange) removeAccess(*access);
    removeDeadInstructions(function);
  }

 private:
  llvm::Type* typeOfMemory(const Value* memory) const {
    if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(memory)) return local->getAllocatedType();
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(memory);
    return global ? global->getValueType() : program_.payloadType;
  }

  /// Folding turns a constant address into a count of bytes, or into the variable itself. A typed pointer needs the
  /// indices down to the scalar. Returns false if the address is outside its variable.
  bool restoreAddress(Instruction& access) {
    auto& operand = const_cast<llvm::Use&>(*addressOperand(access));
    const llvm::DataLayout& layout = program_.module.getDataLayout();
    llvm::APInt bytes(32, 0);
    Value* memory = operand->stripAndAccumulateConstantOffsets(layout, bytes, true);
    if (llvm::isa<llvm::UndefValue>(memory)) return false;
    if (llvm::isa<llvm::GEPOperator>(memory)) return true;
    llvm::Type* whole = typeOfMemory(memory);
    if (bytes.uge(layout.getTypeAllocSize(whole))) return false;
    if (!whole->isAggregateType()) return true;

    llvm::SmallVector<Value*, 4> indices = {builder_.getInt32(0)};
    for (llvm::Type* part = whole; part->isAggregateType();)
      indices.push_back(builder_.getInt32(layout.getGEPIndexForOffset(part, bytes)->getZExtValue()));
    operand.set(llvm::GetElementPtrInst::CreateInBounds(whole, memory, indices, "", access.getIterator()));
    return true;
  }

  bool isInBuffer(const Instruction& load) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operandOf(load, 1));
    return !number || number->getZExtValue() * kRegisterBytes < program_.resourceOf(operandOf(load, 0)).size;
  }

  /// Asks for no components after the last that is used.
  void narrowMask(Instruction& load) {
    unsigned count = 1;
    for (const llvm::User* user : load.users())
      count = std::max(count, llvm::cast<llvm::ExtractValueInst>(user)->getIndices().front() + 1);
    load.setOperand(4, builder_.getInt8(constantOperand(load, 3) & ((1U << count) - 1)));
  }

  /// The hardware clamps it too, and the validator refuses a constant that needs it.
  static void clampBias(Instruction& sample) {
    llvm::Use& bias = sample.getOperandUse(sample.getNumOperands() - 3);
    if (const auto* known = llvm::dyn_cast<llvm::ConstantFP>(bias))
      bias.set(llvm::ConstantFP::get(known->getType(), std::clamp(known->getValue().convertToFloat(), -16.0F, 15.99F)));
  }

  /// Until now nothing was `fast`, so LLVM has changed no result.
  void setFloatRules(Instruction& instruction) {
    const bool isCall = llvm::isa<llvm::CallInst>(instruction);
    const bool isArithmetic =
        llvm::isa<llvm::BinaryOperator, llvm::FCmpInst>(instruction) && llvm::isa<llvm::FPMathOperator>(instruction);
    if (program_.context.options.language.strictIeee) {
      if (isCall && instruction.getType()->isFloatingPointTy())
        instruction.setMetadata(
            preciseKind_, llvm::MDNode::get(program_.llvmContext, llvm::ConstantAsMetadata::get(builder_.getInt32(1))));
    } else if (isArithmetic && !instruction.hasMetadata(preciseKind_)) {
      instruction.setFast(true);
    }
    if (!isCall && instruction.hasMetadata()) instruction.setMetadata(preciseKind_, nullptr);
  }

  Program& program_;
  llvm::IRBuilder<> builder_;
  const unsigned preciseKind_ = program_.llvmContext.getMDKindID(kPreciseMetadata);
};

void removeUnusedGlobals(llvm::Module& module) {
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    global.removeDeadConstantUsers();
    if (global.use_empty()) global.eraseFromParent();
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module))
    if (function.empty() && function.use_empty()) function.eraseFromParent();
}

Value* createHandle(Program& program, Instruction& pending) {
  llvm::IRBuilder<> builder(&pending);
  Operations& operations = program.operations;
  const Resource& resource = program.resourceOf(&pending);
  Value* index = operandOf(pending, 1);
  Value* isNonUniform = operandOf(pending, 2);
  llvm::Type* i32 = builder.getInt32Ty();
  llvm::Constant* resourceClass = builder.getInt8(static_cast<uint8_t>(resource.resourceClass));
  Value* handle = nullptr;
  if (resource.isHeap()) {
    Value* isSampler = builder.getInt1(resource.shape == ResourceShape::Sampler);
    handle = operations.call(builder, Op::HandleFromHeap, {index, isSampler, isNonUniform});
  } else {
    if (resource.firstRegister() != 0) index = builder.CreateAdd(index, builder.getInt32(resource.firstRegister()));
    if (program.shaderModel() < 66)
      return operations.call(builder, Op::CreateHandle,
                             {resourceClass, builder.getInt32(resource.id), index, isNonUniform});
    Value* binding = llvm::ConstantStruct::get(
        operations.structType("ResBind", {i32, i32, i32, builder.getInt8Ty()}),
        {builder.getInt32(resource.firstRegister()), builder.getInt32(resource.lastRegister()),
         builder.getInt32(resource.space()), resourceClass});
    handle = operations.call(builder, Op::HandleFromBinding, {binding, index, isNonUniform});
  }
  const auto [traits, detail] = resource.properties();
  Value* properties = llvm::ConstantStruct::get(operations.structType("ResourceProperties", {i32, i32}),
                                                {builder.getInt32(traits), builder.getInt32(detail)});
  return operations.call(builder, Op::AnnotateHandle, {handle, properties});
}

/// As DXC spells it, since drivers know not to fold a load of this name.
Value* loadOpaqueTrue(llvm::Module& module, Instruction& marker) {
  llvm::IRBuilder<> builder(&marker);
  llvm::Type* type = llvm::ArrayType::get(builder.getInt32Ty(), 1);
  llvm::GlobalVariable* zero = module.getOrInsertGlobal("dx.break.cond", type, [&] {
    return new llvm::GlobalVariable(module, type, true, llvm::GlobalValue::InternalLinkage,
                                    llvm::Constant::getNullValue(type), "dx.break.cond");
  });
  Value* address =
      builder.Insert(llvm::GetElementPtrInst::CreateInBounds(type, zero, {builder.getInt32(0), builder.getInt32(0)}));
  return builder.CreateIsNull(builder.CreateLoad(builder.getInt32Ty(), address));
}

void assignRegisters(Program& program) {
  lower::Context& context = program.context;
  for (const ir::Variable* declared : context.module.resources) declared->binding->used = false;
  std::array<uint32_t, 4> counts = {};
  for (Resource& resource : program.resources) {
    resource.variable->binding->used = resource.used;
    if (resource.isBound()) resource.id = counts[static_cast<unsigned>(resource.resourceClass)]++;
  }
  link::assignRegisters(context.module, context.options, context.diagnostics, link::RegisterUse::Direct3D);
}

}  // namespace

void legalise(Program& program) {
  Legaliser legaliser(program);
  for (llvm::Function& function : program.module) legaliser.run(function);
  removeUnusedGlobals(program.module);
}

void finish(Program& program) {
  llvm::SmallVector<Instruction*, 32> markers;
  for (llvm::Function& function : program.module)
    for (Instruction& instruction : llvm::instructions(function))
      if (isMarker(operationOf(&instruction))) markers.push_back(&instruction);
  assignRegisters(program);
  for (Instruction* marker : markers)
    replace(*marker, operationOf(marker) == Op::PendingHandle ? createHandle(program, *marker)
                                                              : loadOpaqueTrue(program.module, *marker));
  removeUnusedGlobals(program.module);
}

}  // namespace hlsl2x::dxil
