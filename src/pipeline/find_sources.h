#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::pipeline {

struct SourceMatch {
  std::string path;
  std::string folder;  ///< The part of its folder from the pattern's first wildcard on.

  bool operator==(const SourceMatch&) const = default;
};

struct FoundSources {
  std::vector<SourceMatch> matches;
  std::string fault;  ///< A message, if a folder that may hold more of them cannot be read.

  bool operator==(const FoundSources&) const = default;
};

/// `path`, if it is absolute, and otherwise `path` within `folder`.
std::string pathIn(llvm::StringRef folder, llvm::StringRef path);

/// What is wrong with a pattern, if anything.
std::optional<std::string> faultInPattern(llvm::StringRef pattern);

/// The files that a pattern matches, relative to `root` and sorted. `*`, `?`, `[a-z]` and `{a,b}` match within a name,
/// and `**` any number of folders. No wildcard matches a leading dot, and `**` does not follow links.
/// A pattern without wildcards matches itself, whether or not there is such a file.
FoundSources findSources(llvm::StringRef root, llvm::StringRef pattern);

}  // namespace hlsl2x::pipeline
