// One C++ header for many compiles. docs/reflection.md describes what it declares.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "hlsl2x/reflection.h"

namespace hlsl2x::reflect {

struct PermutedMacro {
  std::string name;
  std::vector<std::optional<std::string>> values;  ///< None leaves it undefined.
};

struct HeaderCompile {
  size_t permutation = 0;  ///< A digit for each macro, the last one lowest.
  std::string target;
  std::string path;  ///< Of the compiled shader; empty if it has no file.
  Reflection reflection;
  std::optional<std::string> code;
};

/// An entry point or a program, in all its permutations and for all its targets.
struct HeaderShader {
  std::string name;
  bool isProgram = false;
  std::vector<PermutedMacro> macros;
  std::vector<HeaderCompile> compiles;  ///< Only a program's stages share both a permutation and a target.
};

std::string toSharedHeader(llvm::ArrayRef<HeaderShader> shaders, llvm::StringRef namespaceName);

}  // namespace hlsl2x::reflect
