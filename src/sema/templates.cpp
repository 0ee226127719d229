#include "sema/templates.h"

#include <llvm/Support/SaveAndRestore.h>

#include "sema/declarations.h"
#include "sema/dxc_rules.h"
#include "sema/instantiations.h"
#include "sema/lookup.h"
#include "sema/observer.h"
#include "sema/types.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using syntax::DeclKind;

HLSL2X_ERROR(LocalTemplate, "misplaced-declaration", "a template cannot be declared in a function");
HLSL2X_ERROR(NotTemplatable, "template", "only a function, a struct, an alias or a variable can be a template");
HLSL2X_ERROR(NothingToSpecialise, "specialisation", "no template '{0}' fits this specialisation");
HLSL2X_ERROR(NothingToInstantiate, "specialisation", "no template '{0}' fits this explicit instantiation");
HLSL2X_ERROR(ParameterRedeclared, "template-parameter", "an earlier declaration of the template {0}");
HLSL2X_ERROR(NotSpecialised, "specialisation", "this specialises none of the arguments of '{0}'");
HLSL2X_ERROR(LateSpecialisation, "specialisation",
             "'{0}' is already defined or in use, so it cannot be specialised now");
HLSL2X_ERROR(PartialFunction, "specialisation", "a function template cannot be partly specialised; overload it");
HLSL2X_ERROR(TooDeep, "limit-template-depth", "templates are nested too deeply: the limit is {0} levels");
HLSL2X_ERROR(TooMany, "limit-template-count", "too many instances of templates: the limit is {0}");
HLSL2X_ERROR(AmbiguousSpecialisation, "specialisation", "several specialisations of '{0}' fit {1} equally well");
HLSL2X_NOTE(Fits, "this one fits");
HLSL2X_NOTE(InInstance, "in '{0}', which is first needed here");

constexpr unsigned kDeepestInstance = 1024;
constexpr unsigned kMostInstances = 65536;
constexpr size_t kMostInstanceNotes = 6;

/// Bounds the nesting of instances, and tells each message inside one where it was needed.
class Instantiating {
 public:
  Instantiating(Context& cx, llvm::StringRef name, SourceRange where, unsigned depth)
      : cx_(cx),
        name_(name),
        where_(where),
        firstReport_(cx.diagnostics.reports().size()),
        depth_(cx.templateDepth, depth) {
    if (depth > kDeepestInstance) cx.diagnostics.fatal(where, TooDeep, kDeepestInstance);
    if (++cx.instanceCount > kMostInstances) cx.diagnostics.fatal(where, TooMany, kMostInstances);
  }
  Instantiating(Context& cx, llvm::StringRef name, SourceRange where)
      : Instantiating(cx, name, where, cx.templateDepth + 1) {}
  Instantiating(const Instantiating&) = delete;
  Instantiating& operator=(const Instantiating&) = delete;
  ~Instantiating() {
    for (Report& report : llvm::drop_begin(cx_.diagnostics.reports(), firstReport_))
      if (report.notes.size() < kMostInstanceNotes && report.range.begin != where_.begin &&
          (report.notes.empty() || report.notes.back().range.begin != where_.begin))
        report.note(where_, InInstance, name_);
  }

 private:
  Context& cx_;
  llvm::StringRef name_;
  SourceRange where_;
  size_t firstReport_;
  llvm::SaveAndRestore<unsigned> depth_;
};

void keepErrors(Context& cx, size_t firstReport) {
  const auto reports = llvm::drop_begin(cx.diagnostics.reports(), firstReport);
  const auto first = llvm::find_if(reports, [](const Report& each) { return each.kind->level == Level::Error; });
  if (first != reports.end()) cx.errorsInInstances.push_back(*first);
}

const syntax::Declarator& declaratorOf(const syntax::Decl& decl) {
  return decl.is(DeclKind::Variables) || decl.is(DeclKind::Typedef) ? decl.declarators.front() : decl.declarator;
}

