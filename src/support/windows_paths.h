// Manifests, response files and DXC's command lines are often written on Windows.
#pragma once

#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>

#include "support/platform/files.h"

namespace hlsl2x {

/// The system's roots, with slashes between names, so that a path is spelled alike everywhere.
inline constexpr llvm::sys::path::Style kSlashStyle =
    platform::kHasWindowsRoots ? llvm::sys::path::Style::windows_slash : llvm::sys::path::Style::posix;

/// Whether a path has its meaning without a folder before it. On Windows, "/a" and "C:a" have too.
inline bool isRooted(llvm::StringRef path) { return llvm::sys::path::is_absolute_gnu(path); }

std::string withSlashes(llvm::StringRef path);

/// A message, if the path starts at a drive or a server and this system has no such paths.
std::optional<std::string> faultInRoot(llvm::StringRef path);

}  // namespace hlsl2x
