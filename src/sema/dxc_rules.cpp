#include "sema/dxc_rules.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>

#include "sema/annotations.h"
#include "sema/lookup.h"
#include "sema/types.h"
#include "support/one_of.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using syntax::Decl;
using syntax::DeclKind;
using syntax::Modifier;

HLSL2X_ERROR(MemberNamedAsStruct, "member-name", "member '{0}' has the name of its struct; rename it");
HLSL2X_ERROR(QualifiedMember, "qualified-name", "inside its struct, declare '{0}' without a qualifier");
HLSL2X_ERROR(StaticMemberInitialiser, "static-member",
             "'{0}' is not a const scalar, so it cannot be initialised in its struct; define it after the struct");
HLSL2X_ERROR(StaticMemberPlace, "static-member", "a struct that {0} cannot have a static variable; move it outside");
HLSL2X_ERROR(AnonymousMethod, "misplaced-declaration", "a struct that is an unnamed member can hold only fields");
HLSL2X_ERROR(InterfaceMember, "interface", "an interface can hold only methods that are not static");
HLSL2X_ERROR(RepeatedBase, "base-type", "'{0}' is already a base of this struct");
HLSL2X_ERROR(TypeDefinedInSignature, "misplaced-declaration",
             "a type cannot be defined in a function's parameters or result; define it before the function");
HLSL2X_ERROR(ConstFunction, "modifier", "DXC takes no 'const' after a function's parameters; remove it");
HLSL2X_ERROR(SharedParameterLinked, "groupshared",
             "a function with a groupshared parameter must be inlined; remove '{0}'");
HLSL2X_ERROR(RepeatedParameter, "redefinition", "redefinition of parameter '{0}'");
HLSL2X_ERROR(AliasInitialiser, "misplaced-declaration", "a typedef cannot have an initialiser");
HLSL2X_ERROR(NotGlobal, "misplaced-declaration",
             "a '{0}' must be declared outside every namespace and buffer, and not extern");
HLSL2X_ERROR(WrongKeyword, "not-a-type", "'{0}' was not declared with '{1}'; remove that word");
HLSL2X_ERROR(KeywordMissing, "dependent-name", "a template's arguments decide what '{0}' is; write '{1}' before it");
HLSL2X_ERROR(BadValueParameter, "template-parameter",
             "a template's value must be an integer, a bool or an enum, not '{0}'");
HLSL2X_ERROR(MethodRepeated, "conflicting-declaration", "'{0}' is already declared; {1}");
HLSL2X_ERROR(StaticTooLate, "conflicting-declaration", "'{0}' was first declared without 'static'; add it there");
HLSL2X_ERROR(StringArgument, "argument-type", "DXC passes a string only to 'printf'; pass its characters one by one");
HLSL2X_ERROR(NotHere, "misplaced-declaration", "DXC does not take {0}; {1}");
HLSL2X_ERROR(BuiltinRedefined, "redefinition", "'{0}' is a built-in type; choose another name");
HLSL2X_ERROR(RepeatedMember, "redefinition", "redefinition of '{0}'");
HLSL2X_ERROR(InterfaceObject, "interface",
             "'{0}' is an interface, so nothing can have that type; use a struct that implements it");
HLSL2X_ERROR(OperatorForm, "operator", "'{0}' {1}");
HLSL2X_ERROR(HidesTemplateParameter, "template-parameter", "'{0}' hides a template parameter; rename one of them");
HLSL2X_ERROR(TemplateDefaultMissing, "template-parameter",
             "this parameter needs a default, since one before it has one");
HLSL2X_ERROR(DefaultInSpecialisation, "specialisation",
             "a specialisation takes its defaults from the template; remove this one");
HLSL2X_ERROR(HeaderMissing, "specialisation", "a specialisation of '{0}' must start with 'template <>'");
HLSL2X_ERROR(SpecialisedInStruct, "specialisation", "specialise '{0}' after its struct, not inside it");
HLSL2X_ERROR(UnnamedScopedEnum, "enum-type", "an 'enum class' needs a name");

bool isSpecialisation(const Decl& decl) { return !decl.templates.empty() && decl.templates.back().parameters.empty(); }

/// The built-in type that a bare name spells, if any.
syntax::BuiltinType builtinOf(const syntax::Type& type) {
  return type.name.parts.size() == 1 ? type.name.identifier()->builtin : syntax::BuiltinType();
}