llvm::ArrayRef<syntax::TemplateArgument> specialisedArguments(const Pattern& pattern) {
  return declaratorOf(*pattern.declaration).name.last().arguments;
}

Deduced asKnown(llvm::ArrayRef<TemplateValue> arguments) { return {arguments.begin(), arguments.end()}; }

/// The arguments after a template's name, with its defaults.
std::optional<TemplateValues> withDefaults(Context& cx, const Template& pattern, const syntax::NamePart& part,
                                           llvm::ArrayRef<TemplateValue> written) {
  // A default may name the template again, so it counts as a level, though not as an instance.
  const Instantiating defaults(cx, part.identifier->text, part.location);
  --cx.instanceCount;
  return completeArguments(cx, pattern.first, asKnown(written), part.location);
}

Specialisation asSpecialisation(const Pattern& pattern) { return {pattern, specialisedArguments(pattern)}; }

/// A partial specialisation that fits, and its own arguments.
struct Match {
  const Pattern* pattern;
  TemplateValues arguments;
};

std::optional<Match> bestPartialSpecialisation(Context& cx, const Template& primary,
                                               llvm::ArrayRef<TemplateValue> arguments, SourceRange where) {
  llvm::SmallVector<Match, 2> matches;
  for (const Pattern& pattern : primary.partialSpecialisations)
    if (auto own = matchSpecialisation(cx, primary, pattern, specialisedArguments(pattern), arguments))
      matches.push_back({&pattern, std::move(*own)});
  if (matches.empty()) return std::nullopt;

  const auto beats = [&](const Match& one, const Match& other) {
    const auto order =
        compareSpecialisations(cx, primary, asSpecialisation(*one.pattern), asSpecialisation(*other.pattern));
    // A definition stands for the declarations of the same pattern.
    const syntax::Decl& rival = *other.pattern->declaration;
    return order > 0 || (order == 0 && rival.is(DeclKind::Struct) && !rival.isDefinition);
  };
  const Match* best = matches.begin();
  for (const Match& match : llvm::drop_begin(matches))
    if (beats(match, *best)) best = &match;
  const Match* rival = llvm::find_if(matches, [&](const Match& each) { return &each != best && !beats(*best, each); });
  if (rival != matches.end()) {
    cx.report(where, AmbiguousSpecialisation, primary.symbol->name->text, spell(arguments))
        .note(best->pattern->header->location, Fits)
        .note(rival->pattern->header->location, Fits);
  }
  return *best;
}

/// The definition that serves these arguments, and a scope with its parameters bound.
std::pair<const syntax::Decl*, Scope*> selectDefinition(Context& cx, const Template& primary,
                                                        llvm::ArrayRef<TemplateValue> arguments, SourceRange where) {
  const auto select = [&](Pattern pattern, llvm::ArrayRef<TemplateValue> own) {
    // What follows the name of `struct ns::Pair<int>` is read in that namespace.
    if (primary.symbol->scope->kind == ScopeKind::Namespace && declaratorOf(*pattern.declaration).name.isQualified())
      pattern.scope = primary.symbol->scope;
    return std::pair(pattern.declaration, bindArguments(cx, pattern, own));
  };
  if (const auto full = primary.fullSpecialisations.find(identityOf(arguments));
      full != primary.fullSpecialisations.end())
    return select(full->second, {});
  const std::optional<Match> partial = bestPartialSpecialisation(cx, primary, arguments, where);
  return partial ? select(*partial->pattern, partial->arguments) : select(primary.definition, arguments);
}

/// The part of `Outer<T>::member` that names the template.
const syntax::NamePart* templatedQualifier(const syntax::Name& name) {
  const auto qualifiers = name.parts.drop_back();
  const syntax::NamePart* part =
      llvm::find_if(qualifiers, [](const syntax::NamePart& each) { return each.hasArguments; });
  return part == qualifiers.end() ? nullptr : part;
}

