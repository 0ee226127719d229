#pragma once

#include "ir/builder.h"

namespace hlsl2x::lower {

/// For a target that declares a 1D texture as a 2D one of one row: gives an operation on it, or a Texel of it, the
/// operands that keep to the middle of that row. A layer stays last in the coordinate.
void addSecondAxis(ir::Builder& b, ir::Expr* use);

/// Makes a TextureSize of such a texture ask for the 2D size, and returns what the source asked for.
ir::Expr* withoutSecondAxis(ir::Builder& b, ir::Expr* size);

}  // namespace hlsl2x::lower
