#pragma once

#include <memory>
#include <optional>
#include <string>

#include "hlsl2x/options.h"
#include "support/diagnostics.h"
#include "support/source_manager.h"
#include "syntax/tree.h"

namespace hlsl2x::syntax {

struct Editing;

/// A parsed translation unit. Its text points into the SourceManager, which must outlive it.
struct Unit {
  Arena arena;
  IdentifierTable identifiers{arena};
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

/// Preprocesses and parses a file that `sources` has loaded. Throws CompilationStopped after a fatal error, such as a
/// missing include, unless it is for an editor.
std::unique_ptr<Unit> parse(SourceManager& sources, FileId file, const Options& options, Diagnostics& diagnostics,
                            Editing* editing = nullptr);

/// The preprocessed text, with `#line` directives, which compiles to the same result with no other file or macro.
std::string preprocess(SourceManager& sources, FileId file, const Options& options, Diagnostics& diagnostics);

}  // namespace hlsl2x::syntax