/// Whether `template <...> Outer<...>::member` names the very definition that the instance was made from.
bool belongsTo(Context& cx, const Record& record, const Specialisation& qualifier) {
  const Template& primary = *record.origin;
  if (record.instantiatedFrom == primary.definition.declaration)
    return compareSpecialisations(cx, primary, qualifier, {primary.definition}) == 0;
  return llvm::any_of(primary.partialSpecialisations, [&](const Pattern& each) {
    return each.declaration == record.instantiatedFrom &&
           compareSpecialisations(cx, primary, qualifier, asSpecialisation(each)) == 0;
  });
}

/// The instance's own static variable that a member defines, or null if it defines something else.
const Symbol* staticDefinedBy(const Record& record, const Pattern& member) {
  const syntax::Name& name = declaratorOf(*member.declaration).name;
  const Symbol* symbol =
      templatedQualifier(name) + 1 == &name.last() ? record.members->find(name.identifier()) : nullptr;
  return symbol && symbol->is(SymbolKind::Variable) && member.declaration->is(DeclKind::Variables) ? symbol : nullptr;
}

/// Gives one instance the member that `template <...> Outer<...>::member` defines, if that is meant for it.
void defineOutOfLine(Context& cx, const Record& record, const Pattern& member) {
  const syntax::NamePart& qualifier = *templatedQualifier(declaratorOf(*member.declaration).name);
  const std::optional<TemplateValues> arguments =
      matchSpecialisation(cx, *record.origin, member, qualifier.arguments, record.arguments);
  if (!arguments || !belongsTo(cx, record, {member, qualifier.arguments})) return;
  const Elsewhere bound(cx, bindArguments(cx, member, *arguments));
  analyseUnderHeaders(cx, *member.declaration, 1);
}

/// A static variable waits for its first use, since a specialisation may still give it another value.
void defineUnlessUnused(Context& cx, const Record& record, const Pattern& member) {
  const Symbol* variable = staticDefinedBy(record, member);
  if (!variable || (variable->used && !variable->hasInitialiser)) defineOutOfLine(cx, record, member);
}

void declareOutOfLineMember(Context& cx, const Pattern& member, const syntax::Name& name,
                            const syntax::NamePart& qualifier) {
  const syntax::Name owner{llvm::ArrayRef(name.parts.begin(), &qualifier + 1), name.global};
  const Found found = lookup(cx, owner, Want::Type);
  if (!found.symbol || !found.symbol->pattern) {
    if (!found.failed) cx.report(qualifier.location, NothingToSpecialise, qualifier.identifier->text);
    return;
  }
  Template& primary = *found.symbol->pattern;
  const std::vector<Record*> instances = primary.records;
  primary.outOfLineMembers.push_back(member);
  for (const Record* record : instances) defineUnlessUnused(cx, *record, member);
}

/// `template <> float Outer<int>::method() {...}` replaces the body that the instance would get.
void specialiseMethod(Context& cx, const syntax::Decl& decl, const Symbol& symbol, const Callable& signature) {
  for (const Overload& overload : symbol.overloads->all()) {
    Callable* method = overload.callable;
    if (!method || !method->inTemplate || !haveSameParameters(*method, signature)) continue;
    method->declaration = &decl;
    method->scope = signature.scope;
    return;
  }
  cx.report(decl.declarator.location, NothingToSpecialise, symbol.name->text);
}

/// The instance that a specialisation or an explicit instantiation names, or null.
Callable* instanceWithSignature(Context& cx, const Symbol& symbol, llvm::ArrayRef<TemplateValue> given,
                                const Callable& signature) {
  llvm::SmallVector<const ir::Type*> types;
  for (const Parameter& parameter : signature.parameters) types.push_back(parameter.type.type);

  const auto resultsDiffer = [&](const Callable& instance) {
    return followsDxc(cx) && !instance.result->isError() && !signature.result->isError() &&
           instance.result.type != signature.result.type;
  };
  Callable* best = nullptr;
  for (const Overload& overload : Overloads(symbol.overloads->all())) {
    if (!overload.pattern || overload.pattern->outOfLine) continue;
    Callable* instance =
        instantiateFunction(cx, *overload.pattern, given, types, signature.declaration->declarator.location);
    if (instance && haveSameParameters(*instance, signature) && !resultsDiffer(*instance) &&
        (!best || compareFunctionTemplates(cx, *instance->origin, *best->origin) > 0))
      best = instance;
  }
  return best;
}

