#pragma once

#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "hlsl2x/options.h"
#include "support/diagnostics.h"
#include "syntax/editing.h"
#include "syntax/scopes.h"
#include "syntax/token.h"

namespace hlsl2x::syntax {

/// Thrown once a syntax error is reported, and caught by the statement or declaration that holds it.
struct SyntaxError {};

/// On a word, once macros no longer matter: `typename` or `template` before it has been skipped.
inline constexpr uint8_t kAfterKeyword = kNeverExpand;

/// Of a word that has not been classified yet.
inline TokenKind keywordOf(const Token& token) {
  return token.is(TokenKind::Word) ? static_cast<TokenKind>(token.identifier->keyword) : TokenKind::None;
}
inline bool isOpening(const Token& token) {
  return token.is(TokenKind::LeftParen) || token.is(TokenKind::LeftBracket) || token.is(TokenKind::LeftBrace) ||
         token.is(TokenKind::NameAttributes);
}
inline bool isClosing(const Token& token) {
  return token.is(TokenKind::RightParen) || token.is(TokenKind::RightBracket) || token.is(TokenKind::RightBrace);
}

/// Hands the parser its tokens, as the head of grammar/HlslParser.g4 describes them. A word is classified only when
/// the parser looks at it, so every declaration before it counts.
class TokenReader {
 public:
  TokenReader(std::vector<Token> tokens, Scopes& scopes, IdentifierTable& identifiers, const LanguageOptions& language,
              const SourceManager& sources, Diagnostics& diagnostics, Editing* editing);

  const Token& current() {
    if (roleOf(at_->kind) == TokenRole::Unread) classify();
    return *at_;
  }
  /// ANTLR's name for the current token's kind.
  size_t LA(int) { return static_cast<size_t>(current().kind); }
  void consume() {
    last_ = at_;
    at_ = next_++;
  }
  const Token& last() const { return *last_; }
  /// Where the current token is, without classifying it.
  const Token* position() const { return at_; }

  /// How many tokens come before the current one.
  size_t tokensRead() const { return upcoming() - tokens_.data(); }
  /// Whether this keyword stands between a token that has been read and the current one.
  bool hasReadSince(const Token& first, TokenKind keyword) const;
  void skipTo(size_t tokensRead) { moveTo(tokens_.data() + tokensRead); }

  /// Before the bases and members of a struct that stands in no other.
  void enterOutermostRecord() { unscannedRecord_ = upcoming(); }
  void noMoreUnless(TokenKind kind);
  /// After the `}` of a struct or enum, reports and supplies a missing `;` if the next line starts a declaration.
  void checkEndOfDefinition();
  /// After the body of an `if`, makes the next token ELSE_IF, `else` or NO_MORE.
  void markElse();
  /// After a declared name, tells attributes from the size of an array.
  void markAttributes() {
    if (at_->is(TokenKind::LeftBracket) && next_->is(TokenKind::LeftBracket)) at_->kind = TokenKind::NameAttributes;
  }
  /// After a declared name, finds the colons that start semantics and registers, and effect annotations.
  void markBindings();
  /// Passes to the end of the braces that the last token starts or leads to, with a warning.
  void skipEffectBlock(const char* what);
  void refuseSecondComma();
  void requireVersion(SourceLocation where, const char* what, unsigned version);

  // syntax_errors.cpp
  /// Reports that the current token is not this one. Returns only if the parser may go on as if it were there.
  void reportMissing(TokenKind wanted, const char* ruleExpects);
  [[noreturn]] void fail(llvm::StringRef expected);
  /// What is missing before a token that cannot continue something that might as well have ended.
  const char* expectedToContinue() const;
  /// Goes to the end of the statement or declaration that starts at `start`.
  void recover(const Token* start);
  bool skippedTokens() const { return skippedTokens_; }

