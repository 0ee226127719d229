#pragma once

#include "target/spirv/module_state.h"

namespace hlsl2x::spirv {

/// Asks for the capability of the entry point's stage.
void requireStage(Features& features, const ir::EntryPoint& entry);

/// Writes OpEntryPoint and the execution modes.
///
/// Needs: all the functions that it reaches written.
void writeEntryPoint(ModuleState& state, const ir::EntryPoint& entry);

/// Whether it is a pixel shader that uses a rasterizer-ordered view. All of it then runs inside the interlock, which
/// Vulkan wants entered and left exactly once.
bool needsInterlock(const ir::Module& module, const ir::EntryPoint& entry);

}  // namespace hlsl2x::spirv
