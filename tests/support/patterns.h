#pragma once

#include <string>

#include <gmock/gmock.h>
#include <llvm/Support/Regex.h>

namespace hlsl2x::test {

/// Takes POSIX's extended expressions on every system, which gMock's ContainsRegex does not on Windows.
MATCHER_P(ContainsPattern, pattern, "contains " + testing::PrintToString(pattern)) {
  return llvm::Regex(pattern).match(std::string(arg));
}

}  // namespace hlsl2x::test
