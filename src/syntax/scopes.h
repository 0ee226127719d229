#pragma once

#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "syntax/tree.h"

namespace hlsl2x::syntax {

/// The names of a block, struct or namespace.
struct SymbolTable {
  struct Link {
    SymbolTable* table;
    const Link* next;
  };
  const Link* links = nullptr;  ///< Bases, and namespaces that it uses.
  uint32_t lastSearch = 0;
};

struct Symbol {
  enum class Kind : uint8_t { Unknown, Value, Type, Namespace };

  Kind kind = Kind::Unknown;
  bool isTemplate = false;
  SymbolTable* members = nullptr;
};

/// As much of the program's scopes as it takes to tell types and templates from other names. A plain value is
/// recorded only where it may hide one of those, as a member does a type that follows its struct.
class Scopes {
 public:
  enum class Kind : uint8_t { Block, TemplateHeader, Record, Namespace };

  explicit Scopes(Arena& arena);

  void enter(Kind kind, SymbolTable* table = nullptr) { frames_.push_back({table, kind}); }
  bool isInBlock() const { return frames_.back().kind == Kind::Block; }
  /// At any depth.
  bool isInRecord() const;
  size_t depth() const { return frames_.size(); }
  void leaveTo(size_t depth) {
    while (frames_.size() > depth) frames_.pop_back();
  }

  /// Declares a name around any template header, which makes it a template.
  void declare(const Identifier* name, Symbol symbol);
  /// Declares a struct or namespace, or finds it again, and gives its table.
  SymbolTable* declareWithMembers(const Identifier* name, Symbol::Kind kind);
  /// Declares a type of HLSL's own in a namespace. Either name is null if the source never spells it.
  void declareBuiltin(const Identifier* space, const Identifier* type);
  void declareTemplateParameter(const Identifier* name, Symbol symbol);
  /// Makes the table's names visible in the current scope. It may be null.
  void use(SymbolTable* table);
  void useVk() { usesVk_ = true; }

  /// Built-in types are found too. A name before `::` is never a value.
  Symbol find(const Identifier* name, bool qualifies = false);
  Symbol findIn(SymbolTable* table, const Identifier* name);
  Symbol findGlobal(const Identifier* name);
  Symbol find(llvm::ArrayRef<NamePart> parts, bool global);

 private:
  struct Frame {
    SymbolTable* table;  ///< Made on first use.
    Kind kind;
  };

  SymbolTable* tableOf(Frame& frame);
  Frame& declaringFrame();
  Symbol search(SymbolTable* table, const Identifier* name);
  Symbol builtin(const Identifier* name) const;

  Arena& arena_;
  std::vector<Frame> frames_;
  llvm::DenseMap<std::pair<const SymbolTable*, const Identifier*>, Symbol> symbols_;
  uint32_t searchCount_ = 0;
  bool usesVk_ = false;
};

}  // namespace hlsl2x::syntax