void instantiateFunctionExplicitly(Context& cx, const syntax::Decl& decl, const Found& found) {
  const std::optional<TemplateValues> given = resolveTemplateArguments(cx, decl.declarator.name.last().arguments);
  if (!given) return;
  const Elsewhere inside(cx, found.qualifier ? outOfLineScope(cx, found.qualifier) : cx.scope);
  const Callable& signature = *resolveSignature(cx, decl, *found.symbol->scope);
  Callable* instance = instanceWithSignature(cx, *found.symbol, *given, signature);
  for (const Overload& overload : found.symbol->overloads->all())
    if (!instance && overload.callable && overload.callable->inTemplate &&
        haveSameParameters(*overload.callable, signature))
      instance = overload.callable;
  if (instance)
    useCallable(cx, *instance, decl.declarator.location);
  else
    cx.report(decl.declarator.location, NothingToInstantiate, found.symbol->name->text);
}

void instantiateStructExplicitly(Context& cx, Template& pattern, const syntax::NamePart& part) {
  const Symbol* instance = instantiate(cx, pattern, part);
  const Record* record = instance ? cx.recordOf(instance->type.type) : nullptr;
  if (!record || !requireComplete(cx, record->type, part.location)) return;
  for (const Symbol* member = record->members->newest; member; member = member->older) {
    if (!member->is(SymbolKind::Functions)) continue;
    for (const Overload& overload : Overloads(member->overloads->all()))
      if (overload.callable && overload.callable->declaration->body) useCallable(cx, *overload.callable, part.location);
  }
}

void specialiseFunction(Context& cx, const Pattern& pattern) {
  const syntax::Decl& decl = *pattern.declaration;
  const InScope header(cx, bindArguments(cx, pattern, {}));
  const syntax::Name& name = decl.declarator.name;
  const Found found = lookup(cx, name);
  const std::optional<TemplateValues> given = resolveTemplateArguments(cx, name.last().arguments);
  if (found.failed || !given) return;
  if (!found.symbol || !found.symbol->is(SymbolKind::Functions)) {
    cx.report(decl.declarator.location, NothingToSpecialise, name.text());
    return;
  }
  const Elsewhere inside(cx, found.qualifier ? outOfLineScope(cx, found.qualifier) : cx.scope);
  const Callable& signature = *resolveSignature(cx, decl, *found.symbol->scope);
  Callable* best = instanceWithSignature(cx, *found.symbol, *given, signature);
  if (!best) return specialiseMethod(cx, decl, *found.symbol, signature);
  const bool isSpecialised = best->declaration != best->origin->first.declaration;
  const bool wasCalled = best->state == Callable::State::Wanted && best->depth == 1;
  if (isSpecialised ? best->declaration->body && decl.body : wasCalled && followsDxc(cx)) {
    cx.report(decl.declarator.location, LateSpecialisation, best->name);
    return;
  }
  best->declaration = &decl;
  best->scope = cx.scope;
}

void declareFunctionTemplate(Context& cx, const Pattern& pattern) {
  const syntax::Declarator& declarator = pattern.declaration->declarator;
  if (declarator.name.last().hasArguments) {
    cx.report(declarator.location, PartialFunction);
    return;
  }
  Template* made = cx.arena.make<Template>(nullptr, pattern);
  if (!declarator.name.isQualified()) {
    made->symbol = &declareOverload(cx, declarator, {.pattern = made});
    return;
  }
  const Found found = lookup(cx, declarator.name);
  if (!found.symbol || !found.symbol->is(SymbolKind::Functions))
    return reportUnknown(cx, declarator.name, found, Want::Anything);
  made->symbol = found.symbol;
  made->outOfLine = true;
  made->first.scope = outOfLineScope(cx, found.qualifier);
  made->symbol->overloads->add({.pattern = made, .position = cx.position});
}

