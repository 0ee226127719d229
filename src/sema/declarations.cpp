#include "sema/declarations.h"

#include "ir/fold.h"
#include "sema/annotations.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/instantiations.h"
#include "sema/lookup.h"
#include "sema/observer.h"
#include "sema/templates.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using syntax::DeclKind;

HLSL2X_ERROR(NotANamespace, "not-a-scope", "'{0}' is not a namespace");
HLSL2X_ERROR(MemberTypedef, "misplaced-declaration", "a struct cannot hold a typedef; write 'using Name = Type;'");
HLSL2X_ERROR(UsesMember, "misplaced-declaration", "outside a struct, 'using' cannot name the member '{0}'");
HLSL2X_ERROR(AliasBitField, "bit-field", "a typedef cannot be a bit-field");
HLSL2X_ERROR(AssertionNotConstant, "not-constant", "the condition of a static assertion must be a constant");
HLSL2X_ERROR(AssertionFailed, "static-assert", "static assertion failed{0}");
HLSL2X_ERROR(MisplacedDeclaration, "misplaced-declaration", "a {0} cannot be declared in a function or a struct");

void declareAliases(Context& cx, const syntax::Decl& decl) {
  checkModifiers(cx, *decl.type, Site::Alias);
  const QualType base = resolveType(cx, *decl.type);
  for (const syntax::Declarator& declarator : decl.declarators) {
    if (declarator.name.empty()) continue;
    Declared declared{Site::Alias, declarator, decl.type, decl.attributes,
                      applyDimensions(cx, base, declarator.dimensions, declarator.location)};
    annotate(cx, declared);
    if (declarator.bitWidth) cx.report(declarator.bitWidth->range, AliasBitField);
    if (declared.annotations->spirv) declared.type.spirv = declared.annotations->spirv;

    // `typedef struct { ... } Name` names the struct.
    Record* record = cx.recordOf(declared.type.type);
    if (record && record->isAnonymous && record->type->isStruct()) {
      record->isAnonymous = false;
      record->type->record->name = cx.qualify(declarator.name.text());
    }
    const Symbol* earlier = cx.scope->find(declarator.name.identifier());
    if (earlier && earlier->is(SymbolKind::Type) && earlier->type.type == declared.type.type &&
        (earlier->type.isConst == declared.type.isConst || !followsDxc(cx))) {
      if (cx.observer) cx.observer->redeclared(declarator.location, earlier->location);
      continue;
    }
    declareName(cx, SymbolKind::Type, declarator.name.identifier(), declarator.location)->type = declared.type;
  }
}

/// This needs no types, so it holds for a template that is never used too.
void refuseMemberTypedefs(Context& cx, const syntax::Decl& record) {
  for (const syntax::Decl* member : record.members)
    if (member->is(DeclKind::Typedef) && member->type->has(syntax::Modifier::Typedef))
      cx.report(member->range, MemberTypedef);
}

void declareNamespace(Context& cx, const syntax::Decl& decl) {
  const syntax::Identifier* name = decl.declarator.name.identifier();
  const Symbol* earlier = name ? cx.scope->find(name) : nullptr;
  // Nothing in a shader is visible outside its unit, so a namespace without a name changes nothing.
  Scope* members = !name ? cx.scope : earlier ? earlier->members : nullptr;
  if (!members) {
    members = cx.newScope(ScopeKind::Namespace, cx.scope);
    members->prefix = cx.module.arena.save(cx.scope->prefix + name->text + "::");
    declareName(cx, SymbolKind::Namespace, name, decl.declarator.location)->members = members;
  } else if (earlier && cx.observer) {
    cx.observer->redeclared(decl.declarator.location, earlier->location);
  }
  const InScope inside(cx, members);
  analyseDeclarations(cx, decl.members);
}

void useNamespace(Context& cx, const syntax::Name& name) {
  const Found found = lookup(cx, name, Want::Type);
  if (!found.symbol)
    reportUnknown(cx, name, found, Want::Anything);
  else if (!found.symbol->is(SymbolKind::Namespace))
    cx.report(name.range(), NotANamespace, name.text());
  else
    cx.scope->import(cx.arena, found.symbol->members);
}

