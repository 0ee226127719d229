// Command lines that come from files. Every function throws UsageError.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "support/file_cache.h"

namespace hlsl2x::driver {

/// Why a manifest, a batch or a response file cannot be taken as text; null if it can.
const char* faultInText(const SourceFile& file);

/// As UTF-8. "-" is standard input.
std::string readTextFile(const std::string& path);

/// Adds the words of a line, quoted as for a POSIX shell. Nothing is expanded, and '#' starts a comment.
void splitShellWords(llvm::StringRef line, std::vector<std::string>& words);

/// Replaces each `@FILE` by the words in FILE, where a backslash is part of a path, as on Windows.
std::vector<std::string> expandResponseFiles(std::span<const std::string> words);

}  // namespace hlsl2x::driver
