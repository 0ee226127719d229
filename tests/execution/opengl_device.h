#pragma once

#include <memory>

#include "tests/execution/device.h"

namespace hlsl2x::execution {

/// Mesa's llvmpipe through EGL, for Target::Glsl or Target::Essl of one version. Its draws may have every stage.
std::unique_ptr<Device> makeOpenGlDevice(Target target, unsigned version);

}  // namespace hlsl2x::execution
