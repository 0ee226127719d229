#pragma once

#include <cstdint>

#include <llvm/IR/IRBuilder.h>

#include "target/dxil/program.h"

namespace hlsl2x::dxil {

class DebugInfo;

/// A value of any type, as its scalars in order: a matrix row by row.
using Scalars = llvm::SmallVector<llvm::Value*, 4>;
using ScalarList = llvm::ArrayRef<llvm::Value*>;

template <typename T>
T byKind(ir::ScalarKind kind, T forFloats, T forSigned, T forUnsigned) {
  return ir::isFloat(kind) ? forFloats : ir::isSigned(kind) ? forSigned : forUnsigned;
}

/// `variable * scale + constant`.
struct Offset {
  llvm::Value* variable = nullptr;
  uint32_t scale = 0;
  uint32_t constant = 0;

  Offset at(uint32_t position) const { return {variable, scale, position}; }
  Offset times(uint32_t factor) const { return {variable, scale * factor, constant * factor}; }
};

/// Adds blocks, scalar instructions and DXIL's operations to the current function, with Direct3D's arithmetic.
class CodeBuilder : public llvm::IRBuilder<> {
 public:
  /// While one lives, code goes into the function's first block, whose results every other block can use.
  struct InPrologue : InsertPointGuard {
    explicit InPrologue(CodeBuilder& code) : InsertPointGuard(code) { code.SetInsertPoint(code.prologueEnd_); }
  };

  CodeBuilder(Program& program, Calls calls) : IRBuilder(program.llvmContext), program(program), calls(calls) {}

  Program& program;
  const Calls calls;
  SourceRange range;           ///< Of what is being translated.
  DebugInfo* debug = nullptr;  ///< Null unless the code is being described.

  ir::Module& tree() const { return program.context.module; }
  /// The entry point that is being translated.
  Shader& shader() const { return program.entries.back().shader; }

  template <typename... Arguments>
  [[noreturn]] void refuse(const DiagnosticKind& kind, const Arguments&... arguments) const {
    program.context.diagnostics.fatal(range, kind, arguments...);
  }
  void requireModel(unsigned model, llvm::StringRef feature);
  /// Counts work towards the limit on a shader's size.
  void charge(uint64_t operations);
  /// How many wave operations there have been so far.
  uint64_t waveCount() const { return waveCount_; }

  void beginFunction(llvm::Function* function);
  llvm::BasicBlock* newBlock(const char* name);
  void startBlock(llvm::BasicBlock* block);
  llvm::Instruction* jump(llvm::BasicBlock* target);
  bool isUnreachable() const;
  llvm::Value* newLocal(llvm::Type* type, llvm::StringRef name);
  /// Accesses a scalar variable. What a block has just stored in a local is not loaded again, so most accesses cost no
  /// instruction, and constants are known while the code is still being made.
  llvm::Value* loadScalar(llvm::Type* type, llvm::Value* slot);
  void storeScalar(llvm::Value* value, llvm::Value* slot);
  /// What `loadScalar` would give without an instruction, or null.
  llvm::Value* knownValue(const llvm::Value* slot) const;
  /// Set to false while code is made that stands for other places than the current one, such as later iterations.
  bool trustsKnownValues = true;
  llvm::GlobalVariable* newGlobal(llvm::Constant* initialiser, llvm::StringRef name, unsigned addressSpace = 0);

  llvm::Type* typeOf(ir::ScalarKind kind);
  /// That of each scalar of a type that is no array or struct. A ray query is represented by a uint.
  llvm::Type* typeOf(const ir::Type* leaf) {
    if (leaf->is(ir::ObjectKind::HitObject)) return program.operations.hitObjectType();
    return leaf->isNumeric() ? typeOf(leaf->scalar) : getInt32Ty();
  }
  /// The type in arrays and buffers, where a bool takes 32 bits.
  llvm::Type* storedType(ir::ScalarKind kind) { return kind == ir::ScalarKind::Bool ? getInt32Ty() : typeOf(kind); }
  llvm::Constant* constant(ir::ScalarKind kind, ir::Scalar value);
  static llvm::Value* absent(llvm::Type* type) { return llvm::UndefValue::get(type); }
  llvm::Value* i8(uint32_t value) { return getInt8(value); }
  llvm::Value* i32(uint32_t value) { return getInt32(value); }

  llvm::Value* operation(Op op, ScalarList operands, llvm::Type* overload = nullptr);
  /// Appends `count` operands: the values, and then absent ones.
  static void appendPadded(Scalars& operands, ScalarList values, unsigned count, llvm::Type* type);
  Scalars extract(llvm::Value* aggregate, unsigned count);
  llvm::Value* statusOf(llvm::Value* read);

  llvm::Value* arithmetic(ir::BinaryOp op, ir::ScalarKind kind, llvm::Value* left, llvm::Value* right);
  llvm::Value* negate(llvm::Value* operand);
  llvm::Value* select(llvm::Value* condition, llvm::Value* then, llvm::Value* otherwise);
  /// `choices[index]`, or the first if the index is outside them.
  llvm::Value* pick(llvm::Value* index, ScalarList choices);
  llvm::Value* convert(llvm::Value* operand, ir::ScalarKind from, ir::ScalarKind to);
  llvm::Value* represent(llvm::Value* value, llvm::Type* type);
  llvm::Value* joinWords(llvm::Value* low, llvm::Value* high, llvm::Type* type);
  Scalars splitWords(llvm::Value* value);

  Offset advance(Offset offset, llvm::Value* index, uint32_t stride);
  llvm::Value* materialise(Offset offset, uint32_t unit = 1);

 private:
  llvm::Instruction* prologueEnd_ = nullptr;
  struct Known {
    llvm::Value* value;
    const llvm::BasicBlock* block;
  };
  llvm::DenseMap<const llvm::Value*, Known> known_;  ///< By local. One holds only in its own block.
  uint64_t work_ = 0;
  uint64_t waveCount_ = 0;
};

}  // namespace hlsl2x::dxil
