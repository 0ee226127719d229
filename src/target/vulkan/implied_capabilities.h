// The capability that an instruction, execution mode, decoration or built-in needs, or Shader if it needs none.
// These cover what the writer uses itself, and the common features that inline SPIR-V may use without naming them.
#pragma once

#include <cstdint>

#include <spirv/unified1/spirv.h>

namespace hlsl2x::vulkan {

SpvCapability capabilityOfInstruction(uint32_t opcode);
SpvCapability capabilityOfMode(uint32_t mode);
SpvCapability capabilityOfDecoration(uint32_t decoration);
/// Leaves out the built-ins whose capability depends on the stage.
SpvCapability capabilityOfBuiltIn(uint32_t builtIn);

}  // namespace hlsl2x::vulkan
