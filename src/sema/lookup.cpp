#include "sema/lookup.h"

#include "sema/builtins.h"
#include "sema/observer.h"
#include "sema/types.h"
#include "support/platform/stack.h"
#include "syntax/parse.h"

namespace hlsl2x::sema {
namespace {

HLSL2X_ERROR(UndeclaredName, "undeclared-name", "use of undeclared identifier '{0}'{1}");
HLSL2X_ERROR(UnknownType, "unknown-type", "unknown type name '{0}'{1}");
HLSL2X_ERROR(UnknownMember, "unknown-member", "no member named '{0}' in '{1}'{2}");
HLSL2X_ERROR(NotAScope, "not-a-scope", "'{0}' is not a struct, an enum or a namespace");
HLSL2X_ERROR(VulkanOnly, "vulkan-only",
             "the 'vk' namespace does not exist for Direct3D; guard it with '#ifdef __spirv__'");
HLSL2X_ERROR(BufferNameAsValue, "buffer-name-as-value",
             "'{0}' names a buffer, not a value; write the names of its members alone");
HLSL2X_ERROR(Redefinition, "redefinition", "redefinition of '{0}'");
HLSL2X_ERROR(AmbiguousName, "ambiguous-name", "'{0}' could be '{1}{0}' or '{2}{0}'; write the one that is meant");
HLSL2X_NOTE(PreviousDefinition, "previous definition is here");

/// Suggestions cost a search of every name, and stop helping after the first screen of errors.
constexpr unsigned kMostErrorsWithSuggestions = 50;

/// Visits a scope and then, depth first, each that it imports, once. Where `visit` gives true, the imports of that
/// scope are left out.
template <typename Visit>
void forEachImported(Scope* scope, Visit visit) {
  if (visit(*scope) || !scope->imports) return;
  llvm::SmallPtrSet<const Scope*, 8> seen = {scope};
  llvm::SmallVector<const Scope::Import*, 8> pending = {scope->imports};
  while (!pending.empty()) {
    const Scope::Import* import = pending.pop_back_val();
    if (import->next) pending.push_back(import->next);
    if (seen.insert(import->scope).second && !visit(*import->scope) && import->scope->imports)
      pending.push_back(import->scope->imports);
  }
}

class Speller {
 public:
  explicit Speller(llvm::StringRef written)
      : written_(written), limit_(written.size() < 3 ? 0 : std::min<size_t>((written.size() + 1) / 3, 4)) {}

  void consider(llvm::StringRef candidate) {
    if (candidate == written_) return;
    // A limit of zero would mean none.
    const unsigned distance = written_.edit_distance_insensitive(candidate, true, limit_ + 1);
    if (distance > limit_ || (!best_.empty() && distance == limit_)) return;
    best_ = candidate;
    limit_ = distance;
  }

  void considerMembers(Scope* scope, Want want) {
    forEachImported(scope, [&](const Scope& each) {
      for (const Symbol* symbol = each.newest; symbol; symbol = symbol->older)
        if ((want == Want::Anything || symbol->namesType()) && (symbol->location || !symbol->is(SymbolKind::Namespace)))
          consider(symbol->name->text);
      return false;
    });
  }

  llvm::StringRef best() const { return best_; }
  std::string hint() const { return best_.empty() ? "" : ("; did you mean '" + best_ + "'?").str(); }

