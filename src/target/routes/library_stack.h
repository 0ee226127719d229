#pragma once

#include <cstddef>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "support/platform/stack.h"

namespace hlsl2x::routes {

/// Runs glslang, SPIRV-Tools or SPIRV-Cross on a text or a module. They recurse over blocks and calls with no check of
/// the stack, and each level takes at least an instruction or a statement of their input.
inline void runWithStackFor(size_t inputBytes, llvm::function_ref<void()> work) {
  constexpr size_t kStackForEachByte = 64;
  platform::runWithStack(inputBytes * kStackForEachByte, work);
}

}  // namespace hlsl2x::routes
