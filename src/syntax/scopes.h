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

  /// Either of these two comes first. The arguments are `dx` and `HitObject`, a type of HLSL's own in a namespace.
  void begin(const Identifier* space, const Identifier* type);
  struct Snapshot;
  void goOnFrom(const Snapshot& snapshot);
  /// Between two declarations of the unit.
  Snapshot snapshot();

  void enter(Kind kind, SymbolTable* table = nullptr) { state_.frames.push_back({table, kind}); }
  bool isInBlock() const { return state_.frames.back().kind == Kind::Block; }
  /// At any depth.
  bool isInRecord() const;
  size_t depth() const { return state_.frames.size(); }
  void leaveTo(size_t depth) {
    while (state_.frames.size() > depth) state_.frames.pop_back();
  }

  /// Declares a name around any template header, which makes it a template.
  void declare(const Identifier* name, Symbol symbol);
  /// Declares a struct or namespace, or finds it again, and gives its table.
  SymbolTable* declareWithMembers(const Identifier* name, Symbol::Kind kind);
  void declareTemplateParameter(const Identifier* name, Symbol symbol);
  /// Makes the table's names visible in the current scope. It may be null.
  void use(SymbolTable* table);
  void useVk() { state_.usesVk = true; }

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

  struct State {
    std::vector<Frame> frames;
    llvm::DenseMap<std::pair<const SymbolTable*, const Identifier*>, Symbol> symbols;
    uint32_t searchCount = 0;
    bool usesVk = false;
  };

  Arena arena_;
  State state_;
};

struct Scopes::Snapshot {
  Arena::Snapshot tables;
  State state;
};

}  // namespace hlsl2x::syntax
