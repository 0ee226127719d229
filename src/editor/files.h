#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include "support/file_cache.h"

namespace hlsl2x::editor {

/// An include whose path starts with `name`, such as "/Engine", is looked for under `folder`.
struct VirtualFolder {
  std::string name;
  std::string folder;

  bool operator==(const VirtualFolder&) const = default;
};

/// The files on the disk, overlaid with those that an editor has open. Each is read and lexed once for all analyses.
///
/// Paths are absolute, with forward slashes and without `.` or `..`. A text that is replaced lives on for as long as an
/// analysis or a caller holds it.
class Files {
 public:
  /// From now on the file holds this text, whatever is on the disk.
  void overlay(llvm::StringRef path, std::string text);
  void removeOverlay(llvm::StringRef path);
  /// The file has been written, made or deleted on the disk.
  void changedOnDisk(llvm::StringRef path);

  /// Null if there is no such file. All offsets count bytes of its `text()`.
  std::shared_ptr<const SourceFile> find(llvm::StringRef path);

 private:
  llvm::StringMap<std::shared_ptr<const SourceFile>> overlays_, fromDisk_;
};

}  // namespace hlsl2x::editor
