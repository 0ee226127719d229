// Each command takes the words after its name, and throws UsageError for a wrong one.
#pragma once

#include <span>
#include <string>

#include "console.h"

namespace hlsl2x::tool {

ExitStatus runDxcCommand(std::span<const std::string> words);

/// Our own command line, which may start with the name of a command such as `check`.
ExitStatus runNativeCommand(std::span<const std::string> words);

inline ExitStatus printVersion() { return print("hlsl2x " + std::string(version()) + "\n"); }

}  // namespace hlsl2x::tool
