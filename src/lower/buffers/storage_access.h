// The second half of lowerBufferLayout: reading and writing values that are kept in storage types.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/module.h"
#include "lower/buffers/storage_plan.h"

namespace hlsl2x::lower {

/// Gives the plan for what a buffer or a buffer pointer holds, or null if accesses of it may stay as they are.
using PlanFinder = llvm::function_ref<const Stored*(const ir::Expr& buffer)>;

/// Restates each access of a planned buffer in its storage types. The variables must have their new types already.
void rewriteBufferAccesses(ir::Module& module, PlanFinder findPlan);

}  // namespace hlsl2x::lower
