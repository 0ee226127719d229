#pragma once

#include <string>
#include <string_view>

namespace hlsl2x::test {

/// The absolute form of a path relative to the repository's root, such as "tests/diagnostics".
std::string sourcePath(std::string_view relative);
/// Likewise for the build folder: buildPath("hlsl2x") is the program.
std::string buildPath(std::string_view relative);

}  // namespace hlsl2x::test
