#include "sema/overloads.h"

#include "ir/queries.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/expressions.h"
#include "sema/templates.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::Direction;

HLSL2X_ERROR(NoMatchingFunction, "no-matching-function", "no version of '{0}' takes {1}");
HLSL2X_ERROR(AmbiguousCall, "ambiguous-call", "several versions of '{0}' take {1} equally well");
HLSL2X_NOTE(Candidate, "this one {0}");

constexpr size_t kMostCandidateNotes = 8;
/// Makes `f(in T)` win over `f(out T)` for an argument that cannot be written.
constexpr uint64_t kUnwritableCost = uint64_t{1} << 60;

std::optional<uint64_t> argumentCost(const Context& cx, const Parameter& parameter, const ir::Expr* argument) {
  const ir::Type* type = parameter.type.type;
  const ir::Type* given = argument->type;
  if (given == type && parameter.direction == Direction::In) return 0;
  if (type->isError()) return 0;
  if (differOnlyInMissingSize(given, type)) return 1;
  if (!canConvert(cx, given, type) || (parameter.direction == Direction::Reference && given != type))
    return std::nullopt;
  const uint64_t cost = conversionCost(given, type);
  if (parameter.direction == Direction::In || parameter.direction == Direction::Reference) return cost;
  if (!derivesFrom(given, type) && !canConvert(cx, type, given)) return std::nullopt;
  return cost + conversionCost(type, given) + (isWritable(cx, argument) ? 0 : kUnwritableCost);
}

bool takesCount(const Callable& callable, size_t count) {
  return count == callable.parameters.size() ||
         (count < callable.parameters.size() && callable.parameters[count].defaultSource);
}

std::optional<uint64_t> callCost(const Context& cx, const Callable& callable, const Call& call) {
  if (!takesCount(callable, call.arguments.size())) return std::nullopt;
  uint64_t total = 0;
  for (const auto& [parameter, argument] : llvm::zip(callable.parameters, call.arguments)) {
    const std::optional<uint64_t> cost = argumentCost(cx, parameter, argument);
    if (!cost) return std::nullopt;
    total += *cost;
  }
  return total;
}

std::string whyRejected(const Context& cx, const Overload& overload, const Call& call) {
  if (!overload.callable) return "is a template with no instance for these arguments";
  const Callable& callable = *overload.callable;
  if (call.hasTemplateArguments()) return "is not a template";
  if (!takesCount(callable, call.arguments.size()))
    return "takes " + std::to_string(callable.parameters.size()) +
           (callable.parameters.size() == 1 ? " argument" : " arguments");
  for (const auto& [index, argument] : llvm::enumerate(call.arguments))
    if (!argumentCost(cx, callable.parameters[index], argument))
      return "takes '" + describe(callable.parameters[index].type.type) + "' as argument " + std::to_string(index + 1);
  return "fits";
}

/// The type by which an argument overloads: see QualType::writtenKind. Only a variable remembers how it was written.
const ir::Type* writtenTypeOf(const Context& cx, const ir::Expr* argument) {
  const auto written = cx.writtenKinds.find(argument->type->isNumeric() ? ir::rootVariable(argument) : nullptr);
  return written == cx.writtenKinds.end() ? argument->type : ir::withScalar(argument->type, written->second);
}

/// Ranks functions whose conversions cost the same: first by the types as they are written, then a plain one first.
auto closenessOf(const Context& cx, const Callable& callable, const Call& call) {
  uint64_t writtenCost = 0;
  for (const auto& [parameter, argument] : llvm::zip(callable.parameters, call.arguments))
    writtenCost += conversionCost(writtenTypeOf(cx, argument), parameter.type.forOverloading());
  return std::pair(UINT64_MAX - writtenCost, callable.origin == nullptr);
}

