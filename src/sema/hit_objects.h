// Shader execution reordering: dx::HitObject and dx::MaybeReorderThread.
#pragma once

#include "sema/calls.h"
#include "sema/lookup.h"

namespace hlsl2x::sema {

/// Declares the type in `cx.dxScope`.
void declareHitObject(Context& cx);
/// A call of a name that found no symbol. Null if it is neither in `dx` nor a static method of the type.
ir::Expr* callDxFunction(Context& cx, const Found& found, Call& call);
ir::Expr* callHitObjectMethod(Context& cx, Call& call);

}  // namespace hlsl2x::sema
