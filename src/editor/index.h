#pragma once

#include <string>
#include <variant>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "editor/declarations.h"
#include "editor/recording.h"

namespace hlsl2x::editor {

using MacroEvent = syntax::Editing::MacroEvent;

/// A name in a file, and one thing that it stands for. In a template or a macro's body it may stand for several.
struct Use {
  /// One of the shader's declarations, a macro, a call of a built-in function or method, or a swizzle or built-in
  /// field.
  using Meaning =
      std::variant<const Declaration*, const MacroEvent*, const Recording::Called*, const Recording::Selected*>;

  FileId file;
  Span span;  ///< Of the token that is written there.
  const syntax::Identifier* name;
  Meaning meaning;
  bool isDeclaration = false;
  bool isPasted = false;  ///< `##` makes the name from that token and others.
  uint32_t order = 0;     ///< In which it was found. A macro comes before what its name may be pasted into.

  template <typename Kind>
  const Kind* as() const {
    const auto* held = std::get_if<const Kind*>(&meaning);
    return held ? *held : nullptr;
  }
};

/// From each name in a shader's files to what it stands for, and back.
class Index {
 public:
  explicit Index(const Recording& run);

  const Recording& run() const { return run_; }
  const Declarations& declarations() const { return declarations_; }

  /// In order of offset.
  llvm::ArrayRef<Use> usesIn(FileId file) const;
  /// Those of the word that the offset lies in or touches. A name as it is written comes before one that is pasted.
  llvm::ArrayRef<Use> usesAt(FileId file, uint32_t offset) const;
  /// Every use and declaration of what has this identity.
  std::vector<const Use*> usesOf(llvm::StringRef identity) const;
  /// See SymbolAt::identity.
  std::string identityOf(const Use& use) const;
  SymbolKind kindOf(const Use& use) const;

  /// The first declaration of the same function, struct, namespace or variable.
  const Declaration* firstOf(const Declaration* declaration) const;
  /// Null if sema has made none, as in a template that is never used.
  const sema::Symbol* symbolOf(const Declaration* declaration) const { return symbols_.lookup(declaration); }
  /// The definition that holds at a mention of a macro or, if none does, the first of that name. May be null.
  const syntax::Macro* macroOf(const MacroEvent& event) const;
  FilePlace placeOf(const syntax::Macro& macro) const;

 private:
  void link(const Declaration* later, const Declaration* earlier);
  void linkRedeclarations();
  void add(SourceLocation location, const syntax::Identifier* name, Use::Meaning meaning, bool isDeclaration = false);
  void addSymbol(SourceLocation location, const sema::Symbol& symbol);
  void addNames();
  void addNamesInStrings(const Declaration& function);
  void addMacros();
  void addUnreadMacroMentions(FileId file);
  void sortUses();

  const Recording& run_;
  Declarations declarations_;
  llvm::DenseMap<const Declaration*, const Declaration*> earlier_;
  llvm::DenseMap<const Declaration*, const sema::Symbol*> symbols_;
  llvm::DenseMap<const syntax::Identifier*, const MacroEvent*> firstDefinitions_;
  llvm::DenseMap<std::pair<uint32_t, const syntax::Identifier*>, const Recording::Called*> callsByPlace_;
  llvm::DenseMap<FileId, std::vector<Use>> uses_;
};

/// See Analysis::inactiveRegions.
std::vector<Span> inactiveRegionsOf(const Run& run, FileId file);

}  // namespace hlsl2x::editor
