#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Removes functions that no entry point calls, globals that nothing uses, and statements after a jump. Orders the
/// functions with callees first, and sets `Binding::used`. Unused resources stay if the options keep them, and an
/// entry point's interface always stays.
void prune(Context& context);
inline constexpr Contract pruneContract = {.needs = Form::MachineTypes, .leaves = Form::Pruned};

}  // namespace hlsl2x::lower
