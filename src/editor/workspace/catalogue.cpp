#include "editor/workspace/catalogue.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "editor/workspace/paths.h"
#include "pipeline/find_sources.h"
#include "support/one_of.h"

namespace hlsl2x::editor {

namespace fs = llvm::sys::fs;

Catalogue::Stamp Catalogue::Stamp::of(const std::string& path) {
  fs::file_status status;
  if (fs::status(path, status)) return {};
  const auto age = std::chrono::system_clock::now() - status.getLastModificationTime();
  return {status.getLastModificationTime(), status.getSize(), true, std::chrono::abs(age) < std::chrono::seconds(1)};
}

bool Catalogue::Stamp::isOutdatedBy(const Stamp& now) const {
  return isRecent || date != now.date || size != now.size || exists != now.exists;
}

void Catalogue::setFolders(llvm::ArrayRef<std::string> folders) {
  folders_.clear();
  byName_.clear();
  entriesSeen_ = 0;
  ++listingVersion_;
  std::vector<std::string> changes;
  for (const std::string& folder : folders) list(folder, true, changes);
  for (const std::string& path : std::exchange(open_, {})) open(path);
}

void Catalogue::open(const std::string& path) {
  std::vector<std::string> changes;
  if (!covers(path)) list(folderOf(path).str(), false, changes);
  open_.insert(path);
  changed(path);
}

void Catalogue::close(const std::string& path) {
  open_.erase(path);
  changed(path);
}

void Catalogue::changed(const std::string& path) {
  if (graph_.contains(path)) outdated_.insert(path);
  const bool isKnownKind = roleOfFile(path) != FileRole::Other;
  setListed(path, open_.contains(path) || (isKnownKind && covers(path) && fs::is_regular_file(path)));
}

bool Catalogue::covers(llvm::StringRef path) const { return folders_.contains(folderOf(path).str()); }

void Catalogue::setListed(const std::string& path, bool isThere) {
  const std::string name = fileNameOf(path).lower();
  if (isThere) {
    listingVersion_ += byName_[name].insert(path).second;
  } else if (const auto known = byName_.find(name); known != byName_.end()) {
    listingVersion_ += known->second.erase(path);
  }
}

/// Returns the folders in it.
std::vector<std::string> Catalogue::readFolder(const std::string& path, Folder& folder) {
  entriesSeen_ -= folder.entries;
  folder = {Stamp::of(path), folder.isDeep};
  std::vector<std::string> inner;
  std::error_code error;
  for (fs::directory_iterator at(path, error, /*follow_symlinks=*/false), end; !error && at != end && isWhole();
       at.increment(error)) {
    ++folder.entries;
    ++entriesSeen_;
    const llvm::StringRef name = llvm::sys::path::filename(at->path());
    if (name.starts_with(".") || name == "node_modules") continue;
    const bool isUnknown = at->type() == fs::file_type::type_unknown;
    const fs::file_type type = isUnknown ? fs::get_file_type(at->path(), /*Follow=*/false) : at->type();
    if (type == fs::file_type::directory_file)
      inner.push_back(pipeline::pathIn(path, name));
    else if (roleOfFile(name) != FileRole::Other &&
             (type == fs::file_type::regular_file || fs::is_regular_file(at->path())))
      folder.files.push_back(pipeline::pathIn(path, name));
  }
  llvm::sort(folder.files);
  llvm::sort(inner);
  return inner;
}

void Catalogue::list(const std::string& top, bool isDeep, std::vector<std::string>& changes) {
  std::vector<std::string> waiting = {top};
  // The nearest folders first, so that the limit leaves out the deepest.
  for (size_t index = 0; index < waiting.size(); ++index) {
    const std::string path = waiting[index];
    Folder& folder = folders_[path];
    folder.isDeep |= isDeep;
    const std::vector<std::string> before = std::move(folder.files);
    for (std::string& inner : readFolder(path, folder)) {
      const auto known = folders_.find(inner);
      if (folder.isDeep && (known == folders_.end() || !known->second.isDeep)) waiting.push_back(std::move(inner));
    }
    std::ranges::set_symmetric_difference(before, folder.files, std::back_inserter(changes));
    for (const std::string& file : folder.files) setListed(file, true);
  }
}

void Catalogue::watch(const std::string& path) {
  if (!watched_.contains(path)) watched_[path] = Stamp::of(path);
}

std::vector<std::string> Catalogue::findChanges() {
  std::vector<std::string> changes;
  for (auto& [path, folder] : folders_) {
    if (folder.stamp.isOutdatedBy(Stamp::of(path))) list(path, folder.isDeep, changes);
  }
  // One that is made again changes its parent's date, and is then listed as new.
  std::erase_if(folders_, [&](const auto& entry) {
    return !entry.second.stamp.exists && folders_.contains(folderOf(entry.first).str());
  });
  for (auto& [path, stamp] : watched_) {
    const Stamp now = Stamp::of(path);
    if (std::exchange(stamp, now).isOutdatedBy(now)) changes.push_back(path);
  }
  return changes;
}

std::vector<std::string> Catalogue::named(llvm::StringRef name) const {
  const auto known = byName_.find(name.lower());
  if (known == byName_.end()) return {};
  return {known->second.begin(), known->second.end()};
}

Summary Catalogue::readSummary(const std::string& path) {
  if (open_.contains(path)) return summaryOf(*files_.find(path));
  watch(path);
  // Not through `files_`, which would keep the text and the tokens of the whole workspace.
  return summaryOf(*SourceFile::read(path, path));
}

/// Where the include folders decide among several files, all count.
std::vector<std::string> Catalogue::resolve(const std::string& includer, const std::string& name) const {
  std::vector<std::string> candidates = named(fileNameOf(name));
  const std::string beside = normalPath(name, folderOf(includer));
  for (const std::string& candidate : candidates) {
    if (llvm::StringRef(candidate).equals_insensitive(beside)) return {candidate};
  }
  if ((roleOfFile(beside) == FileRole::Other || !covers(beside)) && fs::is_regular_file(beside)) return {beside};
  size_t best = 0;
  for (const std::string& candidate : candidates) best = std::max(best, sharedEnding(candidate, name));
  std::erase_if(candidates, [&](const std::string& candidate) { return sharedEnding(candidate, name) < best; });
  return candidates;
}

void Catalogue::updateGraph() {
  for (const std::string& path : std::exchange(outdated_, {})) {
    Summary summary = readSummary(path);
    Summary& known = graph_[path].summary;
    if (summary.includes != known.includes) graphVersion_.reset();
    known = std::move(summary);
  }
  if (graphVersion_ == listingVersion_) return;
  graphVersion_ = listingVersion_;

  std::map<std::string, Node> before = std::exchange(graph_, {});
  std::vector<std::string> waiting;
  const auto reach = [&](const std::string& path) -> Node& {
    const auto [node, isNew] = graph_.try_emplace(path);
    if (isNew) {
      const auto known = before.find(path);
      node->second.summary = known == before.end() ? readSummary(path) : std::move(known->second.summary);
      waiting.push_back(path);
    }
    return node->second;
  };
  for (const auto& sameName : byName_) {
    for (const std::string& path : sameName.second)
      if (isOneOf(roleOfFile(path), FileRole::Shader, FileRole::Header) || open_.contains(path)) reach(path);
  }
  while (!waiting.empty()) {
    const std::string includer = std::move(waiting.back());
    waiting.pop_back();
    for (const std::string& name : graph_[includer].summary.includes) {
      for (const std::string& path : resolve(includer, name))
        if (path != includer) reach(path).includers.push_back(includer);
    }
  }
  for (auto& [path, node] : graph_) llvm::sort(node.includers);
}

void Catalogue::forEachSummary(llvm::function_ref<void(const std::string&, const Summary&)> visit) {
  updateGraph();
  for (const auto& [path, node] : graph_) visit(path, node.summary);
}

const Summary* Catalogue::summary(const std::string& path) {
  updateGraph();
  const auto known = graph_.find(path);
  return known == graph_.end() ? nullptr : &known->second.summary;
}

bool Catalogue::isIncluded(const std::string& path) { return summary(path) && !graph_[path].includers.empty(); }

std::vector<std::string> Catalogue::includersOf(const std::string& path) {
  if (!summary(path)) return {};
  std::vector<std::string> found = {path};
  std::set<std::string> seen = {path};
  for (size_t index = 0; index < found.size(); ++index) {
    for (const std::string& includer : graph_[found[index]].includers)
      if (seen.insert(includer).second) found.push_back(includer);
  }
  found.erase(found.begin());
  return found;
}

}  // namespace hlsl2x::editor
