// Manifests, response files and DXC's command lines are often written on Windows.
#pragma once

#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x {

std::string withSlashes(llvm::StringRef path);

/// A message, if the path starts at a drive or a server and this system has no such paths.
std::optional<std::string> faultInRoot(llvm::StringRef path);

}  // namespace hlsl2x
