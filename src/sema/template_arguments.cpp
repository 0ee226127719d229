#include "ir/fold.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/dxc_constants.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/templates.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

HLSL2X_ERROR(WrongTemplateArgumentCount, "template-arguments", "too {0} template arguments");
HLSL2X_ERROR(WrongKind, "template-arguments", "template argument {0} must be a {1}");
HLSL2X_ERROR(BadTemplateParameterType, "template-parameter",
             "a template's value must be an integer, a bool or an enum, not '{0}'");
HLSL2X_WARNING(ValueOutOfRange, "constant-conversion",
               "template argument {0} does not fit in '{1}', and loses its high bits");

std::optional<TemplateValue> valueArgument(Context& cx, ir::Expr* expr) {
  const std::optional<int64_t> value = strictConstant(cx, expr, "a template argument");
  if (!value) return std::nullopt;
  return TemplateValue{{settledType(expr)}, ir::Scalar::ofInt(*value)};
}

std::optional<TemplateValue> typeArgument(const QualType& type) {
  if (type->isError()) return std::nullopt;
  return TemplateValue{type};
}

/// The parser cannot always tell whether a bare name is a type, so this asks again.
std::optional<TemplateValue> resolveArgument(Context& cx, const syntax::TemplateArgument& written) {
  const syntax::Type* type = written.type;
  const syntax::Name* name = nullptr;
  if (type && type->kind == syntax::TypeKind::Named && type->modifiers.empty() && type->dimensions.empty())
    name = &type->name;
  else if (!type && written.value->is(syntax::ExprKind::Name))
    name = written.value->name;

  if (name && !operandOfDecltype(name->last())) {
    const Found found = lookup(cx, *name);
    if (found.failed) return std::nullopt;
    const Symbol* symbol = found.symbol;
    if (symbol && symbol->is(SymbolKind::TypeTemplate) && !name->last().hasArguments)
      return templateAsArgument(cx, *symbol->pattern);
    const bool isType = symbol ? symbol->namesType() || (type && symbol->hidden && symbol->hidden->isTag)
                               : static_cast<bool>(name->identifier()->builtin);
    // Built-in constants, such as the flags of a RayQuery, are declared nowhere.
    if (!isType && (symbol || !type || builtinConstant(cx, name->text(), {})))
      return valueArgument(cx, analyseName(cx, *name));
    if (!type) return typeArgument(resolveTypeName(cx, *name));
  }
  return type ? typeArgument(resolveType(cx, *type)) : valueArgument(cx, analyseExpr(cx, *written.value));
}

void bind(Context& cx, const syntax::TemplateParameter& parameter, const TemplateValue& argument) {
  Symbol* symbol =
      declareName(cx, argument.value ? SymbolKind::Constant : SymbolKind::Type, parameter.name, parameter.location);
  symbol->type = argument.type;
  if (const Record* record = cx.recordOf(argument.type.type); record && record->origin && record->arguments.empty()) {
    symbol->kind = SymbolKind::TypeTemplate;
    symbol->pattern = record->origin;
  }
  if (argument.value) symbol->constant = cx.at(parameter.location).literal(argument.type.type, *argument.value);
}

bool convertValue(Context& cx, const syntax::TemplateParameter& parameter, TemplateValue& argument, SourceRange where) {
  const ir::Type* type = resolveType(cx, *parameter.type).type;
  if (type->isError()) return false;
  if (!withoutEnum(type)->isScalar() || ir::isFloat(type->scalar)) {
    cx.report(parameter.location, BadTemplateParameterType, type);
    return false;
  }
  const int64_t given = argument.value->asInt();
  const unsigned bits = ir::bitWidth(type->scalar);
  // DXC says nothing, and a build that swaps us in may treat warnings as errors.
  if (!llvm::isIntN(bits, given) && !llvm::isUIntN(bits, given) && cx.options.convention == Convention::Native)
    cx.report(where, ValueOutOfRange, given, type);
  argument = {{type}, ir::convertScalar(*argument.value, ir::ScalarKind::Int64, type->scalar)};
  return true;
}

}  // namespace

TemplateValue templateAsArgument(Context& cx, Template& pattern) {
  Symbol*& standIn = pattern.asArgument;
  if (!standIn) {
    const Elsewhere home(cx, pattern.first.scope);
    Record* record = newStruct(cx, pattern.symbol->name->text, pattern.symbol->location);
    record->origin = &pattern;
    record->state = Record::State::BeingDefined;
    standIn = declareName(cx, SymbolKind::Type, nullptr, pattern.symbol->location);
    standIn->type = {record->type};
  }
  return {standIn->type};
}

