#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::dxcompiler {

/// In the assembly language of LLVM 3.7, with its typed pointers. Throws a Failure.
std::string printModule(llvm::StringRef bitcode);

}  // namespace hlsl2x::dxcompiler
