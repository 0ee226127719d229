// Metal's threadgroups and SIMD groups, on one thread of the CPU.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "tools/metal/include/cpu_runtime.h"

namespace hlsl2x::execution {

/// Runs each thread of a dispatch, after giving the runtime its functions for barriers and SIMD groups.
void dispatchOnCpu(metal_cpu::RunThread* kernel, metal_cpu::Runtime& runtime, std::array<uint32_t, 3> groups,
                   std::array<uint32_t, 3> groupSize);

/// Runs one vertex, or the four fragments of a quad, as the first lanes of a SIMD group. Each has its own runtime.
void runLanes(metal_cpu::RunThread* function, std::span<metal_cpu::Runtime* const> runtimes);

/// For the runtime's functions: the lane that has called one.
unsigned runningLane();

}  // namespace hlsl2x::execution
