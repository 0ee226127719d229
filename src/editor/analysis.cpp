#include "editor/analysis.h"

#include <exception>

#include <llvm/ADT/STLExtras.h>

#include "editor/completion.h"
#include "editor/hover.h"
#include "editor/lexed_file.h"
#include "editor/outline.h"
#include "editor/problems.h"
#include "link/entry_points.h"

namespace hlsl2x::editor {
namespace {

Place placeOf(const Use& use) { return {use.file->path().str(), use.span}; }

bool isDefinition(const Use& use) {
  const Declaration* declaration = use.as<Declaration>();
  return declaration && (declaration->decl->body || declaration->decl->isDefinition);
}

std::string whyNotRenameable(const Index& index, const Use& use, llvm::ArrayRef<const Use*> all) {
  const std::string name = "'" + use.name->text.str() + "'";
  if (!use.as<Declaration>() && !use.as<MacroEvent>()) return name + " is part of HLSL";
  if (llvm::any_of(all, [](const Use* each) { return each->isPasted; }))
    return "a macro makes the name " + name + " with ##";
  if (llvm::none_of(all, [](const Use* each) { return each->isDeclaration; }))
    return name + " is not declared in a file";
  const SymbolKind kind = index.kindOf(use);
  if (isOneOf(kind, SymbolKind::Function, SymbolKind::Method) && !isUsableName(use.name->text))
    return name + " is an operator";
  return "";
}

}  // namespace

struct Analysis::State {
  /// Null if the shader's file is missing, or a fault of ours has kept it from being parsed.
  Recording* run() {
    if (!recording) {
      recording.emplace(files, shader);
      isParsed = guard([&] { return recording->parse(); });
      if (isParsed) guard([&] { return recording->analyse(), true; });
    }
    return isParsed ? &*recording : nullptr;
  }

  const Index& index() { return builtIndex ? *builtIndex : builtIndex.emplace(*recording); }
  const Placements& placements() {
    return foundPlacements ? *foundPlacements : foundPlacements.emplace(findPlacements(*recording));
  }

  /// A fault of ours, or a limit of the compiler's, costs one answer. `problems` tells of the fault.
  template <typename Question>
  std::invoke_result_t<Question> guard(Question question) {
    try {
      return question();
    } catch (const CompilationStopped&) {
      return {};
    } catch (const std::exception& error) {
      fault = error.what();
      return {};
    }
  }

  template <typename Question>
  std::invoke_result_t<Question, Recording&> ask(Question question) {
    if (!run()) return {};
    return guard([&] { return question(*recording); });
  }

  template <typename Question>
  std::invoke_result_t<Question, FileId> askOfFile(llvm::StringRef path, Question question) {
    const FileId file = run() ? recording->fileNamed(path) : nullptr;
    if (!file) return {};
    return guard([&] { return question(file); });
  }

  /// For a question that needs no whole run.
  template <typename Question>
  std::invoke_result_t<Question, const SourceFile&> askOfText(llvm::StringRef path, uint32_t offset,
                                                              Question question) {
    const std::shared_ptr<const SourceFile> file = files.find(path);
    if (!file || offset > file->text().size()) return {};
    return guard([&] { return question(*file); });
  }

  std::vector<EntryPoint> entryPoints();
  const std::vector<std::shared_ptr<const Reflection>>& reflections();

