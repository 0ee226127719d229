#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Replaces the globals that wrapEntry passed in place of streams, mesh outputs and interpolants (ir::StandIn) by the
/// Input and Output variables behind them.
///
///     stream.Append(v)         =>   emitVertex(v), which stores each output and then runs EmitVertex
///     vertices[i] = v          =>   (out_position[i] = v.position; out_uv[i] = v.uv)
///     EvaluateAt...(input.uv)  =>   EvaluateAt...(in_uv)
///
/// Needs:  specialiseCalls and resolveHandles, so that those operands are accesses of the stand-ins themselves. An
///         interpolant may also be reached through the initialisers of locals.
/// Leaves: no StreamAppend or StreamRestart, and no Output variable without a Varying. May add Sequence nodes.
void lowerStageOperations(Context& context);

}  // namespace hlsl2x::lower
