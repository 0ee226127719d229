#include "editor/workspace/workspace.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include "editor/workspace/paths.h"

namespace hlsl2x::editor {
namespace {

/// How many of the shaders that include a header are compared, and how many are tried in all.
constexpr unsigned kMaxCompared = 6, kMaxTried = 40;

bool reads(Analysis& analysis, const std::string& path) { return llvm::is_contained(analysis.paths(), path); }

/// How well a shader suits a header that it includes. Less is better.
struct Misfit {
  bool isAllSkipped = false;
  size_t errors = 0;
  size_t skippedQuarters = 0;

  auto operator<=>(const Misfit&) const = default;
};

Misfit misfitOf(Analysis& analysis, const std::string& path, size_t size) {
  size_t skipped = 0;
  for (const Span& span : analysis.inactiveRegions(path)) skipped += span.end - span.begin;
  const size_t errors = llvm::count_if(analysis.problems(), [&](const Problem& problem) {
    return problem.severity == Severity::Error && problem.place.path == path;
  });
  return {skipped * 10 > size * 9, errors, skipped * 4 / (size + 1)};
}

}  // namespace

void Workspace::setOptions(WorkspaceOptions options) {
  if (options.folders != options_.folders) catalogue_.setFolders(options.folders);
  options_ = std::move(options);
  std::vector<std::string> manifests;
  for (const std::string& manifest : options_.manifests) {
    for (const std::string& folder : options_.folders) manifests.push_back(normalPath(manifest, folder));
  }
  project_.setManifests(std::move(manifests));
}

void Workspace::setText(const std::string& path, std::string text) {
  files_.overlay(path, std::move(text));
  const auto [document, isNew] = documents_.try_emplace(path);
  document->second.lastUse = ++clock_;
  if (isNew)
    catalogue_.open(path);
  else
    catalogue_.changed(path);
  // A header's own edits find it no includer.
  if (document->second.searchedAt == searches_++) document->second.searchedAt = searches_;
}

void Workspace::close(const std::string& path) {
  if (documents_.erase(path) == 0) return;
  files_.removeOverlay(path);
  catalogue_.close(path);
  dropUnusedContexts();
}

void Workspace::changedOnDisk(const std::string& path) {
  files_.changedOnDisk(path);
  catalogue_.changed(path);
  ++searches_;
}

std::vector<std::string> Workspace::lookAtDisk() {
  std::vector<std::string> paths = catalogue_.findChanges();
  for (const std::string& path : paths) changedOnDisk(path);
  return paths;
}

void Workspace::updateSettings() {
  if (!project_.update()) return;
  contexts_.clear();
  ++searches_;
}

void Workspace::watchInputs(Analysis& analysis) {
  for (const std::string& path : analysis.paths()) catalogue_.watch(path);
  for (const Include& include : analysis.includes()) {
    if (!include.path.empty()) continue;
    // The folders rather than the name, which changes with each keystroke while it is typed.
    std::vector<std::string> folders = analysis.shader().options.language.includeFolders;
    folders.push_back(folderOf(include.place.path).str());
    for (const std::string& folder : folders) {
      const std::string path = normalPath(includedName(files_, include), folder);
      std::vector<std::string> places = behindVirtualFolders(path, analysis.shader().virtualFolders);
      places.push_back(path);
      for (const std::string& place : places) {
        llvm::StringRef existing = folderOf(place);
        while (!existing.empty() && !llvm::sys::fs::is_directory(existing)) existing = folderOf(existing);
        catalogue_.watch(existing.str());
      }
    }
  }
}

Context& Workspace::contextOfShader(const std::string& shader) {
  auto known = contexts_.find(shader);
  if (known == contexts_.end()) known = contexts_.emplace(shader, Context{project_.configure(shader)}).first;
  Context& context = known->second;
  if (context.analysis && context.analysis->isCurrent()) return context;
  context.analysis.reset();
  context.analysis = project_.analyse(context.configuration);
  context.version = ++clock_;
  watchInputs(*context.analysis);
  return context;
}

bool Workspace::isShader(const std::string& path) {
  if (project_.isInManifest(path)) return true;
  const bool mayBeShader = roleOfFile(path) == FileRole::Shader;
  // An open shader is known by its own text, without reading the whole workspace.
  if (mayBeShader && isOpen(path) && summaryOf(*files_.find(path)).hasEntryPoint) return true;
  const Summary* summary = catalogue_.summary(path);
  return summary && ((mayBeShader && summary->hasEntryPoint) || !catalogue_.isIncluded(path));
}

std::vector<std::string> Workspace::shadersWith(const std::string& path) {
  updateSettings();
  std::vector<std::string> shaders = catalogue_.includersOf(path);
  shaders.insert(shaders.begin(), path);
  std::erase_if(shaders, [&](const std::string& each) { return !isShader(each); });
  return shaders;
}

/// First those that a manifest lists, then those that are named as shaders, and of each the nearest.
std::vector<std::string> Workspace::rankedShadersWith(const std::string& path) {
  std::vector<std::tuple<bool, bool, size_t, size_t, std::string>> ranked;
  for (std::string& shader : shadersWith(path)) {
    if (shader == path) continue;
    ranked.emplace_back(!project_.isInManifest(shader), roleOfFile(shader) != FileRole::Shader,
                        distanceBetween(path, shader), ranked.size(), shader);
  }
  llvm::sort(ranked);
  std::vector<std::string> shaders;
  for (auto& each : ranked) shaders.push_back(std::get<std::string>(std::move(each)));
  return shaders;
}

std::string Workspace::findShader(const std::string& path) {
  const std::string& chosen = documents_.at(path).chosenShader;
  if (!chosen.empty() && reads(*contextOfShader(chosen).analysis, path)) return chosen;
  if (project_.isInManifest(path) || (roleOfFile(path) == FileRole::Shader && isShader(path))) return path;

  // The user has most likely come from the document that they used last.
  std::vector<std::pair<uint64_t, std::string>> open;
  for (const auto& [other, document] : documents_) {
    const std::string& shader = document.shader.empty() && isShader(other) ? other : document.shader;
    if (other != path && shader != path && !shader.empty()) open.emplace_back(document.lastUse, shader);
  }
  llvm::sort(open);
  for (const auto& [lastUse, shader] : llvm::reverse(open)) {
    if (reads(*contextOfShader(shader).analysis, path)) return shader;
  }

  const size_t size = files_.find(path)->text().size();
  std::optional<std::pair<Misfit, std::string>> best;
  unsigned compared = 0, tried = 0;
  for (const std::string& shader : rankedShadersWith(path)) {
    if (++tried > kMaxTried) break;
    Configuration configuration = project_.configure(shader);
    const std::unique_ptr<Analysis> analysis = project_.analyse(configuration);
    if (!reads(*analysis, path)) continue;
    const Misfit misfit = misfitOf(*analysis, path, size);
    if (!best || misfit < best->first) best = {misfit, shader};
    if (misfit == Misfit{} || ++compared == kMaxCompared) break;
  }
  return best ? best->second : path;
}

Context& Workspace::contextOf(const std::string& path) {
  updateSettings();
  Document& document = documents_.at(path);
  const bool mayHaveIncluder = document.shader == path && document.searchedAt != searches_;
  if (!document.shader.empty() && !mayHaveIncluder) {
    Context& context = contextOfShader(document.shader);
    if (document.shader == path || reads(*context.analysis, path)) return context;
  }
  document.shader = findShader(path);
  document.searchedAt = searches_;
  dropUnusedContexts();
  return contextOfShader(document.shader);
}

void Workspace::dropUnusedContexts() {
  std::erase_if(contexts_, [&](const auto& context) {
    return llvm::none_of(documents_, [&](const auto& document) { return document.second.shader == context.first; });
  });
}

std::string Workspace::shortPath(llvm::StringRef path) const {
  if (options_.folders.size() != 1 || !isUnder(path, options_.folders.front())) return path.str();
  return path.substr(options_.folders.front().size()).ltrim('/').str();
}

std::vector<Choice> Workspace::choicesOf(const std::string& path) {
  Context& context = contextOf(path);
  const std::string shader = context.configuration.shader.path;
  std::vector<Choice> choices = context.configuration.choices;
  const Options& options = context.configuration.shader.options;
  if (options.entryPoint.empty() && options.stage != Stage::Library && context.configuration.targets.empty()) {
    std::vector<std::string> names;
    for (const EntryPoint& entry : context.analysis->entryPoints()) names.push_back(entry.name);
    if (!names.empty())
      choices.push_back(
          makeChoice(Choice::Kind::EntryPoint, kEntryPointChoice, std::move(names), project_.selectionsOf(shader)));
  }
  if (shader == path && documents_.at(path).chosenShader.empty()) return choices;

  std::vector<std::string> includers = rankedShadersWith(path);
  if (shader != path && !llvm::is_contained(includers, shader)) includers.insert(includers.begin(), shader);
  includers.push_back(path);
  Choice includer{Choice::Kind::Context, kContextChoice.str()};
  includer.current = llvm::find(includers, shader) - includers.begin();
  for (const std::string& each : includers) includer.values.push_back(shortPath(each));
  choices.insert(choices.begin(), std::move(includer));
  return choices;
}

std::optional<std::string> Workspace::choose(const std::string& path, const std::string& name,
                                             const std::string& value) {
  const auto offers = [&](const Choice& choice) {
    return choice.name == name && llvm::is_contained(choice.values, value);
  };
  if (llvm::none_of(choicesOf(path), offers)) return "there is no choice '" + name + "' with the value '" + value + "'";
  Document& document = documents_.at(path);
  if (name != kContextChoice) {
    project_.select(document.shader, name, value);
    contexts_.erase(document.shader);
    return std::nullopt;
  }
  const std::string shader = normalPath(value, options_.folders.empty() ? "" : options_.folders.front());
  if (!reads(*contextOfShader(shader).analysis, path))
    return value + " does not include this file with its present macros";
  document.shader = document.chosenShader = shader;
  dropUnusedContexts();
  return std::nullopt;
}

}  // namespace hlsl2x::editor
