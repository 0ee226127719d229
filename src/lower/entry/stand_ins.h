// Accesses of the globals that stand in for stage variables, and the wires that they lead to.
#pragma once

#include "ir/builder.h"

namespace hlsl2x::lower {

/// The stand-in that a place is part of, or null.
const ir::StandIn* standInFor(const ir::EntryPoint& entry, const ir::Expr* place);

/// One Member or Index of a chain of accesses.
struct AccessStep {
  uint32_t index = 0;
  const ir::Expr* computed = nullptr;  ///< In place of the index, if that is not constant.
};
using AccessSteps = llvm::SmallVector<AccessStep, 4>;

AccessStep stepOf(const ir::Expr* access);
AccessSteps with(AccessSteps steps, uint32_t index);

/// Whether the steps are known to lead to the wire's part, or into it.
bool leadsThrough(const ir::Wire& wire, llvm::ArrayRef<AccessStep> steps);

ir::Expr* follow(ir::Builder& b, ir::Expr* base, llvm::ArrayRef<AccessStep> steps);
ir::Expr* isIndex(ir::Builder& b, const ir::Expr* computed, uint32_t index);

}  // namespace hlsl2x::lower
