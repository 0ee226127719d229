// Signatures, redeclarations and bodies of functions and methods.

#include "sema/annotations.h"
#include "sema/calls.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/observer.h"
#include "sema/ray_payloads.h"
#include "sema/statements.h"
#include "sema/templates.h"
#include "sema/types.h"
#include "sema/work_graphs.h"
#include "support/containers.h"
#include "syntax/parse.h"

namespace hlsl2x::sema {
namespace {

using ir::Direction;
using syntax::Modifier;
using State = Callable::State;

HLSL2X_ERROR(BadParameterType, "parameter-type", "a parameter cannot be of type '{0}'");
HLSL2X_ERROR(BadResultType, "result-type", "a function cannot return '{0}'");
HLSL2X_ERROR(GroupsharedParameter, "groupshared", "groupshared parameters need HLSL 202x");
HLSL2X_ERROR(StreamNotInOut, "parameter-modifier", "a stream must be an 'inout' parameter");
HLSL2X_ERROR(DefaultMissing, "default-argument", "this parameter needs a default value, since one before it has one");
HLSL2X_ERROR(DefaultRepeated, "default-argument",
             "an earlier declaration already gives this parameter a default value");
HLSL2X_ERROR(ConflictingDeclaration, "conflicting-declaration", "'{0}' was declared with {1}");
HLSL2X_ERROR(NoSuchDeclaration, "conflicting-declaration", "'{0}' declares no '{1}' with these parameters");
HLSL2X_ERROR(DefinedElsewhere, "qualified-name", "'{0}' must be defined in a namespace around its declaration");
HLSL2X_ERROR(FixedOperator, "operator", "{0} cannot be overloaded");
HLSL2X_ERROR(FreeOperator, "operator", "before HLSL 202x an operator must be a member of a struct");
HLSL2X_ERROR(UndeducedResult, "auto", "'{0}' is called before its body has decided its result");
HLSL2X_NOTE(PreviousDeclaration, "previous declaration is here");

bool hasAttribute(llvm::ArrayRef<syntax::Attribute> attributes, llvm::StringRef name) {
  return llvm::any_of(attributes, [&](const syntax::Attribute& each) { return each.name.equals_insensitive(name); });
}

Direction directionOf(const syntax::Parameter& parameter, const QualType& type) {
  const syntax::Type& written = *parameter.type;
  if (type.groupshared || hasAttribute(parameter.attributes, "ext_reference")) return Direction::Reference;
  if (written.has(Modifier::InOut) || (written.has(Modifier::In) && written.has(Modifier::Out)))
    return Direction::InOut;
  if (!written.has(Modifier::Out)) return written.has(Modifier::Payload) ? Direction::Reference : Direction::In;
  const bool isMeshOutput =
      written.has(Modifier::Vertices) || written.has(Modifier::Indices) || written.has(Modifier::Primitives);
  return isMeshOutput ? Direction::Reference : Direction::Out;
}

Parameter resolveParameter(Context& cx, const syntax::Parameter& written) {
  const SourceLocation where = written.declarator.location;
  checkModifiers(cx, *written.type, Site::Parameter);
  QualType type = applyDimensions(cx, resolveType(cx, *written.type), written.declarator.dimensions, where);
  const Direction direction = directionOf(written, type);

  if (type->isVoid() || type->kind == ir::TypeKind::String) {
    cx.report(where, BadParameterType, type.type);
    type = {};
  }
  if (type.groupshared && cx.version() <= kHlsl2021) cx.report(where, GroupsharedParameter);
  if (type->withoutArrays()->isStream() && direction != Direction::InOut)
    cx.report(written.type->range, StreamNotInOut);

  return {.type = type, .direction = direction, .defaultSource = written.declarator.initialiser};
}

/// Later parameters and a trailing result may mention a parameter, in `decltype`.
void declareForDecltype(Context& cx, const syntax::Parameter& written, const Parameter& parameter) {
  declareName(cx, SymbolKind::Variable, written.declarator.name.identifier(), {})->variable =
      cx.arena.make<ir::Variable>(written.declarator.name.text(), parameter.type.type, ir::Storage::Static);
}

QualType resolveResult(Context& cx, const syntax::Decl& decl) {
  const SourceLocation where = decl.declarator.location;
  const QualType type = applyDimensions(cx, resolveType(cx, *decl.type), decl.declarator.dimensions, where);
  if (!type.groupshared && type->kind != ir::TypeKind::String && !(type->isArray() && type->length == 0)) return type;
  cx.report(where, BadResultType, (type.groupshared ? "groupshared " : "") + describe(type.type));
  return {};
}

void checkOperator(Context& cx, const syntax::Decl& decl, const Scope& home) {
  llvm::StringRef op = decl.declarator.name.text();
  if (!op.consume_front("operator") || (!op.empty() && (llvm::isAlnum(op.front()) || op.front() == '_'))) return;
  const bool assigns = op.ends_with("=") && op != "==" && op != "!=" && op != "<=" && op != ">=";
  if (op.empty() || assigns || op == "++" || op == "--" || op.starts_with("->"))
    cx.report(decl.declarator.location, FixedOperator, op.empty() ? "a conversion" : ("operator '" + op + "'").str());
  else if (home.kind != ScopeKind::Record && cx.version() == kHlsl2021)
    cx.report(decl.declarator.location, FreeOperator);
}

bool isEntryPoint(Context& cx, const Callable& callable) {
  if (callable.owner || callable.inTemplate || (followsDxc(cx) && isRayShader(*callable.declaration))) return false;
  return cx.options.stage == Stage::Library ? hasAttribute(callable.declaration->attributes, "shader")
                                            : cx.isEntryName(callable.name);
}

/// Keeps the attributes of earlier declarations, and their semantic if this one has none.
const ir::Annotations* mergeAnnotations(Context& cx, const ir::Annotations* earlier, const ir::Annotations* later) {
  if (earlier == &ir::kNoAnnotations || later == &ir::kNoAnnotations)
    return earlier == &ir::kNoAnnotations ? later : earlier;
  ir::Annotations* merged = cx.module.arena.make<ir::Annotations>(*later);
  llvm::SmallVector<ir::Attribute> attributes(earlier->attributes);
  llvm::append_range(attributes, later->attributes);
  merged->attributes = cx.module.arena.copy<ir::Attribute>(attributes);
  merged->exported |= earlier->exported;
  if (!merged->spirv) merged->spirv = earlier->spirv;
  if (merged->semantic.empty()) {
    merged->semantic = earlier->semantic;
    merged->semanticRange = earlier->semanticRange;
  }
  return merged;
}

Declared declaredParameter(const syntax::Parameter& written, const Parameter& parameter) {
  return {Site::Parameter, written.declarator, written.type, written.attributes, parameter.type};
}

/// Gives the function in the tree the names and annotations of the callable's current declaration.
void describeFunction(Context& cx, Callable& callable) {
  const syntax::Decl& decl = *callable.declaration;
  const Elsewhere declaration(cx, callable.scope);
  const bool isRedeclared = callable.function != nullptr, wasCalled = isRedeclared && callable.isCalled;
  if (!callable.function) callable.function = cx.module.addFunction(callable.name, callable.result.type);
  ir::Function& function = *callable.function;
  function.range = decl.declarator.location;
  function.isMethod = callable.owner != nullptr;
  const bool isStatic = decl.type->has(Modifier::Static);
  const bool isInStruct = callable.scope->kind == ScopeKind::Record && !decl.declarator.name.isQualified();
  function.isStaticMember |= isStatic && isInStruct;
  // A later declaration need not repeat `static`.
  const bool wasInternal = isRedeclared && !function.hasLinkage;
  function.hasLinkage = !wasInternal && !callable.inTemplate && !decl.type->has(Modifier::Inline) &&
                        (isInStruct ? decl.body == nullptr : !isStatic);
  Declared result{Site::Function, decl.declarator, decl.type, decl.attributes, callable.result, decl.comment};
  annotate(cx, result);
  function.annotations = mergeAnnotations(cx, function.annotations, result.annotations);

  ir::Builder build = cx.at(function.range);
  const size_t passed = function.parameters.size();
  function.parameters.clear();
  function.parameters.reserve(callable.parameters.size() + (callable.owner ? 1 : 0));
  if (callable.owner) build.addParameter(&function, "this", callable.owner->type, Direction::Reference);
  for (const auto& [written, parameter] : llvm::zip(decl.parameters, callable.parameters)) {
    const bool isUniform = written.type->has(Modifier::Uniform) || parameter.type->withoutArrays()->isResource();
    parameter.movedToGlobals = isUniform && isEntryPoint(cx, callable);
    if (parameter.movedToGlobals) continue;
    Declared declared = declaredParameter(written, parameter);
    // The function may yet turn out to be the entry point.
    if (isUniform && cx.options.entryPoint.empty() && !written.attributes.empty() &&
        parameter.direction == Direction::In)
      declared.site = Site::Global;
    annotate(cx, declared);
    const llvm::StringRef name = written.declarator.name.text();
    ir::Variable* variable = cx.module.addVariable(name.empty() ? "unnamed" : name, parameter.type.type,
                                                   ir::Storage::Parameter, written.declarator.location);
    variable->direction = parameter.direction;
    variable->isConst = parameter.type.isConst && parameter.direction == Direction::In;
    variable->annotations = declared.annotations;
    function.parameters.push_back(variable);
  }
  if (wasCalled && function.parameters.size() != passed)
    cx.report(function.range, ConflictingDeclaration, callable.name, "other uniform parameters when it was called");
}

/// An entry point's `uniform` parameter is a global, which the function copies so that it may change it.
void bindUniformParameter(Context& cx, Symbol& symbol, Declared declared, ir::Block& body) {
  declared.site = Site::Global;
  annotate(cx, declared);
  bindUniform(cx, symbol, declared, nullptr);
  if (!symbol.is(SymbolKind::BufferMember) || declared.type.isConst) return;
  ir::Expr* value = useSymbol(cx, symbol, symbol.location);
  symbol.variable = cx.at(symbol.location).local(body, symbol.name->text, value->type, value);
  symbol.kind = SymbolKind::Variable;
}

void declareParameters(Context& cx, Callable& callable) {
  ir::Function& function = *callable.function;
  llvm::ArrayRef<ir::Variable*> variables = function.parameters;
  if (callable.owner) cx.body->self = takeFirst(variables);
  for (const auto& [written, parameter] : llvm::zip(callable.declaration->parameters, callable.parameters)) {
    const syntax::Declarator& declarator = written.declarator;
    Symbol* symbol = declareName(cx, SymbolKind::Invalid, declarator.name.identifier(), declarator.location);
    symbol->type = parameter.type;
    symbol->variable = parameter.movedToGlobals ? nullptr : takeFirst(variables);
    if (!requireComplete(cx, parameter.type.type, declarator.location)) continue;
    if (!parameter.movedToGlobals)
      symbol->kind = SymbolKind::Variable;
    else if (!declarator.name.empty())
      bindUniformParameter(cx, *symbol, declaredParameter(written, parameter), function.body);
  }
}

/// Folds a redeclaration into the callable that the first declaration made. Gives whether the two agree.
bool redeclare(Context& cx, Callable& earlier, Callable& later) {
  const syntax::Decl& decl = *later.declaration;
  const auto conflict = [&](llvm::StringRef what) {
    cx.report(decl.declarator.location, ConflictingDeclaration, earlier.name, what)
        .note(earlier.declaration->declarator.location, PreviousDeclaration);
    return false;
  };
  if (earlier.result.type != later.result.type && !earlier.result->isError() && !later.result->isError())
    return conflict("the result '" + describe(earlier.result.type) + "'");
  if (earlier.declaration->body && decl.body) {
    reportRedefinition(cx, earlier.name, decl.declarator.location, earlier.declaration->declarator.location);
    return false;
  }
  if (followsDxc(cx)) checkRedeclarationAsDxc(cx, earlier, later);
  for (const auto& [old, current] : llvm::zip(earlier.parameters, later.parameters)) {
    if (old.direction != current.direction) return conflict("other 'in' and 'out' modifiers");
    if (old.defaultSource && current.defaultSource) cx.report(current.defaultSource->range, DefaultRepeated);
    if (!earlier.declaration->body) old.type = current.type;
    if (current.defaultSource) old = current;
  }
  if (earlier.declaration->body) return false;
  earlier.declaration = &decl;
  earlier.scope = later.scope;
  return true;
}

void checkDefaults(Context& cx, Callable& callable) {
  bool needed = false;
  for (const auto& [written, parameter] : llvm::zip(callable.declaration->parameters, callable.parameters)) {
    if (needed && !parameter.defaultSource) {
      cx.report(written.declarator.location, DefaultMissing);
      parameter.defaultValue = cx.at(written.declarator.location).error();
    }
    needed |= parameter.defaultSource != nullptr;
    if (parameter.defaultSource && !callable.inTemplate && cx.recordDepth == 0) defaultArgument(cx, parameter);
  }
}

/// Only a node shader can call a function that takes the records of a work graph, so other shaders in the same file
/// compile without it. The node shader itself stays as an empty function, which link refuses to select.
bool skipWorkGraphFunction(Context& cx, const syntax::Decl& decl) {
  if (llvm::none_of(decl.parameters, [&](const syntax::Parameter& each) { return isWorkGraphType(cx, *each.type); }))
    return false;
  Declared declared{Site::Function, decl.declarator, decl.type, decl.attributes, {ir::voidType()}};
  annotate(cx, declared);
  const llvm::ArrayRef<ir::Attribute> attributes = declared.annotations->attributes;
  if (attributes.empty()) return true;
  if (llvm::none_of(attributes, [](const ir::Attribute& each) {
        return each.name == "shader" && !each.arguments.empty() && each.arguments[0].text == "node";
      }))
    return false;
  if (followsDxc(cx) && decl.body) checkNodeAsDxc(cx, decl, attributes);
  ir::Function* node =
      cx.module.addFunction(cx.qualify(decl.declarator.name.text()), ir::voidType(), decl.declarator.location);
  node->annotations = declared.annotations;
  node->defined = true;
  return true;
}

Callable* findRedeclared(const Symbol* symbol, const Callable& callable) {
  if (!symbol || !symbol->is(SymbolKind::Functions)) return nullptr;
  llvm::SmallVector<const ir::Type*, 8> types;
  for (const Parameter& parameter : callable.parameters) types.push_back(parameter.type.type);
  for (const Overload& overload : symbol->overloads->closestTo(types)) {
    Callable* other = overload.callable;
    if (other && other->name == callable.name && haveSameParameters(*other, callable) &&
        other->declaration->isConstMethod == callable.declaration->isConstMethod)
      return other;
  }
  return nullptr;
}

}  // namespace

Callable* resolveSignature(Context& cx, const syntax::Decl& decl, const Scope& home) {
  llvm::SmallVector<Parameter, 8> parameters;
  Scope* withParameters = decl.hasDecltype ? cx.newScope(ScopeKind::Block, cx.scope) : cx.scope;
  for (const syntax::Parameter& written : decl.parameters) {
    Scope* outer = cx.scope;
    const InScope scope(cx, withParameters);
    parameters.emplace_back(resolveParameter(cx, written)).defaultScope = outer;
    if (withParameters != outer) declareForDecltype(cx, written, parameters.back());
  }
  checkModifiers(cx, *decl.type, Site::Function);
  checkOperator(cx, decl, home);

  Callable* callable = cx.arena.make<Callable>();
  const llvm::StringRef name = decl.declarator.name.text();
  callable->name = home.prefix.empty() ? name : cx.module.arena.save(home.prefix + name);
  callable->deducesResult = decl.type->kind == syntax::TypeKind::Auto;
  if (!callable->deducesResult) {
    const InScope scope(cx, decl.type->kind == syntax::TypeKind::Decltype ? withParameters : cx.scope);
    callable->result = resolveResult(cx, decl);
  }
  callable->parameters = cx.arena.copy<Parameter>(parameters);
  callable->declaration = &decl;
  callable->scope = cx.scope;
  callable->owner = decl.type->has(Modifier::Static) ? nullptr : home.record;
  callable->inTemplate =
      (home.record && home.record->inTemplate) || llvm::any_of(parameters, [](const Parameter& each) {
        return each.type->isArray() && each.type->length == 0 && !each.type->withoutArrays()->isResource();
      });
  return callable;
}

bool haveSameParameters(const Callable& left, const Callable& right) {
  return llvm::equal(left.parameters, right.parameters, [](const Parameter& one, const Parameter& other) {
    return one.type.forOverloading() == other.type.forOverloading() &&
           (one.direction == Direction::In) == (other.direction == Direction::In);
  });
}

Scope* outOfLineScope(Context& cx, Scope* owner) {
  const bool hasParameters = cx.scope->kind == ScopeKind::TemplateParameters;
  if (!hasParameters && owner->horizon == cx.scope->horizon) return owner;
  Scope* scope = cx.newScope(ScopeKind::TemplateParameters, owner);
  scope->horizon = cx.scope->horizon;
  if (hasParameters) scope->import(cx.arena, cx.scope);
  return scope;
}

Symbol& declareOverload(Context& cx, const syntax::Declarator& declarator, Overload overload) {
  Symbol* symbol = cx.scope->find(declarator.name.identifier());
  if (!symbol || !symbol->is(SymbolKind::Functions)) {
    symbol = declareName(cx, SymbolKind::Functions, declarator.name.identifier(), declarator.location);
    symbol->overloads = cx.arena.make<OverloadSet>();
  }
  overload.position = cx.position;
  symbol->overloads->add(overload);
  return *symbol;
}

void declareFunction(Context& cx, const syntax::Decl& decl) {
  const syntax::Name& name = decl.declarator.name;
  if (skipWorkGraphFunction(cx, decl)) return;
  Scope* home = name.isQualified() ? lookup(cx, name).qualifier : cx.scope;
  if (!home) return;
  if (followsDxc(cx) && cx.scope->kind == ScopeKind::Namespace && !home->prefix.starts_with(cx.scope->prefix))
    cx.report(decl.declarator.location, DefinedElsewhere, name.text());
  while (home->kind != ScopeKind::Namespace && (home->kind != ScopeKind::Record || cx.body)) home = home->parent;
  const Elsewhere inside(cx, name.isQualified() ? outOfLineScope(cx, home) : home);

  Callable* callable = resolveSignature(cx, decl, *home);
  if (Callable* earlier = findRedeclared(home->find(name.identifier()), *callable)) {
    if (cx.observer) cx.observer->declaredFunction(decl, *earlier);
    if (!redeclare(cx, *earlier, *callable)) return;
    callable = earlier;
  } else if (name.isQualified()) {
    cx.report(decl.declarator.location, NoSuchDeclaration, home->prefix.rtrim(':'), name.text());
    return;
  } else {
    declareOverload(cx, decl.declarator, {callable});
    if (cx.observer) cx.observer->declaredFunction(decl, *callable);
  }
  checkDefaults(cx, *callable);

  if (!callable->inTemplate || callable->function) describeFunction(cx, *callable);
  if (callable->inTemplate || !decl.body) return;
  if (followsDxc(cx) && !decl.attributes.empty()) checkNodeAsDxc(cx, decl, callable->function->annotations->attributes);
  if (cx.recordDepth != 0 && home->record)
    cx.pendingMethods.push_back(callable);
  else
    analyseBody(cx, *callable);
}

ir::Function* useCallable(Context& cx, Callable& callable, SourceRange where) {
  if (callable.inTemplate && callable.state == State::Unused) {
    describeFunction(cx, callable);
    if (!cx.isUnevaluated || callable.deducesResult) {
      callable.state = State::Wanted;
      callable.firstUse = where;
      callable.depth = cx.templateDepth + 1;
      cx.wantedInstances.push_back(&callable);
    }
  }
  // Its own default argument calls it.
  if (!callable.function) describeFunction(cx, callable);
  if (callable.deducesResult && callable.result->isError()) {
    if (callable.inTemplate)
      instantiateBody(cx, callable);
    else
      analyseBody(cx, callable);
    if (callable.state != State::Analysed) cx.report(where, UndeducedResult, callable.name);
  }
  requireComplete(cx, callable.result.type, where);
  return callable.function;
}

Callable& versionForArrays(Context& cx, Callable& callable, llvm::ArrayRef<ir::Expr*> arguments) {
  const auto differs = [](const auto& pair) {
    return differOnlyInMissingSize(std::get<0>(pair).type.type, std::get<1>(pair)->type);
  };
  if (llvm::none_of(llvm::zip(callable.parameters, arguments), differs)) return callable;

  Callable wanted = callable;
  wanted.parameters = cx.arena.copy<Parameter>(callable.parameters);
  for (const auto& pair : llvm::zip(wanted.parameters, arguments))
    if (differs(pair)) std::get<0>(pair).type.type = std::get<1>(pair)->type;
  for (Callable* version = callable.nextVersion; version; version = version->nextVersion)
    if (haveSameParameters(*version, wanted)) return *version;
  wanted.function = nullptr;
  wanted.state = State::Unused;
  wanted.inTemplate = true;
  wanted.unsized = &callable;
  return *(callable.nextVersion = cx.arena.make<Callable>(wanted));
}

void analyseBody(Context& cx, Callable& callable) {
  const syntax::Decl& decl = *callable.declaration;
  if (!decl.body || callable.state >= State::BeingAnalysed) return;
  if (!callable.function || callable.function->range.begin != decl.declarator.location) describeFunction(cx, callable);
  callable.state = State::BeingAnalysed;
  ir::Function& function = *callable.function;
  function.defined = true;
  function.braces = decl.body->range;

  const unsigned errors = cx.diagnostics.errorCount();
  Body body{callable};
  const Elsewhere inside(cx, cx.newScope(ScopeKind::Block, callable.scope), &body);
  if (!requireComplete(cx, callable.result.type, decl.declarator.location)) callable.result = {};
  declareParameters(cx, callable);
  if (!function.annotations->attributes.empty()) checkIncomingPayload(cx);
  analyseStatements(cx, decl.body->statements, function.body);
  // Any condition in a template may turn out to be a constant.
  if (!callable.isPattern) reportReachedFaults(cx, body);

  const bool isClean = cx.diagnostics.errorCount() == errors;
  if (callable.deducesResult && callable.result->isError() && isClean)
    function.result = callable.result.type = ir::voidType();
  if (isClean && !function.result->isError() && !callable.isPattern) checkFlow(cx, body);
  callable.state = State::Analysed;
}

}  // namespace hlsl2x::sema
