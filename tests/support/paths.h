#pragma once

#include <string>
#include <string_view>

namespace hlsl2x::test {

#ifdef _WIN32
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif
/// Whether the tests were built for another system, and so run under wine or qemu.
extern const bool kEmulated;
extern const bool kUnderWine;

/// The absolute form of a path relative to the repository's root, such as "tests/diagnostics".
std::string sourcePath(std::string_view relative);
/// Likewise for the build folder.
std::string buildPath(std::string_view relative);
/// The folder with the commands hlsl2x and hlsl2x-dxc. Under an emulator they are scripts that start it.
std::string commandFolder();

}  // namespace hlsl2x::test
