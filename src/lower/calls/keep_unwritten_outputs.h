#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Makes an Out parameter InOut unless the function always writes all of it before any other use, for targets whose
/// `out` parameters start undefined. As in DXC, a local then keeps what the callee leaves alone.
///
///     void trace(out Hit hit) { if (found) hit = nearest; }   =>   void trace(inout Hit hit) { ... }
void keepUnwrittenOutputs(Context& context);
inline constexpr Contract keepUnwrittenOutputsContract = {.needs = Form::NoSequences | Form::Pruned};

}  // namespace hlsl2x::lower
