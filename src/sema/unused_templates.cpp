// A template that nothing uses is analysed without arguments. Whatever they would decide has the error type, about
// which nothing is reported, and so do all the members of a struct template.
#include "sema/declarations.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/templates.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using syntax::DeclKind;

/// Plain mistakes. Other errors may only name a gap of ours, which should not matter in code that is never used.
constexpr llvm::StringLiteral kMistakes[] = {
    "argument-count", "argument-type",  "conversion",          "initialiser-count", "no-matching-function",
    "not-assignable", "operand-type",   "redefinition",        "return-value",      "static-assert",
    "swizzle",        "vector-logic",   "undeclared-name",     "unknown-member",    "unknown-type",
    "condition",      "duplicate-case", "misplaced-statement", "component-count",   "array-size",
    "constructor",    "subscript"};

/// It clashes with nothing.
void declareDependent(Context& cx, const syntax::Declarator& declarator) {
  declareName(cx, SymbolKind::Dependent, declarator.name.identifier(), declarator.location);
}

/// An array parameter without a size gets `length`, or else the error type.
void checkFunction(Context& cx, const syntax::Decl& decl, const Scope& home, uint32_t length = 0) {
  if (!decl.body || cx.instantiatedBodies.contains(decl.body)) return;
  Callable& callable = *resolveSignature(cx, decl, home);
  callable.inTemplate = callable.isPattern = true;
  for (Parameter& parameter : callable.parameters)
    if (parameter.type->isArray() && parameter.type->length == 0)
      parameter.type = length == 0 ? QualType{} : QualType{cx.module.arrayType(parameter.type->element, length)};
  analyseBody(cx, callable);
}

void checkDeclaration(Context& cx, const syntax::Decl& decl, const Scope& home);

void checkStruct(Context& cx, const syntax::Decl& decl) {
  // A base may declare any name, so nothing can be reported. An editor still wants the meaning of the other names.
  if (!decl.bases.empty() && !cx.observer) return;
  std::optional<Trial> unreported;
  if (!decl.bases.empty()) unreported.emplace(cx);
  for (const syntax::Type* base : decl.bases) resolveType(cx, *base);
  const InScope members(cx);
  declareDependent(cx, decl.declarator);
  for (const syntax::Decl* member : decl.members) declareAsDependent(cx, *member);
  const Scope home{ScopeKind::Record};
  for (const syntax::Decl* member : decl.members) checkDeclaration(cx, *member, home);
}

/// For an editor: the sizes and values of a template's variables, which only an instance has to check.
void readDeclarators(Context& cx, const syntax::Decl& decl) {
  const Trial unreported(cx);
  for (const syntax::Declarator& declarator : decl.declarators) {
    for (const syntax::Expr* size : declarator.dimensions)
      if (size) analyseExpr(cx, *size);
    if (declarator.initialiser) analyseInitialiser(cx, *declarator.initialiser, ir::errorType());
  }
}

void checkDeclaration(Context& cx, const syntax::Decl& decl, const Scope& home) {
  const InScope parameters(cx);
  for (const syntax::TemplateHeader& header : decl.templates)
    for (const syntax::TemplateParameter& parameter : header.parameters)
      declareName(cx, SymbolKind::Dependent, parameter.name, parameter.location);
  if (decl.is(DeclKind::Function))
    checkFunction(cx, decl, home);
  else if (decl.is(DeclKind::Struct))
    checkStruct(cx, decl);
  else if (decl.type && decl.type->kind == syntax::TypeKind::Named)
    resolveType(cx, *decl.type);
  if (cx.observer) readDeclarators(cx, decl);
}

}  // namespace

void declareAsDependent(Context& cx, const syntax::Decl& decl) {
  declareDependent(cx, decl.declarator);
  if (!decl.isScoped)
    for (const syntax::Declarator& declarator : decl.declarators) declareDependent(cx, declarator);
  if (decl.type && decl.type->definition) declareAsDependent(cx, *decl.type->definition);
  if (decl.declarator.name.empty())
    for (const syntax::Decl* member : decl.members) declareAsDependent(cx, *member);
}

void checkWithoutArguments(Context& cx, const Callable& callable) {
  const Elsewhere inside(cx, callable.scope);
  checkFunction(cx, *callable.declaration, *callable.scope, 1);
}

void checkUnusedTemplates(Context& cx) {
  const size_t globalCount = cx.module.globals.size();
  const size_t functionCount = cx.module.functions.size();
  for (const Pattern& pattern : std::exchange(cx.outermostPatterns, {})) {
    const size_t firstReport = cx.diagnostics.reports().size();
    const Elsewhere inside(cx, cx.newScope(ScopeKind::TemplateParameters, pattern.scope));
    cx.scope->horizon = pattern.horizon;
    checkDeclaration(cx, *pattern.declaration, *pattern.scope);

    std::vector<Report> mistakes;
    for (const Report& report : llvm::drop_begin(cx.diagnostics.reports(), firstReport))
      if (report.kind->level == Level::Error && llvm::is_contained(kMistakes, llvm::StringRef(report.kind->name)))
        mistakes.push_back(report);
    cx.diagnostics.rewind(firstReport);
    for (const Report& mistake : mistakes) cx.report(mistake);
  }
  cx.module.globals.resize(globalCount);
  cx.module.functions.resize(functionCount);
}

}  // namespace hlsl2x::sema
