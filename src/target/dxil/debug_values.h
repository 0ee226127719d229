// Keeps variables visible to a debugger while their memory is turned into values.
//
// The emitter declares each slot of a variable at the point where the variable comes to life. All of this is in LLVM's
// debug records, which are no instructions and use no value, so it cannot change the code.
#pragma once

#include <cstdint>
#include <utility>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>

namespace hlsl2x::dxil {

/// Follows promoteScalars down the dominator tree, and gives each declared slot's variable the values that it takes.
class SlotWatcher {
 public:
  /// Replaces the declarations of scalar slots that stand before the instruction. `current` gives a slot's value.
  void reach(llvm::Instruction& instruction, llvm::function_ref<llvm::Value*(const llvm::Value* slot)> current);
  /// `position` is a store to the slot, or the end of the phi nodes of a block that has one for it.
  void assign(const llvm::Value* slot, llvm::Value* value, llvm::BasicBlock::iterator position);

 private:
  struct Watch {
    llvm::DILocalVariable* variable;
    llvm::DIExpression* piece;
    llvm::DILocation* location;
  };

  /// By slot and inlined call. An output parameter shares its argument's slots, but only until the call returns.
  llvm::DenseMap<std::pair<const llvm::Value*, const llvm::DILocation*>, llvm::SmallVector<Watch, 1>> watches_;
};

/// Whether unoptimised code keeps an instruction that nothing uses, for a debugger to show its value. It must not
/// change what the shader needs: its resources, inputs, features and constants.
bool isWorthKeeping(const llvm::Instruction& instruction);

/// Moves the declarations of a flat array to the slots, by index, that its elements have been given.
void declareElements(llvm::AllocaInst& array, const llvm::DenseMap<uint64_t, llvm::Value*>& elements);
/// Moves them to the arrays that its scalars have been dealt to in turn.
void declareComponents(llvm::AllocaInst& array, llvm::ArrayRef<llvm::Value*> parts);

}  // namespace hlsl2x::dxil
