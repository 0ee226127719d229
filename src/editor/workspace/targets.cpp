#include "editor/workspace/targets.h"

#include <algorithm>
#include <set>
#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "editor/workspace/paths.h"
#include "hlsl2x/settings.h"
#include "support/parts.h"
#include "target/routes/spirv_tools/spirv_tools.h"

namespace hlsl2x::editor {
namespace {

bool isError(const Problem& problem) { return problem.severity == Severity::Error; }

std::vector<NamedTarget> compilesOf(Context& context, llvm::ArrayRef<std::string> defaultTargets) {
  if (llvm::any_of(context.analysis->problems(), isError)) return {};
  if (!context.configuration.compiles.empty()) return context.configuration.compiles;
  Options options = context.configuration.shader.options;
  std::vector<std::string> entries = {options.entryPoint};
  if (options.entryPoint.empty() && options.stage != Stage::Library) {
    entries.clear();
    for (const EntryPoint& entry : context.analysis->entryPoints())
      if (entry.stage && entry.stage == options.stage.value_or(*entry.stage)) entries.push_back(entry.name);
  }
  std::vector<NamedTarget> compiles;
  for (const std::string& entry : entries) {
    options.entryPoint = entry;
    for (const std::string& target : defaultTargets)
      applySetting(compiles.emplace_back(target, options).options, "target", target);
  }
  return compiles;
}

Options optionsFor(Workspace& workspace, const std::string& path, const std::string& targetName) {
  const std::vector<Choice> choices = workspace.choicesOf(path);
  const Configuration& configuration = workspace.contextOf(path).configuration;
  for (const NamedTarget& target : configuration.targets)
    if (target.name == targetName) return target.options;
  Options options = configuration.shader.options;
  // The version belongs to the project's own target, which may be of the other family of GLSL.
  options.openGl = {};
  options.route = Route::Direct;
  applySetting(options, "target", targetName);
  for (const Choice& choice : choices) {
    if (choice.kind == Choice::Kind::EntryPoint && configuration.targets.empty())
      options.entryPoint = choice.values[choice.current];
  }
  return options;
}

}  // namespace

std::vector<std::string> targetNames(Workspace& workspace, const std::string& path) {
  std::vector<std::string> names;
  const auto add = [&](llvm::StringRef name) {
    if (!llvm::is_contained(names, name)) names.push_back(name.str());
  };
  for (const NamedTarget& target : workspace.contextOf(path).configuration.targets) add(target.name);
  llvm::for_each(workspace.options().targets, add);
  for (const llvm::StringRef name : llvm::split(findSetting("target").value_or(Setting{}).value, '|')) {
    // Its listing would be the same as DXIL's.
    if (name != llvm::StringRef(targetName(Target::Llvm))) add(name);
  }
  return names;
}

Listing listingOf(Workspace& workspace, const std::string& path, const std::string& targetName) {
  Options options = optionsFor(workspace, path, targetName);
  Listing listing{options.target};
  if (options.target == Target::Dxil) options.target = Target::Llvm;
  Analysis& analysis = *workspace.contextOf(path).analysis;
  Compiled compiled = analysis.compile(options);
  if (!compiled.succeeded) {
    listing.errors = analysis.problems();
    llvm::append_range(listing.errors, compiled.problems);
    std::erase_if(listing.errors, std::not_fn(isError));
  } else if (options.target != Target::Spirv) {
    listing.text = std::move(compiled.output);
  } else if constexpr (kHasSpirvTools) {
    listing.text = routes::disassemble(compiled.output);
  } else {
    const std::string message =
        formatDiagnostic(LeftOut, {"a listing of SPIR-V needs SPIRV-Tools", "HLSL2X_SPIRV_TOOLS"});
    listing.errors.push_back({.name = LeftOut.name, .message = message, .place = {path}});
  }
  return listing;
}

void TargetChecks::step(Context& context, llvm::ArrayRef<std::string> defaultTargets) {
  if (std::exchange(version_, context.version) != context.version) {
    found_.clear();
    waiting_ = compilesOf(context, defaultTargets);
    std::ranges::reverse(waiting_);
  }
  if (!waiting_.empty()) {
    const NamedTarget target = std::move(waiting_.back());
    waiting_.pop_back();
    for (Problem& problem : context.analysis->compile(target.options).problems) {
      auto same = llvm::find_if(found_, [&](const Found& other) {
        return other.problem.place == problem.place && other.problem.message == problem.message;
      });
      if (same == found_.end()) same = found_.insert(same, {std::move(problem)});
      if (!llvm::is_contained(same->targets, target.name)) same->targets.push_back(target.name);
    }
  }
  if (!waiting_.empty()) return;
  problems_.clear();
  for (Found& found : std::exchange(found_, {})) {
    found.problem.message += " [" + llvm::join(found.targets, ", ") + "]";
    problems_.push_back(std::move(found.problem));
  }
}

void TargetChecks::followEdit(const std::string& path, llvm::StringRef before, llvm::StringRef after) {
  if (problems_.empty()) return;
  const size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
  const auto oldRest = llvm::reverse(before.substr(same)), newRest = llvm::reverse(after.substr(same));
  const size_t oldEnd = before.size() - (std::ranges::mismatch(oldRest, newRest).in1 - oldRest.begin());
  const auto follow = [&](Place& place) {
    if (place.path != path || place.span.end <= same) return true;
    if (place.span.begin < oldEnd) return false;
    const auto growth = static_cast<uint32_t>(after.size() - before.size());
    place.span = {place.span.begin + growth, place.span.end + growth};
    return true;
  };
  for (Problem& problem : std::exchange(problems_, {})) {
    // A fix is for the text as it was.
    problem.fixes.clear();
    for (Remark& note : problem.notes) follow(note.place);
    llvm::for_each(problem.includedFrom, follow);
    if (follow(problem.place)) problems_.push_back(std::move(problem));
  }
}

std::vector<Problem> problemsShownIn(const std::string& path, llvm::ArrayRef<Problem> problems) {
  std::vector<Problem> shown;
  std::set<Span> marked;
  std::set<std::pair<Span, std::string>> seen;
  for (const Problem& problem : problems) {
    if (problem.place.path == path) {
      // A file that is included twice has its problems twice.
      if (seen.emplace(problem.place.span, problem.message).second) shown.push_back(problem);
      continue;
    }
    const auto include = llvm::find_if(problem.includedFrom, [&](const Place& place) { return place.path == path; });
    if (!isError(problem) || include == problem.includedFrom.end() || !marked.insert(include->span).second) continue;
    Problem& atInclude = shown.emplace_back(problem);
    atInclude.message = "in " + fileNameOf(problem.place.path).str() + ": " + problem.message;
    atInclude.place = *include;
    atInclude.notes.insert(atInclude.notes.begin(), {problem.place, problem.message});
    atInclude.fixes.clear();
  }
  return shown;
}

}  // namespace hlsl2x::editor
