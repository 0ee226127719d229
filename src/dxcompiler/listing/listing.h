#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::dxcompiler {

/// The tables of signatures, buffers and bindings, and then the module in the assembly language of LLVM 3.7. The blob
/// is a container, a PDB, a part that holds a module, or bitcode. Throws a Failure.
std::string writeListing(llvm::StringRef blob);

}  // namespace hlsl2x::dxcompiler