  // mending.cpp
  bool isEditing() const { return editing_ != nullptr; }
  /// Reports that no alternative of a rule fits. Returns only for an editor, with a token supplied that one may take.
  /// `ruleExpects` is null where the rule might as well have ended, and `isAtStart` says that it has matched nothing.
  void mendChoice(const char* ruleExpects, bool isAtStart);
  /// Before a declared name. A line that breaks off there is not continued by the next declaration.
  void checkDeclaredName() {
    if (editing_ && (current().flags & kStartsLine)) [[unlikely]]
      mendDeclaredName();
  }
  /// Before a condition or the setup of a `for`. A header that is never closed does not take the next line either.
  void checkHeader() {
    if (editing_ && (at_->flags & kStartsLine)) [[unlikely]]
      mendHeader();
  }
  /// After a `;` in the header of a `for`. If that was supplied, so is the next.
  void repeatSuppliedEnd() {
    if (last_ == &inserted_ && last_->is(TokenKind::Semicolon)) insert(TokenKind::Semicolon);
  }
  /// Before a function's body: see Editing::skipsBodies.
  void passUnwantedBody() {
    if (editing_ && editing_->skipsBodies && at_->is(TokenKind::LeftBrace)) [[unlikely]]
      emptyBodyWithoutCursor();
  }
  /// If `recover` has passed the cursor, reads the operand that it ends by itself. Otherwise null.
  const Expr* readDroppedCursor(llvm::function_ref<const Expr*()> readOperand);
  std::vector<Token> takeTokens() { return std::move(tokens_); }

 private:
  struct ScannedName {
    Token* end;
    Symbol::Kind kind;
  };

  void classify();
  bool classifyKeyword();
  bool classifyDecltypeAsName();
  void classifyModifier();
  void classifyRecord(TokenKind keyword);
  void classifyName(bool isType);
  bool needsValue() const;
  ScannedName scanName(Token* at, bool isMember);
  bool mayBeMemberTemplate(const Identifier& name);
  Token* joinOperatorName(Token* keyword);
  bool startsType(Token* at);
  void markArguments(Token* open, bool needsCall);
  Token* skipAnnotations(Token* open);
  void insert(TokenKind kind);
  /// In `tokens_`, even while one is inserted.
  Token* upcoming() const { return at_ == &inserted_ ? next_ : at_; }
  const Token* innermostOpening() const;
  Report& reportUnexpected(llvm::StringRef expected);
  bool isUndefinedMacro();
  void skipCurrent() { at_ = next_++; }
  void moveTo(Token* at);
  void reportFailure(llvm::StringRef expected);
  /// Whether what is being read may have been left unfinished at the current token.
  bool isAtBreak() const;
  void supplyName();
  bool mendMissing(TokenKind wanted, llvm::StringRef expected);
  void mendDeclaredName();
  void mendHeader();
  void blameLineBefore(const Token* peer, const Token* failure);
  void emptyBodyWithoutCursor();
  /// The line nearest to the failure that is indented no further than `start`, or else `end`.
  Token* nextPeer(Token* start, const Token* failure, Token* end) const;
  void drop(Token* start, const Token* end);

  std::vector<Token> tokens_;
  Token* at_;
  Token* next_;
  const Token* last_;
  Token inserted_{TokenKind::NoMore};
  Token insertedBefore_;  ///< Is the last token while one is inserted right after another.
  Scopes& scopes_;
  IdentifierTable& identifiers_;
  const LanguageOptions& language_;
  const SourceManager& sources_;
  Diagnostics& diagnostics_;
  Editing* editing_;
  struct {
    Token* first = nullptr;
    Token* last = nullptr;
  } droppedCursor_;
  unsigned scanDepth_ = 0;
  const Token* lastFailure_ = nullptr;
  const Token* retriedFailure_ = nullptr;  ///< See `blameLineBefore`.
  bool skippedTokens_ = false;
  const Token* unscannedRecord_ = nullptr;  ///< See `mayBeMemberTemplate`.
};

}  // namespace hlsl2x::syntax
