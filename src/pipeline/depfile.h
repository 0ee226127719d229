#pragma once

#include <string>

#include <llvm/ADT/ArrayRef.h>

namespace hlsl2x::pipeline {

/// Whether each dependency also gets a rule with nothing in it, without which Make stops once that file is gone.
enum class EmptyRules : bool { No, Yes };

/// A depfile's text, as Make and Ninja read it.
std::string depfileRules(llvm::ArrayRef<std::string> targets, llvm::ArrayRef<std::string> dependencies,
                         EmptyRules emptyRules);

}  // namespace hlsl2x::pipeline
