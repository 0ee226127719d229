#pragma once

#include "ir/builder.h"

namespace hlsl2x::lower {

/// The constructors that a Flatten node stands for. Operands stay whole wherever they line up with the result's parts.
/// They may hold BitField nodes.
ir::Expr* expandFlatten(ir::Builder& b, const ir::Type* type, llvm::MutableArrayRef<ir::Expr*> operands);

/// The bits that a value contributes to the unit that holds a bit-field.
ir::Expr* placeBits(ir::Builder& b, ir::Expr* value, const ir::Type* unit, unsigned offset, unsigned width);

}  // namespace hlsl2x::lower