class RuleChecker {
 public:
  explicit RuleChecker(Context& cx) : cx_(cx) {}

  /// `owner` is the struct that the declaration stands in, or null.
  void check(const Decl& decl, const Decl* owner) {
    const size_t outerParameters = templateParameters_.size(), outerStructs = structs_.size();
    if (decl.declarator.name.isQualified())
      for (const syntax::NamePart& part : decl.declarator.name.parts.drop_back()) structs_.push_back(part.identifier);
    for (const syntax::TemplateHeader& header : decl.templates) checkHeader(decl, header);
    checkName(decl, decl.declarator, owner);
    for (const syntax::Declarator& declarator : decl.declarators)
      if (!decl.isScoped) checkName(decl, declarator, owner);
    if (decl.type && decl.type->definition) check(*decl.type->definition, owner);
    if (decl.type) checkType(*decl.type, decl.is(DeclKind::Variables));
    checkForm(decl, owner);
    if (!templateParameters_.empty() && decl.is(DeclKind::Variables)) checkInTemplate(decl, owner);
    if (decl.is(DeclKind::Variables) && templateParameters_.empty()) checkGlobalOnly(decl);
    if (decl.is(DeclKind::Function)) checkFunction(decl, owner);
    if (decl.is(DeclKind::Struct)) checkStruct(decl, owner);
    if (decl.isScoped && decl.declarator.name.empty()) cx_.report(decl.range, UnnamedScopedEnum);
    templateParameters_.resize(outerParameters);
    structs_.resize(outerStructs);
  }

 private:
  void checkHiding(const syntax::Identifier* name, SourceLocation where) {
    if (name && llvm::is_contained(templateParameters_, name)) cx_.report(where, HidesTemplateParameter, name->text);
  }

  void checkHiding(const syntax::Declarator& declarator) {
    if (declarator.name.parts.size() == 1) checkHiding(declarator.name.identifier(), declarator.location);
  }

  bool mentionsParameter(const syntax::NamePart& part) const {
    return llvm::is_contained(templateParameters_, part.identifier) ||
           llvm::any_of(part.arguments, [&](const syntax::TemplateArgument& argument) {
             const bool isName = argument.type || argument.value->is(syntax::ExprKind::Name);
             return isName && llvm::any_of((argument.type ? argument.type->name : *argument.value->name).parts,
                                           [&](const syntax::NamePart& inner) { return mentionsParameter(inner); });
           });
  }

  /// In `T::Inner`, only a keyword tells C++ that the member is a type or a template.
  void checkDependentName(const syntax::Name& name) {
    bool isDependent = false;
    for (const syntax::NamePart& part : name.parts) {
      if (isDependent && part.hasArguments && !part.hasKeyword)
        cx_.report(part.location, KeywordMissing, part.identifier->text, "template");
      // The members of the struct that is being defined are known.
      if (llvm::is_contained(structs_, part.identifier)) return;
      if (&part != &name.last()) isDependent |= mentionsParameter(part);
    }
    if (isDependent && !name.parts.front().hasKeyword)
      cx_.report(name.range(), KeywordMissing, name.parts.front().identifier->text.str() + "::" + name.text().str(),
                 "typename");
  }

  void checkType(const syntax::Type& type, bool makesObject) {
    if (type.kind != syntax::TypeKind::Named) return;
    const bool isElaborated = type.keyword != syntax::TypeKeyword::None;
    if (!templateParameters_.empty()) {
      if (!isElaborated && type.name.parts.size() > 1) checkDependentName(type.name);
      return;
    }
    if (type.name.parts.size() != 1 || type.name.last().hasArguments || builtinOf(type)) return;
    const Symbol* symbol = lookup(cx_, type.name, Want::Type).symbol;
    if (!symbol || !symbol->is(SymbolKind::Type)) return;
    if (const Record* record = cx_.recordOf(symbol->type.type); record && record->isInterface && makesObject)
      cx_.report(type.range, InterfaceObject, type.name.text());
    // A struct's own members, which may hide the name, are not declared yet.
    const bool wantsEnum = type.keyword == syntax::TypeKeyword::Enum;
    const Record* named = cx_.recordOf(symbol->type.type);
    if (isElaborated && structs_.empty() && (!named || symbol->type->isEnum() != wantsEnum))
      cx_.report(type.range, WrongKeyword, type.name.text(), wantsEnum ? "enum" : "struct");
  }

