// C++'s partial ordering: a pattern is at least as specialised as another if the other's parameters can be deduced
// from it. The tree has no types with unknown parts, so patterns are compared as terms.
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/templates.h"
#include "sema/types.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using syntax::Modifier;

HLSL2X_ERROR(PatternTooLarge, "limit-template-pattern",
             "this pattern is too large to compare with another: the limit is {0} parts, with aliases expanded");

constexpr unsigned kMostSteps = 16384;

/// Aliases that name their argument twice double a pattern with each level.
struct Comparison {
  Context& cx;
  SourceLocation where;
  unsigned steps = 0;

  void step() {
    if (++steps > kMostSteps) cx.diagnostics.fatal(where, PatternTooLarge, kMostSteps);
  }
};

enum Qualifier : uint8_t { kConst = 1, kGroupshared = 2, kReference = 4, kVolatile = 8 };

/// A type or value that may mention the parameters of its pattern.
struct Term {
  enum class Kind : uint8_t {
    Fixed,      ///< `fixed`, which mentions none.
    Parameter,  ///< `parameter`
    Array,      ///< `parts` are the element and the length.
    Builtin,    ///< `builtin` with the arguments in `parts`.
    Instance,   ///< `parts` are the template, then its arguments.
    Computed,   ///< Nothing can be deduced from it: `N + 1`, `typename T::type`.
  };

  Kind kind = Kind::Computed;
  unsigned qualifiers = 0;
  TemplateValue fixed;
  size_t parameter = 0;
  syntax::Builtin builtin = syntax::Builtin::None;
  llvm::ArrayRef<Term> parts;
};
using Terms = llvm::SmallVector<Term, 4>;

Term fixedTerm(const TemplateValue& value) {
  const QualType& type = value.type;
  const unsigned qualifiers = (type.isConst ? kConst : 0) | (type.groupshared ? kGroupshared : 0) |
                              (type.isReference ? kReference : 0) | (type.isVolatile ? kVolatile : 0);
  return {Term::Kind::Fixed, qualifiers, {{type.type}, value.value}};
}

Terms parametersOf(const Pattern& pattern) {
  Terms terms;
  for (size_t index = 0; index < pattern.header->parameters.size(); ++index)
    terms.push_back({.kind = Term::Kind::Parameter, .parameter = index});
  return terms;
}

/// Reads the syntax of one pattern, whose parameters stand for `arguments`.
class TermReader {
 public:
  TermReader(Comparison& comparison, const Pattern& pattern, llvm::ArrayRef<Term> arguments)
      : comparison_(comparison),
        cx_(comparison.cx),
        pattern_(pattern),
        arguments_(arguments),
        trial_(cx_),
        scope_(cx_, cx_.newScope(ScopeKind::TemplateParameters, pattern.scope)) {
    cx_.scope->horizon = pattern.horizon;
    for (const syntax::TemplateParameter& each : pattern.header->parameters)
      declareName(cx_, SymbolKind::Dependent, each.name, {});
  }

  Term read(const syntax::TemplateArgument& written) {
    HLSL2X_ENSURE_STACK(read(written));
    comparison_.step();
    if (!written.type && !written.value) return {};
    if (const std::optional<TemplateValues> known = resolveTemplateArguments(cx_, written))
      return fixedTerm(known->front());
    if (written.value) {
      const syntax::Expr& bare = withoutParentheses(*written.value);
      return bare.is(syntax::ExprKind::Name) ? readName(*bare.name) : Term();
    }
    syntax::Type type = *written.type;
    if (const syntax::List<syntax::Expr> dimensions = std::exchange(type.dimensions, {}); !dimensions.empty())
      return inArrays(read({&type}), dimensions);
    Term term = type.kind == syntax::TypeKind::Named ? readName(type.name) : Term();
    term.qualifiers |= (type.has(Modifier::Const) ? kConst : 0) | (type.has(Modifier::Groupshared) ? kGroupshared : 0) |
                       (type.has(Modifier::Volatile) ? kVolatile : 0);
    return term;
  }

