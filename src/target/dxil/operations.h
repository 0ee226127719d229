#pragma once

#include <cstdint>
#include <utility>

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>

namespace hlsl2x::dxil {

enum class Op : uint16_t {
  None = 0xFFFF,  ///< Not a call of an operation.
#define OPERATION(id, code, ...) id = (code),
#include "target/dxil/operations.def"
};

Op operationOf(const llvm::Value* value);
bool isMarker(Op op);
bool isWaveOperation(Op op);
bool takesDerivatives(Op op);
/// The operations whose operands start with a texture, a sampler, four coordinates and three offsets.
bool isSampling(Op op);
bool readsSignature(Op op);
bool writesSignature(Op op);

/// An operand of an operation, counted after its code.
inline llvm::Value* operandOf(const llvm::Instruction& call, unsigned index) { return call.getOperand(index + 1); }
/// One that is always an integer constant.
inline uint32_t constantOperand(const llvm::Instruction& call, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(operandOf(call, index))->getZExtValue();
}

/// Declares operations and their types in a module as they are first used.
class Operations {
 public:
  explicit Operations(llvm::Module& module) : module_(module) {}

  /// Without an `overload`, one that the caller chooses is the first operand's type.
  llvm::CallInst* call(llvm::IRBuilderBase& builder, Op op, llvm::ArrayRef<llvm::Value*> operands,
                       llvm::Type* overload = nullptr);
  /// The struct `dx.types.NAME`.
  llvm::StructType* structType(const llvm::Twine& name, llvm::ArrayRef<llvm::Type*> fields);

 private:
  llvm::Function* declare(Op op, llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* overload);

  llvm::Module& module_;
  llvm::DenseMap<std::pair<unsigned, llvm::Type*>, llvm::Function*> declared_;
};

}  // namespace hlsl2x::dxil