void useName(Context& cx, const syntax::Declarator& declarator) {
  const syntax::Name& name = declarator.name;
  const Found found = lookup(cx, name);
  if (!found.symbol) {
    if (reachesVk(cx, found))
      cx.scope->import(cx.arena, cx.vkScope);
    else if (!reachesBuiltins(cx, found))
      reportUnknown(cx, name, found, Want::Anything);
    return;
  }
  if (const Record* owner = found.qualifier ? found.qualifier->record : nullptr;
      owner && owner->type->isStruct() && cx.scope->kind == ScopeKind::Namespace && followsDxc(cx))
    cx.report(name.range(), UsesMember, name.text());
  if (found.symbol->is(SymbolKind::Functions)) {
    for (const Overload& overload : Overloads(found.symbol->overloads->all()))
      declareOverload(cx, declarator, overload);
    return;
  }
  const Symbol* earlier = cx.scope->find(name.identifier());
  if (earlier && earlier->location != found.symbol->location)
    return reportRedefinition(cx, name.text(), name.range(), earlier->location);
  Symbol* alias = cx.arena.make<Symbol>(*found.symbol);
  alias->position = cx.position;
  cx.scope->add(cx.arena, alias);
}

void checkAssertion(Context& cx, const syntax::Decl& decl) {
  const ir::Expr* condition = convert(cx, analyseExpr(cx, *decl.condition), ir::boolType());
  if (isError(condition)) return;
  const std::optional<int64_t> holds = ir::evaluateInteger(condition);
  if (!holds)
    cx.report(decl.condition->range, AssertionNotConstant);
  else if (*holds == 0)
    cx.report(decl.range, AssertionFailed, decl.message.empty() ? "" : (": " + decl.message).str());
}

/// A large unit's syntax has left the cache by now. A declaration's nodes follow it in the arena, up to the next one,
/// but are visited in an order that the processor cannot foresee.
void prefetchNodes(const syntax::Decl* decl, const syntax::Decl* next) {
  constexpr uintptr_t kCacheLine = 64, kMostBytes = 32768;
  const auto first = reinterpret_cast<uintptr_t>(decl);
  const uintptr_t size = std::min(reinterpret_cast<uintptr_t>(next) - first, kMostBytes);
  for (uintptr_t offset = 0; offset < size; offset += kCacheLine)
    LLVM_PREFETCH(reinterpret_cast<const void*>(first + offset), 0, 2);
}

}  // namespace

void analyseDeclarations(Context& cx, syntax::List<syntax::Decl> declarations) {
  for (size_t index = 0; index < declarations.size(); ++index) {
    if (index + 2 < declarations.size()) prefetchNodes(declarations[index + 1], declarations[index + 2]);
    ++cx.position;
    if (cx.observer) cx.observer->betweenDeclarations(cx);
    analyseDeclaration(cx, *declarations[index]);
  }
}

void analyseDeclaration(Context& cx, const syntax::Decl& decl, ir::Block* block) {
  analyseUnderHeaders(cx, decl, 0, block);
}

void analyseUnderHeaders(Context& cx, const syntax::Decl& decl, size_t boundHeaders, ir::Block* block) {
  if (boundHeaders == 0) checkAsDxc(cx, decl);
  if (decl.isInstantiation) return followsDxc(cx) ? instantiateExplicitly(cx, decl) : void();
  if (decl.is(DeclKind::Struct)) refuseMemberTypedefs(cx, decl);
  if (decl.templates.size() > boundHeaders) return declareTemplate(cx, decl, boundHeaders);
  if ((decl.is(DeclKind::Buffer) || decl.is(DeclKind::Namespace)) && cx.scope->kind != ScopeKind::Namespace) {
    cx.report(decl.range, MisplacedDeclaration, decl.is(DeclKind::Buffer) ? "buffer" : "namespace");
    return;
  }
  switch (decl.kind) {
    case DeclKind::Variables: return declareVariables(cx, decl, block);
    case DeclKind::Typedef: return declareAliases(cx, decl);
    case DeclKind::Function: return declareFunction(cx, decl);
    case DeclKind::Struct:
    case DeclKind::Enum: declareRecord(cx, decl); return;
    case DeclKind::Buffer: return declareBuffer(cx, decl);
    case DeclKind::Namespace: return declareNamespace(cx, decl);
    case DeclKind::UsingNamespace: return useNamespace(cx, decl.declarator.name);
    case DeclKind::UsingName: return useName(cx, decl.declarator);
    case DeclKind::StaticAssert: return checkAssertion(cx, decl);
  }
}

}  // namespace hlsl2x::sema
