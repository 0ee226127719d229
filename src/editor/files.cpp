#include "editor/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "support/windows_paths.h"

namespace hlsl2x::editor {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Each half-typed include asks for paths that no one will ask for again.
constexpr size_t kMostRememberedPaths = 16384;
/// Between edits the bound follows the number of files, each of which may be looked for in many include folders.
constexpr size_t kPathsPerFile = 64;

std::string withoutDots(llvm::StringRef given) {
  llvm::SmallString<128> plain(given);
  path::remove_dots(plain, true);
  return withSlashes(plain);
}

}  // namespace

void Files::overlay(llvm::StringRef filePath, std::string text) {
  overlays_[filePath] = std::make_shared<SourceFile>(filePath.str(), std::move(text));
  if (spellings_.size() > kPathsPerFile * (fromDisk_.size() + overlays_.size())) {
    spellings_.clear();
    listings_.clear();
  }
}

void Files::removeOverlay(llvm::StringRef filePath) {
  overlays_.erase(filePath);
  changedOnDisk(filePath);
}

void Files::changedOnDisk(llvm::StringRef changed) {
  for (auto& entry : llvm::make_early_inc_range(fromDisk_)) {
    llvm::StringRef rest = entry.first();
    if (rest.consume_front(changed) && (rest.empty() || rest.front() == '/')) fromDisk_.erase(entry.first());
  }
  spellings_.clear();
  listings_.clear();
}

const std::vector<Files::Entry>& Files::list(llvm::StringRef folder) {
  const auto [listing, isNew] = listings_.try_emplace(folder);
  std::vector<Entry>& entries = listing->second;
  if (!isNew) return entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const bool isFolder = entry->type() == fs::file_type::directory_file ||
                          (entry->type() != fs::file_type::regular_file && fs::is_directory(entry->path()));
    entries.push_back({path::filename(entry->path()).str(), isFolder});
  }
  llvm::sort(entries, [](const Entry& left, const Entry& right) { return left.name < right.name; });
  return entries;
}

/// A part that its folder does not list stays as it is.
std::string Files::asListed(llvm::StringRef plain) {
  std::string listed = path::root_path(plain).str();
  const llvm::StringRef rest = plain.drop_front(listed.size());
  for (const llvm::StringRef name : llvm::make_range(path::begin(rest), path::end(rest))) {
    const std::vector<Entry>& entries = list(listed);
    auto match = llvm::partition_point(entries, [&](const Entry& each) { return each.name < name; });
    if (match == entries.end() || match->name != name)
      match = llvm::find_if(entries, [&](const Entry& each) { return name.equals_insensitive(each.name); });
    if (!listed.empty() && listed.back() != '/') listed += '/';
    listed += match == entries.end() ? name : llvm::StringRef(match->name);
  }
  return listed;
}

const Files::Spelling& Files::spellingOf(llvm::StringRef filePath) {
  if (const auto known = spellings_.find(filePath); known != spellings_.end()) return known->second;
  if (spellings_.size() >= kMostRememberedPaths) {
    spellings_.clear();
    listings_.clear();
  }
  const std::string plain = withoutDots(filePath);
  std::string listed = overlays_.contains(plain) ? plain : asListed(plain);
  const bool opensAsAsked = listed == plain || fs::exists(plain);
  return spellings_[filePath] = {std::move(listed), opensAsAsked};
}

std::shared_ptr<const SourceFile> Files::find(llvm::StringRef filePath, bool ignoresCase) {
  if (const auto open = overlays_.find(filePath); open != overlays_.end()) return open->second;
  const auto& [listed, opensAsAsked] = spellingOf(filePath);
  if (!opensAsAsked && !ignoresCase) return nullptr;
  if (const auto open = overlays_.find(listed); open != overlays_.end()) return open->second;
  if (const auto known = fromDisk_.find(listed); known != fromDisk_.end()) return known->second;

  // The listing spares a system call for each include folder that lacks the file.
  const std::vector<Entry>& neighbours = list(path::parent_path(listed));
  const llvm::StringRef name = path::filename(listed);
  if (!neighbours.empty() && llvm::none_of(neighbours, [&](const Entry& each) { return each.name == name; }))
    return nullptr;
  // Reading a pipe or a device might never end.
  if (!fs::is_regular_file(listed)) return nullptr;
  return fromDisk_[listed] = SourceFile::read(listed, listed);
}

std::vector<std::string> behindVirtualFolders(llvm::StringRef filePath, const std::vector<VirtualFolder>& folders) {
  std::vector<std::pair<size_t, std::string>> fits;
  for (const VirtualFolder& each : folders) {
    const llvm::StringRef name = llvm::StringRef(each.name).trim('/');
    const std::string part = "/" + name.str() + "/";
    // A relative name has been joined to the folder in which the include was looked for.
    const size_t at = each.name.starts_with("/") ? filePath.find(part) : filePath.rfind(part);
    if (at == llvm::StringRef::npos || (at != 0 && each.name.starts_with("/"))) continue;
    fits.emplace_back(name.size(), each.folder + "/" + filePath.substr(at + part.size()).str());
  }
  llvm::sort(fits, std::greater());
  std::vector<std::string> places;
  for (auto& fit : fits) places.push_back(std::move(fit.second));
  return places;
}

}  // namespace hlsl2x::editor
