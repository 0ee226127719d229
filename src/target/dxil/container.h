#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

#include "target/dxil/shader.h"

namespace hlsl2x::dxil {

/// Puts the bitcode, and the parts that Direct3D 12 reads without it, in a signed container.
/// `rootSignature` is a serialised one, or empty.
std::string writeContainer(const Shader& shader, const Resources& resources, unsigned shaderModel,
                           llvm::StringRef bitcode, llvm::StringRef rootSignature);

}  // namespace hlsl2x::dxil
