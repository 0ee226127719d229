#pragma once

#include "target/msl/program.h"

namespace hlsl2x::msl {

/// Restates valid code that Metal's compilers are known to crash on or to get wrong.
///
///     (a * b >> 16) % 3                 =>   ((a * b >> 16) + opaqueZero) % 3
///     case 1: return x;                 =>   case 1: if (opaqueZero == 0) return x; break;
///     WaveActiveMin(WaveActiveMax(x))   =>   WaveActiveMax(x)
void avoidCompilerFaults(lower::Context& context, Program& program);
inline constexpr lower::Contract avoidCompilerFaultsContract = {.needs = lower::Form::ExpandedIntrinsics |
                                                                         lower::Form::NoSequences};

}  // namespace hlsl2x::msl
