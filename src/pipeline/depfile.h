#pragma once

#include <string>

#include <llvm/ADT/ArrayRef.h>

namespace hlsl2x::pipeline {

/// One rule, as Make and Ninja read it.
std::string depfileRule(llvm::ArrayRef<std::string> targets, llvm::ArrayRef<std::string> dependencies);

}  // namespace hlsl2x::pipeline
