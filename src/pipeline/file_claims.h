#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <llvm/ADT/StringMap.h>

namespace hlsl2x::pipeline {

/// Finds the paths of a run that are one file, whether through `..`, links, mounts or letter case, and whether or not
/// the file exists yet. All claims must be made before the run writes anything.
class FileClaims {
 public:
  enum class Use : uint8_t {
    Source,
    Output,
    Stream,  ///< An output such as /dev/stdout, which many may write to.
  };
  struct Claim {
    Use use;
    size_t owner;  ///< The caller's number for whoever made it.
  };

  void addSource(const std::string& path);
  /// Returns the earlier claim that this one clashes with, if there is one.
  std::optional<Claim> addOutput(const std::string& path, size_t owner = 0);

 private:
  std::optional<Claim> add(const std::string& path, Claim claim);
  std::string keyByName(llvm::StringRef path);
  const std::string& keyOfFolder(llvm::StringRef folder);

  llvm::StringMap<Claim> claims_;
  llvm::StringMap<std::string> folderKeys_;
};

}  // namespace hlsl2x::pipeline
