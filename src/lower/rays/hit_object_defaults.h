#pragma once

#include "ir/module.h"

namespace hlsl2x::lower {

/// A part of placeHitObjects: gives a miss and a nop Direct3D's answers, which are mostly zeros.
void addHitObjectDefaults(ir::Module& module);

}  // namespace hlsl2x::lower
