#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// The passes that every target runs after wrapEntry.
void runCommonPasses(Context& context);

}  // namespace hlsl2x::lower
