#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::dxil {

/// A PDB as Direct3D's tools read one: a multi-stream file whose identity is the shader's 16-byte `digest`, and whose
/// last stream is a container.
std::string writePdb(llvm::StringRef container, llvm::StringRef digest);

}  // namespace hlsl2x::dxil
