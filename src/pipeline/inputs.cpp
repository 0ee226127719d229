#include "pipeline/inputs.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::pipeline {

Digest Inputs::fingerprint(llvm::StringRef path) {
  {
    const std::shared_lock lock(mutex_);
    if (const auto known = fingerprints_.find(path); known != fingerprints_.end()) return known->second;
  }
  Digest digest{};
  const SourceFile* exact = files_.find(path);
  if (const SourceFile* file = exact ? exact : files_.findIgnoringCase(path)) {
    digest = digestOf(file->bytes());
    // Kept apart from the bytes, so that no file's contents can pass for another state.
    digest.high64 += file->error().value();
    if (!exact) digest.high64 += digestOf(file->path()).high64;
  }
  const std::scoped_lock lock(mutex_);
  fingerprints_.try_emplace(path, digest);
  return digest;
}

const FoundSources& Inputs::sources(const std::string& pattern) {
  const auto [entry, isNew] = sources_.try_emplace(pattern);
  if (isNew) entry->second = findSources(folder_, pattern);
  return entry->second;
}

std::vector<std::string> Inputs::existingPaths() {
  std::vector<std::string> paths;
  for (const llvm::StringRef path : fingerprints_.keys()) {
    if (files_.find(path)) paths.push_back(path.str());
  }
  llvm::sort(paths);
  return paths;
}

bool Inputs::changed() const {
  Inputs now(folder_);
  return llvm::any_of(fingerprints_, [&](const auto& then) { return now.fingerprint(then.getKey()) != then.second; }) ||
         llvm::any_of(sources_, [&](const auto& then) { return now.sources(then.first) != then.second; });
}

}  // namespace hlsl2x::pipeline
