#pragma once

#include <deque>
#include <string>
#include <utility>

#include <llvm/ADT/DenseMap.h>

#include "editor/answers.h"
#include "sema/symbols.h"
#include "syntax/parse.h"

namespace hlsl2x::editor {

/// One name that the source declares, as it is written.
struct Declaration {
  SymbolKind kind;
  const syntax::Identifier* name;
  SourceLocation location;
  const syntax::Decl* decl;              ///< For a parameter or an enumerator, its function, template or enum.
  const syntax::Declarator* declarator;  ///< Null for a template's parameter.
  const syntax::Type* type;              ///< May be null.
  const Declaration* parent;             ///< The namespace, buffer, struct, enum or function around it, or null.

  bool has(syntax::Modifier modifier) const { return type && type->has(modifier); }
  /// It defines or specialises something that is declared elsewhere.
  bool refersBack() const {
    return declarator && (declarator->name.isQualified() || declarator->name.last().hasArguments);
  }
  bool isInFunction() const;
  /// Without its markers.
  std::string comment() const;
};

/// All of a unit's, from its syntax alone, so that those in templates and in code with errors are there too.
class Declarations {
 public:
  explicit Declarations(const syntax::Unit& unit);

  /// In the order of the source, each after its parent.
  const std::deque<Declaration>& all() const { return all_; }
  /// Null if there is none. The names that `##` makes from one token share its location.
  const Declaration* find(SourceLocation location, const syntax::Identifier* name) const {
    return byPlace_.lookup({location.id, name});
  }
  const Declaration* find(const sema::Symbol& symbol) const { return find(symbol.location, symbol.name); }
  const Declaration* find(const syntax::Decl& decl) const {
    return find(decl.declarator.location, decl.declarator.name.identifier());
  }

 private:
  const Declaration* add(const Declaration& declaration);
  const Declaration* add(SymbolKind kind, const syntax::Decl& decl, const syntax::Declarator& declarator,
                         const syntax::Type* type, const Declaration* parent);
  void walk(const syntax::Decl& decl, const Declaration* parent);
  void walk(const syntax::Stmt* stmt, const Declaration* function);

  std::deque<Declaration> all_;
  llvm::DenseMap<std::pair<uint32_t, const syntax::Identifier*>, const Declaration*> byPlace_;
};

/// The declaration of a function, or of a function template.
const syntax::Decl& declarationOf(const sema::Overload& overload);

// In spelling.cpp. Macros are expanded in all of these.

/// As HLSL, without a body, members or an initialiser.
std::string spell(const Declaration& declaration);
/// With the template header, and the place of each parameter.
Signature spellFunction(const syntax::Decl& decl, llvm::StringRef qualifier = "");
std::string spell(const syntax::Type& type);
/// The text of a comment without its markers.
std::string withoutMarkers(llvm::StringRef comment);

}  // namespace hlsl2x::editor
