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

enum class Role : uint8_t {
  Arithmetic,
  Derivative,
  Wave,
  Sampling,  ///< Its operands start with a texture, a sampler, four coordinates and three offsets.
  ReadsSignature,
  WritesSignature,
  HitObject,
  Marker,  ///< Ours, and gone before the module is written.
  Other,
};

Op operationOf(const llvm::Value* value);
/// Other for Op::None.
Role roleOf(Op op);
inline bool isMarker(Op op) { return roleOf(op) == Role::Marker; }
inline bool isWaveOperation(Op op) { return roleOf(op) == Role::Wave; }
inline bool isSampling(Op op) { return roleOf(op) == Role::Sampling; }
inline bool readsSignature(Op op) { return roleOf(op) == Role::ReadsSignature; }
inline bool writesSignature(Op op) { return roleOf(op) == Role::WritesSignature; }
bool takesDerivatives(Op op);
/// Whether it matters which lanes run the operation together.
inline bool dependsOnLanes(Op op) { return takesDerivatives(op) || isWaveOperation(op) || op == Op::Barrier; }
unsigned firstShaderModel(Op op);

/// What an instruction does to memory and resources. Any other side effect counts as a write.
enum class MemoryAccess : uint8_t { None, Reads, Writes };
MemoryAccess memoryAccessOf(const llvm::Instruction& instruction);

/// Whether another library defines the function.
bool isExternal(const llvm::Function& function);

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
  /// Whether the module has had a call of it.
  bool isDeclared(Op op) const;
  /// The struct `dx.types.NAME`.
  llvm::StructType* structType(const llvm::Twine& name, llvm::ArrayRef<llvm::Type*> fields);
  llvm::StructType* hitObjectType();

 private:
  llvm::Function* declare(Op op, llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* overload);

  llvm::Module& module_;
  llvm::DenseMap<std::pair<unsigned, llvm::Type*>, llvm::Function*> declared_;
};

}  // namespace hlsl2x::dxil
