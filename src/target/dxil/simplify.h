#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Function.h>

namespace hlsl2x::dxil {

/// Gives an instruction's value by Direct3D's rules, or null. It is asked before LLVM, whose rules differ.
using Folder = llvm::function_ref<llvm::Value*(const llvm::Instruction&)>;

/// A value that LLVM can prove equal to the instruction's, and that exists already; or null.
llvm::Value* simplerValue(llvm::Instruction& instruction, const llvm::DataLayout& layout);

/// Whether it is a branch or switch on a constant.
bool isDecided(const llvm::Instruction& instruction);

/// Propagates constants, follows the branches that they decide, and removes the blocks that are then unreachable.
///
/// Needs: no unreachable blocks.
void simplify(llvm::Function& function, Folder fold);

}  // namespace hlsl2x::dxil
