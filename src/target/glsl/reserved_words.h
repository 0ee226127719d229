#pragma once

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::glsl {

/// With its id, the macro through which an OpenGL application sets a specialisation constant.
inline constexpr llvm::StringLiteral kSpecConstantMacro = "SPEC_CONSTANT_";

/// Whether any dialect of GLSL has the name as a keyword, type, macro or built-in function. One answer for all of them
/// keeps a shader's names the same on every version.
bool isReserved(llvm::StringRef name);

}  // namespace hlsl2x::glsl
