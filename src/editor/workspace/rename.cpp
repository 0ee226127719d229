#include "editor/workspace/rename.h"

#include <algorithm>
#include <map>
#include <set>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/JSON.h>

#include "editor/workspace/paths.h"

namespace hlsl2x::editor {
namespace {

class Rename {
 public:
  Rename(Workspace& workspace, const std::string& path, const SymbolAt& symbol, std::string newName,
         const Checkpoint& checkpoint)
      : workspace_(workspace),
        symbol_(symbol),
        newName_(std::move(newName)),
        checkpoint_(checkpoint),
        search_(workspace, path, symbol, NameSearch::Effort::Thorough, checkpoint) {}

  std::vector<Place> plan() {
    if (const std::string reason = search_.whyNotRenameable(); !reason.empty()) refuse(reason);
    for (const Occurrence& occurrence : search_.occurrences()) {
      checkPlace(occurrence);
      places_.push_back(occurrence.place);
    }
    if (const std::optional<Place> doubt = search_.firstDoubt())
      refuse("the name at " + describe(*doubt) +
             " may be a use of it, but no shader gives that code a meaning; it may be in a string, in a macro or "
             "template that is never used, or in code with an error");
    if (symbol_.isLocal)
      checkMacros();
    else
      checkSettings();
    for (const Reading& reading : readingsToCheck()) checkMeaning(reading);
    return places_;
  }

 private:
  [[noreturn]] void refuse(const llvm::Twine& reason) const {
    throw RenameRefused(("cannot rename '" + symbol_.name + "': " + reason).str());
  }

  std::string describe(const Place& place) const {
    const std::shared_ptr<const SourceFile> file = workspace_.files().find(place.path);
    return workspace_.shortPath(place.path) + (file ? ":" + std::to_string(file->lineOf(place.span.begin)) : "");
  }

  void checkPlace(const Occurrence& occurrence) {
    const auto& [path, span] = occurrence.place;
    const std::shared_ptr<const SourceFile> file = workspace_.files().find(path);
    if (!file || file->text().slice(span.begin, span.end) != symbol_.name)
      refuse("a macro makes the name at " + describe(occurrence.place));
    if (occurrence.isDeclaration && !symbol_.isLocal && roleOfFile(path) == FileRole::SharedHeader && isForCpp(path))
      refuse(workspace_.shortPath(path) + " is shared with C++, whose uses of the name would be left");
    if (!places_.empty() && places_.back().path == path) return;
    if (!workspace_.catalogue().covers(path)) refuse(path + " is outside the workspace");
    if (!workspace_.isOpen(path) && !llvm::json::isUTF8(file->text()))
      refuse(workspace_.shortPath(path) + " is not in UTF-8; open it in its own encoding first");
  }

  /// Whether the header, or one that it includes, tests for C++.
  bool isForCpp(const std::string& header) {
    std::vector<std::string> testers;
    workspace_.catalogue().forEachSummary([&](const std::string& path, const Summary& summary) {
      if (summary.mayMention("__cplusplus")) testers.push_back(path);
    });
    return llvm::any_of(testers, [&](const std::string& path) {
      return path == header || llvm::is_contained(workspace_.catalogue().includersOf(path), header);
    });
  }

  /// A macro that names a local variable names one in each function that uses it.
  void checkMacros() {
    std::set<std::string> bodies;
    for (const Place& place : places_) {
      if (&place != places_.data() && (&place)[-1].path == place.path) continue;
      for (const NameToken& token : tokensNamed(*workspace_.files().find(place.path), symbol_.name)) {
        const Span span{token.offset, token.offset + static_cast<uint32_t>(symbol_.name.size())};
        if (std::ranges::binary_search(places_, Place{place.path, span})) bodies.insert(token.macro);
      }
    }
    if (bodies.size() > 1)
      refuse("the macro " + *bodies.rbegin() + " names it, and other functions may use that macro");
  }

  void checkSettings() {
    if (!workspace_.catalogue().isWhole())
      refuse("the workspace has more than the limit of " + llvm::Twine(kMaxListedEntries) + " files and folders");
    const bool mayBeGiven = symbol_.kind == SymbolKind::Function || symbol_.kind == SymbolKind::Macro;
    for (const std::string& shader : search_.shaders()) {
      const Configuration configuration = workspace_.project().configure(shader);
      const std::vector<std::string>& given = configuration.namesGiven;
      if (llvm::is_contained(given, newName_) || (mayBeGiven && llvm::is_contained(given, symbol_.name)))
        refuse(workspace_.shortPath(configuration.origin) + " names '" +
               (llvm::is_contained(given, newName_) ? newName_ : symbol_.name) + "'");
    }
  }

