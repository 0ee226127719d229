#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Cuts long `else if` chains into pieces that follow one another. To GLSL compilers and in SPIR-V each `else` is a
/// level of nesting, of which drivers take few. flattenSequences has made such chains of the long ones of `?:`.
///
///     if (a) ... else if (b) ...   =>   if (a) ... else unmatched = true;  if (unmatched) if (b) ...
void splitLongChains(Context& context);
inline constexpr Contract splitLongChainsContract = {.needs = Form::NoSequences};

}  // namespace hlsl2x::lower
