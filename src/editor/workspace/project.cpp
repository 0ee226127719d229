#include "editor/workspace/project.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include <llvm/ADT/STLExtras.h>

#include "editor/workspace/paths.h"
#include "pipeline/find_sources.h"
#include "support/windows_paths.h"

namespace hlsl2x::editor {
namespace {

/// Each round can reveal the includes of the files that the one before has found.
constexpr unsigned kMaxGuessRounds = 12;

llvm::StringRef withoutLastNames(llvm::StringRef path, size_t count) {
  for (; count != 0; --count) path = path.drop_back(fileNameOf(path).size()).rtrim('/');
  return path;
}

template <typename Value>
bool addNew(std::vector<Value>& values, Value value) {
  if (llvm::is_contained(values, value)) return false;
  values.push_back(std::move(value));
  return true;
}

}  // namespace

std::string includedName(Files& files, const Include& include) {
  const std::shared_ptr<const SourceFile> file = files.find(include.place.path);
  const llvm::StringRef quoted = file ? file->text().slice(include.place.span.begin, include.place.span.end) : "";
  if (quoted.size() < 3 || (quoted[0] != '"' && quoted[0] != '<')) return {};
  return withSlashes(quoted.drop_front().drop_back());
}

void Project::setManifests(std::vector<std::string> paths) {
  namedManifests_ = std::move(paths);
  listingVersion_.reset();
}

std::shared_ptr<const SourceFile> Project::readSettings(const std::string& path) {
  catalogue_.watch(path);
  return read_[path] = files_.find(path);
}

bool Project::update() {
  bool isCurrent = listingVersion_ == catalogue_.listingVersion();
  for (auto& [path, before] : read_) {
    const std::shared_ptr<const SourceFile> now = files_.find(path);
    if (now != before) isCurrent &= now && before && now->bytes() == before->bytes();
    before = now;
  }
  if (isCurrent) return false;
  listingVersion_ = catalogue_.listingVersion();
  read_.clear();
  toolConfigs_.clear();
  guesses_.clear();
  std::vector<std::string> paths = catalogue_.named(kManifestName);
  llvm::append_range(paths, namedManifests_);
  std::erase_if(manifests_, [&](const auto& entry) { return !llvm::is_contained(paths, entry.first); });
  for (const std::string& path : paths) addManifest(path);
  return true;
}

void Project::addManifest(const std::string& path) {
  if (read_.contains(path)) return;
  if (const std::shared_ptr<const SourceFile> file = readSettings(path))
    manifests_.try_emplace(path, path).first->second.read(*file);
  else
    manifests_.erase(path);
}

const ManifestSettings* Project::manifestOf(const std::string& shader) {
  // The editor may have opened only a part of the project.
  for (llvm::StringRef folder = folderOf(shader); !folder.empty(); folder = folderOf(folder))
    addManifest(pipeline::pathIn(folder, kManifestName));
  const ManifestSettings* nearest = nullptr;
  size_t least = SIZE_MAX;
  for (const auto& [path, manifest] : manifests_) {
    if (!manifest.lists(shader) || distanceBetween(shader, path) >= least) continue;
    nearest = &manifest;
    least = distanceBetween(shader, path);
  }
  return nearest;
}

bool Project::isInManifest(const std::string& shader) { return manifestOf(shader) != nullptr; }

const ToolConfig* Project::toolConfigIn(llvm::StringRef folder) {
  const auto [entry, isNew] = toolConfigs_.try_emplace(pipeline::pathIn(folder, kToolConfigName));
  auto& [path, config] = *entry;
  if (const std::shared_ptr<const SourceFile> file = isNew ? readSettings(path) : nullptr) config.emplace(path, *file);
  return config ? &*config : nullptr;
}

Configuration Project::configure(const std::string& shader) {
  if (const ManifestSettings* manifest = manifestOf(shader)) return manifest->configure(shader, selectionsOf(shader));
  std::vector<const ToolConfig*> configs;
  for (llvm::StringRef folder = folderOf(shader); !folder.empty(); folder = folderOf(folder)) {
    if (const ToolConfig* config = toolConfigIn(folder)) {
      configs.insert(configs.begin(), config);
      if (config->isRoot) break;
    }
  }
  return configureFromTools(configs, shader, selectionsOf(shader));
}

void Project::select(const std::string& shader, const std::string& name, const std::string& value) {
  Selections& selections = selections_[shader];
  std::erase_if(selections, [&](const auto& selection) { return selection.first == name; });
  selections.emplace(selections.begin(), name, value);
}

Selections Project::selectionsOf(const std::string& shader) const {
  const auto known = selections_.find(shader);
  return known == selections_.end() ? Selections() : known->second;
}

/// Takes the file whose path ends most like the name, and of those the nearest. If the whole name is the end of its
/// path, that gives an include folder. If only a part is, the rest is a virtual folder, as Unreal's "/Engine" is.
bool Project::guess(const std::string& shader, const std::string& includer, llvm::StringRef name,
                    Guesses& guesses) const {
  const std::vector<std::string> candidates = catalogue_.named(fileNameOf(name));
  const auto best = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    return std::tuple(SIZE_MAX - sharedEnding(candidate, name), candidate == includer,
                      distanceBetween(shader, candidate));
  });
  if (best == candidates.end() || *best == includer) return false;
  size_t shared = sharedEnding(*best, name);
  if (withoutLastNames(name, shared).empty() && !name.starts_with("/"))
    return addNew(guesses.includeFolders, withoutLastNames(*best, shared).str());
  if (withoutLastNames(name, shared).empty()) --shared;
  const llvm::StringRef rest = withoutLastNames(name, shared);
  // Many folders have a Common.h, so a file's name alone says little about a long path.
  if (shared == 0 || (shared == 1 && rest.ltrim("./").contains('/'))) return false;
  if (llvm::any_of(guesses.virtualFolders, [&](const VirtualFolder& known) { return known.name == rest; }))
    return false;
  guesses.virtualFolders.push_back({rest.str(), withoutLastNames(*best, shared).str()});
  return true;
}

std::unique_ptr<Analysis> Project::analyse(Configuration& configuration) {
  Shader& shader = configuration.shader;
  if (configuration.namesIncludeFolders) return std::make_unique<Analysis>(files_, shader);
  Guesses& guesses = guesses_[folderOf(shader.path).str()];
  for (unsigned round = 1;; ++round) {
    shader.options.language.includeFolders = guesses.includeFolders;
    shader.virtualFolders = guesses.virtualFolders;
    auto analysis = std::make_unique<Analysis>(files_, shader);
    if (round == kMaxGuessRounds) return analysis;
    bool isBetter = false;
    for (const Include& include : analysis->includes()) {
      if (include.path.empty())
        isBetter |= guess(shader.path, include.place.path, includedName(files_, include), guesses);
    }
    if (!isBetter) return analysis;
  }
}

std::map<std::string, std::vector<Problem>> Project::problems() const {
  std::map<std::string, std::vector<Problem>> all;
  for (const auto& [path, manifest] : manifests_)
    if (!manifest.problems().empty()) all[path] = manifest.problems();
  for (const auto& [path, config] : toolConfigs_)
    if (config && !config->problems.empty()) all[path] = config->problems;
  return all;
}

}  // namespace hlsl2x::editor
