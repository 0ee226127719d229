#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Chrono.h>

#include "editor/files.h"
#include "editor/workspace/summary.h"

namespace hlsl2x::editor {

/// The listing of the workspace stops after so many files and folders of any kind.
inline constexpr size_t kMaxListedEntries = 1'000'000;

/// Which files the workspace has, which of them may include which, and what has changed on the disk.
class Catalogue {
 public:
  explicit Catalogue(Files& files) : files_(files) {}

  /// Lists these folders to any depth, except for those whose names start with a dot.
  void setFolders(llvm::ArrayRef<std::string> folders);
  /// From now on the file's text is the one that `files` has. If it lies outside the folders, its own is listed too.
  void open(const std::string& path);
  void close(const std::string& path);
  /// The file has another text, or has been made or deleted.
  void changed(const std::string& path);

  /// `findChanges` will tell when the file is written, made or deleted.
  void watch(const std::string& path);
  /// The paths that have changed on the disk since they were listed or watched. Pass each to `changed`.
  std::vector<std::string> findChanges();

  /// Whether the limit left nothing out.
  bool isWhole() const { return entriesSeen_ <= kMaxListedEntries; }
  bool covers(llvm::StringRef path) const;
  /// Goes up whenever a file is made or deleted.
  uint64_t listingVersion() const { return listingVersion_; }
  /// The files of this name, in any letter case, sorted.
  std::vector<std::string> named(llvm::StringRef name) const;

  /// Visits the HLSL files and what they include, in order of path.
  void forEachSummary(llvm::function_ref<void(const std::string& path, const Summary&)> visit);
  const Summary* summary(const std::string& path);
  /// The files that may include this one, directly or not. The direct ones come first.
  std::vector<std::string> includersOf(const std::string& path);
  bool isIncluded(const std::string& path);

 private:
  struct Stamp {
    llvm::sys::TimePoint<> date;
    uint64_t size = 0;
    bool exists = false;
    bool isRecent = false;  ///< So recent that a later write could get the same date.

    static Stamp of(const std::string& path);
    bool isOutdatedBy(const Stamp& now) const;
  };
  struct Folder {
    Stamp stamp;
    bool isDeep = false;
    size_t entries = 0;
    std::vector<std::string> files;
  };
  struct Node {
    Summary summary;
    std::vector<std::string> includers;
  };

  void list(const std::string& folder, bool isDeep, std::vector<std::string>& changes);
  std::vector<std::string> readFolder(const std::string& path, Folder& folder);
  void setListed(const std::string& path, bool isThere);
  Summary readSummary(const std::string& path);
  std::vector<std::string> resolve(const std::string& includer, const std::string& name) const;
  void updateGraph();

  Files& files_;
  std::map<std::string, Folder> folders_;
  llvm::StringMap<std::set<std::string>> byName_;
  std::map<std::string, Stamp> watched_;
  std::set<std::string> open_, outdated_;
  std::map<std::string, Node> graph_;
  size_t entriesSeen_ = 0;
  uint64_t listingVersion_ = 0;
  std::optional<uint64_t> graphVersion_;
};

}  // namespace hlsl2x::editor
