#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

struct TexelOptions {
  /// Leave no Offset on a load, and at most one on a gather. Only Direct3D's own operations take them as it means them.
  bool spellsOutOffsets = false;
};

/// Turns subscripts of textures into loads and stores, and gives all texture operations four components.
///
///     image[p].x += 1   =>   (float2 texel = load(image, p).xy; texel.x += 1; store(image, p, texel.xyyy))
///
/// Afterwards: a Texel only as the whole destination of an atomic.
void lowerTexels(Context& context, const TexelOptions& options);
inline constexpr Contract lowerTexelsContract = {.needs = Form::ResolvedHandles | Form::PlainOutArguments,
                                                 .leaves = Form::NoTexelSubscripts,
                                                 .undoes = Form::NoSequences};

}  // namespace hlsl2x::lower
