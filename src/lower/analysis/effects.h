#pragma once

#include <llvm/ADT/DenseSet.h>

#include "ir/tree.h"

namespace hlsl2x::lower {

/// Whether skipping or repeating the expression could show, if only to other lanes. Any call counts, but of `readers`.
bool mustBeEvaluated(const ir::Expr* expr, const llvm::DenseSet<const ir::Function*>* readers = nullptr);

}  // namespace hlsl2x::lower
