// Questions about LLVM's instructions, and edits of them, that several steps share.
#pragma once

#include <llvm/IR/Instruction.h>

#include "target/dxil/signature.h"

namespace hlsl2x::dxil {

inline constexpr const char* kPreciseMetadata = "dx.precise";

/// The signature element that an operation reads or writes.
ElementId elementOf(const llvm::Instruction& call);
/// The pointer operand of a load, store or atomic instruction; otherwise null.
const llvm::Use* addressOperand(const llvm::Instruction& instruction);
/// The variable, or the mesh payload, that a load, store or atomic instruction reaches into; otherwise null.
const llvm::Value* accessedMemory(const llvm::Instruction& instruction);

/// Gives the instruction's users the value, and erases it.
void replace(llvm::Instruction& instruction, llvm::Value* value);
void markPrecise(llvm::Instruction& instruction);
void removeUnusedGlobals(llvm::Module& module);

}  // namespace hlsl2x::dxil