  /// The forms of C++ that DXC leaves out, or that C++ itself does not have.
  void checkForm(const Decl& decl, const Decl* owner) {
    const auto refuseIf = [&](bool holds, llvm::StringRef what, llvm::StringRef remedy) {
      if (holds)
        cx_.report(decl.declarator.location ? decl.declarator.location : decl.range.begin, NotHere, what, remedy);
    };
    const syntax::Name& name = decl.declarator.name;
    const auto has = [&](Modifier modifier) { return decl.type && decl.type->has(modifier); };
    refuseIf(decl.is(DeclKind::Namespace) && name.empty(), "a namespace without a name", "name it, or remove it");
    refuseIf(decl.is(DeclKind::Namespace) && name.isQualified(), "a qualified namespace", "nest the two");
    refuseIf(decl.is(DeclKind::Enum) && !decl.isDefinition, "an enum before its definition", "define it here");
    refuseIf(decl.is(DeclKind::UsingName) && !name.isQualified(), "'using' with a bare name", "qualify it");
    refuseIf(decl.is(DeclKind::UsingNamespace) && owner, "'using namespace' in a struct", "move it outside");
    refuseIf(decl.is(DeclKind::Namespace) && !decl.attributes.empty(), "an attribute on a namespace", "remove it");
    if (decl.is(DeclKind::Function)) {
      refuseIf(!owner && cx_.body && has(Modifier::Static), "a static function in a function", "move it outside");
      refuseIf(owner && (has(Modifier::Export) || has(Modifier::Extern)), "a linkage on a method", "remove it");
      refuseIf(owner && (has(Modifier::Linear) || has(Modifier::NoInterpolation)), "interpolation on a method",
               "remove it");
    }
    if (decl.templates.empty()) return;
    refuseIf(has(Modifier::Typedef), "a typedef as a template", "write 'using Name = Type;'");
    refuseIf(has(Modifier::Export), "an exported template", "export a function that calls it");
    refuseIf(owner && cx_.body, "a template in a local struct", "move the struct outside its function");
    refuseIf(!owner && cx_.buffer, "a template in a buffer", "move it outside");
    refuseIf(owner && decl.is(DeclKind::Variables) && !has(Modifier::Static), "a field as a template",
             "make it static");
    refuseIf(decl.is(DeclKind::Struct) && isSpecialisation(decl) && name.parts.size() == 1 && !name.last().hasArguments,
             "'template <>' before a plain struct", "remove it");
  }

  /// What sema would check of a field or a local only in an instance.
  void checkInTemplate(const Decl& decl, const Decl* owner) {
    const bool isField = owner && !decl.type->has(Modifier::Static);
    if (isField) checkModifiers(cx_, *decl.type, Site::Field);
    if (!owner && decl.templates.empty()) checkModifiers(cx_, *decl.type, Site::Local);
    for (const syntax::Declarator& declarator : decl.declarators)
      if (isField && declarator.initialiser)
        cx_.report(declarator.location, NotHere, "an initialiser on a field", "remove it, or make the field static");
  }

  /// DXC declares the numeric types in the global scope. Another alias of the same shape may well be the same type.
  void checkBuiltinName(const Decl& decl, const syntax::Declarator& declarator) {
    const syntax::BuiltinType hidden = declarator.name.identifier()->builtin;
    if (!hidden || cx_.scope != cx_.globalScope || declarator.name.isQualified() || !structs_.empty() ||
        !templateParameters_.empty() || decl.is(DeclKind::Buffer) || decl.is(DeclKind::Struct) != decl.isDefinition)
      return;
    const bool isAlways =
        isOneOf(hidden.kind, syntax::Builtin::Vector, syntax::Builtin::Matrix, syntax::Builtin::Float,
                syntax::Builtin::Int, syntax::Builtin::UInt, syntax::Builtin::Half, syntax::Builtin::Bool,
                syntax::Builtin::Double, syntax::Builtin::Texture2D, syntax::Builtin::String) ||
        (hidden.kind == syntax::Builtin::RayDesc && decl.is(DeclKind::Struct));
    const syntax::BuiltinType aliased = decl.is(DeclKind::Typedef) ? builtinOf(*decl.type) : syntax::BuiltinType();
    const bool differs = aliased.isNumeric() &&
                         (!hidden.isNumeric() || aliased.columns != hidden.columns || aliased.rows != hidden.rows);
    if (isAlways && (!decl.is(DeclKind::Typedef) || differs))
      cx_.report(declarator.location, BuiltinRedefined, declarator.name.text());
  }

