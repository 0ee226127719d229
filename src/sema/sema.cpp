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

/// Null if the source never spells the name.
Scope* declareBuiltinNamespace(Context& cx, llvm::StringRef prefix) {
  const syntax::Identifier* name = cx.unit.identifiers.find(prefix.rtrim(':'));
  if (!name) return nullptr;
  Scope* members = cx.newScope(ScopeKind::Namespace, cx.globalScope);
  members->prefix = prefix;
  return declareName(cx, SymbolKind::Namespace, name, {})->members = members;
}

}  // namespace

std::unique_ptr<ir::Module> analyse(const syntax::Unit& unit, const Options& options, Diagnostics& diagnostics) {
  auto module = std::make_unique<ir::Module>();
  if (unit.damaged) return module;

  Context cx{unit, options, diagnostics, *module};
  analyse(cx);
  return module;
}

void analyse(Context& cx) {
  cx.scope = cx.globalScope = cx.newScope(ScopeKind::Namespace, nullptr);
  cx.builtinFunctions.resize(cx.unit.identifiers.size());
  cx.everDeclared.resize(cx.unit.identifiers.size());
  cx.dxScope = declareBuiltinNamespace(cx, "dx::");
  declareHitObject(cx);
  if (!cx.targetsDirect3D()) cx.vkScope = declareBuiltinNamespace(cx, "vk::");
  analyseDeclarations(cx, cx.unit.declarations);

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
