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
/// Afterwards: no StreamAppend or StreamRestart, and no Output variable without a Varying.
void lowerStageOperations(Context& context);
inline constexpr Contract lowerStageOperationsContract = {.needs = Form::NoReferences | Form::ResolvedHandles,
                                                          .leaves = Form::NoStageOperations,
                                                          .undoes = Form::Pruned | Form::NoSequences};

}  // namespace hlsl2x::lower