/// As in `template <typename A, typename B> struct Pair<A, B>`.
bool repeatsParameters(const Pattern& pattern, const Template& primary) {
  const auto isParameter = [](const syntax::TemplateArgument& argument, const syntax::TemplateParameter& parameter) {
    const syntax::Type* type = argument.type;
    return type && !parameter.type && type->modifiers.empty() && type->dimensions.empty() &&
           type->name.parts.size() == 1 && !type->name.last().hasArguments && type->name.identifier() == parameter.name;
  };
  return pattern.header->parameters.size() == primary.first.header->parameters.size() &&
         llvm::equal(specialisedArguments(pattern), pattern.header->parameters, isParameter);
}

void specialise(Context& cx, const Pattern& pattern, const syntax::Name& name) {
  const Found found = lookup(cx, name);
  if (!found.symbol || !found.symbol->pattern) {
    if (!found.failed) cx.report(name.range(), NothingToSpecialise, name.text());
    return;
  }
  Template& primary = *found.symbol->pattern;
  if (followsDxc(cx) && repeatsParameters(pattern, primary)) cx.report(name.range(), NotSpecialised, name.text());
  if (!pattern.header->parameters.empty()) return primary.partialSpecialisations.push_back(pattern);
  std::optional<TemplateValues> arguments = resolveTemplateArguments(cx, name.last().arguments);
  if (arguments) arguments = withDefaults(cx, primary, name.last(), *arguments);
  if (!arguments) return;
  const auto [known, isNew] = primary.fullSpecialisations.try_emplace(identityOf(*arguments), pattern);
  if (!isNew && !known->second.declaration->isDefinition) known->second = pattern;
  if (!pattern.declaration->isDefinition) return;

  // A full specialisation is ordinary code, so it is checked even if nothing uses it.
  const Symbol* instance = instantiate(cx, primary, name.last());
  const Record* record = instance ? cx.recordOf(instance->type.type) : nullptr;
  if (record && record->state != Record::State::Declared)
    cx.report(name.range(), LateSpecialisation, record->type);
  else if (record)
    tryComplete(cx, record->type, name.range());
}

/// `template <> template <typename U> struct Outer<int>::Inner` replaces the member template of one instance.
bool replacesMemberTemplate(const syntax::Decl& decl) {
  return decl.templates.size() > 1 && decl.templates.front().parameters.empty();
}

/// Each declaration of a template may add defaults.
Pattern withEarlierDefaults(Context& cx, Pattern later, const Pattern& earlier) {
  const auto parameters = cx.arena.copy<syntax::TemplateParameter>(later.header->parameters);
  for (const auto& [parameter, known] : llvm::zip(parameters, earlier.header->parameters))
    if (!hasDefault(parameter)) parameter.fallback = known.fallback;
  later.header = cx.arena.make<syntax::TemplateHeader>(parameters, later.header->location);
  return later;
}

void checkParametersAgree(Context& cx, const syntax::TemplateHeader& earlier, const syntax::TemplateHeader& later) {
  for (const auto& [known, parameter] : llvm::zip(earlier.parameters, later.parameters)) {
    if (!known.type != !parameter.type)
      cx.report(parameter.location, ParameterRedeclared, known.type ? "has a value here" : "has a type here");
    else if (hasDefault(known) && hasDefault(parameter))
      cx.report(parameter.location, ParameterRedeclared, "already gives this parameter a default");
  }
}

