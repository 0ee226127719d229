// Metal's rasteriser, on the CPU: triangles in front of the eye, with one sample for each pixel.
#pragma once

#include "tests/execution/device.h"
#include "tools/metal/include/cpu_runtime.h"

namespace hlsl2x::execution {

struct CpuPipeline {
  metal_cpu::RunThread* vertexFunction;
  metal_cpu::RunThread* fragmentFunction;
  metal_cpu::Runtime& forVertices;
  metal_cpu::Runtime& forFragments;
  metal_cpu::Runtime& forHelpers;  ///< The fragments of a quad that the triangle does not cover.
};

/// Fills `draw.pixels`. Throws std::runtime_error where Metal would refuse to link the two functions.
void drawOnCpu(const CpuPipeline& pipeline, const ReflectedEntryPoint& vertexShader, Draw& draw);

}  // namespace hlsl2x::execution
