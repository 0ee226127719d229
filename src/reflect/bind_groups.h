#pragma once

#include <span>

#include "hlsl2x/compiler.h"

namespace hlsl2x::reflect {

/// Gives each stage of a program the bind group layouts of all, since a WebGPU pipeline has one set of them.
void shareBindGroups(std::span<Result> stages);

}  // namespace hlsl2x::reflect
