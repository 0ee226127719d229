// What names stand for while a unit is analysed. None of this outlives the analysis.
#pragma once

#include <cstdint>
#include <memory>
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
  bool isVolatile = false;  ///< It matters only in telling a template's arguments apart.
  bool groupshared = false;
  bool precise = false;
  bool globallyCoherent = false;
  bool reorderCoherent = false;  ///< As in ir::Annotations.
  bool isReference = false;      ///< From `decltype(list[0])`. It matters no more than `isVolatile`.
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

/// A function, or else a function template.
struct Overload {
  Callable* callable = nullptr;
  Template* pattern = nullptr;
  uint32_t position = 0;  ///< See Context::position.
};
using Overloads = llvm::SmallVector<Overload, 4>;

/// The functions of one name in one scope.
class OverloadSet {
 public:
  void add(Overload overload);
  llvm::ArrayRef<Overload> all() const { return all_; }
  bool isLarge() const { return index_ != nullptr; }
  /// A few that include every template, and every function whose first parameters take these types at no cost.
  Overloads closestTo(llvm::ArrayRef<const ir::Type*> types) const;

 private:
  struct Index {
    Overloads templates;
    llvm::DenseMap<uint32_t, llvm::SmallVector<Overload, 1>> byParameters;
  };
  void addToIndex(Overload overload);

  llvm::SmallVector<Overload, 1> all_;
  std::shared_ptr<Index> index_;  ///< Shared with copies of the set until one of them grows.
};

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
  Dependent,  ///< In a template that is checked without arguments, a type or value that they would decide.
  Namespace,  ///< `members`
};

struct Symbol {
  SymbolKind kind = SymbolKind::Invalid;
  const syntax::Identifier* name = nullptr;
  SourceLocation location;
  uint32_t position = 0;  ///< See Context::position.
  Scope* scope = nullptr;
  Symbol* older = nullptr;   ///< The scope's previous symbol.
  Symbol* hidden = nullptr;  ///< The scope's previous symbol of this name.

  QualType type;
  ir::Variable* variable = nullptr;
  const ir::Expr* constant = nullptr;
  OverloadSet* overloads = nullptr;
  Template* pattern = nullptr;
  Scope* members = nullptr;
  ir::Stmt* endedLoop = nullptr;  ///< Before HLSL 2021, the `for` that this variable has outlived.
  uint32_t field = 0;
  std::optional<uint8_t> bitField;
  bool isTag = false;  ///< Declared by `struct` or `enum`, so a value may share the name.
  bool used = false;
  bool hasInitialiser = false;

  bool is(SymbolKind wanted) const { return kind == wanted; }
  /// Or a namespace.
  bool namesType() const {
    return isOneOf(kind, SymbolKind::Type, SymbolKind::TypeTemplate, SymbolKind::Dependent, SymbolKind::Namespace);
  }
};

enum class ScopeKind : uint8_t { Namespace, Record, TemplateParameters, Block };

struct Scope {
  /// A base class, or a namespace that a `using` directive names.
  struct Import {
    Scope* scope;
    Import* next;
    bool isDependent;  ///< A base that a template's arguments choose, whose members a bare name does not mean.
  };

  ScopeKind kind = ScopeKind::Block;
  Scope* parent = nullptr;
  llvm::StringRef prefix;  ///< Qualifies the names declared here: "sky::".
  Record* record = nullptr;
  Import* imports = nullptr;

  Symbol* newest = nullptr;
  uint64_t filter = 0;  ///< A bit for each name's id modulo 64, which rules out most searches.
  uint32_t size = 0;
  uint32_t horizon = UINT32_MAX;  ///< In a template, its position. What namespaces declare after that is not visible.
  llvm::DenseMap<const syntax::Identifier*, Symbol*>* index = nullptr;  ///< Only in large scopes.

  static uint64_t filterBit(const syntax::Identifier* name) { return uint64_t{1} << (name->id % 64); }
  bool mayHold(const syntax::Identifier* name) const { return (filter & filterBit(name)) != 0; }
  /// The newest symbol of that name in this very scope.
  Symbol* find(const syntax::Identifier* name) const;
  void add(Arena& arena, Symbol* symbol);
  void import(Arena& arena, Scope* other, bool isDependent = false) {
    for (const Import* known = imports; known; known = known->next)
      if (known->scope == other) return;
    imports = arena.make<Import>(other, imports, isDependent);
  }
};

/// A struct or an enum.
struct Record {
  enum class State : uint8_t { Declared, BeingDefined, Complete };

  const ir::Type* type = nullptr;
  Scope* members = nullptr;
  State state = State::Declared;
  uint64_t nestedFields = 0;  ///< Its own fields, and those of the structs in it at any depth.
  uint64_t leafCount = 0;
  unsigned levels = 1;  ///< Of structs and arrays, itself included.
  unsigned ancestors = 0;
  bool isScopedEnum = false;
  bool isInterface = false;
  bool isAnonymous = false;
  bool inTemplate = false;         ///< Its methods are analysed only if they are called.
  const Symbol* holder = nullptr;  ///< For `struct { ... };` inside another, the unnamed field that it is.

  // For an instance of a template.
  Template* origin = nullptr;
  llvm::ArrayRef<TemplateValue> arguments;
  const syntax::Decl* instantiatedFrom = nullptr;  ///< A struct inside an instance has one too, and waits to be needed.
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
  bool isCalled = false;

  // For an instance of a template, or a method of one.
  bool inTemplate = false;
  bool isPattern = false;  ///< The template itself, with no arguments: see unused_templates.cpp.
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
  uint32_t horizon = UINT32_MAX;  ///< Of the scopes in which it is read.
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
  llvm::StringMap<Pattern> fullSpecialisations;  ///< By `keyOf` their arguments.
  std::vector<Pattern> outOfLineMembers;
  bool outOfLine = false;  ///< A function template that only defines one declared elsewhere.

  llvm::StringMap<Instance> instances;  ///< By `keyOf` their arguments, both as written and with the defaults.
  Symbol* asArgument = nullptr;         ///< See `templateAsArgument`.
  std::vector<Record*> records;
};

}  // namespace hlsl2x::sema
