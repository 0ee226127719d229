// Finds a template's arguments by matching its syntax against actual types.
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/templates.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using syntax::Modifier;

const syntax::Name* nameIn(const syntax::TemplateArgument& argument) {
  if (argument.type) return argument.type->kind == syntax::TypeKind::Named ? &argument.type->name : nullptr;
  const syntax::Expr* bare = argument.value ? &withoutParentheses(*argument.value) : nullptr;
  return bare && bare->is(syntax::ExprKind::Name) ? bare->name : nullptr;
}

/// Where a parameter does not appear directly in the syntax, nothing is deduced: substitution checks the rest.
class Deducer {
 public:
  Deducer(Context& cx, const Pattern& pattern, Deduced& deduced, size_t given = 0)
      : cx_(cx), pattern_(pattern), deduced_(deduced), given_(given) {
    deduced_.resize(std::max(deduced_.size(), pattern.header->parameters.size()));
  }

  bool fromType(const syntax::Type& written, syntax::List<syntax::Expr> dimensions, QualType actual) {
    for (const syntax::List<syntax::Expr> list : {dimensions, written.dimensions}) {
      for (const syntax::Expr* dimension : list) {
        if (!actual->isArray()) return true;
        if (!fromArgument({.value = dimension}, {{ir::intType()}, ir::Scalar::ofInt(actual->length)})) return false;
        actual.type = actual->element;
      }
    }
    // A reference to something const is not const itself.
    if ((written.has(Modifier::Const) || written.has(Modifier::Volatile)) && actual.isReference) return false;
    if (written.has(Modifier::Const)) actual.isConst = false;
    if (written.has(Modifier::Volatile)) actual.isVolatile = false;
    if (written.has(Modifier::Groupshared)) actual.groupshared = false;
    return written.kind != syntax::TypeKind::Named || fromName(written.name, {actual});
  }

  bool fromArguments(llvm::ArrayRef<syntax::TemplateArgument> written, llvm::ArrayRef<TemplateValue> actual) {
    return llvm::all_of(llvm::zip(written, actual),
                        [&](const auto& pair) { return fromArgument(std::get<0>(pair), std::get<1>(pair)); });
  }

 private:
  bool fromArgument(const syntax::TemplateArgument& written, const TemplateValue& actual) {
    if (written.type && !actual.value) return fromType(*written.type, {}, actual.type);
    const syntax::Name* name = nameIn(written);
    return !name || fromName(*name, actual);
  }

  bool fromName(const syntax::Name& name, const TemplateValue& actual) {
    const std::optional<size_t> parameter = parameterNamed(pattern_, &name);
    if (!name.last().hasArguments) return !parameter || deduce(*parameter, actual);
    if (actual.value) return true;
    if (!parameter) return fromInstance(name, actual.type.type);
    const Record* record = cx_.recordOf(actual.type.type);
    return !record || !record->origin ||
           (deduce(*parameter, templateAsArgument(cx_, *record->origin)) &&
            fromArguments(name.last().arguments, record->arguments));
  }

  bool deduce(size_t parameter, const TemplateValue& actual) {
    if (parameter < given_) return true;
    if (!deduced_[parameter]) deduced_[parameter] = actual;
    return identityOf(*deduced_[parameter]) == identityOf(actual);
  }

  bool fromInstance(const syntax::Name& name, const ir::Type* actual) {
    const llvm::ArrayRef<syntax::TemplateArgument> written = name.last().arguments;
    const Symbol* symbol = nullptr;
    {
      // A qualifier that depends on the parameters cannot be resolved yet.
      const Trial trial(cx_);
      const Elsewhere declaration(cx_, pattern_.scope);
      const Found found = lookup(cx_, name, Want::Type);
      if (found.failed) return true;
      symbol = found.symbol;
    }
    if (!symbol) {
      const std::optional<TemplateValues> arguments = builtinArgumentsOf(cx_, name.identifier()->builtin.kind, actual);
      return !arguments || fromArguments(written, *arguments);
    }
    if (!symbol->pattern) return true;
    if (symbol->pattern->definition.declaration->is(syntax::DeclKind::Typedef))
      return throughAlias(symbol->pattern->definition, written, actual);

    for (const ir::Type* type = actual; type; type = baseOf(type)) {
      const Record* record = cx_.recordOf(type);
      if (record && record->origin == symbol->pattern) return fromArguments(written, record->arguments);
    }
    return true;
  }

  bool throughAlias(const Pattern& alias, llvm::ArrayRef<syntax::TemplateArgument> written, const ir::Type* actual) {
    const syntax::Decl& decl = *alias.declaration;
    const bool namesItself =
        decl.type->name.identifier() == decl.declarators.front().name.identifier() && !decl.type->name.isQualified();
    Deduced inner;
    if (namesItself || !Deducer(cx_, alias, inner).fromType(*decl.type, decl.declarators.front().dimensions, {actual}))
      return false;
    for (const auto& [argument, value] : llvm::zip(written, inner))
      if (value && !fromArgument(argument, *value)) return false;
    return true;
  }

  Context& cx_;
  const Pattern& pattern_;
  Deduced& deduced_;
  size_t given_;
};

}  // namespace

std::optional<size_t> parameterNamed(const Pattern& pattern, const syntax::Name* name) {
  if (!name || name->isQualified()) return std::nullopt;
  for (const auto& [index, parameter] : llvm::enumerate(pattern.header->parameters))
    if (parameter.name == name->identifier()) return index;
  return std::nullopt;
}

bool deduceFromCall(Context& cx, const Pattern& pattern, llvm::ArrayRef<const ir::Type*> argumentTypes, size_t given,
                    Deduced& deduced) {
  Deducer deducer(cx, pattern, deduced, given);
  for (auto [parameter, type] : llvm::zip(pattern.declaration->parameters, argumentTypes)) {
    const ir::Type* actual = type;
    if (isLiteral(type))
      actual = ir::withScalar(type,
                              type->scalar == ir::ScalarKind::LiteralInt ? ir::ScalarKind::Int : ir::ScalarKind::Float);
    if (!deducer.fromType(*parameter.type, parameter.declarator.dimensions, {actual})) return false;
  }
  return true;
}

std::optional<TemplateValues> matchSpecialisation(Context& cx, const Template& primary, const Pattern& pattern,
                                                  llvm::ArrayRef<syntax::TemplateArgument> written,
                                                  llvm::ArrayRef<TemplateValue> actual) {
  Deduced deduced;
  if (!Deducer(cx, pattern, deduced).fromArguments(written, actual)) return std::nullopt;
  const Trial trial(cx);
  std::optional<TemplateValues> own = completeArguments(cx, pattern, deduced, {});
  if (!own) return std::nullopt;

  const Elsewhere bound(cx, bindArguments(cx, pattern, *own));
  std::optional<TemplateValues> substituted = resolveTemplateArguments(cx, written);
  if (substituted)
    substituted = completeArguments(cx, primary.first, Deduced(substituted->begin(), substituted->end()), {});
  return substituted && !trial.failed() && identityOf(*substituted) == identityOf(actual) ? own : std::nullopt;
}

}  // namespace hlsl2x::sema
