#include "sema/analysed_prefix.h"

#include <tuple>

#include <llvm/ADT/STLExtras.h>

#include "sema/observer.h"

namespace hlsl2x::sema {
namespace {

/// Without what only the preprocessor reads.
LanguageOptions languageOf(const Options& options) {
  LanguageOptions language = options.language;
  language.macros.clear();
  language.includeFolders.clear();
  return language;
}

/// Compares all that the parser and sema read, but for a register's stage, the model's number and the entry's name.
bool analysesAlike(const Options& first, const Options& second) {
  const auto read = [](const Options& options) {
    return std::tuple(options.convention, isDirect3D(options.target), options.shaderModel.origin,
                      options.stage == Stage::Library, options.entryPoint.empty());
  };
  return read(first) == read(second) && first.warnings.switches == second.warnings.switches &&
         languageOf(first) == languageOf(second);
}

}  // namespace

bool AnalysedPrefix::servesOptions(const Options& other, bool hasStageRegister) const {
  const auto mattered = [&](const Options& each) {
    return llvm::is_contained(progress.possibleEntries, entryNameOf(each));
  };
  return analysesAlike(options, other) && (!hasStageRegister || options.stage == other.stage) &&
         other.shaderModel >= progress.modelReached && other.shaderModel < progress.modelMissed &&
         (options.entryPoint == other.entryPoint || (!mattered(options) && !mattered(other)));
}

std::optional<AnalysedPrefix> savePrefix(Context& cx, size_t firstReport) {
  // The uses of a member without a size are changed once it has one.
  if (cx.diagnostics.hasErrors() || !cx.errorsInInstances.empty() || cx.hasUnsizedMembers) return std::nullopt;
  std::any notes = cx.observer ? cx.observer->saveNotes() : std::any();
  if (cx.observer && !notes.has_value()) return std::nullopt;
  return AnalysedPrefix{.options = cx.options,
                        .progress = cx,
                        .locals = cx.locals.snapshotOfSettled(),
                        .symbols = cx.arena.snapshot(),
                        .module = cx.module.snapshot(),
                        .warnings = cx.diagnostics.reportsFrom(firstReport),
                        .observersNotes = std::move(notes)};
}

void goOnFrom(Context& cx, const AnalysedPrefix& prefix) {
  static_cast<Progress&>(cx) = prefix.progress;
  cx.growNameTables();
  cx.locals.goOnFrom(prefix.locals);
  cx.arena.goOnFrom(prefix.symbols);
  cx.module.goOnFrom(prefix.module);
  cx.diagnostics.addAll(prefix.warnings);
  if (cx.observer) cx.observer->goOnFrom(prefix.observersNotes);
}

}  // namespace hlsl2x::sema
