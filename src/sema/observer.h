#pragma once

#include <any>

#include "sema/calls.h"
#include "sema/lookup.h"

namespace hlsl2x::sema {

/// Is told what each name means, for an editor. A compile has none. A template's names are told once for each instance,
/// and a name may be told more than once. An observer may throw, to end the analysis.
class Observer {
 public:
  virtual void declared(const Symbol& symbol) = 0;
  /// Each declaration of one function has the same `callable`. A function template has only its symbol.
  virtual void declaredFunction(const syntax::Decl& decl, Callable& callable) = 0;
  /// A namespace, struct, alias or template is declared again.
  virtual void redeclared(SourceLocation location, SourceLocation earlier) = 0;
  /// `symbol` is null if the shader declares nothing of that name.
  virtual void named(Context& cx, const syntax::NamePart& part, Scope* qualifier, const Symbol* symbol) = 0;
  /// `object.name`, before the name is looked for.
  virtual void selected(Context& cx, const syntax::Name& name, const ir::Type* object) = 0;
  /// A call by name, even one whose operands have errors.
  virtual void called(Context& cx, const syntax::Expr& callee, const Call& call, const ir::Expr* result) = 0;
  /// Before each declaration of the unit or of a namespace.
  virtual void betweenDeclarations(Context& cx) = 0;
  /// Whether an unknown name may be declared in text that the parser never saw, and so is not to be reported.
  virtual bool excuses(const syntax::Identifier* name) = 0;

  /// What it has heard so far, for one of its own type that goes on from here. Empty if that would not be the same as
  /// hearing it again.
  virtual std::any saveNotes() const = 0;
  virtual void goOnFrom(const std::any& notes) = 0;

 protected:
  ~Observer() = default;
};

}  // namespace hlsl2x::sema
