#pragma once

#include <llvm/ADT/DenseSet.h>

#include "ir/module.h"

namespace hlsl2x::lower {

/// The expressions that a `precise` variable, field or result is computed from, through locals and calls.
///
/// The outermost fields of a struct are followed apart, so that a precise position leaves the other outputs free.
///
/// The module must have Form::NoSequences.
llvm::DenseSet<const ir::Expr*> findPreciseExprs(ir::Module& module);

}  // namespace hlsl2x::lower