/// How well `const` and `groupshared` suit the object and the arguments.
auto fitOfQualifiers(const Context& cx, const Callable& callable, const Call& call) {
  const bool objectIsConst = call.object && !isWritable(cx, call.object);
  const auto sharesMemory = [&](const auto& pair) {
    const auto& [parameter, argument] = pair;
    return parameter.type.groupshared == (ir::addressSpaceOf(argument) == ir::AddressSpace::Groupshared);
  };
  return std::pair(callable.declaration->isConstMethod == objectIsConst,
                   llvm::count_if(llvm::zip(callable.parameters, call.arguments), sharesMemory));
}

std::partial_ordering breakTie(Context& cx, const Callable& one, const Callable& other, const Call& call) {
  std::partial_ordering order = closenessOf(cx, one, call) <=> closenessOf(cx, other, call);
  if (order == 0) order = fitOfQualifiers(cx, one, call) <=> fitOfQualifiers(cx, other, call);
  if (order != 0 || !one.origin) return order;
  return compareFunctionTemplates(cx, *one.origin, *other.origin, call.arguments.size());
}

void consider(Context& cx, Callable& candidate, const Call& call, Choice& choice) {
  const std::optional<uint64_t> cost = callCost(cx, candidate, call);
  if (!cost || &candidate == choice.best || (choice.best && *cost > choice.cost)) return;
  if (choice.best && *cost == choice.cost) {
    const std::partial_ordering order = breakTie(cx, candidate, *choice.best, call);
    // A template's prototype and its definition are kept apart, and the first of them stands for both.
    const bool isRedeclaration = order == 0 && candidate.origin && haveSameParameters(candidate, *choice.best);
    if (!std::is_lt(order) && !std::is_gt(order) && !isRedeclaration) choice.rival = &candidate;
    if (!std::is_gt(order)) return;
  }
  choice = {&candidate, nullptr, *cost};
}

SourceLocation locationOf(const Overload& overload) {
  return (overload.callable ? overload.callable->declaration : overload.pattern->first.declaration)
      ->declarator.location;
}

}  // namespace

Choice chooseOverload(Context& cx, const Candidates& candidates, const Call& call) {
  std::optional<TemplateValues> given(std::in_place);
  if (call.hasTemplateArguments()) given = resolveTemplateArguments(cx, call.part->arguments);
  if (!given) return {.failed = true};
  llvm::SmallVector<const ir::Type*, 8> types;
  for (const ir::Expr* argument : call.arguments) types.push_back(argument->type);

  const auto chooseAmong = [&](bool onlyClosest) {
    Choice choice;
    for (const auto& [set, horizon] : candidates) {
      // A copy, since making an instance may declare more.
      for (const Overload& overload : onlyClosest ? set->closestTo(types) : Overloads(set->all())) {
        if (overload.position > horizon) continue;
        Callable* candidate = call.hasTemplateArguments() ? nullptr : overload.callable;
        if (overload.pattern && !overload.pattern->outOfLine)
          candidate = instantiateFunction(cx, *overload.pattern, *given, types, call.location);
        if (candidate) consider(cx, *candidate, call, choice);
      }
    }
    return choice;
  };
  if (llvm::any_of(candidates, [](const VisibleOverloads& each) { return each.set->isLarge(); }))
    if (const Choice choice = chooseAmong(true); choice.best && choice.cost == 0) return choice;
  return chooseAmong(false);
}

void reportNoChoice(Context& cx, const Choice& choice, const Candidates& candidates, const Call& call) {
  Report& report =
      cx.report(call.location, choice.best ? AmbiguousCall : NoMatchingFunction, call.name, call.argumentTypes());
  if (choice.best) {
    for (Callable* callable : {choice.best, choice.rival}) report.note(locationOf({callable}), Candidate, "fits");
    return;
  }
  for (const auto& [set, horizon] : candidates) {
    for (const Overload& overload : set->all().take_front(kMostCandidateNotes - report.notes.size())) {
      report.note(locationOf(overload), Candidate,
                  overload.position > horizon ? "is declared after the template" : whyRejected(cx, overload, call));
    }
  }
}

}  // namespace hlsl2x::sema
