#include "sema/calls.h"

#include <llvm/ADT/SetVector.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/hit_objects.h"
#include "sema/lookup.h"
#include "sema/observer.h"
#include "sema/overloads.h"
#include "sema/types.h"
#include "syntax/parse.h"

namespace hlsl2x::sema {
namespace {

using ir::Direction;
using syntax::ExprKind;

HLSL2X_ERROR(NotCallable, "not-callable", "a '{0}' cannot be called");
HLSL2X_ERROR(MethodWithoutObject, "no-object", "'{0}' is not static, so it needs an object");
HLSL2X_ERROR(NotGroupshared, "groupshared-argument", "this argument must be a groupshared variable");
HLSL2X_ERROR(TruncatedOutput, "conversion", "an 'out' or 'inout' argument cannot be truncated from '{0}' to '{1}'");
HLSL2X_ERROR(DefaultTooLarge, "limit-default-argument",
             "this default argument expands past the limit of {0} operations");
HLSL2X_ERROR(EntryPointCalled, "entry-called",
             "'{0}' is an entry point with uniform parameters, so it cannot be called");
HLSL2X_WARNING(HiddenByBuiltin, "hidden-overload", "this calls the built-in '{0}', which hides the shader's own");
HLSL2X_NOTE(NotCalled, "this one is not called");

constexpr size_t kLargestDefault = 4096;

ir::Expr* copyToLocal(Context& cx, ir::Expr* value, ir::Block& before) {
  ir::Builder build = cx.at(value->range);
  return build.use(build.local(before, ir::suggestName(value), value->type, value));
}

ir::Expr* passArgument(Context& cx, const Parameter& parameter, ir::Expr* argument, ir::Block& before) {
  passCoherence(cx, argument, parameter.type.globallyCoherent);
  if (parameter.direction == Direction::In) return convert(cx, argument, parameter.type.type);
  if (argument->type->isNumeric() && argument->type->components() > parameter.type->components())
    return cx.fail(argument->range, TruncatedOutput, argument->type, parameter.type.type);
  argument = placeAfterEffects(cx, argument, before);
  // Shaders pass global resources as `inout` to say that their contents change.
  if (argument->type->withoutArrays()->isResource() && parameter.direction == Direction::InOut &&
      !isWritable(cx, argument))
    return copyToLocal(cx, argument, before);
  if (parameter.type.groupshared && ir::addressSpaceOf(argument) != ir::AddressSpace::Groupshared)
    return cx.fail(argument->range, NotGroupshared);
  const bool mayBeValue = parameter.direction == Direction::Reference && !isWritable(cx, argument);
  if (!mayBeValue && !requireWritable(cx, argument, argument->range)) return cx.at(argument->range).error();
  return derivesFrom(argument->type, parameter.type.type) ? selectBase(cx, argument, parameter.type.type) : argument;
}

/// The `this` of a call. A method may change its object, so one that cannot be changed is copied first.
ir::Expr* passObject(Context& cx, const Callable& callable, const Call& call, ir::Block& before) {
  ir::Builder build = cx.at(call.range);
  const ir::Type* owner = callable.owner->type;
  ir::Expr* object = call.object;
  if (!object && cx.body && cx.body->self) object = build.use(cx.body->self);
  if (!object || (object->type != owner && !derivesFrom(object->type, owner)))
    return cx.fail(call.location, MethodWithoutObject, callable.name);

  object = selectBase(cx, object, owner);
  const bool mayWrite =
      callable.state == Callable::State::Analysed ? callable.writesThis : !callable.declaration->isConstMethod;
  if (!mayWrite) return object;
  if (isWritable(cx, object)) {
    requireWritable(cx, object, call.range);
    return object;
  }
  return copyToLocal(cx, object, before);
}

/// Keeps the first arguments ahead of a later one, whose effects are about to be moved out of the call.
void evaluateNow(ir::Builder& build, llvm::MutableArrayRef<ir::Expr*> arguments, const ir::Function& function,
                 ir::Block& before) {
  for (const auto [argument, parameter] : llvm::zip(arguments, function.parameters))
    if (!isError(argument))
      argument = parameter->direction == Direction::In ? build.save(before, argument)
                                                       : build.pinPlace(before, argument, false);
}

ir::Expr* invoke(Context& cx, Callable& callable, Call& call) {
  ir::Builder build = cx.at(call.range);
  ir::Function* function = useCallable(cx, callable, call.location);
  if (ir::Expr* definition = defineSpirvType(cx, callable, call)) return definition;

  callable.isCalled = true;
  call.chosen = &callable;
  ir::Block before;
  ir::ExprList operands;
  if (callable.owner)
    operands.push_back(passObject(cx, callable, call, before));
  else if (call.object && ir::hasSideEffects(call.object))
    before.push_back(build.run(call.object));
  for (const auto& [index, parameter] : llvm::enumerate(callable.parameters)) {
    // Outside a library nothing that runs can call the entry point.
    if (parameter.movedToGlobals && (cx.options.stage == Stage::Library || !cx.body))
      return cx.fail(call.location, EntryPointCalled, callable.name);
    if (parameter.movedToGlobals) continue;
    ir::Expr* argument = index < call.arguments.size() ? call.arguments[index] : defaultArgument(cx, parameter);
    const bool changes = parameter.direction != Direction::In && ir::hasSideEffects(argument);
    ir::Block steps;
    if (callable.owner && (parameter.direction == Direction::Out || parameter.direction == Direction::InOut))
      argument = unlockForMethod(cx, argument, steps);
    if (!isError(argument)) argument = passArgument(cx, parameter, argument, steps);
    if (changes && !steps.empty()) evaluateNow(build, operands, *function, before);
    llvm::append_range(before, steps);
    operands.push_back(argument);
  }
  if (llvm::any_of(operands, isError) || function->result->isError() || isHeapElement(cx, function->result))
    return build.error();
  return build.sequence(std::move(before), build.call(function, operands));
}

ir::Expr* callChosen(Context& cx, const Choice& choice, const Candidates& candidates, Call& call) {
  if (choice.best && !choice.rival) return invoke(cx, versionForArrays(cx, *choice.best, call.arguments), call);
  if (!choice.failed) reportNoChoice(cx, choice, candidates, call);
  return cx.at(call.range).error();
}

ir::Expr* callOverloads(Context& cx, const Candidates& candidates, Call& call) {
  if (followsDxc(cx)) checkArgumentsAsDxc(cx, call);
  for (ir::Expr*& argument : call.arguments) argument = charactersOf(cx, argument);
  return callChosen(cx, chooseOverload(cx, candidates, call), candidates, call);
}

/// As in DXC, a built-in function that can take the arguments at all hides the shader's own of that name.
bool builtinPrevails(Context& cx, const BuiltinFunction& builtin, const Candidates& overloads, const Call& call) {
  {
    const Trial trial(cx);
    Call copy = call;
    for (ir::Expr*& argument : copy.arguments) argument = cx.at(call.range).clone(argument);
    if (isError(callBuiltinFunction(cx, builtin, copy))) return false;
  }
  if (cx.options.convention == Convention::Native) {
    const Choice choice = chooseOverload(cx, overloads, call);
    if (choice.best && choice.cost == 0 && (!cx.body || choice.best != &cx.body->callable))
      cx.report(call.location, HiddenByBuiltin, call.name)
          .note(choice.best->declaration->declarator.location, NotCalled);
  }
  return true;
}

/// Adds the functions in the namespaces of the arguments' types, and of their bases and template arguments. Vectors,
/// matrices and resources are global ones.
void gatherByArguments(const Context& cx, const syntax::Identifier* name, const Call& call, Candidates& overloads) {
  llvm::SmallSetVector<const ir::Type*, 8> types;
  const auto add = [&](const ir::Type* type) {
    if (!type->withoutArrays()->isScalar()) types.insert(type->withoutArrays());
  };
  for (const ir::Expr* argument : call.arguments) add(argument->type);
  for (size_t index = 0; index < types.size(); ++index) {
    const ir::Type* type = types[index];
    const Record* record = type->isNumeric() ? nullptr : cx.recordOf(type);
    Scope* scope = record ? record->members : cx.globalScope;
    while (scope->kind != ScopeKind::Namespace) scope = scope->parent;
    gatherMembers(scope, name, overloads);
    if (type->element) add(type->element);
    if (const ir::Type* base = baseOf(type)) add(base);
    for (const TemplateValue& argument : record ? record->arguments : llvm::ArrayRef<TemplateValue>())
      if (!argument.value) add(argument.type.type);
  }
}

ir::Expr* callValue(Context& cx, const syntax::Expr& expr, ir::Expr* callee, const Call& call) {
  if (isError(callee)) return callee;
  ir::ExprList operands = {callee};
  operands.append(call.arguments);
  ir::Expr* result = callOperator(cx, expr, syntax::Operator::Call, operands);
  return result ? result : cx.fail(expr.range, NotCallable, settledType(callee));
}

ir::Expr* callMember(Context& cx, const syntax::Expr& expr, const syntax::Expr& callee, Call& call) {
  call.object = unwrapBuffer(cx, call.object);
  if (call.object->type->isObject()) return callBuiltinMethod(cx, call);
  if (call.object->type->isStruct()) {
    Scope* scope = memberScope(cx, call.object->type, *callee.name);
    if (!scope) return cx.at(call.range).error();
    Candidates overloads;
    gatherMembers(scope, callee.name->identifier(), overloads);
    if (!overloads.empty()) return callOverloads(cx, overloads, call);
  }
  return callValue(cx, expr, selectMember(cx, call.object, callee), call);
}

ir::Expr* callName(Context& cx, const syntax::Expr& expr, const syntax::Name& name, Call& call) {
  const syntax::Identifier* identifier = name.identifier();
  const Found found = lookup(cx, name);
  const Symbol* symbol = found.symbol;
  if (found.failed) return cx.at(call.range).error();
  if (symbol ? symbol->namesType() : static_cast<bool>(identifier->builtin)) {
    const ir::Type* type = resolveTypeName(cx, name).type;
    return construct(cx, requireComplete(cx, type, call.location) ? type : ir::errorType(), call.arguments, call.range);
  }
  if (symbol && !symbol->is(SymbolKind::Functions)) return callValue(cx, expr, analyseName(cx, name), call);

  const bool isMethod = symbol && symbol->scope->kind == ScopeKind::Record;
  Candidates overloads;
  if (isMethod)
    gatherMembers(symbol->scope, identifier, overloads);
  else if (symbol && found.qualifier)
    gatherMembers(found.qualifier, identifier, overloads, cx.scope->horizon);
  else if (symbol)
    gatherOutwards(cx, identifier, overloads);
  if (!found.qualifier && !isMethod && cx.everDeclared[identifier->id])
    gatherByArguments(cx, identifier, call, overloads);
  const BuiltinFunction* builtin = reachesBuiltins(cx, found) ? findBuiltinFunction(cx, identifier) : nullptr;
  if (builtin && (overloads.empty() || (!isMethod && builtinPrevails(cx, *builtin, overloads, call))))
    return callBuiltinFunction(cx, *builtin, call);
  // DXC refuses a template that calls only what follows it, but there is no doubt about what it means.
  if (symbol && overloads.empty()) overloads.push_back({symbol->overloads, UINT32_MAX});
  if (!overloads.empty()) return callOverloads(cx, overloads, call);
  if (ir::Expr* result = callDxFunction(cx, found, call)) return result;
  if (reachesVk(cx, found))
    if (ir::Expr* result = callVkFunction(cx, call)) return result;
  reportUnknown(cx, name, found, Want::Anything);
  return cx.at(call.range).error();
}

ir::Expr* callAnalysed(Context& cx, const syntax::Expr& expr, const syntax::Expr& callee, Call& call) {
  if ((call.object && isError(call.object)) || llvm::any_of(call.arguments, isError)) return cx.at(expr.range).error();
  if (callee.is(ExprKind::Name)) return callName(cx, expr, *callee.name, call);
  return callee.is(ExprKind::Member) ? callMember(cx, expr, callee, call) : callValue(cx, expr, call.object, call);
}

}  // namespace

std::string Call::argumentTypes() const {
  std::string text = "(";
  llvm::ListSeparator separator;
  for (const ir::Expr* argument : arguments) text += llvm::StringRef(separator).str() + describe(settledType(argument));
  return text + ")";
}

ir::Expr* analyseCall(Context& cx, const syntax::Expr& expr) {
  const syntax::Expr& callee = withoutParentheses(*expr.operands[0]);
  const bool isNamed = callee.is(ExprKind::Name) || callee.is(ExprKind::Member);
  Call call{.location = callee.location, .range = expr.range};
  if (isNamed) {
    call.name = callee.name->text();
    call.part = &callee.name->last();
  }
  if (!callee.is(ExprKind::Name)) call.object = analyseExpr(cx, isNamed ? *callee.operands[0] : callee);
  for (const syntax::Expr* argument : expr.operands.drop_front()) call.arguments.push_back(analyseExpr(cx, *argument));
  ir::Expr* result = callAnalysed(cx, expr, callee, call);
  if (cx.observer && isNamed) [[unlikely]]
    cx.observer->called(cx, callee, call, result);
  return result;
}

ir::Expr* callOperator(Context& cx, const syntax::Expr& expr, syntax::Operator op, llvm::ArrayRef<ir::Expr*> operands) {
  const syntax::Identifier* name = cx.unit.identifiers.find(syntax::operatorName(op));
  if (!name) return nullptr;
  Call call{.name = name->text, .location = expr.location, .range = expr.range};
  Candidates overloads;
  if (const Record* record = cx.recordOf(operands[0]->type)) gatherMembers(record->members, name, overloads);
  if (!overloads.empty()) {
    call.object = operands[0];
    call.arguments.assign(operands.begin() + 1, operands.end());
    return callOverloads(cx, overloads, call);
  }

  call.arguments.assign(operands.begin(), operands.end());
  gatherOutwards(cx, name, overloads);
  gatherByArguments(cx, name, call, overloads);
  const Choice choice = chooseOverload(cx, overloads, call);
  return choice.best ? callChosen(cx, choice, overloads, call) : nullptr;
}

ir::Expr* defaultArgument(Context& cx, Parameter& parameter) {
  if (!parameter.defaultValue) {
    // An argument that calls its own function finds this, and stops.
    parameter.defaultValue = cx.at(parameter.defaultSource->range).error();
    const Elsewhere declaration(cx, parameter.defaultScope);
    ir::Expr* value = analyseInitialiser(cx, *parameter.defaultSource, parameter.type.type);
    // Defaults that call functions with defaults would double with each level.
    size_t size = 0;
    ir::forEachExpr(value, [&](ir::Expr*&) { ++size; });
    if (size > kLargestDefault) cx.diagnostics.fatal(value->range, DefaultTooLarge, kLargestDefault);
    parameter.defaultValue = value;
  }
  return cx.at(parameter.defaultValue->range).clone(parameter.defaultValue);
}

}  // namespace hlsl2x::sema
