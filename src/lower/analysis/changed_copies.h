#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "ir/builder.h"

namespace hlsl2x::lower {

/// For an operand, the fields that may no longer be what its variable was given. What is no struct has only field 0.
using ChangedCopies = llvm::DenseMap<const ir::Expr*, llvm::SmallVector<unsigned, 2>>;

/// Whether an operand of this node is traced back, through the initialisers of locals, to a pixel shader's input.
using IsTraced = llvm::function_ref<bool(const ir::Expr* node, unsigned operand)>;

/// Finds the traced operands for which that would miss a write:
///
///     input.normal = normalize(input.normal); shade(input);   // `normal` has changed
ChangedCopies findChangedCopies(ir::Builder& b, const ir::Function& function, IsTraced isTraced);

}  // namespace hlsl2x::lower
