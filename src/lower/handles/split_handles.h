#pragma once

#include "ir/module.h"

namespace hlsl2x::lower {

/// Gives a local resource a new variable wherever the block that declares it assigns to it. HandleFlow ignores the
/// order of statements, and would let each use be any of the values.
///
///     Texture2D t = a; f(t); t = b; f(t);   =>   Texture2D t = a; f(t); Texture2D t_2 = b; f(t_2);
void splitReassignedHandles(ir::Module& module);

}  // namespace hlsl2x::lower
