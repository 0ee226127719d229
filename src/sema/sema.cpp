#include "sema/sema.h"

#include "sema/declarations.h"
#include "sema/hit_objects.h"
#include "sema/lookup.h"
#include "sema/templates.h"
#include "syntax/parse.h"

namespace hlsl2x::sema {
namespace {

/// Restores the errors that a Trial took back, and keeps one of each: every instance of a template finds the same
/// fault at the same place.
void settleTemplateReports(Context& cx) {
  std::set<std::pair<uint32_t, std::string>> seen;
  const auto isNew = [&](const Report& report) { return seen.emplace(report.range.begin.id, report.message).second; };
  std::erase_if(cx.diagnostics.reports(), [&](const Report& report) { return !isNew(report); });
  for (const Report& error : cx.errorsInInstances)
    if (isNew(error)) cx.report(error);
}

Scope* declareBuiltinNamespace(Context& cx, llvm::StringRef prefix) {
  const syntax::Identifier* name = cx.unit.identifiers.get(prefix.rtrim(':'));
  cx.growNameTables();
  Scope* members = cx.newScope(ScopeKind::Namespace, cx.globalScope);
  members->prefix = prefix;
  return declareName(cx, SymbolKind::Namespace, name, {})->members = members;
}

}  // namespace

void Context::growNameTables() {
  builtinFunctions.resize(unit.identifiers.size());
  everDeclared.resize(unit.identifiers.size());
}

std::unique_ptr<ir::Module> analyse(const syntax::Unit& unit, const Options& options, Diagnostics& diagnostics) {
  auto module = std::make_unique<ir::Module>();
  Context cx{unit, options, diagnostics, *module};
  begin(cx);
  finish(cx);
  return module;
}

void begin(Context& cx) {
  cx.scope = cx.globalScope = cx.newScope(ScopeKind::Namespace, nullptr);
  cx.dxScope = declareBuiltinNamespace(cx, "dx::");
  declareHitObject(cx);
  if (!cx.targetsDirect3D()) cx.vkScope = declareBuiltinNamespace(cx, "vk::");
}

void analyseUpTo(Context& cx, size_t declarationCount) {
  const size_t first = std::exchange(cx.declarationsRead, declarationCount);
  analyseDeclarations(cx, cx.unit.declarations.slice(first, declarationCount - first));
}

void finish(Context& cx) {
  analyseUpTo(cx, cx.unit.declarations.size());

  // Newest first, so that a template that recurses without end meets the depth limit before it branches out.
  while (!cx.wantedInstances.empty()) {
    Callable* instance = cx.wantedInstances.back();
    cx.wantedInstances.pop_back();
    instantiateBody(cx, *instance);
  }
  if (cx.hasUnsizedMembers) settleUnsizedMembers(cx);
  checkUnusedTemplates(cx);
  if (cx.instanceCount != 0) settleTemplateReports(cx);
}

}  // namespace hlsl2x::sema
