#pragma once

#include <algorithm>
#include <cstddef>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "support/platform/stack.h"

namespace hlsl2x::routes {

/// Runs SPIRV-Tools or SPIRV-Cross on a module. They recurse over blocks and calls with no check of
/// the stack, and each level takes at least an instruction of their input.
inline void runWithStackFor(size_t inputBytes, llvm::function_ref<void()> work) {
  constexpr size_t kStackForEachByte = 64;
  platform::runWithStack(inputBytes * kStackForEachByte, work);
}

/// For glslang, which also recurses over an expression: 800 bytes of stack for a term as short as "+x".
inline void runWithStackForText(llvm::StringRef text, llvm::function_ref<void()> work) {
  constexpr size_t kWeightOfExpression = 8;
  size_t longest = 0;
  for (const llvm::StringRef statement : llvm::split(text, ';')) longest = std::max(longest, statement.size());
  runWithStackFor(text.size() + kWeightOfExpression * longest, work);
}

}  // namespace hlsl2x::routes
