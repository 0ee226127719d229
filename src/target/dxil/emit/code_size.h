#pragma once

#include <cstdint>

#include "ir/tree.h"

namespace hlsl2x::dxil {

/// Roughly how many scalar instructions one iteration of a loop comes to, with its calls inlined. It looks no further
/// than `most`, and gives more than that for a larger loop, for one with another loop in it, and for one that indexes
/// an array of resources, where a constant index out of range is an error.
uint32_t sizeOfIteration(const ir::Stmt& loop, uint32_t most);

/// The same for an expression.
uint32_t sizeOfValue(const ir::Expr* expr, uint32_t most);

}  // namespace hlsl2x::dxil
