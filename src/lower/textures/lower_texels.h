#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Turns subscripts of textures into loads and stores, and gives all texture operations four components.
///
///     image[p].x += 1   =>   (float2 texel = load(image, p).xy; texel.x += 1; store(image, p, texel.xyyy))
///
/// It leaves a Texel only as the whole destination of an atomic.
void lowerTexels(Context& context);
inline constexpr Contract lowerTexelsContract = {.needs = Form::ResolvedHandles | Form::PlainOutArguments,
                                                 .leaves = Form::NoTexelSubscripts,
                                                 .undoes = Form::NoSequences};

}  // namespace hlsl2x::lower