std::optional<TemplateValues> resolveTemplateArguments(Context& cx, llvm::ArrayRef<syntax::TemplateArgument> written) {
  TemplateValues arguments;
  for (const syntax::TemplateArgument& each : written) {
    const std::optional<TemplateValue> argument = resolveArgument(cx, each);
    if (!argument) return std::nullopt;
    arguments.push_back(*argument);
  }
  return arguments;
}

std::optional<TemplateValues> completeArguments(Context& cx, const Pattern& pattern, const Deduced& known,
                                                SourceRange where) {
  const llvm::ArrayRef<syntax::TemplateParameter> parameters = pattern.header->parameters;
  if (known.size() > parameters.size()) {
    cx.report(where, WrongTemplateArgumentCount, "many");
    return std::nullopt;
  }
  const Elsewhere declaration(cx, cx.newScope(ScopeKind::TemplateParameters, pattern.scope));
  cx.scope->horizon = pattern.horizon;
  TemplateValues arguments;
  for (const auto& [index, parameter] : llvm::enumerate(parameters)) {
    std::optional<TemplateValue> argument = index < known.size() ? known[index] : std::nullopt;
    if (!argument && hasDefault(parameter))
      argument = resolveArgument(cx, parameter.fallback);
    else if (!argument)
      cx.report(where, WrongTemplateArgumentCount, "few");
    if (!argument) return std::nullopt;
    if (argument->value.has_value() != (parameter.type != nullptr)) {
      cx.report(where, WrongKind, index + 1, parameter.type ? "value" : "type");
      return std::nullopt;
    }
    if (parameter.type && !convertValue(cx, parameter, *argument, where)) return std::nullopt;

    // An instance is shared by all who name it, so it cannot depend on what does not tell types apart.
    const QualType& type = argument->type;
    const bool isAlias = pattern.declaration->is(syntax::DeclKind::Typedef);
    argument->type = {.type = type.type,
                      .isConst = type.isConst,
                      .isVolatile = type.isVolatile,
                      .groupshared = type.groupshared,
                      .isReference = type.isReference,
                      .normalisation = isAlias ? type.normalisation : ir::Normalisation::None};
    bind(cx, parameter, *argument);
    arguments.push_back(*argument);
  }
  return arguments;
}

Scope* bindArguments(Context& cx, const Pattern& pattern, llvm::ArrayRef<TemplateValue> arguments) {
  const InScope scope(cx, cx.newScope(ScopeKind::TemplateParameters, pattern.scope));
  cx.scope->horizon = pattern.horizon;
  for (const auto& [parameter, argument] : llvm::zip(pattern.header->parameters, arguments))
    bind(cx, parameter, argument);
  return cx.scope;
}

std::string keyOf(llvm::ArrayRef<TemplateValue> arguments) {
  std::string key;
  for (const TemplateValue& argument : arguments) {
    const QualType& type = argument.type;
    const uint64_t identity = argument.value ? argument.value->bits : reinterpret_cast<uintptr_t>(type.type);
    key.append(reinterpret_cast<const char*>(&identity), sizeof identity);
    key += static_cast<char>(argument.value.has_value() | type.isConst << 1 | type.groupshared << 2 |
                             type.isReference << 3 | type.isVolatile << 4 | static_cast<int>(type.normalisation) << 5);
  }
  return key;
}

std::string identityOf(llvm::ArrayRef<TemplateValue> arguments) {
  std::string identity;
  for (TemplateValue argument : arguments) {
    argument.type.normalisation = ir::Normalisation::None;
    const ir::Type* type = argument.type.type;
    if (const ir::Type* resource = type->withoutArrays(); resource->isResource() && resource->element) {
      // The spelling has the kind and the sizes, but neither `unorm` nor `row_major`.
      identity += describe(type) + std::to_string(resource->object.parameter);
      argument.type.type = resource->element;
    }
    identity += keyOf(argument);
  }
  return identity;
}

std::string spell(llvm::ArrayRef<TemplateValue> arguments) {
  // A name that holds its own arguments twice would otherwise double with each level.
  constexpr size_t kLongestArgument = 120;
  std::string text = "<";
  llvm::ListSeparator separator;
  for (const TemplateValue& argument : arguments) {
    text += separator;
    if (!argument.value)
      text += describe(argument.type.type).substr(0, kLongestArgument);
    else if (argument.type->scalar == ir::ScalarKind::Bool)
      text += argument.value->bits != 0 ? "true" : "false";
    else
      text += std::to_string(argument.value->asInt());
  }
  return text + ">";
}

}  // namespace hlsl2x::sema
