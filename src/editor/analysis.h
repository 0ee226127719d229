#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "editor/answers.h"
#include "editor/files.h"
#include "hlsl2x/compiler.h"

namespace hlsl2x::editor {

/// A file that is compiled by itself, and how.
struct Shader {
  std::string path;
  Options options;
  std::vector<VirtualFolder> virtualFolders;
  /// Those on which a hover shows a resource's slot. If there are none: `options`, with one target for each API.
  std::vector<Options> targets;
};

/// What an editor asks of one shader, or of any file that the shader includes.
///
/// Making one costs nothing. The first question runs the front end on the files as they are then, and the rest share
/// that run; after an edit, make another. `complete` and `signatureHelp` do not wait for it: each makes a shorter run
/// of its own. No question throws, whatever the text, and a path or offset that the shader does not have gives an empty
/// answer.
///
/// One thread at a time may use a Files and its analyses, from within driver::runOnWorker or driver::runInPlace.
class Analysis {
 public:
  /// `files` must outlive it.
  Analysis(Files& files, Shader shader);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  ~Analysis();

  const Shader& shader() const;
  /// False once a file that it has read, or has looked for in vain, has changed.
  bool isCurrent() const;

  /// Every file read, once each, the shader first.
  std::vector<std::string> paths();
  /// The `#include`s that were not skipped, in order.
  std::vector<Include> includes();
  std::vector<EntryPoint> entryPoints();
  /// Those of all its files that do not depend on the target.
  std::vector<Problem> problems();

  /// The task is Compile, for the shader's source with these options. Takes the front end's run if they allow it.
  /// If the front end has found an error, nothing is compiled.
  Compiled compile(const Options& options);

  Completions complete(llvm::StringRef path, uint32_t offset);
  std::optional<SignatureHelp> signatureHelp(llvm::StringRef path, uint32_t offset);

  std::optional<Hover> hover(llvm::StringRef path, uint32_t offset);
  /// A function's body comes before its prototypes. For an `#include`, the start of the file.
  std::vector<Place> definition(llvm::StringRef path, uint32_t offset);
  std::optional<SymbolAt> symbolAt(llvm::StringRef path, uint32_t offset);
  /// In all its files, once each, in order of path and offset.
  std::vector<Occurrence> occurrences(llvm::StringRef identity);

  std::vector<DocumentSymbol> documentSymbols(llvm::StringRef path);
  /// In order, and none overlaps another.
  std::vector<SemanticToken> semanticTokens(llvm::StringRef path);
  std::vector<Fold> folds(llvm::StringRef path);
  /// The whole lines that `#if` skips each time that the file is included.
  std::vector<Span> inactiveRegions(llvm::StringRef path);
  std::vector<InlayHint> inlayHints(llvm::StringRef path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether a word is spelled as a name, and is neither a keyword nor a built-in type.
bool isUsableName(llvm::StringRef word);

}  // namespace hlsl2x::editor
