#pragma once

#include <cstdint>

#include <llvm/ADT/StringRef.h>

#include "support/one_of.h"
#include "support/source_location.h"
#include "syntax/identifier.h"

namespace hlsl2x::syntax {

enum class TokenKind : uint8_t {
  None,
#define TOKEN(id, role) id,
#include "syntax/tokens.def"
};

enum class TokenRole : uint8_t {
  Unread,    ///< The token reader has yet to classify or skip it.
  NamePart,  ///< What it makes of a word, or of the `::` between two.
  Punctuation,
  ValueOperator,  ///< An operator that only a value can follow, unlike `<` or `=`.
  OtherOperator,  ///< The rest of those that a struct may overload with one token.
  Keyword,
  PreprocessorOnly,
  Other,
};

inline constexpr TokenRole kTokenRoles[] = {
    TokenRole::Unread,
#define TOKEN(id, role) TokenRole::role,
#include "syntax/tokens.def"
};
constexpr TokenRole roleOf(TokenKind kind) { return kTokenRoles[static_cast<size_t>(kind)]; }
constexpr bool isOperator(TokenKind kind) {
  return isOneOf(roleOf(kind), TokenRole::ValueOperator, TokenRole::OtherOperator);
}
constexpr bool isPunctuator(TokenKind kind) { return roleOf(kind) == TokenRole::Punctuation || isOperator(kind); }

/// Of a punctuator or keyword; otherwise empty.
llvm::StringRef spellingOf(TokenKind kind);

enum TokenFlag : uint8_t {
  kAfterSpace = 1,
  kStartsLine = 2,
  kAfterComment = 4,
  kSpliced = 8,       ///< In a lexed file: a backslash and line end run through it.
  kNeverExpand = 16,  ///< It named a macro inside that macro's own expansion.
  kRowMajor = 32,     ///< With the next one, the state of `#pragma pack_matrix`.
  kColumnMajor = 64,  ///<
  kGlobalName = 128,  ///< The `::` before it has been skipped.
};

/// A token as the preprocessor and the parser hold it.
struct Token {
  TokenKind kind = TokenKind::None;
  uint8_t flags = 0;
  uint16_t length = 0;  ///< Of `text`; 0 if the token has an `identifier`. For a MacroParameter, its index.
  SourceLocation location;
  union {
    Identifier* identifier = nullptr;
    const char* text;
    Token* closer;  ///< Of a TemplateOpen.
  };

  bool is(TokenKind wanted) const { return kind == wanted; }
  bool isWord(llvm::StringRef word) const { return is(TokenKind::Word) && identifier->text == word; }
  /// Null unless it is a name or a keyword, before or after the token reader has classified it.
  const Identifier* word() const { return length == 0 && !is(TokenKind::TemplateOpen) ? identifier : nullptr; }
  llvm::StringRef spelling() const {
    if (is(TokenKind::TemplateOpen)) return "<";
    if (length != 0) return {text, length};
    return identifier ? identifier->text : llvm::StringRef();
  }
};

}  // namespace hlsl2x::syntax
