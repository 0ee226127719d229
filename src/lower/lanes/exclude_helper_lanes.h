#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Keeps a pixel shader's helper lanes, and those that have discarded, out of its wave operations, as Direct3D does
/// without [WaveOpsIncludeHelperLanes]. Other APIs may count them.
///
///     WaveActiveSum(x)   =>   WaveActiveSum(select(hlsl_laneCounts(), x, 0))
///
/// Helpers still take part, with a value that changes nothing, so each result stays uniform. Where only helpers are
/// active they count, so that a loop which retires a lane at each turn also ends for them.
/// It does nothing under DXC's convention, whose SPIR-V leaves them in.
void excludeHelperLanes(Context& context);
inline constexpr Contract excludeHelperLanesContract = {.undoes = Form::NoSequences | Form::Pruned |
                                                                  Form::ExpandedIntrinsics};

}  // namespace hlsl2x::lower
