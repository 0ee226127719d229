// Metal's textures and samplers, on the CPU.
#pragma once

#include "tests/execution/device.h"
#include "tools/metal/include/cpu_runtime.h"

struct metal_cpu::Texture {
  hlsl2x::execution::Resource* resource;
};

struct metal_cpu::Sampler {
  const hlsl2x::execution::Resource* resource;
};

namespace hlsl2x::execution {

void addTextureFunctions(metal_cpu::Runtime& runtime);

}  // namespace hlsl2x::execution
