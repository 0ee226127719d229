#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hlsl2x/options.h"
#include "support/diagnostics.h"
#include "support/source_manager.h"
#include "syntax/token.h"
#include "syntax/tree.h"

namespace hlsl2x::syntax {

struct Editing;
struct ParsedPrefix;

/// A parsed translation unit. Its text points into the SourceManager, which must outlive it.
struct Unit {
  Unit() : ownIdentifiers(std::in_place), identifiers(*ownIdentifiers) {}
  /// No other unit may use the table until this one is gone.
  explicit Unit(IdentifierTable& table) : identifiers(table) {}

  std::optional<IdentifierTable> ownIdentifiers;
  IdentifierTable& identifiers;
  Arena macros;               ///< With the text that they make.
  Arena arena;                ///< The tree.
  size_t expectedTokens = 0;  ///< A guess, for which the preprocessor makes room at once.
  List<Decl> declarations;
  SourceLocation start;  ///< Of the main file, for messages about the whole shader.
  /// A syntax error made the parser skip tokens, so analysing the rest would report errors that are not there.
  /// After the parser's other errors the tree is whole.
  bool damaged = false;
  /// The string that `DxilOptions::rootSignatureMacro` expands to, and where it is defined.
  std::optional<llvm::StringRef> rootSignature;
  SourceLocation rootSignatureLocation;
  /// Whether the source read `__SPIRV_MAJOR_VERSION__` or `__SPIRV_MINOR_VERSION__`.
  bool readsSpirvVersion = false;
  /// Whether it read `__SHADER_TARGET_STAGE`, or has a register for one profile.
  bool readsStage = false;
};

/// What the two steps below work with.
struct Reading {
  Unit& unit;
  SourceManager& sources;
  const Options& options;
  Diagnostics& diagnostics;
  Editing* editing = nullptr;
};

/// Lets a parse skip declarations that an earlier one has read, and leave some for a later one.
struct Resumption {
  /// The tokens must start with those of this prefix, and `hasSameComments` must hold.
  const ParsedPrefix* start = nullptr;
  /// Counts of tokens, ascending. One gives a prefix if a declaration of the unit ends there, and no error came before.
  std::vector<uint32_t> stops;
  std::vector<ParsedPrefix>* saved = nullptr;
};

/// Preprocesses a file that `sources` has loaded. This step and the next throw CompilationStopped after a fatal error,
/// such as a missing include, unless they are for an editor.
std::vector<Token> readTokens(const Reading& reading, FileId file);
void parse(const Reading& reading, std::vector<Token> tokens, const Resumption& resumption = {});

/// The preprocessed text, with `#line` directives, which compiles to the same result with no other file or macro.
std::string preprocess(SourceManager& sources, FileId file, const Options& options, Diagnostics& diagnostics);

}  // namespace hlsl2x::syntax
