#pragma once

#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "target/routes/spirv_tools/spirv_tools.h"
#include "tests/support/compile.h"
#include "tests/support/patterns.h"

namespace hlsl2x::test {

using testing::AllOf;

using testing::HasSubstr;
using testing::Not;

/// The disassembly of a module that spirv-val and SPIRV-Cross's reflection have accepted.
inline std::string assembly(std::string_view source, const std::string& arguments) {
  return routes::disassemble(compileOrThrow(source, arguments + " --verify"));
}

inline size_t occurrences(llvm::StringRef text, llvm::StringRef part) { return text.count(part); }

}  // namespace hlsl2x::test
