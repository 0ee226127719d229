#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "editor/answers.h"
#include "syntax/lexer.h"

namespace hlsl2x::editor {

using syntax::LexedToken;
using syntax::TokenKind;

/// A file's own tokens, before any preprocessing, for what an editor can tell from them alone.
class LexedFile {
 public:
  explicit LexedFile(const SourceFile& file) : file_(file), tokens_(syntax::tokensOf(file)) {}

  /// The last is an EndOfFile.
  llvm::ArrayRef<LexedToken> tokens() const { return tokens_; }
  llvm::StringRef text() const { return file_.text(); }

  static Span spanOf(const LexedToken& token) {
    return {token.offset, token.offset + (token.is(TokenKind::DirectiveStart) ? 1 : token.length)};
  }
  llvm::StringRef textOf(const LexedToken& token) const { return text().slice(token.offset, spanOf(token).end); }

  /// The first token that starts at the offset or after it, or else the EndOfFile.
  const LexedToken* firstFrom(uint32_t offset) const;
  /// Null before the first.
  const LexedToken* before(const LexedToken* token) const { return token == tokens_.begin() ? nullptr : token - 1; }
  uint32_t endOfTokenAt(uint32_t offset) const;
  /// The word that the offset lies in or touches, or null.
  const LexedToken* wordAt(uint32_t offset) const;
  /// The `#` of the directive that holds the token, or null.
  const LexedToken* directiveOf(const LexedToken* token) const;
  /// The bracket that an opening one or a closing one pairs with, or null.
  const LexedToken* partnerOf(const LexedToken* bracket) const;
  /// Whether a word is the name of an attribute. If so, `scope` is set to what stands before its `::`.
  bool isAttributeName(const LexedToken* word, llvm::StringRef& scope) const;

  uint32_t startOfLine(uint32_t offset) const { return text().take_front(offset).rfind('\n') + 1; }
  /// After the line end, or at the end of the text.
  uint32_t startOfNextLine(uint32_t offset) const { return std::min(text().find('\n', offset), text().size() - 1) + 1; }

 private:
  bool opensAttributes(const LexedToken* bracket) const;

  const SourceFile& file_;
  llvm::ArrayRef<LexedToken> tokens_;
};

}  // namespace hlsl2x::editor
