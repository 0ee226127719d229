#pragma once

#include "ir/tree.h"

namespace hlsl2x::ir {

/// Whether evaluating an expression when its value is not wanted does no harm, and costs less than a branch around it.
bool isCheapAndHarmless(const Expr* expr);

}  // namespace hlsl2x::ir
