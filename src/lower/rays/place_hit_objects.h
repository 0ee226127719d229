#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// For targets that cannot copy a hit object: makes each one where it is to end up, and passes it by its slot.
///
///     dx::HitObject trace() { dx::HitObject hit = TraceRay(...); return hit; }   =>   void trace(slot result) {...}
///     first = trace();                                                           =>   trace(first);
///
/// A copy that could be told from its original is an error. Each question to a hit object is put behind a test, since
/// only Direct3D has an answer where there is no hit.
///
/// Runs after startHitObjects. Afterwards: ObjectKind::HitObjectSlot, which resolveHandles traces, stands for each
/// HitObject. No HitObjectRootConstant, and each HitObjectFromQuery has attributes.
void placeHitObjects(Context& context);
inline constexpr Contract placeHitObjectsContract = {.needs = Form::WrappedEntry, .undoes = Form::NoSequences};

}  // namespace hlsl2x::lower
