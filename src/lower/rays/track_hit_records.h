#pragma once

#include "ir/module.h"

namespace hlsl2x::lower {

/// A part of placeHitObjects. In Direct3D a hit object made from a ray query has no shader record until it is given
/// one: it invokes nothing, and its root constants are zeros. Vulkan's always has a record, so each object gets a flag.
///
///     Invoke(hit, payload);   =>   if (hit.hasRecord) Invoke(hit.object, payload);
///
/// A module that cannot tell the difference stays as it is.
void trackHitRecords(ir::Module& module, const ir::Type* slot);

}  // namespace hlsl2x::lower
