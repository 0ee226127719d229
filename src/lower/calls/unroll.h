#pragma once

#include "ir/builder.h"

namespace hlsl2x::lower {

/// A Block that does what the loop does, given a Block with a copy of its body for each iteration. Without
/// `keepsHeader` the set-up, condition and step are left out, for copies that no longer name the loop's only variable.
ir::Stmt* unroll(ir::Builder& b, const ir::Stmt& loop, llvm::ArrayRef<ir::Stmt*> iterations, bool keepsHeader);

}  // namespace hlsl2x::lower
