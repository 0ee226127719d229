#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/file_cache.h"
#include "syntax/token.h"

namespace hlsl2x::syntax {

enum class Directive : uint8_t {
  Unknown,
  Empty,
  If,
  IfDefined,
  IfNotDefined,
  ElseIf,
  Else,
  EndIf,
  Define,
  Undefine,
  Include,
  Line,
  LineMarker,  ///< `# 12 "file"`, as other preprocessors write it.
  Error,
  Warning,
  Pragma,
};

/// A token as it stands in a file, which does not depend on the compile.
struct LexedToken {
  TokenKind kind;
  uint8_t flags;
  uint16_t length;  ///< For the `#` that starts a directive, its Directive instead.
  uint32_t offset;
  /// For a Word, its hash. For a conditional directive, the index of the next one of its `#if`, or else of the end of
  /// the file: skipping a block takes one step.
  uint32_t link;

  bool is(TokenKind wanted) const { return kind == wanted; }
  Directive directive() const { return static_cast<Directive>(length); }
};

/// The file's tokens, made on first use and shared by all compiles. A directive ends in EndOfLine, and the file in
/// EndOfFile. Faults become tokens too, since they are no errors in a block that is skipped.
const std::vector<LexedToken>& tokensOf(const SourceFile& file);

/// Lexes the token at the start of a text that is followed by a NUL. Only its kind, length and link are set.
LexedToken lexOne(llvm::StringRef text);

/// The text without each backslash that ends a line, and without that line end.
std::string joinLines(llvm::StringRef text);

}  // namespace hlsl2x::syntax
