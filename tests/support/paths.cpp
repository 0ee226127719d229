#include "tests/support/paths.h"

namespace hlsl2x::test {

const bool kEmulated = HLSL2X_EMULATED;
const bool kUnderWine = kEmulated && kOnWindows;

std::string commandFolder() { return buildPath(kEmulated ? "emulated" : ""); }

std::string sourcePath(std::string_view relative) { return HLSL2X_SOURCE_FOLDER "/" + std::string(relative); }

std::string buildPath(std::string_view relative) { return HLSL2X_BUILD_FOLDER "/" + std::string(relative); }

}  // namespace hlsl2x::test
