#pragma once

#include <memory>
#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include "driver/prefix_store.h"
#include "support/file_cache.h"

namespace hlsl2x::editor {

/// An include whose path starts with `name`, such as "/Engine" or "Packages/com.sky", is looked for under `folder`.
struct VirtualFolder {
  std::string name;
  std::string folder;

  bool operator==(const VirtualFolder&) const = default;
};

/// The files on the disk, overlaid with those that an editor has open. Each is read and lexed once for all analyses.
///
/// Paths are absolute, with forward slashes. A text that is replaced lives on for as long as an analysis or a caller
/// holds it.
class Files {
 public:
  /// From now on the file holds this text, whatever is on the disk.
  void overlay(llvm::StringRef path, std::string text);
  void removeOverlay(llvm::StringRef path);
  /// The file or folder has been written, made or deleted on the disk.
  void changedOnDisk(llvm::StringRef path);

  /// Null if there is no such file. All offsets count bytes of its `text()`. Its `path()` has no `.` or `..`, and the
  /// letter case that its folder lists.
  std::shared_ptr<const SourceFile> find(llvm::StringRef path, bool ignoresCase = false);

  struct Entry {
    std::string name;
    bool isFolder = false;
  };
  /// What a folder on the disk holds, in order of name.
  const std::vector<Entry>& list(llvm::StringRef folder);

  /// What analyses have made of the declarations that the files start with. A copy of this object shares it.
  std::shared_ptr<driver::PrefixPool> prefixes = std::make_shared<driver::PrefixPool>(kPrefixBytesOfAnalysis);

 private:
  static constexpr size_t kPrefixBytesOfAnalysis = size_t{16} << 20;

  struct Spelling {
    std::string listed;
    bool opensAsAsked;  ///< The letter case is the same, or this file system takes no notice of it.
  };
  const Spelling& spellingOf(llvm::StringRef path);
  std::string asListed(llvm::StringRef path);

  llvm::StringMap<std::shared_ptr<const SourceFile>> overlays_, fromDisk_;
  llvm::StringMap<Spelling> spellings_;
  llvm::StringMap<std::vector<Entry>> listings_;
};

/// The places that a path stands for if it leads through virtual folders, the closest fit first.
std::vector<std::string> behindVirtualFolders(llvm::StringRef path, const std::vector<VirtualFolder>& folders);

}  // namespace hlsl2x::editor
