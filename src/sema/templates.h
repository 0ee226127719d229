// Templates are kept as syntax, and analysed afresh for each list of arguments.
#pragma once

#include <compare>

#include "sema/context.h"

namespace hlsl2x::sema {

/// Declares a template or a specialisation. Its first `boundHeaders` have their arguments in scope already.
void declareTemplate(Context& cx, const syntax::Decl& decl, size_t boundHeaders);

/// The type or variable that a template gives with these arguments, or null after an error.
Symbol* instantiate(Context& cx, Template& pattern, const syntax::NamePart& part);
/// Defines the members of an instance of a struct template, or of a struct inside one, if there is a definition.
void instantiateMembers(Context& cx, Record& record, SourceRange where);
/// Gives a static member of an instance its definition from outside the struct, as its first use must.
void instantiateStaticMember(Context& cx, const Symbol& member, SourceRange where);
/// The instance of a function template that takes such arguments, or null. It reports nothing.
Callable* instantiateFunction(Context& cx, Template& pattern, llvm::ArrayRef<TemplateValue> given,
                              llvm::ArrayRef<const ir::Type*> argumentTypes, SourceRange where);
/// Analyses the body of a function template's instance, or of a method of a struct template's.
void instantiateBody(Context& cx, Callable& callable);

// In unused_templates.cpp.

/// Reports the mistakes that no arguments could mend, in the bodies that nothing has instantiated. It must run last.
void checkUnusedTemplates(Context& cx);
/// Reads in the same way a function that nothing calls, and whose array parameters therefore have no size.
void checkWithoutArguments(Context& cx, const Callable& callable);
/// Declares the names that a declaration in such a body or struct introduces, without their meaning.
void declareAsDependent(Context& cx, const syntax::Decl& decl);

// In template_arguments.cpp.

inline bool hasDefault(const syntax::TemplateParameter& parameter) {
  return parameter.fallback.type || parameter.fallback.value;
}

/// An argument that may not be known yet, for each parameter of a header.
using Deduced = llvm::SmallVector<std::optional<TemplateValue>, 4>;

/// A template that is itself an argument is represented by an instance without arguments, which is never completed.
TemplateValue templateAsArgument(Context& cx, Template& pattern);
std::optional<TemplateValues> resolveTemplateArguments(Context& cx, llvm::ArrayRef<syntax::TemplateArgument> written);
/// Checks the arguments against the parameters, converts the values and adds the defaults.
std::optional<TemplateValues> completeArguments(Context& cx, const Pattern& pattern, const Deduced& known,
                                                SourceRange where);
/// A scope in which the pattern's parameters stand for the arguments.
Scope* bindArguments(Context& cx, const Pattern& pattern, llvm::ArrayRef<TemplateValue> arguments);
/// Equal for equal arguments.
std::string keyOf(llvm::ArrayRef<TemplateValue> arguments);
/// The same, overlooking `unorm` and `row_major`, also in a resource's element. They never choose a specialisation.
std::string identityOf(llvm::ArrayRef<TemplateValue> arguments);
/// "<float, 3>"
std::string spell(llvm::ArrayRef<TemplateValue> arguments);

// In deduction.cpp.

/// Finds the pattern's parameters in a function's argument types, past the first `given` that are explicit.
bool deduceFromCall(Context& cx, const Pattern& pattern, llvm::ArrayRef<const ir::Type*> argumentTypes, size_t given,
                    Deduced& deduced);
/// Finds the arguments with which a specialisation's `written` list equals `actual`.
std::optional<TemplateValues> matchSpecialisation(Context& cx, const Template& primary, const Pattern& pattern,
                                                  llvm::ArrayRef<syntax::TemplateArgument> written,
                                                  llvm::ArrayRef<TemplateValue> actual);
/// The position of the template parameter that a name is, if it is one. With arguments, it stands for a template.
std::optional<size_t> parameterNamed(const Pattern& pattern, const syntax::Name* name);

// In template_order.cpp. The greater of two patterns is the more specialised.

struct Specialisation {
  const Pattern& pattern;
  llvm::ArrayRef<syntax::TemplateArgument> arguments;  ///< None for the primary template itself.
};
std::partial_ordering compareSpecialisations(Context& cx, const Template& primary, const Specialisation& left,
                                             const Specialisation& right);
/// Only the parameters that a call gives arguments for count.
std::partial_ordering compareFunctionTemplates(Context& cx, const Template& left, const Template& right,
                                               size_t argumentCount = SIZE_MAX);

}  // namespace hlsl2x::sema