  /// Strings and subobjects.
  void checkGlobalOnly(const Decl& decl) {
    const syntax::BuiltinType builtin = builtinOf(*decl.type);
    const bool isSubobject = builtin.is(syntax::BuiltinGroup::Subobject) && isIgnoredType(cx_, *decl.type);
    if (cx_.body || !structs_.empty() || (!isSubobject && builtin.kind != syntax::Builtin::String)) return;
    if (cx_.scope != cx_.globalScope || cx_.buffer || (isSubobject && decl.type->has(Modifier::Extern)))
      cx_.report(decl.type->range, NotGlobal, decl.type->name.text());
  }

  void checkHeader(const Decl& decl, const syntax::TemplateHeader& header) {
    const syntax::Name& name = decl.declarator.name;
    const bool isStruct = decl.is(DeclKind::Struct) && !name.empty();
    bool needsDefault = false;
    for (const syntax::TemplateParameter& parameter : header.parameters) {
      checkHiding(parameter.name, parameter.location);
      templateParameters_.push_back(parameter.name);
      if (const syntax::BuiltinType type = parameter.type ? builtinOf(*parameter.type) : syntax::BuiltinType();
          type.isNumeric() &&
          (type.columns != 0 || isOneOf(type.kind, syntax::Builtin::Float, syntax::Builtin::Double)))
        cx_.report(parameter.location, BadValueParameter, parameter.type->name.text());
      const bool hasDefault = parameter.fallback.type || parameter.fallback.value;
      if (isStruct && hasDefault && name.last().hasArguments) cx_.report(parameter.location, DefaultInSpecialisation);
      // An earlier declaration may have given the later defaults.
      if (isStruct && needsDefault && !hasDefault && !cx_.scope->find(name.identifier()))
        cx_.report(parameter.location, TemplateDefaultMissing);
      needsDefault |= hasDefault;
    }
  }

  void checkName(const Decl& decl, const syntax::Declarator& declarator, const Decl* owner) {
    const syntax::Name& name = declarator.name;
    if (name.empty() || isOneOf(decl.kind, DeclKind::UsingName, DeclKind::UsingNamespace)) return;
    checkHiding(declarator);
    checkBuiltinName(decl, declarator);
    if (decl.is(DeclKind::Typedef) && declarator.initialiser) cx_.report(declarator.location, AliasInitialiser);
    if (name.last().hasArguments && decl.templates.empty() && !decl.isInstantiation &&
        (decl.isDefinition || decl.is(DeclKind::Function)))
      cx_.report(declarator.location, HeaderMissing, name.text());
    if (!owner) return;

    const bool isField = decl.is(DeclKind::Variables) && !decl.type->has(Modifier::Static);
    if (name.isQualified())
      cx_.report(declarator.location, QualifiedMember, name.text());
    else if (isSpecialisation(decl))
      cx_.report(declarator.location, SpecialisedInStruct, name.text());
    else if (!isField && name.identifier() == owner->declarator.name.identifier())
      cx_.report(declarator.location, MemberNamedAsStruct, name.text());
    if (decl.is(DeclKind::Variables) && !isField) checkStaticMember(decl, declarator, *owner);
  }

  void checkStaticMember(const Decl& decl, const syntax::Declarator& declarator, const Decl& owner) {
    const syntax::BuiltinType type = builtinOf(*decl.type);
    const bool isConstScalar = decl.type->has(Modifier::Const) && type.columns == 0 && declarator.dimensions.empty();
    if (cx_.body)
      cx_.report(declarator.location, StaticMemberPlace, "is local to a function");
    else if (owner.declarator.name.empty())
      cx_.report(declarator.location, StaticMemberPlace, "has no name");
    else if (declarator.initialiser && type && !isConstScalar && !decl.type->has(Modifier::Constexpr) &&
             templateParameters_.empty())
      cx_.report(declarator.location, StaticMemberInitialiser, declarator.name.text());
  }

