// Questions about LLVM's instructions, and edits of them, that several steps share.
#pragma once

#include <llvm/IR/Instruction.h>

#include "target/dxil/signature.h"

namespace hlsl2x::dxil {

inline constexpr const char* kPreciseMetadata = "dx.precise";
inline constexpr const char* kNonUniformMetadata = "dx.nonuniform";

/// The signature element that an operation reads or writes.
ElementId elementOf(const llvm::Instruction& call);
/// The pointer operand of a load, store or atomic instruction; otherwise null.
const llvm::Use* addressOperand(const llvm::Instruction& instruction);
/// The variable, or the mesh payload, that a load, store or atomic instruction reaches into; otherwise null.
const llvm::Value* accessedMemory(const llvm::Instruction& instruction);

/// What a pointer points to, as LLVM 3.7 would have it in its type; null if that is unknown. A parameter says it with
/// `byref`, and an operation's result with its overload.
llvm::Type* pointeeOf(const llvm::Value* pointer);
llvm::Type* resultPointeeOf(const llvm::Function& operation);
/// Whether a local is memory that a call may be given, or that holds a whole argument. It is never split or promoted.
bool isArgumentMemory(const llvm::Value* memory);

/// Gives the instruction's users the value, and erases it.
void replace(llvm::Instruction& instruction, llvm::Value* value);
/// Attaches kPreciseMetadata or kNonUniformMetadata.
void mark(llvm::Instruction& instruction, llvm::StringRef kind);
inline void markPrecise(llvm::Instruction& instruction) { mark(instruction, kPreciseMetadata); }
void removeUnusedGlobals(llvm::Module& module);

}  // namespace hlsl2x::dxil
