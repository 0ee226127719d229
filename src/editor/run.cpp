#include "editor/run.h"

#include "editor/lexed_file.h"
#include "sema/templates.h"
#include "support/platform/scope_exit.h"

namespace hlsl2x::editor {
namespace {

/// Later errors are dropped, so that sema stays below the limit at which it would stop.
constexpr unsigned kMostErrors = 100;

}  // namespace

Run::Run(Files& files, const Shader& analysed, std::shared_ptr<const SourceFile> changed)
    : shader(analysed),
      cache(FileCache::Provider{[this](llvm::StringRef path, bool ignoresCase) { return provide(path, ignoresCase); }}),
      front(std::make_shared<driver::FrontEnd>(cache, Request{.path = shader.path, .options = shader.options},
                                               files.prefixes.get())),
      files_(files),
      changed_(std::move(changed)) {}

Run::~Run() = default;

std::shared_ptr<const SourceFile> Run::find(llvm::StringRef path, bool ignoresCase) const {
  if (std::shared_ptr<const SourceFile> file = files_.find(path, ignoresCase)) return file;
  for (const std::string& place : behindVirtualFolders(path, shader.virtualFolders))
    if (std::shared_ptr<const SourceFile> file = files_.find(place, ignoresCase)) return file;
  return nullptr;
}

std::shared_ptr<const SourceFile> Run::provide(llvm::StringRef path, bool ignoresCase) {
  std::shared_ptr<const SourceFile> file = find(path, ignoresCase);
  asked_.push_back({path.str(), ignoresCase, file});
  if (file && changed_ && file->path() == changed_->path()) file = changed_;
  if (file) editable_.insert(file.get());
  return file;
}

bool Run::isCurrent() const {
  return llvm::all_of(asked_, [&](const Asked& each) { return find(each.path, each.ignoresCase) == each.file; });
}

FileId Run::fileNamed(llvm::StringRef path) const {
  for (const FileId file : sources().dependencies())
    if (file->path() == path) return file;
  return nullptr;
}

Place Run::placeOf(SourceRange range, const SourceManager& manager) const {
  if (!range.begin) return {shader.path};
  const FilePlace first = manager.writtenAt(manager.outsideMacros(range.begin));
  FilePlace last = range.end ? manager.writtenAt(manager.outsideMacros(range.end)) : first;
  if (!isEditable(first.file)) return {shader.path};
  if (last.file != first.file || last.offset < first.offset) last = first;
  return {first.file->path().str(), {first.offset, LexedFile(*first.file).endOfTokenAt(last.offset)}};
}

bool Run::parse() {
  const FileId root = front->sources.open(shader.path);
  if (!root) return false;
  Diagnostics& diagnostics = front->diagnostics;
  front->unit = front->reuse.makeUnit();
  const syntax::Reading reading{*front->unit, front->sources, front->request.options, diagnostics, &editing};
  front->reuse.takeTokens(syntax::readTokens(reading, root));
  front->reuse.parse(reading, reader());
  if (unit().damaged) syntaxReports = std::exchange(diagnostics, {});
  module_ = std::make_unique<ir::Module>();
  context_ = std::make_unique<sema::Context>(unit(), front->request.options, diagnostics, *module_);
  return true;
}

void Run::analyse() {
  const size_t firstReport = front->diagnostics.reports().size();
  context_->observer = this;
  const ScopeExit stopObserving([&] { context_->observer = nullptr; });
  try {
    front->reuse.analyse(*context_);
    readUncalledFunctions();
    if (!unit().damaged) front->adopt(module_, firstReport);
  } catch (const CompilationStopped&) {
    // The limit has been reported.
  }
}

/// A compile never reads the body of such a function, so nothing is reported in it and nothing is left of it.
void Run::readUncalledFunctions() {
  const size_t globals = module_->globals.size(), functions = module_->functions.size();
  for (const sema::Callable* callable : std::exchange(unsizedFunctions_, {})) {
    const sema::Trial trial(*context_);
    sema::checkWithoutArguments(*context_, *callable);
  }
  module_->globals.resize(globals);
  module_->functions.resize(functions);
}

void Run::declaredFunction(const syntax::Decl& decl, sema::Callable& callable) {
  if (decl.body && callable.inTemplate && context_->templateDepth == 0) unsizedFunctions_.push_back(&callable);
}

void Run::betweenDeclarations(sema::Context& cx) {
  while (cx.diagnostics.errorCount() > kMostErrors) cx.diagnostics.rewind(cx.diagnostics.reports().size() - 1);
}

bool Run::excuses(const syntax::Identifier* name) {
  metUnknownName_ = true;
  return editing.lacksText || name->text == syntax::kMissingName || editing.droppedNames.contains(name);
}

std::any Run::saveNotes() const {
  // Whether a name is excused depends on the rest of the unit.
  if (metUnknownName_) return {};
  return Notes{unsizedFunctions_, heard()};
}

void Run::goOnFrom(const std::any& notes) {
  const auto& [unsizedFunctions, earlier] = std::any_cast<const Notes&>(notes);
  unsizedFunctions_ = unsizedFunctions;
  takeHeard(earlier);
}

}  // namespace hlsl2x::editor
