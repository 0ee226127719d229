#pragma once

#include "lower/context.h"

namespace hlsl2x::dxil {

/// Folds the intrinsics that DXC works out from constants as a whole. Once expanded, each of their parts would round.
///
///     log10(1000.0)   =>   3.0
void foldBeforeExpansion(lower::Context& context);
inline constexpr lower::Contract foldBeforeExpansionContract = {.needs = lower::Form::MachineTypes};

}  // namespace hlsl2x::dxil
