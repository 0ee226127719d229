// Metal's threadgroups and SIMD groups, on one thread of the CPU.
#pragma once

#include <array>
#include <cstdint>

#include "tools/metal/include/cpu_runtime.h"

namespace hlsl2x::execution {

/// Runs each thread of a dispatch, after giving the runtime its functions for barriers and SIMD groups.
void dispatchOnCpu(metal_cpu::RunThread* kernel, metal_cpu::Runtime& runtime, std::array<uint32_t, 3> groups,
                   std::array<uint32_t, 3> groupSize);

}  // namespace hlsl2x::execution
