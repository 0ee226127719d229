#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tests/dxil/read_runtime_data.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace hlsl2x::test {

/// A container as LLVM's own readers see it.
struct Container {
  std::vector<std::string> parts;
  uint64_t features = 0;
  /// Each row as "TEXCOORD1 2.zw": its semantic, register and components, and then " min" for a min precision.
  std::vector<std::string> inputs, outputs, patchConstants;
  /// Each as "t3 space1", "u0-u3 space0" or "t4- space0".
  std::vector<std::string> resources;
  std::vector<uint32_t> viewDependentOutputs;
  std::vector<uint32_t> inputToOutput;
  RuntimeData library;
  std::string rootSignature;
  std::string reflection;  ///< The module of the STAT part, printed.
  std::string code;        ///< The module, verified and printed.

  std::string describe() const;
};

/// The verified module of a part such as DXIL or ILDB.
std::unique_ptr<llvm::Module> readModule(std::string_view part, llvm::LLVMContext& context);
/// Throws if a reader refuses anything.
Container readContainer(std::string_view bytes);
Container compileContainer(std::string_view source, std::string_view arguments);

}  // namespace hlsl2x::test