void declarePrimary(Context& cx, const Pattern& pattern, const syntax::Declarator& declarator) {
  const syntax::Decl& decl = *pattern.declaration;
  const Symbol* earlier =
      declarator.name.isQualified() ? lookup(cx, declarator.name).symbol : cx.scope->find(declarator.name.identifier());
  if (earlier && earlier->is(SymbolKind::TypeTemplate) && decl.is(DeclKind::Struct)) {
    Template& primary = *earlier->pattern;
    const syntax::Decl& known = *primary.definition.declaration;
    if (known.is(DeclKind::Struct) && (!known.isDefinition || !decl.isDefinition || replacesMemberTemplate(decl)) &&
        primary.first.header->parameters.size() == pattern.header->parameters.size()) {
      if (followsDxc(cx) && !replacesMemberTemplate(decl))
        checkParametersAgree(cx, *primary.first.header, *pattern.header);
      if (cx.observer) cx.observer->redeclared(declarator.location, earlier->location);
      if (decl.isDefinition) primary.definition = pattern;
      if (llvm::any_of(pattern.header->parameters, hasDefault))
        primary.first = withEarlierDefaults(cx, pattern, primary.first);
      return;
    }
  }
  const SymbolKind kind = decl.is(DeclKind::Variables) ? SymbolKind::VariableTemplate : SymbolKind::TypeTemplate;
  Symbol* symbol = declareName(cx, kind, declarator.name.identifier(), declarator.location);
  symbol->pattern = cx.arena.make<Template>(symbol, pattern, pattern);
}

Symbol* makeInstance(Context& cx, Template& primary, llvm::ArrayRef<TemplateValue> arguments, SourceRange where) {
  const syntax::Identifier* identifier = primary.symbol->name;
  const llvm::StringRef name = cx.module.arena.save(identifier->text + spell(arguments));
  if (primary.definition.declaration->is(DeclKind::Struct)) {
    const Elsewhere home(cx, cx.newScope(ScopeKind::TemplateParameters, primary.first.scope));
    Record* record = newStruct(cx, name, primary.symbol->location);
    record->origin = &primary;
    record->arguments = cx.arena.copy(arguments);
    llvm::SmallVector<ir::TemplateArgument, 4> listed;
    for (const auto& [type, value] : arguments)
      listed.push_back({type.type, value ? std::optional(value->asInt()) : std::nullopt});
    record->type->record->templateArguments = cx.module.arena.copy<ir::TemplateArgument>(listed);
    Symbol* symbol = declareName(cx, SymbolKind::Type, nullptr, primary.symbol->location);
    symbol->type = {record->type};
    return symbol;
  }
  const Instantiating instantiating(cx, name, where);
  const unsigned errors = cx.diagnostics.errorCount();
  const auto [decl, scope] = selectDefinition(cx, primary, arguments, where);
  const Elsewhere bound(cx, cx.newScope(ScopeKind::TemplateParameters, scope));
  if (decl->is(DeclKind::Typedef)) {
    Symbol* symbol = declareName(cx, SymbolKind::Type, nullptr, primary.symbol->location);
    symbol->type = applyDimensions(cx, resolveType(cx, *decl->type), decl->declarators.front().dimensions, where);
    return cx.diagnostics.errorCount() == errors ? symbol : nullptr;
  }
  analyseUnderHeaders(cx, *decl, decl->templates.size());
  return cx.diagnostics.errorCount() == errors ? cx.scope->find(identifier) : nullptr;
}

Callable* makeFunctionInstance(Context& cx, Template& pattern, llvm::ArrayRef<TemplateValue> arguments,
                               SourceRange where) {
  const std::string key = keyOf(arguments);
  if (Callable* known = pattern.instances.lookup(key).callable) return known;

  const Trial trial(cx);
  const Instantiating instantiating(cx, pattern.symbol->name->text, where);
  const Elsewhere bound(cx, bindArguments(cx, pattern.first, arguments));
  Callable* instance = resolveSignature(cx, *pattern.first.declaration, *pattern.symbol->scope);
  if (trial.failed()) return nullptr;
  instance->name = cx.module.arena.save(instance->name + spell(arguments));
  instance->inTemplate = true;
  instance->origin = &pattern;
  instance->arguments = cx.arena.copy(arguments);
  return pattern.instances[key].callable = instance;
}

