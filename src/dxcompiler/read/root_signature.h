#pragma once

#include "dxcompiler/read/container.h"

namespace hlsl2x::dxcompiler {

/// Throws a Failure unless the container has a root signature that is sound, and that binds all that its shader uses.
void checkRootSignature(const Container& container);

}  // namespace hlsl2x::dxcompiler