  /// As in a QualType, the qualifiers of the element are those of the whole.
  Term inArrays(Term element, syntax::List<syntax::Expr> dimensions) {
    for (const syntax::Expr* dimension : llvm::reverse(dimensions)) {
      const unsigned qualifiers = std::exchange(element.qualifiers, 0);
      element = {
          .kind = Term::Kind::Array, .qualifiers = qualifiers, .parts = keep({element, read({.value = dimension})})};
    }
    return element;
  }

  /// The arguments of `primary`, with the defaults of those that are left out.
  Terms readArguments(const Template& primary, llvm::ArrayRef<syntax::TemplateArgument> written) {
    Terms terms = readAll(written);
    const llvm::ArrayRef<syntax::TemplateParameter> parameters = primary.first.header->parameters;
    while (terms.size() < parameters.size()) {
      const Term fallback = TermReader(comparison_, primary.first, terms).read(parameters[terms.size()].fallback);
      terms.push_back(fallback);
    }
    return terms;
  }

 private:
  llvm::ArrayRef<Term> keep(llvm::ArrayRef<Term> terms) { return cx_.arena.copy(terms); }

  Terms readAll(llvm::ArrayRef<syntax::TemplateArgument> written) {
    Terms terms;
    for (const syntax::TemplateArgument& each : written) terms.push_back(read(each));
    return terms;
  }

  Term instanceOf(const Term& pattern, Terms arguments) {
    arguments.insert(arguments.begin(), pattern);
    return {.kind = Term::Kind::Instance, .parts = keep(arguments)};
  }

  Term readName(const syntax::Name& name) {
    const syntax::NamePart& last = name.last();
    if (const std::optional<size_t> parameter = parameterNamed(pattern_, &name)) {
      const Term term = *parameter < arguments_.size() ? arguments_[*parameter] : Term();
      return last.hasArguments ? instanceOf(term, readAll(last.arguments)) : term;
    }
    const Found found = last.hasArguments ? lookup(cx_, name, Want::Type) : Found{.failed = true};
    if (found.failed) return {};
    if (!found.symbol && last.identifier->builtin)
      return {.kind = Term::Kind::Builtin,
              .builtin = last.identifier->builtin.kind,
              .parts = keep(readAll(last.arguments))};
    Template* named = found.symbol ? found.symbol->pattern : nullptr;
    if (!named) return {};

    const Terms arguments = readArguments(*named, last.arguments);
    const syntax::Decl& decl = *named->definition.declaration;
    if (!decl.is(syntax::DeclKind::Typedef)) return instanceOf(fixedTerm(templateAsArgument(cx_, *named)), arguments);
    TermReader alias(comparison_, named->definition, arguments);
    return alias.inArrays(alias.read({decl.type}), decl.declarators.front().dimensions);
  }

  Comparison& comparison_;
  Context& cx_;
  const Pattern& pattern_;
  llvm::ArrayRef<Term> arguments_;
  Trial trial_;
  Elsewhere scope_;
};

/// Deduces the parameters of one pattern from the terms of another.
class Matcher {
 public:
  explicit Matcher(Comparison& comparison) : comparison_(comparison), cx_(comparison.cx) {}

  bool covers(llvm::ArrayRef<Term> general, llvm::ArrayRef<Term> special) {
    return llvm::all_of(llvm::zip(general, special),
                        [&](const auto& pair) { return covers(std::get<0>(pair), std::get<1>(pair)); });
  }

 private:
  bool covers(Term general, Term special) {
    HLSL2X_ENSURE_STACK(covers(general, special));
    comparison_.step();
    // Both patterns fit the same arguments, so what is computed agrees. It only demands more than a bare parameter.
    if (general.kind == Term::Kind::Computed && !isComparing_) return special.kind != Term::Kind::Parameter;
    if ((general.qualifiers & ~special.qualifiers) != 0) return false;
    special.qualifiers &= ~general.qualifiers;
    if (general.kind == Term::Kind::Parameter && !isComparing_) return deduce(general.parameter, special);

    general = inShapeOf(general, special);
    special = inShapeOf(special, general);
    if (general.kind != special.kind) return false;
    if (general.kind == Term::Kind::Array) {
      Term element = special.parts[0];
      element.qualifiers = special.qualifiers;
      return covers(general.parts[0], element) && covers(general.parts[1], special.parts[1]);
    }
    return special.qualifiers == 0 && identityOf(general.fixed) == identityOf(special.fixed) &&
           general.parameter == special.parameter && general.builtin == special.builtin &&
           covers(general.parts, special.parts);
  }

