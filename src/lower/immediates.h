// Operands that targets need as constants, where the source may give them through variables and loop counters.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/walk.h"
#include "lower/context.h"

namespace hlsl2x::lower {

/// Whether a callee needs a constant for this parameter.
using NeedsConstant = llvm::function_ref<bool(const ir::Variable& parameter)>;

/// The variables on which the block's immediates depend.
ir::VariableSet variablesFeedingImmediates(const ir::Block& block, NeedsConstant needsConstant);

/// Marks such locals const if they never change, and unrolls the loops that such a counter drives.
void exposeImmediates(Context& context, ir::Function& function, NeedsConstant needsConstant);

}  // namespace hlsl2x::lower
