#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// The passes that every target runs after wrapEntry: expandAggregates, specialiseCalls, resolveHandles,
/// lowerStageOperations, copyOutArguments, lowerTexels and prune.
void runCommonPasses(Context& context);

}  // namespace hlsl2x::lower
