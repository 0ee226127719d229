// From what LLVM's transformations leave to what DXIL allows.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "target/dxil/debug_values.h"
#include "target/dxil/fold.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Instruction;
using llvm::Value;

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

void removeDeadInstructions(llvm::Function& function, bool keepsValues) {
  for (llvm::BasicBlock& block : llvm::reverse(function))
    for (Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block)))
      if (llvm::isInstructionTriviallyDead(&instruction) && !(keepsValues && isWorthKeeping(instruction)))
        instruction.eraseFromParent();
}

/// The zeros that stand for undefined values may be divisors, which the validator refuses.
void foldDivisions(llvm::Function& function) {
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function)))
    if (Value* known = instruction.isIntDivRem() ? foldAsDirect3D(instruction) : nullptr) replace(instruction, known);
}

class Legaliser {
 public:
  explicit Legaliser(Program& program) : program_(program), builder_(program.llvmContext) {}

  void run(llvm::Function& function) {
    llvm::SmallVector<Instruction*, 8> outOfRange;
    for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      const Op op = operationOf(&instruction);
      // Each function of a library starts with the ray queries of all.
      if (op == Op::Unset || (isOneOf(op, Op::AllocateQuery, Op::AllocateQueryWithFlags) && instruction.use_empty() &&
                              program_.isLibrary)) {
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
    if (program_.context.module.hasObjectType(ir::ObjectKind::HitObject)) replaceNullHitObjects(function);
    foldDivisions(function);
    removeDeadInstructions(function, !program_.context.options.dxil.optimise);
  }

 private:
  /// Only an operation can make one, so an undefined hit object becomes a nop.
  void replaceNullHitObjects(llvm::Function& function) {
    if (function.isDeclaration()) return;
    builder_.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* nop = program_.operations.call(builder_, Op::HitObjectMakeNop, {});
    for (Instruction& instruction : llvm::instructions(function))
      instruction.replaceUsesOfWith(llvm::Constant::getNullValue(nop->getType()), nop);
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
    llvm::Type* whole = pointeeOf(memory);
    if (bytes.uge(layout.getTypeAllocSize(whole))) return false;
    llvm::Type* accessed = access.isAtomic() ? nullptr : llvm::getLoadStoreType(&access);
    const auto hasParts = [&](llvm::Type* type) {
      return type != accessed && (type->isAggregateType() || type->isVectorTy());
    };
    if (!hasParts(whole)) return true;

    llvm::SmallVector<Value*, 4> indices = {builder_.getInt32(0)};
    for (llvm::Type* part = whole; hasParts(part);) {
      // LLVM steps into no vector, though it lays one out as an array.
      if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(part))
        part = llvm::ArrayType::get(vector->getElementType(), vector->getNumElements());
      indices.push_back(builder_.getInt32(layout.getGEPIndexForOffset(part, bytes)->getZExtValue()));
    }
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
      if (isCall && instruction.getType()->isFloatingPointTy()) markPrecise(instruction);
    } else if (isArithmetic && !instruction.hasMetadata(preciseKind_)) {
      instruction.setFast(true);
    }
    if (!isCall && instruction.hasMetadata()) instruction.setMetadata(preciseKind_, nullptr);
  }

  Program& program_;
  llvm::IRBuilder<> builder_;
  const unsigned preciseKind_ = program_.llvmContext.getMDKindID(kPreciseMetadata);
};

}  // namespace

void legalise(Program& program) {
  Legaliser legaliser(program);
  for (llvm::Function& function : program.module) legaliser.run(function);
  removeUnusedGlobals(program.module);
}

}  // namespace hlsl2x::dxil
