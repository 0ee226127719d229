#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Turns subscripts of textures into loads and stores, and gives all texture operations four components.
///
///     image[p].x += 1   =>   (float2 texel = load(image, p).xy; texel.x += 1; store(image, p, texel.xyyy))
///
/// Needs:  resolveHandles and copyOutArguments.
/// Leaves: a Texel only as the whole destination of an atomic. May add Sequence nodes.
void lowerTexels(Context& context);

}  // namespace hlsl2x::lower