/// Gives an instance the body of the template that defines its prototype, or that replaces its own template.
void adoptDefinition(Context& cx, Callable& instance) {
  const bool isSpecialised = instance.declaration != instance.origin->first.declaration;
  for (const Overload& overload : Overloads(instance.origin->symbol->overloads->all())) {
    Template* other = overload.pattern;
    const syntax::Decl* definition = other ? other->first.declaration : nullptr;
    if (!definition || !definition->body ||
        (instance.declaration->body && (isSpecialised || !replacesMemberTemplate(*definition))))
      continue;
    std::optional<TemplateValues> arguments;
    {
      const Trial trial(cx);
      arguments = completeArguments(cx, other->first, asKnown(instance.arguments), {});
    }
    const Callable* twin = arguments ? makeFunctionInstance(cx, *other, *arguments, instance.firstUse) : nullptr;
    if (!twin || !haveSameParameters(*twin, instance) || compareFunctionTemplates(cx, *other, *instance.origin) != 0)
      continue;
    instance.declaration = twin->declaration;
    instance.scope = twin->scope;
  }
}

}  // namespace

void declareTemplate(Context& cx, const syntax::Decl& decl, size_t boundHeaders) {
  Pattern pattern{&decl, &decl.templates[boundHeaders], cx.scope, std::min(cx.position, cx.scope->horizon)};
  const bool hasOneName = decl.is(DeclKind::Variables) || decl.is(DeclKind::Typedef)
                              ? decl.declarators.size() == 1
                              : decl.is(DeclKind::Function) || decl.is(DeclKind::Struct);

  if (cx.body || !hasOneName || declaratorOf(decl).name.empty()) {
    cx.report(pattern.header->location, cx.body ? LocalTemplate : NotTemplatable);
    return;
  }
  const syntax::Declarator& declarator = declaratorOf(decl);
  const bool isExplicit = pattern.header->parameters.empty();
  if (cx.templateDepth == 0 && !declarator.name.isQualified()) cx.outermostPatterns.push_back(pattern);
  if (const syntax::NamePart* qualifier = boundHeaders == 0 ? templatedQualifier(declarator.name) : nullptr) {
    if (!isExplicit) return declareOutOfLineMember(cx, pattern, declarator.name, *qualifier);
    if (decl.templates.size() > 1 || !decl.is(DeclKind::Function)) return analyseUnderHeaders(cx, decl, 1);
  }
  if (decl.is(DeclKind::Function))
    return isExplicit ? specialiseFunction(cx, pattern) : declareFunctionTemplate(cx, pattern);
  if (Scope* owner = declarator.name.isQualified() ? lookup(cx, declarator.name).qualifier : nullptr;
      owner && owner->record)
    pattern.scope = outOfLineScope(cx, owner);
  if (declarator.name.last().hasArguments) return specialise(cx, pattern, declarator.name);
  declarePrimary(cx, pattern, declarator);
}

void instantiateExplicitly(Context& cx, const syntax::Decl& decl) {
  const syntax::Name& name = decl.declarator.name;
  if (name.empty() || (!decl.is(DeclKind::Function) && !decl.is(DeclKind::Struct))) return;
  const Found found = lookup(cx, name);
  if (found.failed || (!found.symbol && name.identifier()->builtin)) return;
  if (found.symbol && found.symbol->is(SymbolKind::Functions) && decl.is(DeclKind::Function))
    instantiateFunctionExplicitly(cx, decl, found);
  else if (found.symbol && found.symbol->is(SymbolKind::TypeTemplate) && decl.is(DeclKind::Struct))
    instantiateStructExplicitly(cx, *found.symbol->pattern, name.last());
  else
    cx.report(decl.declarator.location, NothingToInstantiate, name.text());
}

