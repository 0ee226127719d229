#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Spells out that a hit object without an initialiser is neither a hit nor a miss.
///
///     dx::HitObject hit;   =>   dx::HitObject hit; MakeNop(hit);
///
/// Afterwards: no Zero holds a hit object, and no global that holds one has an initialiser.
void startHitObjects(Context& context);
inline constexpr Contract startHitObjectsContract = {.needs = Form::WrappedEntry, .undoes = Form::NoSequences};

}  // namespace hlsl2x::lower
