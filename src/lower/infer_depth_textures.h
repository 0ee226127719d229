#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Sets `Object::depth` on the textures that are compared against, for targets that must declare it.
///
/// An unbounded array holds textures of both sorts, so it stays as it is. Its comparisons use a second variable, which
/// shares its Binding and is not listed in `Module::resources`.
///
/// Needs: runCommonPasses.
void inferDepthTextures(Context& context);

}  // namespace hlsl2x::lower
