#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>

#include "syntax/comments.h"
#include "syntax/parse.h"
#include "syntax/scopes.h"
#include "syntax/token_reader.h"

namespace hlsl2x::syntax {

// Lists that a rule of the grammar gathers before they are copied to the arena.
using AttributeList = llvm::SmallVector<Attribute, 2>;
using DeclaratorList = llvm::SmallVector<Declarator, 2>;
using DeclList = llvm::SmallVector<const Decl*, 16>;
using ExprList = llvm::SmallVector<const Expr*, 6>;
using ModifierList = llvm::SmallVector<WrittenModifier, 4>;
using NamePartList = llvm::SmallVector<NamePart, 2>;
using ParameterList = llvm::SmallVector<Parameter, 8>;
using StmtList = llvm::SmallVector<const Stmt*, 16>;
using TemplateArgumentList = llvm::SmallVector<TemplateArgument, 4>;
using TemplateParameterList = llvm::SmallVector<TemplateParameter, 4>;
using TypeList = llvm::SmallVector<const Type*, 2>;
using WordList = llvm::SmallVector<const Token*, 4>;
using AttributeSpan = llvm::ArrayRef<Attribute>;
using ExprSlot = const Expr**;
using StmtSlot = const Stmt**;

/// An operator that waits for its right operand.
struct PendingOperator {
  const Expr* left;
  const Token* token;
  const Expr* middle;  ///< Of `?:`.
};
using OperatorChain = llvm::SmallVector<PendingOperator, 4>;

/// The grammar's actions. Where one needs a token and is given none, it takes the last that the parser matched.
class TreeBuilder {
 public:
  TreeBuilder(Unit& unit, TokenReader& reader, Scopes& scopes, const SourceManager& sources, Diagnostics& diagnostics)
      : arena_(unit.arena), reader_(reader), scopes_(scopes), sources_(sources), diagnostics_(diagnostics) {}

  /// What it remembers from one declaration of the unit to the next.
  struct Notes {
    llvm::SmallPtrSet<const SymbolTable*, 4> usedNamespaces;
    bool hasStageRegister = false;       ///< As in `register(ps, t0)`.
    std::vector<FoundComment> comments;  ///< With `keepsComments`, each that it has looked for.
  };
  Notes notes;
  bool keepsComments = false;  ///< The tree has copies of them, and so can outlive the files.

  template <typename T>
  llvm::ArrayRef<T> copy(const llvm::SmallVectorImpl<T>& items) {
    return arena_.copy<T>(items);
  }
  Scopes& scopes() { return scopes_; }
  Diagnostics& diagnostics() { return diagnostics_; }
  /// How many `else if` the parser is inside.
  unsigned& elseIfCount() { return elseIfCount_; }

  // build_declarations.cpp
  Decl* beginDeclaration() { return arena_.make<Decl>(); }
  void endDeclaration(Decl* decl, const Token& first, DeclList* into);
  Declarator declare(const Name& name, const Type& type);
  void nameDeclaration(Decl* decl, const Name& name);
  void typeAlone(Decl* decl);
  void variables(Decl* decl, const DeclaratorList& declarators);
  List<Expr> dimensions(const ExprList& sizes);
  void refuseIndirection();
  void bitField(Declarator* declarator, const Expr* width);
  /// A bit-field with no name.
  void padding(Decl* decl, const Expr* width);
  void nameAttributes(Declarator* declarator, const AttributeList& attributes);
  void semantic(Declarator* declarator);
  void registerBinding(Declarator* declarator, llvm::ArrayRef<const Token*> words, const Expr* offset,
                       SourceRange range);
  void packOffset(Declarator* declarator, const WordList& words, SourceRange range);
  void payloadAccess(Declarator* declarator, const WordList& words, SourceRange range);
  Parameter parameter(AttributeSpan attributes, const Type* type);
  void methodModifier(Decl* decl);
  void trailingResult(Decl* decl, Type* type);
  void function(Decl* decl, const Token& open, const Declarator& declarator, ParameterList& parameters);
  Declarator conversionName();
  void beginBuffer(Decl* decl);
  void enterNamespace(Decl* decl);
  void endNamespace(Decl* decl, const DeclList& members);
  void usingNamespace(Decl* decl, const Name& name);
  void usingName(Decl* decl, const Name& name);
  void alias(Decl* decl, const Name& name, const Type* type);
  void staticAssertion(Decl* decl, const Expr* condition);
  /// Keeps an operand that recovery has saved, if there is one, where sema will meet it.
  void remains(const Expr* operand, DeclList* into);
  Stmt* remains(const Expr* operand) { return statement(operand ? StmtKind::Expr : StmtKind::Empty, operand); }
  void enterTemplate();
  void templateHeader(Decl* decl, const TemplateParameterList& parameters, SourceRange range);
  TemplateParameter templateParameter(const Type* type);
  void nameTemplateParameter(TemplateParameter& parameter, bool isTemplate);
  Attribute attribute(const Name& name, const ExprList& arguments, SourceRange range);

