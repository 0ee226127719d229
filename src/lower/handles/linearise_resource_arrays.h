#pragma once

#include "ir/builder.h"
#include "lower/context.h"

namespace hlsl2x::lower {

/// Gives arrays of resources one dimension, which is all that Vulkan and OpenGL bind.
///
///     Texture2D maps[2][3];  maps[i][j]   =>   Texture2D maps[6];  maps[i * 3 + j]
void lineariseResourceArrays(Context& context);
inline constexpr Contract lineariseResourceArraysContract = {.needs = Form::ResolvedHandles,
                                                             .leaves = Form::LinearResourceArrays};

/// `outer * length + inner`, which is non-uniform if either is.
ir::Expr* linearIndex(ir::Builder& b, ir::Expr* outer, uint32_t length, ir::Expr* inner);

}  // namespace hlsl2x::lower
