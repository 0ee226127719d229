#pragma once

#include <llvm/IR/Constant.h>
#include <llvm/IR/Instruction.h>

namespace hlsl2x::dxil {

/// The value of an instruction whose operands are constant, where LLVM does not know it or would make it poison:
/// operations, conversions out of range and division by zero. Otherwise null.
llvm::Constant* foldAsDirect3D(const llvm::Instruction& instruction);

}  // namespace hlsl2x::dxil
