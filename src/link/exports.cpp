#include "link/exports.h"

#include <string>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "link/mangle.h"

namespace hlsl2x::link {
namespace {

using namespace ir;

HLSL2X_ERROR(NoSuchExport, "export-missing", "there is no function '{0}' to export");
HLSL2X_ERROR(ExportedTwice, "export-twice", "the library would export two functions as '{0}'");
HLSL2X_ERROR(CannotPass, "export-signature", "'{0}' is {1}, so it cannot pass {2}; {3}");

/// One that `--export` may name.
bool canBeExported(const Function& function) {
  return function.defined && (function.hasLinkage || function.annotations->exported || markedStage(function));
}

EntryPoint exportAs(llvm::StringRef name, Function* function) {
  return {name, markedStage(*function).value_or(Stage::Library), function};
}

std::vector<EntryPoint> namedByOptions(const EntryContext& context, SourceLocation start) {
  llvm::StringMap<llvm::SmallVector<Function*, 1>> byName;
  for (Function* function : context.unit.functions) {
    if (!canBeExported(*function)) continue;
    const std::string mangled = mangle(*function);
    byName[mangled].push_back(function);
    byName[unmangle(mangled)].push_back(function);
  }
  std::vector<EntryPoint> chosen;
  llvm::DenseSet<std::pair<const Function*, llvm::StringRef>> seen;
  for (const DxilOptions::Export& wanted : context.options.dxil.exports) {
    const auto found = byName.find(wanted.function);
    if (found == byName.end()) {
      context.report(start, NoSuchExport, unmangle(wanted.function));
      continue;
    }
    for (Function* function : found->second)
      if (seen.insert({function, unmangle(wanted.name)}).second)
        chosen.push_back(exportAs(unmangle(wanted.name), function));
  }
  return chosen;
}

std::vector<EntryPoint> markedInSource(const EntryContext& context) {
  const DxilOptions& options = context.options.dxil;
  const bool exportsAll = options.exportsByDefault.value_or(options.forLinker);
  llvm::StringSet<> patchFunctions;
  for (const Function* function : exportsAll ? llvm::ArrayRef(context.unit.functions) : llvm::ArrayRef<Function*>())
    if (const Attribute* named = findAttribute(*function, "patchconstantfunc"); named && !named->arguments.empty())
      patchFunctions.insert(named->arguments.front().text);
  std::vector<EntryPoint> chosen;
  for (Function* function : context.unit.functions)
    if (function->defined && (function->annotations->exported || markedStage(*function) ||
                              (exportsAll && function->hasLinkage && !patchFunctions.contains(function->name))))
      chosen.push_back(exportAs(function->name, function));
  return chosen;
}

void checkLinkedNamesDiffer(const EntryContext& context, llvm::ArrayRef<EntryPoint> entries) {
  llvm::StringMap<const EntryPoint*> byName;
  for (const EntryPoint& entry : entries) {
    const auto [other, isNew] = byName.try_emplace(linkedName(*entry.function, entry.name, entry.stage), &entry);
    // checkCallGraphs reports two shaders of one stage.
    if (!isNew && (entry.stage == Stage::Library || entry.stage != other->second->stage))
      context.report(entry.function->range, ExportedTwice, entry.name)
          .note(other->second->function->range, entry_diag::OtherHere);
  }
}

}  // namespace

std::vector<EntryPoint> chooseExports(const EntryContext& context, SourceLocation start) {
  const DxilOptions& options = context.options.dxil;
  const bool links = isDirect3D(context.options.target);
  std::vector<EntryPoint> chosen =
      links && !options.exports.empty() ? namedByOptions(context, start) : markedInSource(context);
  const auto isFunction = [](const EntryPoint& entry) { return entry.stage == Stage::Library; };
  const auto functions = llvm::to_vector<0>(llvm::make_filter_range(chosen, isFunction));
  std::erase_if(chosen, isFunction);
  if (links && !options.exportShadersOnly) llvm::append_range(chosen, functions);
  if (links) checkLinkedNamesDiffer(context, chosen);
  return chosen;
}

void checkLinkedSignature(const EntryContext& context, const Function& function) {
  const auto check = [&](const Type* type, SourceRange range) {
    const Type* culprit = nullptr;
    if (!contains(type, [&](const Type* part) { return (culprit = part)->isObject() || part->isLongVector(); })) return;
    context.report(range, CannotPass, function.name,
                   function.defined ? "exported" : "left for another library to define",
                   "a '" + describe(culprit) + "'",
                   !function.defined                ? "define it here"
                   : function.annotations->exported ? "remove 'export'"
                                                    : "make it 'static'");
  };
  check(function.result, function.range);
  for (const Variable* parameter : function.parameters) check(parameter->type, parameter->range);
}

}  // namespace hlsl2x::link
