#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/builder.h"
#include "link/layout.h"

namespace hlsl2x::lower {

/// Names one unit of untyped memory: element `index` of it, seen as an array of uint or of uint16_t.
using MemoryUnit = llvm::function_ref<ir::Expr*(ir::ScalarKind unit, ir::Expr* index)>;

// These assemble and take apart a value that lies at a byte offset. What must come first is added to `block`.

ir::Expr* loadBytes(ir::Builder& builder, ir::Block& block, MemoryUnit memory, const link::Layout& layout,
                    ir::Expr* offset);
/// `value` is evaluated many times: see Builder::reusable.
void storeBytes(ir::Builder& builder, ir::Block& block, MemoryUnit memory, const link::Layout& layout, ir::Expr* offset,
                ir::Expr* value);

/// `value + amount` for a uint, with literals folded.
ir::Expr* addOffset(ir::Builder& builder, ir::Expr* value, uint32_t amount);
/// `offset + index * stride`, likewise.
ir::Expr* addStrides(ir::Builder& builder, ir::Expr* offset, ir::Expr* index, uint32_t stride);

/// Longer arrays are converted by a loop, and shorter ones element by element.
inline constexpr uint32_t kMaxUnrolledElements = 8;

}  // namespace hlsl2x::lower