  bool deduce(size_t parameter, const Term& term) {
    const auto [known, isNew] = deduced_.try_emplace(parameter, term);
    const llvm::SaveAndRestore comparing(isComparing_, true);
    return isNew || covers(known->second, term);
  }

  /// Takes a fixed type apart, so that `float3` can be laid over `vector<T, 3>`.
  Term inShapeOf(Term term, const Term& other) {
    if (term.kind != Term::Kind::Fixed || term.fixed.value) return term;
    const ir::Type* type = term.fixed.type.type;
    const Record* record = cx_.recordOf(type);
    std::optional<TemplateValues> parts;
    if (other.kind == Term::Kind::Builtin) {
      parts = builtinArgumentsOf(cx_, other.builtin, type);
    } else if (other.kind == Term::Kind::Array && type->isArray()) {
      parts = TemplateValues{{{type->element}}, {{ir::intType()}, ir::Scalar::ofInt(type->length)}};
    } else if (other.kind == Term::Kind::Instance && record && record->origin) {
      parts = TemplateValues{templateAsArgument(cx_, *record->origin)};
      llvm::append_range(*parts, record->arguments);
    }
    if (!parts) return term;
    const Terms terms(llvm::map_range(*parts, fixedTerm));
    return {.kind = other.kind,
            .qualifiers = term.qualifiers,
            .builtin = other.builtin,
            .parts = cx_.arena.copy<Term>(terms)};
  }

  Comparison& comparison_;
  Context& cx_;
  llvm::SmallDenseMap<size_t, Term> deduced_;
  bool isComparing_ = false;  ///< Both terms are of the special pattern, where a parameter equals only itself.
};

std::partial_ordering compare(Comparison& comparison, llvm::ArrayRef<Term> left, llvm::ArrayRef<Term> right) {
  const bool leftCovers = Matcher(comparison).covers(left, right);
  const bool rightCovers = Matcher(comparison).covers(right, left);
  if (leftCovers) return rightCovers ? std::partial_ordering::equivalent : std::partial_ordering::less;
  return rightCovers ? std::partial_ordering::greater : std::partial_ordering::unordered;
}

Terms termsOf(Comparison& comparison, const Template& primary, const Specialisation& specialisation) {
  const Terms parameters = parametersOf(specialisation.pattern);
  if (specialisation.arguments.empty()) return parameters;
  return TermReader(comparison, specialisation.pattern, parameters).readArguments(primary, specialisation.arguments);
}

Terms termsOfFunction(Comparison& comparison, const Pattern& function, size_t argumentCount) {
  const Terms parameters = parametersOf(function);
  TermReader reader(comparison, function, parameters);
  Terms terms;
  for (const syntax::Parameter& each : function.declaration->parameters.take_front(argumentCount)) {
    terms.push_back(reader.inArrays(reader.read({each.type}), each.declarator.dimensions));
    terms.back().qualifiers &= kGroupshared;
  }
  return terms;
}

}  // namespace

std::partial_ordering compareSpecialisations(Context& cx, const Template& primary, const Specialisation& left,
                                             const Specialisation& right) {
  Comparison comparison{cx, left.pattern.header->location};
  const Terms terms = termsOf(comparison, primary, left);
  return compare(comparison, terms, termsOf(comparison, primary, right));
}

std::partial_ordering compareFunctionTemplates(Context& cx, const Template& left, const Template& right,
                                               size_t argumentCount) {
  Comparison comparison{cx, left.first.header->location};
  const Terms terms = termsOfFunction(comparison, left.first, argumentCount);
  return compare(comparison, terms, termsOfFunction(comparison, right.first, argumentCount));
}

}  // namespace hlsl2x::sema
