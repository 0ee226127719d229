#pragma once

#include <llvm/IR/Instruction.h>

#include "ir/intrinsics.h"

namespace hlsl2x::dxil {

/// The value of an operation on constants, or of what LLVM leaves undefined and Direct3D does not: division by zero,
/// and conversion of a float that is out of range. Null for any other instruction.
llvm::Value* foldAsDirect3D(const llvm::Instruction& instruction);

/// That, and for float arithmetic that is not `precise`, what holds for all finite values, such as `x * 0 == 0`.
/// DXC folds these too, which decides the resources that a shader uses, and so their automatic registers.
llvm::Value* foldAsFastMath(const llvm::Instruction& instruction);

/// An intrinsic of the tree on one component, if the operands are constants and the tree can work it out.
llvm::Constant* foldIntrinsic(ir::Intrinsic intrinsic, llvm::ArrayRef<llvm::Value*> operands, llvm::Type* result,
                              bool isSigned);

}  // namespace hlsl2x::dxil
