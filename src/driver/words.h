// Command lines that come from files. Every function throws UsageError.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::driver {

/// As UTF-8. "-" is standard input.
std::string readTextFile(const std::string& path);

/// Adds the words of a line, quoted as for a POSIX shell. Nothing is expanded.
void splitShellWords(llvm::StringRef line, std::vector<std::string>& words);

/// Replaces each `@FILE` by the words in FILE, where a backslash is part of a path, as on Windows.
std::vector<std::string> expandResponseFiles(std::span<const std::string> words);

}  // namespace hlsl2x::driver
