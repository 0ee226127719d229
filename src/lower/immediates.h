// Operands that targets need as constants, where the source may give them through variables and loop counters.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "lower/context.h"

namespace hlsl2x::lower {

using VariableSet = llvm::DenseSet<const ir::Variable*>;
/// Whether a callee needs a constant for this parameter.
using NeedsConstant = llvm::function_ref<bool(const ir::Variable& parameter)>;

/// The variables that the block assigns to or passes as outputs. A store into a buffer does not count for its handle.
VariableSet writtenVariables(const ir::Block& block);

/// The locals and parameters on which the block's immediates depend.
VariableSet variablesFeedingImmediates(const ir::Block& block, NeedsConstant needsConstant);

/// Marks such locals const if they never change, and unrolls the loops that such a counter drives.
void exposeImmediates(Context& context, ir::Function& function, NeedsConstant needsConstant);

}  // namespace hlsl2x::lower