  /// The new name can only clash where it is spelled already. One shader stands for all that spell it in the same
  /// files.
  std::vector<Reading> readingsToCheck() {
    std::vector<std::string> spellers;
    workspace_.catalogue().forEachSummary([&](const std::string& path, const Summary& summary) {
      if (summary.mayMention(newName_)) spellers.push_back(path);
    });
    std::map<std::string, std::vector<std::string>> spellersIn;
    for (const std::string& path : spellers) {
      for (const std::string& shader : workspace_.shadersWith(path))
        if (search_.shaders().contains(shader)) spellersIn[shader].push_back(path);
    }
    if (symbol_.kind == SymbolKind::Macro && !spellersIn.empty())
      refuse(workspace_.shortPath(spellersIn.begin()->second.front()) + " already has the name '" + newName_ + "'");

    std::vector<Reading> readings;
    std::set<std::vector<std::string>> covered;
    for (const Reading& reading : search_.readings()) {
      const auto known = spellersIn.find(reading.shader.path);
      if (readings.empty() || known != spellersIn.end()) readings.push_back(reading);
      if (known != spellersIn.end()) covered.insert(known->second);
    }
    for (const auto& [shader, files] : spellersIn) {
      if (!covered.insert(files).second) continue;
      checkpoint_();
      Configuration configuration = workspace_.project().configure(shader);
      readings.push_back({workspace_.project().analyse(configuration)->shader()});
    }
    return readings;
  }

  void checkMeaning(const Reading& reading) {
    checkpoint_();
    std::vector<Fix> edits = reading.edits;
    for (const Place& place : places_) edits.push_back({.place = place, .text = newName_});
    TrialAnalysis before(workspace_.files(), reading.shader, reading.edits);
    TrialAnalysis after(workspace_.files(), reading.shader, std::move(edits));
    checkBindings(after);
    // A message may have the name in it, so errors are compared by kind.
    llvm::StringMap<int> errors;
    for (const Problem& problem : before.analysis().problems())
      errors[problem.name] += problem.severity == Severity::Error;
    for (const Problem& problem : after.analysis().problems()) {
      if (problem.severity == Severity::Error && --errors[problem.name] < 0)
        refuse(workspace_.shortPath(reading.shader.path) + " would get an error: " + problem.message);
    }
  }

  /// No token that is renamed may come to mean the same as one that had the new name before.
  void checkBindings(TrialAnalysis& after) {
    const auto growth = static_cast<uint32_t>(newName_.size() - symbol_.name.size());
    std::set<std::pair<std::string, uint32_t>> renamed;
    std::map<std::string, Place> others;
    for (const std::string& path : after.analysis().paths()) {
      std::vector<uint32_t> moved;
      for (const Place& place : std::ranges::equal_range(places_, path, {}, &Place::path))
        moved.push_back(place.span.begin + static_cast<uint32_t>(moved.size()) * growth);
      const std::shared_ptr<const SourceFile> file = after.files().find(path);
      if (!file) continue;
      for (const NameToken& spelling : tokensNamed(*file, newName_)) {
        const auto next = std::ranges::lower_bound(moved, spelling.offset);
        const bool isRenamed = next != moved.end() && *next == spelling.offset;
        const uint32_t offset = spelling.offset - static_cast<uint32_t>(next - moved.begin()) * growth;
        const Place place{path, {offset, offset}};
        if (isRenamed && spelling.isMacroParameter)
          refuse("the macro at " + describe(place) + " has a parameter '" + newName_ + "'");
        if (isRenamed)
          renamed.emplace(path, spelling.offset);
        else if (const std::optional<SymbolAt> symbol = after.analysis().symbolAt(path, spelling.offset))
          others.try_emplace(symbol->identity, place);
      }
    }
    for (const auto& [identity, place] : others) {
      for (const Occurrence& use : after.analysis().occurrences(identity))
        if (renamed.contains({use.place.path, use.place.span.begin}))
          refuse("it would be confused with '" + newName_ + "' at " + describe(place));
    }
  }

  Workspace& workspace_;
  const SymbolAt& symbol_;
  std::string newName_;
  const Checkpoint& checkpoint_;
  NameSearch search_;
  std::vector<Place> places_;
};

}  // namespace

SymbolAt symbolToRename(Workspace& workspace, const std::string& path, uint32_t offset) {
  std::optional<SymbolAt> symbol = workspace.contextOf(path).analysis->symbolAt(path, offset);
  if (!symbol) throw RenameRefused("there is nothing to rename here");
  if (!symbol->whyNotRenameable.empty())
    throw RenameRefused("cannot rename '" + symbol->name + "': " + symbol->whyNotRenameable);
  return *std::move(symbol);
}

std::vector<Place> planRename(Workspace& workspace, const std::string& path, uint32_t offset,
                              const std::string& newName, const Checkpoint& checkpoint) {
  const SymbolAt symbol = symbolToRename(workspace, path, offset);
  if (newName == symbol.name) return {};
  if (!isUsableName(newName)) throw RenameRefused("'" + newName + "' cannot be a name in HLSL");
  return Rename(workspace, path, symbol, newName, checkpoint).plan();
}

}  // namespace hlsl2x::editor
