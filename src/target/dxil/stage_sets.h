// Where an operation may run. A library lists it for each function, and the validator works it out again.
#pragma once

#include <cstdint>

#include <llvm/IR/Instruction.h>

#include "target/dxil/shader.h"

namespace hlsl2x::dxil {

/// A bit for each `Shader::kind()`. That of Stage::Library stands for an exported function.
using StageSet = uint32_t;
inline constexpr StageSet kAllStages = (1U << std::size(kStagesByKind)) - 1;

inline StageSet setOf(Stage stage) { return 1U << kindOf(stage); }

/// The stages that may have the instruction.
StageSet stagesOf(const llvm::Instruction& instruction);
/// Whether it is a barrier for a thread group.
bool synchronisesGroup(const llvm::Instruction& instruction);

}  // namespace hlsl2x::dxil
