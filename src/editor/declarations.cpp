#include "editor/declarations.h"

#include "support/one_of.h"
#include "support/platform/stack.h"
#include "syntax/editing.h"

namespace hlsl2x::editor {
namespace {

using syntax::DeclKind;

bool isStruct(const Declaration* parent) { return parent && parent->kind == SymbolKind::Struct; }

SymbolKind kindOfVariable(const syntax::Decl& decl, const Declaration* parent) {
  if (decl.is(DeclKind::Typedef)) return SymbolKind::Typedef;
  if (isStruct(parent)) return SymbolKind::Field;
  return parent && isOneOf(parent->kind, SymbolKind::Function, SymbolKind::Method) ? SymbolKind::Local
                                                                                   : SymbolKind::Global;
}

}  // namespace

bool Declaration::isInFunction() const {
  return parent && (isOneOf(parent->kind, SymbolKind::Function, SymbolKind::Method) || parent->isInFunction());
}

std::string Declaration::comment() const {
  const bool isPartOfDecl = isOneOf(kind, SymbolKind::Parameter, SymbolKind::TemplateParameter, SymbolKind::Enumerator);
  return isPartOfDecl ? "" : withoutMarkers(decl->comment);
}

Declarations::Declarations(const syntax::Unit& unit) {
  for (const syntax::Decl* decl : unit.declarations) walk(*decl, nullptr);
}

const Declaration* Declarations::add(const Declaration& declaration) {
  Declaration& added = all_.emplace_back(declaration);
  if (added.name && added.name->text == syntax::kMissingName) added.name = nullptr;
  if (added.name) byPlace_.try_emplace({added.location.id, added.name}, &added);
  return &added;
}

const Declaration* Declarations::add(SymbolKind kind, const syntax::Decl& decl, const syntax::Declarator& declarator,
                                     const syntax::Type* type, const Declaration* parent) {
  return add({kind, declarator.name.identifier(), declarator.location, &decl, &declarator, type, parent});
}

void Declarations::walk(const syntax::Decl& decl, const Declaration* parent) {
  HLSL2X_ENSURE_STACK(walk(decl, parent));
  if (decl.isInstantiation) return;
  if (decl.type && decl.type->definition) walk(*decl.type->definition, parent);
  const Declaration* self = parent;
  const auto addSelf = [&](SymbolKind kind) { self = add(kind, decl, decl.declarator, decl.type, parent); };
  switch (decl.kind) {
    case DeclKind::Variables:
    case DeclKind::Typedef:
      for (const syntax::Declarator& each : decl.declarators)
        add(kindOfVariable(decl, parent), decl, each, decl.type, parent);
      break;
    case DeclKind::Function:
      addSelf(isStruct(parent) ? SymbolKind::Method : SymbolKind::Function);
      for (const syntax::Parameter& each : decl.parameters)
        add(SymbolKind::Parameter, decl, each.declarator, each.type, self);
      walk(decl.body, self);
      break;
    case DeclKind::Enum:
      addSelf(SymbolKind::Enum);
      for (const syntax::Declarator& each : decl.declarators) add(SymbolKind::Enumerator, decl, each, nullptr, self);
      break;
    case DeclKind::Struct: addSelf(SymbolKind::Struct); break;
    case DeclKind::Buffer: addSelf(SymbolKind::Buffer); break;
    case DeclKind::Namespace: addSelf(SymbolKind::Namespace); break;
    case DeclKind::UsingNamespace:
    case DeclKind::UsingName:
    case DeclKind::StaticAssert: break;
  }
  for (const syntax::TemplateHeader& header : decl.templates)
    for (const syntax::TemplateParameter& each : header.parameters)
      add({SymbolKind::TemplateParameter, each.name, each.location, &decl, nullptr, each.type, self});
  for (const syntax::Decl* member : decl.members) walk(*member, self);
}

void Declarations::walk(const syntax::Stmt* stmt, const Declaration* function) {
  HLSL2X_ENSURE_STACK(walk(stmt, function));
  if (!stmt) return;
  walk(stmt->setup, function);
  if (stmt->declaration) walk(*stmt->declaration, function);
  for (const syntax::Stmt* inner : stmt->statements) walk(inner, function);
  walk(stmt->body, function);
  walk(stmt->otherwise, function);
}

const syntax::Decl& declarationOf(const sema::Overload& overload) {
  return overload.callable ? *overload.callable->declaration : *overload.pattern->first.declaration;
}

}  // namespace hlsl2x::editor