  Files& files;
  Shader shader;
  std::optional<Recording> recording;
  bool isParsed = false;
  std::optional<Index> builtIndex;
  std::optional<Placements> foundPlacements;
  std::optional<std::vector<std::shared_ptr<const Reflection>>> madeReflections;
  /// By identity: SymbolAt::isLocal and whyNotRenameable.
  llvm::StringMap<std::pair<bool, std::string>> summaries;
  std::optional<std::string> fault;
};

std::vector<EntryPoint> Analysis::State::entryPoints() {
  const ir::Module& module = recording->context().module;
  std::vector<llvm::StringRef> names = link::entryPointCandidates(module);
  const llvm::StringRef named = sema::entryNameOf(shader.options);
  if (!llvm::is_contained(names, named)) names.insert(names.begin(), named);
  std::vector<EntryPoint> entries;
  for (const llvm::StringRef name : names) {
    const auto function =
        llvm::find_if(module.functions, [&](const ir::Function* each) { return each->defined && each->name == name; });
    if (function == module.functions.end()) continue;
    const link::EntryFunction found = link::findEntry(module, {.entryPoint = name.str()});
    entries.push_back({name.str(), found.function ? std::optional(found.stage) : std::nullopt,
                       recording->placeOf((*function)->range)});
  }
  return entries;
}

const std::vector<std::shared_ptr<const Reflection>>& Analysis::State::reflections() {
  if (madeReflections) return *madeReflections;
  madeReflections.emplace();
  if (!recording->front->module) return *madeReflections;
  std::vector<Options> targets = shader.targets;
  if (targets.empty())
    for (const Target target : {Target::Dxil, Target::Spirv, Target::Glsl, Target::Msl, Target::Wgsl})
      targets.emplace_back(shader.options).target = target;
  const std::vector<EntryPoint> entries = entryPoints();
  for (Options& options : targets) {
    if (options.entryPoint.empty() && !options.stage && entries.size() > 1) options.entryPoint = entries.front().name;
    std::shared_ptr<const Reflection> reflection;
    compileFor(*recording, options, &reflection);
    if (reflection) madeReflections->push_back(std::move(reflection));
  }
  return *madeReflections;
}

Analysis::Analysis(Files& files, Shader shader) : state_(new State{files, std::move(shader)}) {}
Analysis::~Analysis() = default;

const Shader& Analysis::shader() const { return state_->shader; }

bool Analysis::isCurrent() const { return !state_->recording || state_->recording->isCurrent(); }

std::vector<std::string> Analysis::paths() {
  return state_->ask([](const Recording& run) {
    std::vector<std::string> paths;
    for (const FileId file : run.sources().dependencies())
      if (run.isEditable(file)) paths.push_back(file->path().str());
    return paths;
  });
}

std::vector<Include> Analysis::includes() {
  return state_->ask([](const Recording& run) {
    std::vector<Include> includes;
    for (const auto& [location, file] : run.editing.includes)
      if (run.isEditable(run.sources().writtenAt(location).file) && (!file || run.isEditable(file)))
        includes.push_back({run.placeOf(location), file ? file->path().str() : ""});
    return includes;
  });
}

std::vector<EntryPoint> Analysis::entryPoints() {
  return state_->ask([&](Recording&) { return state_->entryPoints(); });
}

std::vector<Problem> Analysis::problems() {
  std::vector<Problem> problems = state_->ask([](Recording& run) { return findProblems(run); });
  if (state_->fault) problems.push_back(internalProblem(shader(), *state_->fault));
  return problems;
}

Compiled Analysis::compile(const Options& options) {
  return state_->ask([&](Recording& run) { return run.front->module ? compileFor(run, options) : Compiled(); });
}

Completions Analysis::complete(llvm::StringRef path, uint32_t offset) {
  return state_->askOfText(
      path, offset, [&](const SourceFile& file) { return findCompletions(state_->files, shader(), file, offset); });
}

std::optional<SignatureHelp> Analysis::signatureHelp(llvm::StringRef path, uint32_t offset) {
  return state_->askOfText(
      path, offset, [&](const SourceFile& file) { return findSignatures(state_->files, shader(), file, offset); });
}

std::optional<Hover> Analysis::hover(llvm::StringRef path, uint32_t offset) {
  return state_->askOfFile(path, [&](FileId file) {
    return findHover({state_->index(), [&]() -> auto& { return state_->placements(); },
                      [&]() -> auto& { return state_->reflections(); }},
                     file, offset);
  });
}

std::vector<Place> Analysis::definition(llvm::StringRef path, uint32_t offset) {
  return state_->askOfFile(path, [&](FileId file) -> std::vector<Place> {
    const Index& index = state_->index();
    std::vector<const Use*> declared;
    for (const Use& use : index.usesAt(file, offset)) {
      const MacroEvent* event = use.as<MacroEvent>();
      const FilePlace holding = event && event->macro ? index.placeOf(*event->macro) : FilePlace();
      for (const Use* each : index.usesOf(index.identityOf(use)))
        if (each->isDeclaration && !llvm::is_contained(declared, each) &&
            (!holding.file || holding == FilePlace{each->file, each->span.begin}))
          declared.push_back(each);
    }
    std::vector<Place> places;
    for (const bool wantsDefinitions : {true, false})
      for (const Use* each : declared)
        if (isDefinition(*each) == wantsDefinitions) places.push_back(placeOf(*each));
    if (!places.empty()) return places;
    for (const auto& [place, included] : includes())
      if (place.path == path && place.span.begin <= offset && offset <= place.span.end && !included.empty())
        return {{included}};
    return {};
  });
}

std::optional<SymbolAt> Analysis::symbolAt(llvm::StringRef path, uint32_t offset) {
  return state_->askOfFile(path, [&](FileId file) -> std::optional<SymbolAt> {
    const Index& index = state_->index();
    const llvm::ArrayRef<Use> uses = index.usesAt(file, offset);
    if (uses.empty()) return std::nullopt;
    const Use& use = uses.front();
    SymbolAt symbol{index.identityOf(use), use.name->text.str(), index.kindOf(use), use.span};
    const auto [summary, isNew] = state_->summaries.try_emplace(symbol.identity);
    if (isNew) {
      const std::vector<const Use*> all = index.usesOf(symbol.identity);
      const Declaration* declaration = use.as<Declaration>();
      summary->second = {declaration && declaration->isInFunction(), whyNotRenameable(index, use, all)};
    }
    std::tie(symbol.isLocal, symbol.whyNotRenameable) = summary->second;
    return symbol;
  });
}

std::vector<Occurrence> Analysis::occurrences(llvm::StringRef identity) {
  return state_->ask([&](Recording&) {
    std::vector<Occurrence> occurrences;
    for (const Use* use : state_->index().usesOf(identity)) occurrences.push_back({placeOf(*use), use->isDeclaration});
    llvm::sort(occurrences, [](const Occurrence& left, const Occurrence& right) { return left.place < right.place; });
    return occurrences;
  });
}

std::vector<DocumentSymbol> Analysis::documentSymbols(llvm::StringRef path) {
  return state_->askOfFile(path, [&](FileId file) { return findDocumentSymbols(state_->index(), file); });
}

std::vector<SemanticToken> Analysis::semanticTokens(llvm::StringRef path) {
  return state_->askOfFile(path, [&](FileId file) { return findSemanticTokens(state_->index(), file); });
}

std::vector<Fold> Analysis::folds(llvm::StringRef path) { return state_->askOfText(path, 0, findFolds); }

std::vector<Span> Analysis::inactiveRegions(llvm::StringRef path) {
  return state_->askOfFile(path, [&](FileId file) { return inactiveRegionsOf(*state_->recording, file); });
}

std::vector<InlayHint> Analysis::inlayHints(llvm::StringRef path) {
  return state_->askOfFile(path,
                           [&](FileId file) { return findInlayHints(*state_->recording, state_->placements(), file); });
}

bool isUsableName(llvm::StringRef word) {
  const std::string text = word.str();
  if (text.empty() || text.size() > UINT16_MAX) return false;
  const syntax::LexedToken token = syntax::lexOne(text);
  if (!token.is(TokenKind::Word) || token.length != text.size()) return false;
  syntax::IdentifierTable names;
  const syntax::Identifier& name = *names.get(text);
  return name.keyword == 0 && !name.builtin;
}

}  // namespace hlsl2x::editor
