// What names stand for while a unit is analysed. None of this outlives the analysis.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

#include "ir/tree.h"
#include "support/arena.h"
#include "syntax/tree.h"

namespace hlsl2x::sema {

struct Callable;
struct Record;
struct Scope;
struct Symbol;
struct Template;

/// A type with the qualifiers that an alias or a template argument carries along.
struct QualType {
  const ir::Type* type = ir::errorType();
  bool isConst = false;
  bool groupshared = false;
  bool precise = false;
  bool globallyCoherent = false;
  syntax::MatrixOrder order = syntax::MatrixOrder::Unspecified;
  ir::Normalisation normalisation = ir::Normalisation::None;
  /// With 16-bit types a minimum-precision type is an exact one, but it still overloads as this kind.
  std::optional<ir::ScalarKind> writtenKind;
  const ir::InlineSpirv* spirv = nullptr;  ///< The vk::ext_* attributes of an alias.

  const ir::Type* operator->() const { return type; }
  const ir::Type* forOverloading() const {
    return writtenKind && type->isNumeric() ? ir::withScalar(type, *writtenKind) : type;
  }
};

/// A template's argument: a type, or a value of that type.
struct TemplateValue {
  QualType type;
  std::optional<ir::Scalar> value;
};
using TemplateValues = llvm::SmallVector<TemplateValue, 4>;

/// Exactly one of the two is set.
struct Overload {
  Callable* callable = nullptr;
  Template* pattern = nullptr;
};
using Overloads = llvm::SmallVector<Overload, 2>;

enum class SymbolKind : uint8_t {
  Invalid,       ///< Its declaration was reported, so its uses are not.
  Ignored,       ///< An effect object or a subobject, which no shader can use.
  Variable,      ///< `variable`
  Contents,      ///< What the buffer `variable` holds: a push constant or shader record.
  BufferMember,  ///< `field` of the buffer `variable`.
  Field,         ///< `field`, and perhaps `bitField`, of the struct that `scope` belongs to.
  Constant,      ///< `constant`: an enumerator, a template's value or a string.
  Functions,     ///< `overloads`
  VariableTemplate,
  Type,  ///< `type`. Inside an instance of a struct template, its own name also has `pattern`.
  TypeTemplate,
  Namespace,  ///< `members`
};

struct Symbol {
  SymbolKind kind = SymbolKind::Invalid;
  const syntax::Identifier* name = nullptr;
  SourceLocation location;
  Scope* scope = nullptr;
  Symbol* older = nullptr;   ///< The scope's previous symbol.
  Symbol* hidden = nullptr;  ///< The scope's previous symbol of this name.

  QualType type;
  ir::Variable* variable = nullptr;
  const ir::Expr* constant = nullptr;
  Overloads* overloads = nullptr;
  Template* pattern = nullptr;
  Scope* members = nullptr;
  ir::Stmt* endedLoop = nullptr;  ///< Before HLSL 2021, the `for` that this variable has outlived.
  uint32_t field = 0;
  std::optional<uint8_t> bitField;
  bool isTag = false;  ///< Declared by `struct` or `enum`, so a value may share the name.
  bool used = false;
  bool hasInitialiser = false;

  bool is(SymbolKind wanted) const { return kind == wanted; }
  bool namesType() const { return kind >= SymbolKind::Type; }  ///< Or a namespace.
};

enum class ScopeKind : uint8_t { Namespace, Record, TemplateParameters, Block };

struct Scope {
  /// A base class, or a namespace that a `using` directive names.
  struct Import {
    Scope* scope;
    Import* next;
  };

  ScopeKind kind = ScopeKind::Block;
  Scope* parent = nullptr;
  llvm::StringRef prefix;  ///< Qualifies the names declared here: "sky::".
  Record* record = nullptr;
  Import* imports = nullptr;

  Symbol* newest = nullptr;
  uint64_t filter = 0;  ///< A bit for each name's id modulo 64, which rules out most searches.
  uint32_t size = 0;
  llvm::DenseMap<const syntax::Identifier*, Symbol*>* index = nullptr;  ///< Only in large scopes.

  static uint64_t filterBit(const syntax::Identifier* name) { return uint64_t{1} << (name->id % 64); }
  bool mayHold(const syntax::Identifier* name) const { return (filter & filterBit(name)) != 0; }
  /// The newest symbol of that name in this very scope.
  Symbol* find(const syntax::Identifier* name) const;
  void add(Arena& arena, Symbol* symbol);
  void import(Arena& arena, Scope* other) { imports = arena.make<Import>(other, imports); }
};

/// A struct or an enum.
struct Record {
  enum class State : uint8_t { Declared, BeingDefined, Complete };

  const ir::Type* type = nullptr;
  Scope* members = nullptr;
  State state = State::Declared;
  uint64_t nestedFields = 0;  ///< Its own fields, and those of the structs in it at any depth.
  bool isScopedEnum = false;
  bool isInterface = false;
  bool isAnonymous = false;
  bool inTemplate = false;         ///< Its methods are analysed only if they are called.
  const Symbol* holder = nullptr;  ///< For `struct { ... };` inside another, the unnamed field that it is.

  // For an instance of a template.
  Template* origin = nullptr;
  llvm::ArrayRef<TemplateValue> arguments;
  const syntax::Decl* instantiatedFrom = nullptr;
};

struct Parameter {
  QualType type;
  ir::Direction direction = ir::Direction::In;
  bool movedToGlobals = false;  ///< An entry point's `uniform`.
  const syntax::Expr* defaultSource = nullptr;
  Scope* defaultScope = nullptr;
  const ir::Expr* defaultValue = nullptr;
};

/// A function, a method or an instance of a function template.
struct Callable {
  enum class State : uint8_t { Unused, Wanted, BeingAnalysed, Analysed };

  llvm::StringRef name;
  QualType result;
  llvm::MutableArrayRef<Parameter> parameters;
  const syntax::Decl* declaration = nullptr;  ///< The definition, once there is one.
  Scope* scope = nullptr;                     ///< In which `declaration` is read.
  Record* owner = nullptr;                    ///< Set if it has a `this`.
  ir::Function* function = nullptr;           ///< In a template, made by the first call.
  State state = State::Unused;
  bool deducesResult = false;
  bool writesThis = false;

  // For an instance of a template, or a method of one.
  bool inTemplate = false;
  Template* origin = nullptr;
  llvm::ArrayRef<TemplateValue> arguments;
  SourceRange firstUse;
  unsigned depth = 0;

  // A parameter that is an array without a size gets one from each call.
  Callable* unsized = nullptr;      ///< The function that this one is a version of.
  Callable* nextVersion = nullptr;  ///< Lists the versions, starting from that function.
};

/// A declaration under a `template <...>` header, kept as syntax.
struct Pattern {
  const syntax::Decl* declaration = nullptr;
  const syntax::TemplateHeader* header = nullptr;
  Scope* scope = nullptr;
};

struct Template {
  struct Instance {
    Symbol* symbol = nullptr;
    Callable* callable = nullptr;
  };

  Symbol* symbol = nullptr;
  Pattern first;       ///< Has the default arguments.
  Pattern definition;  ///< Of a type or variable; the same as `first` unless that only declares it.
  std::vector<Pattern> partialSpecialisations;
  std::vector<Pattern> outOfLineMembers;
  bool outOfLine = false;  ///< A function template that only defines one declared elsewhere.

  llvm::StringMap<Instance> instances;  ///< By `keyOf` their arguments.
  std::vector<Record*> records;
};

}  // namespace hlsl2x::sema
