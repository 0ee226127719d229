#pragma once

#include "ir/builder.h"
#include "lower/context.h"

namespace hlsl2x::lower {

/// The part of lowerStageOperations for a pixel shader.
void lowerInterpolants(Context& context, ir::EntryPoint& entry);

/// A copy of a local's initialiser that selects the same parts later on: the original is changed to leave each
/// run-time index in a static.
ir::Expr* replay(ir::Builder& b, ir::Expr* initialiser);

}  // namespace hlsl2x::lower
