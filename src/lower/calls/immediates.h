// Operands that targets need as constants, where the source may give them through variables, loops and calls.
#pragma once

#include <optional>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/walk.h"
#include "lower/context.h"

namespace hlsl2x::lower {

/// Whether a callee needs a constant for this parameter.
using NeedsConstant = llvm::function_ref<bool(const ir::Variable& parameter)>;

/// The variables on which the block's immediates depend, if only through a condition. None if each immediate is a
/// constant as it stands.
std::optional<ir::VariableSet> variablesFeedingImmediates(const ir::Block& block, NeedsConstant needsConstant);

/// Replaces each immediate by its value, where constants decide it. Unrolls the loops in which one changes.
void exposeImmediates(Context& context, ir::Function& function, NeedsConstant needsConstant);

}  // namespace hlsl2x::lower