  Type* namedType(const Name& name);
  Type* elaboratedType(const Token& keyword, const Name& name);
  Type* definedType(const Decl* definition);
  Type* decltypeOf(const Expr* operand);
  Type* autoType() { return arena_.make<Type>(TypeKind::Auto); }
  WrittenModifier modifier() { return {static_cast<Modifier>(last().identifier->modifier), last().location}; }
  Type* finishType(Type* type, const ModifierList& modifiers, SourceRange range);
  Decl* beginRecord();
  void enterRecord(Decl* decl);
  void addBase(TypeList& bases, const Type* base);
  void endRecord(Decl* decl, const TypeList& bases, const DeclList& members, SourceRange range);
  Decl* beginEnum();
  void nameEnum(Decl* decl, const Name& name);
  void enterEnum(const Decl& decl);
  Declarator enumerator(const Name& name);
  void endEnum(Decl* decl, const DeclaratorList& enumerators, SourceRange range);

  NamePart namePart() {
    return {.identifier = last().identifier,
            .location = last().location,
            .hasKeyword = (last().flags & kAfterKeyword) != 0};
  }
  Name plainName() {
    return {*arena_.make<NamePart>(last().identifier, last().location), (last().flags & kGlobalName) != 0};
  }
  Name name(const Token& first, const NamePartList& parts) { return {copy(parts), (first.flags & kGlobalName) != 0}; }
  void templateArguments(NamePart* part, const TemplateArgumentList& arguments);

  // build_code.cpp
  void enterScope() { scopes_.enter(Scopes::Kind::Block); }
  Stmt* statement(StmtKind kind, const Expr* expr = nullptr);
  /// A statement whose header may declare variables.
  Stmt* enterStatement(StmtKind kind);
  void endStatement(Stmt* stmt, AttributeSpan attributes, SourceRange range);
  Stmt* block(const StmtList& statements, SourceRange range);
  const Stmt* labelled(StmtList& labels, const Stmt* stmt, SourceRange range);
  Stmt* localDeclaration(Decl* decl, SourceRange range);
  void conditionVariable(Stmt* owner, const Type* type, Declarator declarator, const Expr* value, SourceRange range);
  Stmt* elseIf(Stmt* previous);

  Expr* expression(ExprKind kind, SourceRange range, List<Expr> operands = {});
  /// A Cast or SizeOf. Either the type or the operand may be null.
  const Expr* typed(ExprKind kind, SourceRange range, const Type* type, const Expr* operand);
  const Expr* comma(const Expr* left, SourceLocation location, const Expr* right);
  void infix(OperatorChain& chain, const Expr* operand);
  const Expr* endChain(OperatorChain& chain, const Expr* operand) {
    while (!chain.empty()) operand = complete(chain.pop_back_val(), operand);
    return operand;
  }
  const Expr* prefix(const Token& token, const Expr* operand);
  const Expr* postfix(const Expr* operand);
  const Expr* nameExpression(const Name& name, SourceRange range);
  const Expr* number();
  const Expr* truthValue();
  const Expr* text(const WordList& literals);
  const Expr* construction(const Name& type, const ExprList& arguments, SourceRange range);
  const Expr* member(const Expr* base, const Token& dot, const Name& name);
  const Expr* index(const Expr* base, const Expr* index);
  const Expr* call(const ExprList& operands);

 private:
  const Token& last() const { return reader_.last(); }
  template <typename T>
  void append(llvm::ArrayRef<T>& list, const T& item);
  Bindings& bindingsOf(Declarator* declarator);
  void enterQualifiers(const Name& name);
  SymbolTable* membersOf(const Type& type);
  llvm::StringRef commentOf(const Token& first);
  const Expr* complete(const PendingOperator& pending, const Expr* right);

  Arena& arena_;
  TokenReader& reader_;
  Scopes& scopes_;
  const SourceManager& sources_;
  Diagnostics& diagnostics_;
  unsigned elseIfCount_ = 0;
};

}  // namespace hlsl2x::syntax
