#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Sets `Object::depth` on the textures that are compared against, for targets that must declare it.
///
/// An unbounded array may hold textures of both sorts. If it has other uses, its comparisons get a second variable,
/// which shares its Binding and is not listed in `Module::resources`.
void inferDepthTextures(Context& context);
inline constexpr Contract inferDepthTexturesContract = {.needs = Form::ResolvedHandles | Form::NoTexelSubscripts};

}  // namespace hlsl2x::lower