Symbol* instantiate(Context& cx, Template& pattern, const syntax::NamePart& part) {
  HLSL2X_ENSURE_STACK(instantiate(cx, pattern, part));
  const std::optional<TemplateValues> written = resolveTemplateArguments(cx, part.arguments);
  if (!written) return nullptr;
  // Defaults may name other templates with defaults, so they are worked out once for each list that is written.
  const std::string writtenKey = keyOf(*written);
  if (Symbol* known = pattern.instances.lookup(writtenKey).symbol) return known;
  const std::optional<TemplateValues> arguments = withDefaults(cx, pattern, part, *written);
  if (!arguments) return nullptr;
  const std::string key = keyOf(*arguments);
  Symbol* instance = pattern.instances.lookup(key).symbol;
  if (!instance) instance = makeInstance(cx, pattern, *arguments, part.location);
  pattern.instances[key].symbol = instance;
  return pattern.instances[writtenKey].symbol = instance;
}

void instantiateMembers(Context& cx, Record& record, SourceRange where) {
  const Instantiating instantiating(cx, record.type->record->name, where);
  const size_t firstReport = cx.diagnostics.reports().size();
  if (!record.origin) {
    defineStruct(cx, record, *record.instantiatedFrom);
    return keepErrors(cx, firstReport);
  }
  Template& primary = *record.origin;
  const auto [decl, scope] = selectDefinition(cx, primary, record.arguments, where);
  if (!decl->isDefinition) return;

  // Inside the struct its bare name means this instance.
  const InScope bound(cx, cx.newScope(ScopeKind::TemplateParameters, scope));
  Symbol* self = declareName(cx, SymbolKind::Type, primary.symbol->name, primary.symbol->location);
  self->type = {record.type};
  self->pattern = &primary;
  record.members->parent = cx.scope;
  record.members->horizon = cx.scope->horizon;
  record.instantiatedFrom = decl;
  defineStruct(cx, record, *decl);
  keepErrors(cx, firstReport);

  primary.records.push_back(&record);
  for (const Pattern& member : std::vector(primary.outOfLineMembers)) defineUnlessUnused(cx, record, member);
}

void instantiateStaticMember(Context& cx, const Symbol& member, SourceRange where) {
  const Record* record = member.scope->record;
  if (!record || !record->origin) return;
  for (const Pattern& definition : std::vector(record->origin->outOfLineMembers)) {
    if (staticDefinedBy(*record, definition) != &member) continue;
    const Instantiating instantiating(cx, member.variable->name, where);
    const size_t firstReport = cx.diagnostics.reports().size();
    defineOutOfLine(cx, *record, definition);
    keepErrors(cx, firstReport);
  }
}

Callable* instantiateFunction(Context& cx, Template& pattern, llvm::ArrayRef<TemplateValue> given,
                              llvm::ArrayRef<const ir::Type*> argumentTypes, SourceRange where) {
  if (argumentTypes.size() > pattern.first.declaration->parameters.size()) return nullptr;
  Deduced deduced = asKnown(given);
  if (!deduceFromCall(cx, pattern.first, argumentTypes, given.size(), deduced)) return nullptr;
  const Trial trial(cx);
  const std::optional<TemplateValues> arguments = completeArguments(cx, pattern.first, deduced, where);
  return arguments ? makeFunctionInstance(cx, pattern, *arguments, where) : nullptr;
}

void instantiateBody(Context& cx, Callable& callable) {
  if (callable.state != Callable::State::Wanted) return;
  const Instantiating instantiating(cx, callable.name, callable.firstUse, callable.depth);
  if (callable.unsized) {
    callable.declaration = callable.unsized->declaration;
    callable.scope = callable.unsized->scope;
  }
  if (callable.origin && (!callable.declaration->body || callable.origin->symbol->scope->record))
    adoptDefinition(cx, callable);
  cx.instantiatedBodies.insert(callable.declaration->body);
  const size_t firstReport = cx.diagnostics.reports().size();
  analyseBody(cx, callable);
  keepErrors(cx, firstReport);
}

}  // namespace hlsl2x::sema
