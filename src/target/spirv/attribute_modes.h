#pragma once

#include <llvm/ADT/StringSwitch.h>
#include <spirv/unified1/spirv.h>

namespace hlsl2x::spirv {

/// The execution mode that an attribute of a pixel shader stands for, or SpvExecutionModeMax.
inline SpvExecutionMode modeOfAttribute(llvm::StringRef name) {
  return llvm::StringSwitch<SpvExecutionMode>(name)
      .Case("vk::post_depth_coverage", SpvExecutionModePostDepthCoverage)
      .Case("vk::early_and_late_tests", SpvExecutionModeEarlyAndLateFragmentTestsAMD)
      .Case("vk::depth_unchanged", SpvExecutionModeDepthUnchanged)
      .Case("vk::stencil_ref_unchanged_front", SpvExecutionModeStencilRefUnchangedFrontAMD)
      .Case("vk::stencil_ref_greater_equal_front", SpvExecutionModeStencilRefGreaterFrontAMD)
      .Case("vk::stencil_ref_less_equal_front", SpvExecutionModeStencilRefLessFrontAMD)
      .Case("vk::stencil_ref_unchanged_back", SpvExecutionModeStencilRefUnchangedBackAMD)
      .Case("vk::stencil_ref_greater_equal_back", SpvExecutionModeStencilRefGreaterBackAMD)
      .Case("vk::stencil_ref_less_equal_back", SpvExecutionModeStencilRefLessBackAMD)
      .Default(SpvExecutionModeMax);
}

}  // namespace hlsl2x::spirv