  void checkStruct(const Decl& decl, const Decl* owner) {
    structs_.push_back(decl.declarator.name.identifier());
    llvm::SmallPtrSet<const syntax::Identifier*, 2> bases;
    for (const syntax::Type* base : decl.bases) {
      const syntax::Name& name = base->name;
      if (name.parts.size() == 1 && !name.last().hasArguments && !bases.insert(name.identifier()).second)
        cx_.report(base->range, RepeatedBase, name.text());
      if (base->has(Modifier::Const)) cx_.report(base->range, NotHere, "'const' on a base", "remove it");
    }
    const bool isUnnamedMember = owner && decl.declarator.name.empty() && llvm::is_contained(owner->members, &decl);
    llvm::SmallPtrSet<const syntax::Identifier*, 16> fields;
    for (const Decl* member : decl.members) {
      if (member->is(DeclKind::Variables) && member->templates.empty() && !templateParameters_.empty())
        for (const syntax::Declarator& field : member->declarators)
          if (!field.name.empty() && !fields.insert(field.name.identifier()).second)
            cx_.report(field.location, RepeatedMember, field.name.text());
      const bool isMethod = member->is(DeclKind::Function);
      if (isUnnamedMember && isMethod) cx_.report(member->declarator.location, AnonymousMethod);
      if (decl.isInterface && (!isMethod || member->type->has(Modifier::Static)))
        cx_.report(member->range, InterfaceMember);
      check(*member, &decl);
    }
  }

  void checkFunction(const Decl& decl, const Decl* owner) {
    const syntax::Declarator& declarator = decl.declarator;
    const bool isStatic = decl.type->has(Modifier::Static);
    const bool isQualified = declarator.name.isQualified();
    if (decl.type->definition) cx_.report(decl.type->range, TypeDefinedInSignature);
    if (decl.isConstMethod && (cx_.version() <= kHlsl2021 || isStatic || (!owner && !isQualified)))
      cx_.report(declarator.location, ConstFunction);

    checkParameters(decl);
    if (!isQualified) checkOperator(decl, owner != nullptr);
    if (decl.body && !templateParameters_.empty()) checkLocals(decl.body);
  }

  void checkParameters(const Decl& decl) {
    const auto isNoInline = [](const syntax::Attribute& each) { return each.name.equals_insensitive("noinline"); };
    llvm::SmallPtrSet<const syntax::Identifier*, 8> names;
    for (const auto& [attributes, type, declarator] : decl.parameters) {
      checkHiding(declarator);
      if (!declarator.name.empty() && !decl.body && !names.insert(declarator.name.identifier()).second)
        cx_.report(declarator.location, RepeatedParameter, declarator.name.text());
      if (type->definition) cx_.report(type->range, TypeDefinedInSignature);
      checkType(*type, decl.body != nullptr);
      if (!templateParameters_.empty()) checkModifiers(cx_, *type, Site::Parameter);
      if (isSpecialisation(decl) && declarator.initialiser) cx_.report(declarator.location, DefaultInSpecialisation);
      if (!type->has(Modifier::Groupshared)) continue;
      if (decl.type->has(Modifier::Export)) cx_.report(decl.type->range, SharedParameterLinked, "export");
      if (const auto* attribute = llvm::find_if(decl.attributes, isNoInline); attribute != decl.attributes.end())
        cx_.report(attribute->range, SharedParameterLinked, attribute->name);
    }
  }

  /// Those of a template, which are analysed only when its parameters are no longer told from other names.
  void checkLocals(const syntax::Stmt* stmt) {
    HLSL2X_ENSURE_STACK(checkLocals(stmt));
    for (; stmt; stmt = stmt->otherwise) {
      if (stmt->declaration) check(*stmt->declaration, nullptr);
      for (const syntax::Stmt* inner : stmt->statements) checkLocals(inner);
      if (stmt->setup) checkLocals(stmt->setup);
      if (stmt->body) checkLocals(stmt->body);
    }
  }

