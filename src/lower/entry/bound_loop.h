#pragma once

#include "ir/builder.h"

namespace hlsl2x::lower {

/// Ends a loop with `[unroll(n)]` after n iterations, as Direct3D's compilers do.
///
///     [unroll(4)] for (int i = 0; i < count; ++i)   =>   for (int i = 0; i < count && i < 4; ++i)
///
/// A loop that is known to end in time stays as it is. Any other gets a counter, in a Block that takes its place.
void boundLoop(ir::Module& module, ir::Stmt& loop);

}  // namespace hlsl2x::lower
