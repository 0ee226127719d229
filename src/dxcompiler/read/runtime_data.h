#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::dxcompiler {

/// A function that a library exports.
struct RuntimeFunction {
  std::string name;  ///< Mangled, unless it is a shader of a stage that is not ray tracing's.
  uint32_t kind = 0;
  uint64_t features = 0;
  std::vector<std::pair<uint32_t, uint32_t>> resources;  ///< The class and id of each that it uses.
};

/// From the RDAT part.
std::vector<RuntimeFunction> readRuntimeFunctions(llvm::StringRef part);

}  // namespace hlsl2x::dxcompiler