  void checkOperator(const Decl& decl, bool isMember) {
    const llvm::StringRef name = decl.declarator.name.text();
    llvm::StringRef op = name;
    if (!op.consume_front("operator") || op.empty() || llvm::isAlnum(op.front()) || op.front() == '_') return;
    const auto refuse = [&](llvm::StringRef why) { cx_.report(decl.declarator.location, OperatorForm, name, why); };
    const size_t operands = decl.parameters.size() + (isMember ? 1 : 0);
    const bool mayBeUnary = isOneOf(op, "+", "-", "*", "&", "!", "~");
    const bool mayBeBinary = !isOneOf(op, "!", "~");
    const auto hasDefault = [](const syntax::Parameter& each) { return each.declarator.initialiser != nullptr; };
    if (isMember && decl.type->has(Modifier::Static))
      refuse("cannot be static");
    else if (!isMember && isOneOf(op, "()", "[]"))
      refuse("must be a member of a struct");
    else if (op != "()" && !(operands == 1 && mayBeUnary) && !(operands == 2 && mayBeBinary))
      refuse("cannot take " + std::to_string(operands) + (isMember ? " operands, counting its object" : " operands"));
    else if (op != "()" && llvm::any_of(decl.parameters, hasDefault))
      refuse("cannot have a default argument");
  }

  Context& cx_;
  llvm::SmallVector<const syntax::Identifier*, 8> templateParameters_;
  llvm::SmallVector<const syntax::Identifier*, 4> structs_;  ///< Those whose members are being declared.
};

}  // namespace

void checkAsDxc(Context& cx, const syntax::Decl& decl) {
  // A struct's members have been checked with it, and an instance with its template.
  if (followsDxc(cx) && cx.templateDepth == 0 && !cx.checksPattern() &&
      (cx.body || cx.scope->kind == ScopeKind::Namespace))
    RuleChecker(cx).check(decl, nullptr);
}

void checkRedeclarationAsDxc(Context& cx, const Callable& earlier, const Callable& later) {
  const Decl& decl = *later.declaration;
  const SourceLocation where = decl.declarator.location;
  if (decl.declarator.name.isQualified()) {
    if (!decl.body && earlier.owner) cx.report(where, MethodRepeated, earlier.name, "give it a body here");
  } else if (later.scope->kind == ScopeKind::Record) {
    cx.report(where, MethodRepeated, earlier.name, "define it there, or after the struct");
  } else if (decl.type->has(Modifier::Static) && !earlier.declaration->type->has(Modifier::Static) &&
             !earlier.declaration->body) {
    cx.report(where, StaticTooLate, earlier.name);
  }
}

void checkControlAsDxc(Context& cx, const syntax::Stmt& stmt) {
  const Decl* head = stmt.setup && cx.version() >= kHlsl2021 ? stmt.setup->declaration : stmt.declaration;
  if (!head) return;
  llvm::SmallPtrSet<const syntax::Identifier*, 4> names;
  for (const syntax::Declarator& declarator : head->declarators) names.insert(declarator.name.identifier());
  for (const syntax::Stmt* branch : {stmt.body, stmt.otherwise}) {
    for (const syntax::Stmt* inner : branch ? branch->statements : syntax::List<syntax::Stmt>()) {
      if (!inner->is(syntax::StmtKind::Declaration)) continue;
      for (const syntax::Declarator& declarator : inner->declaration->declarators)
        if (names.contains(declarator.name.identifier()))
          reportRedefinition(cx, declarator.name.text(), declarator.location, head->range);
    }
  }
}

bool isRayShader(const Decl& function) {
  return llvm::any_of(function.attributes, [](const syntax::Attribute& each) {
    return each.name.equals_insensitive("shader") && each.arguments.size() == 1 &&
           each.arguments[0]->is(syntax::ExprKind::String) &&
           isOneOf(*each.arguments[0]->text, "raygeneration", "intersection", "anyhit", "closesthit", "miss",
                   "callable");
  });
}

void checkCastAsDxc(Context& cx, const syntax::Expr& cast) {
  // Only a `static_cast` goes on past its operand.
  if (followsDxc(cx) && cast.range.end != cast.operands[0]->range.end)
    cx.report(cast.range, NotHere, "'static_cast'", "write '(Type)value'");
}

void checkArgumentsAsDxc(Context& cx, const Call& call) {
  // DXC minds only the calls that run. Sema has no call graph, but it knows that the entry point does.
  if (!cx.body || cx.isUnevaluated) return;
  for (const ir::Expr* argument : call.arguments)
    if (argument->is(ir::ExprKind::String) && cx.isEntryName(cx.body->callable.name))
      cx.report(call.location, StringArgument);
}

}  // namespace hlsl2x::sema
