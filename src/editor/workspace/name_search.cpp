#include "editor/workspace/name_search.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/STLExtras.h>

#include "support/one_of.h"

namespace hlsl2x::editor {
namespace {

/// After so many shaders that skip a token, its branch is forced instead.
constexpr unsigned kMaxMisses = 3;
constexpr size_t kMaxForcedQuickly = 16, kMaxForcedThoroughly = 400;

bool holds(Span span, uint32_t offset) { return span.begin <= offset && offset < span.end; }

std::optional<Span> functionAround(llvm::ArrayRef<DocumentSymbol> symbols, uint32_t offset) {
  for (const DocumentSymbol& symbol : symbols) {
    if (!holds(symbol.whole, offset)) continue;
    if (isOneOf(symbol.kind, SymbolKind::Function, SymbolKind::Method)) return symbol.whole;
    return functionAround(symbol.children, offset);
  }
  return std::nullopt;
}

}  // namespace

TrialAnalysis::TrialAnalysis(Files& files, const Shader& shader, std::vector<Fix> edits)
    : files_(files), analysis_(files_, shader) {
  std::ranges::sort(edits, {}, &Fix::place);
  for (auto edit = edits.begin(); edit != edits.end();) {
    const std::string& path = edit->place.path;
    const std::shared_ptr<const SourceFile> file = files.find(path);
    const llvm::StringRef before = file ? file->text() : "";
    std::string text;
    uint32_t copied = 0;
    for (; edit != edits.end() && edit->place.path == path; ++edit) {
      (text += before.slice(copied, edit->place.span.begin)) += edit->text;
      copied = edit->place.span.end;
    }
    text += before.substr(copied);
    files_.overlay(path, std::move(text));
  }
}

NameSearch::NameSearch(Workspace& workspace, const std::string& path, SymbolAt symbol, Effort effort,
                       Checkpoint checkpoint)
    : workspace_(workspace), symbol_(std::move(symbol)), effort_(effort), checkpoint_(std::move(checkpoint)) {
  meaningOf(symbol_);
  Analysis& analysis = *workspace.contextOf(path).analysis;
  if (symbol_.isLocal) {
    const std::optional<Span> span = functionAround(analysis.documentSymbols(path), symbol_.span.begin);
    function_ = {path, span.value_or(Span{0, UINT32_MAX})};
  }
  shaders_.insert(analysis.shader().path);
  examine(analysis, {analysis.shader()});
  if (!symbol_.isLocal) {
    std::vector<std::string> spellers;
    workspace.catalogue().forEachSummary([&](const std::string& file, const Summary& summary) {
      if (summary.mayMention(symbol_.name)) spellers.push_back(file);
    });
    for (const std::string& file : spellers) {
      checkpoint_();
      for (const std::string& shader : workspace.shadersWith(file)) spellersIn_[shader].push_back(file);
    }
    for (const std::string& file : spellersIn_[analysis.shader().path]) fileAt(file);
    setsSeen_.insert(spellersIn_[analysis.shader().path]);
  }
  while ((!symbol_.isLocal && examineMoreShaders()) || examineSkippedCode()) checkpoint_();
}

size_t NameSearch::File::doubts() const {
  return llvm::count_if(llvm::make_second_range(tokens),
                        [](const Token& token) { return token.isInQuestion && !token.meaning; });
}

bool NameSearch::mayBeOurs(const std::string& path, const NameToken& spelling) const {
  if (spelling.isInString) return !symbol_.isLocal && isOneOf(symbol_.kind, SymbolKind::Function, SymbolKind::Global);
  if (spelling.isDead || spelling.isMacroParameter) return false;
  const bool mayFollowDot =
      isOneOf(symbol_.kind, SymbolKind::Field, SymbolKind::Method, SymbolKind::Swizzle, SymbolKind::Macro);
  if (spelling.followsDot && !mayFollowDot) return false;
  if (!function_ || (path == function_->path && holds(function_->span, spelling.offset))) return true;
  // A macro that the function uses may name its locals.
  const llvm::StringRef text = workspace_.files().find(function_->path)->text();
  return !spelling.macro.empty() && text.slice(function_->span.begin, function_->span.end).contains(spelling.macro);
}

NameSearch::File& NameSearch::fileAt(const std::string& path) {
  const auto [entry, isNew] = files_.try_emplace(path);
  const std::shared_ptr<const SourceFile> source = isNew ? workspace_.files().find(path) : nullptr;
  if (!source) return entry->second;
  for (const NameToken& spelling : tokensNamed(*source, symbol_.name)) {
    entry->second.tokens[spelling.offset] = {.length = static_cast<uint32_t>(symbol_.name.size()),
                                             .isInQuestion = mayBeOurs(path, spelling),
                                             .isInString = spelling.isInString};
  }
  return entry->second;
}

unsigned NameSearch::meaningOf(const SymbolAt& symbol) {
  const auto [entry, isNew] = byIdentity_.try_emplace(symbol.identity, meanings_.size());
  if (isNew) meanings_.push_back(symbol);
  same_.grow(meanings_.size());
  return entry->second;
}

bool NameSearch::isOurs(const Token& token) const { return token.meaning && same_.findLeader(*token.meaning) == 0; }

void NameSearch::label(const Place& place, unsigned meaning, bool isDeclaration) {
  Token& token = fileAt(place.path).tokens[place.span.begin];
  token.length = place.span.end - place.span.begin;
  token.isDeclaration |= isDeclaration;
  // A macro and what its name means where it is not defined are two things.
  const auto isMacro = [&](unsigned index) { return meanings_[index].kind == SymbolKind::Macro; };
  if (!token.meaning || (isMacro(meaning) && !isMacro(*token.meaning) && isMacro(0)))
    token.meaning = meaning;
  else if (isMacro(meaning) == isMacro(*token.meaning))
    same_.join(*token.meaning, meaning);
}

void NameSearch::examine(Analysis& analysis, Reading reading) {
  std::set<unsigned> listed;
  for (const std::string& path : analysis.paths()) {
    File& file = fileAt(path);
    if (reading.edits.empty() || !file.reading) file.reading = readings_.size();
    for (const auto& [offset, token] : file.tokens) {
      if (!token.isInQuestion && offset != symbol_.span.begin) continue;
      const std::optional<SymbolAt> found = analysis.symbolAt(path, offset);
      if (!found || found->name != symbol_.name || found->span.begin != offset) continue;
      const unsigned meaning = meaningOf(*found);
      label({path, found->span}, meaning, false);
      // All the macros of one name are one symbol, since any `#if` may test any of them.
      if (found->kind == SymbolKind::Macro && symbol_.kind == SymbolKind::Macro) same_.join(0, meaning);
      // Only in a macro's body can another function's local share a token with the symbol.
      const bool isApart = found->isLocal && !symbol_.isLocal && effort_ == Effort::Quick;
      if (isApart || !listed.insert(meaning).second) continue;
      for (const Occurrence& each : analysis.occurrences(found->identity))
        label(each.place, meaning, each.isDeclaration);
    }
  }
  readings_.push_back(std::move(reading));
}

void NameSearch::examineShader(const std::string& shader) {
  checkpoint_();
  Configuration configuration = workspace_.project().configure(shader);
  const std::unique_ptr<Analysis> analysis = workspace_.project().analyse(configuration);
  examine(*analysis, {configuration.shader});
}

bool NameSearch::examineMoreShaders() {
  const auto hasOurs = [&](const File& file) {
    return llvm::any_of(llvm::make_second_range(file.tokens), [&](const Token& token) { return isOurs(token); });
  };
  const size_t seeds = seeds_.size();
  for (const auto& [path, file] : files_)
    if (hasOurs(file)) seeds_.insert(path);
  if (seeds == seeds_.size()) return false;

  // What is built in has no declaration, so every shader sees it.
  const bool isEverywhere = isOneOf(symbol_.kind, SymbolKind::Intrinsic, SymbolKind::BuiltinType, SymbolKind::Semantic);
  for (const auto& [shader, spellers] : spellersIn_) {
    const bool maySee =
        isEverywhere || llvm::any_of(spellers, [&](const std::string& path) { return seeds_.contains(path); });
    if (!maySee || !shaders_.insert(shader).second) continue;
    std::vector<std::pair<File*, size_t>> doubtful;
    for (const std::string& path : spellers) {
      File& file = fileAt(path);
      if (const size_t doubts = file.doubts(); doubts != 0 && file.misses < kMaxMisses)
        doubtful.emplace_back(&file, doubts);
    }
    const bool isNewSet = setsSeen_.insert(spellers).second;
    if (doubtful.empty() && !(isNewSet && effort_ == Effort::Thorough)) continue;
    examineShader(shader);
    for (const auto& [file, doubts] : doubtful) file->misses += file->doubts() == doubts;
  }
  return true;
}

bool NameSearch::examineSkippedCode() {
  // The preprocessor needs no analysis to say that a name is a macro's.
  if (symbol_.kind == SymbolKind::Macro) return false;
  if (forced_ == (effort_ == Effort::Quick ? kMaxForcedQuickly : kMaxForcedThoroughly)) return false;
  for (auto& [path, file] : files_) {
    for (auto& [offset, token] : file.tokens) {
      if (!token.isInQuestion || token.meaning || token.isInString || token.wasForced) continue;
      ++forced_;
      if (!file.reading) {
        // Every shader that was tried skips its #include.
        file.reading = readings_.size();
        examineShader(path);
        return true;
      }
      token.wasForced = true;
      Reading reading = readings_[*file.reading];
      const Forcing forcing = forceBranches(*workspace_.files().find(path), path, offset);
      if (forcing.edits.empty()) {
        --forced_;
        continue;
      }
      std::erase_if(reading.edits, [&](const Fix& edit) { return edit.place.path == path; });
      llvm::append_range(reading.edits, forcing.edits);
      for (const std::string& macro : forcing.macros) reading.shader.options.language.macros.push_back({macro, "1"});
      TrialAnalysis trial(workspace_.files(), reading.shader, reading.edits);
      examine(trial.analysis(), std::move(reading));
      return true;
    }
  }
  return false;
}

std::vector<Occurrence> NameSearch::occurrences() const {
  std::vector<Occurrence> all;
  for (const auto& [path, file] : files_) {
    for (const auto& [offset, token] : file.tokens) {
      const bool isSkippedMacro = symbol_.kind == SymbolKind::Macro && token.isInQuestion && !token.meaning;
      if (isOurs(token) || isSkippedMacro)
        all.push_back({{path, {offset, offset + token.length}}, token.isDeclaration});
    }
  }
  return all;
}

std::optional<Place> NameSearch::firstDoubt() const {
  if (symbol_.kind == SymbolKind::Macro) return std::nullopt;
  for (const auto& [path, file] : files_) {
    for (const auto& [offset, token] : file.tokens)
      if (token.isInQuestion && !token.meaning) return Place{path, {offset, offset + token.length}};
  }
  return std::nullopt;
}

std::string NameSearch::whyNotRenameable() const {
  // That some shaders only test a macro, and have no definition of it, is no reason.
  if (symbol_.kind == SymbolKind::Macro) return symbol_.whyNotRenameable;
  for (const auto& [index, meaning] : llvm::enumerate(meanings_))
    if (same_.findLeader(index) == 0 && !meaning.whyNotRenameable.empty()) return meaning.whyNotRenameable;
  return {};
}

}  // namespace hlsl2x::editor
