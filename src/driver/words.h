// Command lines that come from files. Every function throws UsageError.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "support/file_cache.h"

namespace hlsl2x::driver {

/// Why a manifest, a batch or a response file cannot be taken as text, if it cannot.
std::optional<std::string> faultInText(const SourceFile& file);

/// As UTF-8. "-" is standard input.
std::string readTextFile(const std::string& path);

/// Adds the words of a line, quoted as for a POSIX shell. Nothing is expanded, and '#' starts a comment. A backslash
/// before a character that needs no quoting is kept, since it then separates the folders of a Windows path.
void splitShellWords(llvm::StringRef line, std::vector<std::string>& words);

/// Replaces each `@FILE` by the words in FILE, which are quoted as on Windows, and adds FILE to `filesRead`.
std::vector<std::string> expandResponseFiles(std::span<const std::string> words, std::vector<std::string>& filesRead);

/// A path that may have been written on Windows, as this system takes it.
std::string nativePath(llvm::StringRef path);

}  // namespace hlsl2x::driver