 private:
  llvm::StringRef written_, best_;
  unsigned limit_;
};

Speller suggest(Context& cx, llvm::StringRef written, Scope* qualifier, Want want) {
  Speller speller(written);
  if (cx.diagnostics.errorCount() > kMostErrorsWithSuggestions) return speller;
  if (qualifier) {
    speller.considerMembers(qualifier, want);
    return speller;
  }
  for (Scope* scope = cx.scope; scope; scope = scope->parent) speller.considerMembers(scope, want);
  if (want == Want::Anything)
    for (const llvm::StringRef name : builtinFunctionNames()) speller.consider(name);
  const llvm::StringRef size = written.substr(written.find_first_of("1234"));
  for (const llvm::StringRef name : syntax::builtinTypeNames()) {
    speller.consider(name);
    if (const llvm::StringRef sized = size.empty() ? "" : cx.arena.save(name + size); syntax::isVectorOrMatrix(sized))
      speller.consider(sized);
  }
  return speller;
}

void reportUnknownPart(Context& cx, const syntax::NamePart& part, Scope* qualifier, Want want) {
  if (cx.observer && cx.observer->excuses(part.identifier)) return;
  const llvm::StringRef name = part.identifier->text;
  const auto isThatBuffer = [&](const ir::Variable* resource) {
    return resource->binding->role == ir::ResourceRole::Block && resource->name == name;
  };
  if (name == "vk" && cx.targetsDirect3D()) {
    cx.report(part.location, VulkanOnly);
  } else if (want == Want::Anything && cx.diagnostics.errorCount() <= kMostErrorsWithSuggestions &&
             llvm::any_of(cx.module.resources, isThatBuffer)) {
    cx.report(part.location, BufferNameAsValue, name);
  } else {
    const Speller speller = suggest(cx, name, qualifier, want);
    Report& report =
        qualifier && qualifier != cx.globalScope
            ? cx.report(part.location, UnknownMember, name, qualifier->prefix.rtrim(':'), speller.hint())
            : cx.report(part.location, want == Want::Type ? UnknownType : UndeclaredName, name, speller.hint());
    report.suggest(speller.best());
  }
}

Symbol* findHere(const Scope& scope, const syntax::Identifier* name, Want want) {
  Symbol* symbol = scope.find(name);
  while (symbol && want == Want::Type && !symbol->namesType()) symbol = symbol->hidden;
  return symbol;
}

/// A template is read long after it was written, but sees only what it could have seen then.
Symbol* findInSight(Scope* scope, const syntax::Identifier* name, Want want, uint32_t horizon) {
  Symbol* found = nullptr;
  forEachImported(scope, [&](const Scope& each) {
    if (found) return true;
    found = findHere(each, name, want);
    while (found && each.kind == ScopeKind::Namespace &&
           (found->position > horizon || (want == Want::Type && !found->namesType())))
      found = found->hidden;
    return found || (each.imports && each.imports->isDependent);
  });
  return found;
}

Symbol* lookupOutwards(Scope* start, const syntax::Identifier* name, Want want) {
  if (start->horizon != UINT32_MAX) {
    for (Scope* scope = start; scope; scope = scope->parent)
      if (Symbol* symbol = findInSight(scope, name, want, start->horizon)) return symbol;
    // DXC would find nothing, but there is no doubt about what the name means.
    if (name->builtin) return nullptr;
  }
  for (Scope* scope = start; scope; scope = scope->parent) {
    if (!scope->mayHold(name) && !scope->imports) continue;
    if (Symbol* symbol = lookupMember(scope, name, want)) return symbol;
  }
  return nullptr;
}

/// Reports a bare name that `using namespace` brings in from two sibling namespaces, or beside a global one.
void checkAmbiguity(Context& cx, const syntax::NamePart& part, const Symbol& found, Want want) {
  if (found.scope->kind != ScopeKind::Namespace || found.is(SymbolKind::Functions)) return;
  const auto levelOf = [](const Scope* scope) { return scope->parent ? scope->parent : scope; };
  for (Scope* scope = cx.scope; scope; scope = scope->parent) {
    if (scope->parent && scope->find(part.identifier)) return;
    if (!scope->imports || scope->kind == ScopeKind::Record) continue;
    const Symbol* rival = nullptr;
    bool reachesFound = false;
    forEachImported(scope, [&](const Scope& each) {
      const Symbol* other = findHere(each, part.identifier, want);
      reachesFound |= other == &found;
      if (other && other->location != found.location && other->kind == found.kind &&
          levelOf(&each) == levelOf(found.scope) &&
          (!found.is(SymbolKind::Type) || other->type.type != found.type.type))
        rival = other;
      return false;
    });
    if (rival && reachesFound)
      cx.report(part.location, AmbiguousName, part.identifier->text, "::" + found.scope->prefix.str(),
                "::" + rival->scope->prefix.str());
    if (reachesFound) return;
  }
}

Symbol* findPart(Context& cx, Scope* qualifier, const syntax::NamePart& part, Want want) {
  if (!cx.everDeclared[part.identifier->id]) return nullptr;
  if (qualifier) return lookupMember(qualifier, part.identifier, want);
  Symbol* symbol = lookupOutwards(cx.scope, part.identifier, want);
  // What a namespace uses may have come after the template that is being read.
  if (symbol && cx.scope->horizon == UINT32_MAX) checkAmbiguity(cx, part, *symbol, want);
  return symbol;
}

Symbol* lookupPart(Context& cx, Scope* qualifier, const syntax::NamePart& part, Want want) {
  Symbol* symbol = findPart(cx, qualifier, part, want);
  if (cx.observer) [[unlikely]]
    cx.observer->named(cx, part, qualifier, symbol);
  return symbol;
}

/// The scope that `part::` opens, or null after an error.
Scope* enter(Context& cx, Scope* qualifier, const syntax::NamePart& part) {
  Symbol* symbol = lookupPart(cx, qualifier, part, Want::Type);
  const syntax::Expr* operand = operandOfDecltype(part);
  if (!symbol && !operand) {
    if (part.identifier->builtin)
      cx.report(part.location, NotAScope, part.identifier->text);
    else
      reportUnknownPart(cx, part, qualifier, Want::Type);
    return nullptr;
  }
  if (symbol && symbol->is(SymbolKind::Namespace)) return symbol->members;
  const ir::Type* type = (operand ? declaredTypeOf(cx, *operand) : typeOfSymbol(cx, *symbol, part)).type;
  if (type->isError()) return nullptr;
  const Record* record = cx.recordOf(type);
  if (!record) {
    cx.report(part.location, NotAScope, type);
    return nullptr;
  }
  const bool usable = record->state == Record::State::BeingDefined || requireComplete(cx, type, part.location);
  return usable ? record->members : nullptr;
}

void addCandidates(Candidates& candidates, VisibleOverloads added) {
  auto* known = llvm::find_if(candidates, [&](const VisibleOverloads& each) { return each.set == added.set; });
  if (known == candidates.end())
    candidates.push_back(added);
  else
    known->horizon = std::max(known->horizon, added.horizon);
}

/// Gives whether the scope or a base declares the name, which hides those further out. A used namespace hides nothing.
bool gatherFrom(Scope* scope, const syntax::Identifier* name, uint32_t horizon, Candidates& candidates) {
  bool hides = false;
  forEachImported(scope, [&](const Scope& each) {
    const Symbol* symbol = each.find(name);
    const bool isRecord = each.kind == ScopeKind::Record;
    if (!symbol || (!isRecord && symbol->position > horizon)) return false;
    if (symbol->is(SymbolKind::Functions))
      addCandidates(candidates, {symbol->overloads, isRecord ? UINT32_MAX : horizon});
    hides |= &each == scope || isRecord;
    return isRecord;
  });
  return hides;
}

bool mentionsParameter(Context& cx, const syntax::Expr* expr) {
  HLSL2X_ENSURE_STACK(mentionsParameter(cx, expr));
  return (expr->is(syntax::ExprKind::Name) && mentionsTemplateParameter(cx, *expr->name)) ||
         llvm::any_of(expr->operands, [&](const syntax::Expr* each) { return mentionsParameter(cx, each); });
}

}  // namespace

bool mentionsTemplateParameter(Context& cx, const syntax::Name& name) {
  if (name.empty()) return false;
  const Symbol* first = lookup(cx, {name.parts.take_front(), name.global}).symbol;
  if (first && first->scope->kind == ScopeKind::TemplateParameters) return true;
  for (const syntax::NamePart& part : name.parts)
    for (const auto& [type, value] : part.arguments)
      if (type ? mentionsTemplateParameter(cx, type->name) : mentionsParameter(cx, value)) return true;
  return false;
}

Symbol* lookupMember(Scope* scope, const syntax::Identifier* name, Want want) {
  if (!scope->imports) return findHere(*scope, name, want);
  Symbol* found = nullptr;
  forEachImported(scope, [&](const Scope& each) {
    if (!found) found = findHere(each, name, want);
    return found != nullptr;
  });
  return found;
}

Found lookup(Context& cx, const syntax::Name& name, Want want) {
  Scope* qualifier = name.global ? cx.globalScope : nullptr;
  if (name.parts.size() > 1) {
    if (cx.lastQualifier.last != &name.last() || cx.lastQualifier.readIn != cx.scope) {
      for (const syntax::NamePart& part : name.parts.drop_back()) {
        qualifier = enter(cx, qualifier, part);
        if (!qualifier) return {.failed = true};
      }
      cx.lastQualifier = {&name.last(), cx.scope, qualifier};
    }
    qualifier = cx.lastQualifier.result;
  }
  return {lookupPart(cx, qualifier, name.last(), want), qualifier};
}

void gatherMembers(Scope* scope, const syntax::Identifier* name, Candidates& candidates, uint32_t horizon) {
  gatherFrom(scope, name, horizon, candidates);
}

void gatherOutwards(const Context& cx, const syntax::Identifier* name, Candidates& candidates) {
  for (Scope* scope = cx.scope; scope; scope = scope->parent) {
    const bool mayHold = scope->kind != ScopeKind::Record && (scope->mayHold(name) || scope->imports);
    if (mayHold && gatherFrom(scope, name, cx.scope->horizon, candidates)) return;
  }
}

bool reachesBuiltins(const Context& cx, const Found& found) {
  return !found.failed && (!found.qualifier || found.qualifier == cx.globalScope);
}

bool reachesNamespace(const Context& cx, const Found& found, const Scope* builtin) {
  if (!builtin || found.failed) return false;
  if (found.qualifier) return found.qualifier == builtin;
  for (const Scope* scope = cx.scope; scope; scope = scope->parent) {
    if (scope == builtin) return true;
    for (const Scope::Import* import = scope->imports; import; import = import->next)
      if (import->scope == builtin) return true;
  }
  return false;
}

void reportUnknown(Context& cx, const syntax::Name& name, const Found& found, Want want) {
  if (!found.failed) reportUnknownPart(cx, name.last(), found.qualifier, want);
}

void reportUnknownMember(Context& cx, const syntax::NamePart& member, const ir::Type* type,
                         llvm::ArrayRef<llvm::StringRef> builtinMembers) {
  if (cx.observer && cx.recordOf(type) && cx.observer->excuses(member.identifier)) return;
  const llvm::StringRef name = member.identifier->text;
  const Record* record = cx.recordOf(type);
  Speller speller = record ? suggest(cx, name, record->members, Want::Anything) : Speller(name);
  for (const llvm::StringRef candidate : builtinMembers) speller.consider(candidate);
  cx.report(member.location, UnknownMember, name, type, speller.hint()).suggest(speller.best());
}

Symbol* declareName(Context& cx, SymbolKind kind, const syntax::Identifier* name, SourceLocation location, bool isTag) {
  Symbol* symbol = cx.arenaFor(cx.scope->kind).make<Symbol>(kind, name, location, cx.position, cx.scope);
  symbol->isTag = isTag;
  if (!name) return symbol;
  cx.everDeclared[name->id] = true;
  cx.scope->add(cx.arena, symbol);
  if (cx.observer) [[unlikely]]
    cx.observer->declared(*symbol);

  Symbol* earlier = symbol->hidden;
  if (!earlier || !earlier->location || earlier->endedLoop || (earlier->isTag && !symbol->namesType())) return symbol;
  if (kind == SymbolKind::Dependent || earlier->is(SymbolKind::Dependent)) return symbol;
  if (isTag && !earlier->namesType()) {
    // The value goes on hiding the struct, whichever came first.
    cx.scope->add(cx.arena, cx.arena.make<Symbol>(*earlier));
    return symbol;
  }
  reportRedefinition(cx, name->text, location, earlier->location);
  return symbol;
}

void reportRedefinition(Context& cx, llvm::StringRef name, SourceRange where, SourceRange earlier) {
  cx.report(where, Redefinition, name).note(earlier, PreviousDefinition);
}

}  // namespace hlsl2x::sema
