#pragma once

#include <map>
#include <shared_mutex>
#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "pipeline/find_sources.h"
#include "support/digest.h"
#include "support/file_cache.h"

namespace hlsl2x::pipeline {

/// The disk as one build sees it: each file is read once, so all its compiles and cache entries agree. Paths are
/// relative to the folder of the sources. Any number of threads may call `fingerprint`.
class Inputs {
 public:
  explicit Inputs(std::string folder) : folder_(std::move(folder)), files_({}, folder_) {}

  const std::string& folder() const { return folder_; }
  FileCache& files() { return files_; }

  /// Stands for what an include of `path` would find: a file, one in another letter case, one that cannot be read,
  /// or nothing.
  Digest fingerprint(llvm::StringRef path);
  const FoundSources& sources(const std::string& pattern);

  /// The paths that were fingerprinted and that exist, sorted.
  std::vector<std::string> existingPaths();
  /// Whether the disk would now give another answer to any of the questions above.
  bool changed() const;

 private:
  std::string folder_;
  FileCache files_;
  std::shared_mutex mutex_;
  llvm::StringMap<Digest> fingerprints_;
  std::map<std::string, FoundSources> sources_;
};

}  // namespace hlsl2x::pipeline
