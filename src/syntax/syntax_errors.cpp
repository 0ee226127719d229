// What the token reader says about a mistake, and where it goes on.
#include "syntax/messages.h"
#include "syntax/token_reader.h"

namespace hlsl2x::syntax {

using enum TokenKind;

/// The bracket that is still open, or null.
const Token* TokenReader::innermostOpening() const {
  unsigned depth = 0;
  for (const Token* at = upcoming(); at != tokens_.data();) {
    --at;
    if (isClosing(*at) || at->is(TemplateClose)) ++depth;
    if ((isOpening(*at) || at->is(TemplateOpen)) && depth-- == 0) return at;
  }
  return nullptr;
}

Report& TokenReader::reportUnexpected(llvm::StringRef expected) {
  const Token& token = current();
  if (token.is(Reserved)) return diagnostics_.report(token.location, diag::ReservedWord, token.spelling());
  if (token.is(Ellipsis))
    return diagnostics_.report(token.location, diag::NotInHlsl, "variadic functions and templates");
  if (token.is(EndOfFile)) return diagnostics_.report(token.location, diag::ExpectedAtEnd, expected);

  // A line that breaks off is at fault, not the next one.
  const Token* previous = upcoming() == tokens_.data() ? nullptr : upcoming() - 1;
  const bool wantsDeclaration = expected == "a declaration";
  if (previous && (token.flags & kStartsLine) && !wantsDeclaration && expected != "a statement" &&
      !previous->is(Semicolon))
    return diagnostics_.report(previous->location, diag::ExpectedAfter, expected, previous->spelling());

  if (token.is(LeftBracket) && (expected == "an expression" || last_->is(Equal) || last_->is(LeftParen)))
    return diagnostics_.report(token.location, diag::NotInHlsl, "lambdas");
  if (wantsDeclaration && (token.is(Constructor) || token.is(Tilde)))
    return diagnostics_.report(token.location, diag::NotInHlsl, token.is(Tilde) ? "destructors" : "constructors");
  if (wantsDeclaration && token.is(ValueName) && next_->is(LeftParen) && !token.identifier->namesValue)
    return diagnostics_.report(token.location, diag::UndefinedMacro, token.spelling());
  return diagnostics_.report(token.location, diag::ExpectedBefore, expected, token.spelling());
}

/// For an unknown word before another: whether a whole type and a name follow it, as in `EXPORT float3 shade()`.
bool TokenReader::isUndefinedMacro() {
  if (last_->is(TypeName) || last_->is(TemplateClose) || (next_->flags & kStartsLine)) return false;
  Token* type = next_;
  while (keywordOf(*type) == ModifierWord) ++type;
  return type->is(Word) && type[1].is(Word) && startsType(type);
}

void TokenReader::reportFailure(llvm::StringRef expected) {
  skippedTokens_ = true;
  // One mistake can fail several rules at the same token.
  current();
  if (std::exchange(lastFailure_, upcoming()) == upcoming()) return;
  if (upcoming() == retriedFailure_ && !diagnostics_.reports().empty() &&
      diagnostics_.reports().back().kind == &diag::Unfinished)
    diagnostics_.rewind(diagnostics_.reports().size() - 1);
  // In `f(float x { ... }` the body has been skipped as the effect state of a parameter.
  if (const Report* state = diagnostics_.reports().empty() ? nullptr : &diagnostics_.reports().back();
      expected == "')'" && last_->is(RightBrace) && state && state->kind == &diag::EffectSyntax) {
    const SourceRange brace = state->range;
    diagnostics_.rewind(diagnostics_.reports().size() - 1);
    diagnostics_.report(brace, diag::ExpectedBefore, expected, "{");
    return;
  }
  Report& report = reportUnexpected(expected);
  if (const Token* open = expected == "'}'" ? innermostOpening() : nullptr; open && open->is(LeftBrace))
    report.note(open->location, diag::ToMatch, "{");
}

void TokenReader::fail(llvm::StringRef expected) {
  reportFailure(expected);
  throw SyntaxError{};
}

const char* TokenReader::expectedToContinue() const {
  if (last_->is(Equal)) return "an expression";
  const Token* open = innermostOpening();
  if (!open || open->is(LeftBrace)) return "';'";
  return open->is(LeftParen) ? "')'" : open->is(LeftBracket) ? "']'" : "'>'";
}

void TokenReader::reportMissing(TokenKind wanted, const char* ruleExpects) {
  const Token& token = current();
  const llvm::StringRef spelling = wanted == TemplateOpen ? "<" : wanted == TemplateClose ? ">" : spellingOf(wanted);
  if (wanted == Semicolon && !editing_ && ((token.flags & kStartsLine) || token.is(RightBrace))) {
    diagnostics_.report(last_->location, diag::ExpectedAfter, "';'", last_->spelling());
    skippedTokens_ = true;
    return;
  }
  // A list of statements or declarations ends at any token that cannot start another.
  const bool endsList = wanted == RightBrace && !token.is(EndOfFile) && ruleExpects;
  const std::string expected = !spelling.empty() && !endsList ? "'" + spelling.str() + "'"
                               : ruleExpects                  ? ruleExpects
                                                              : "a name";
  if (!editing_ || !mendMissing(wanted, expected)) fail(expected);
}

void TokenReader::recover(const Token* start) {
  Token* const failure = upcoming();
  Token* const first = start == &inserted_ ? failure : tokens_.data() + (start - tokens_.data());
  // An editor's braces are balanced, so this one ends the block around a statement that has not been typed yet.
  if (editing_ && first->is(RightBrace) && scopes_.isInBlock()) return moveTo(first);
  Token* at = first;
  // A stray token that ends its line is a mistake all by itself.
  const bool isStray = at == failure && !isOpening(*at) &&
                       (isPunctuator(at->kind) || roleOf(at->kind) == TokenRole::Keyword) &&
                       (at[1].flags & kStartsLine);
  unsigned braces = 0, semicolonsInFor = 0;
  for (; !at->is(EndOfFile); ++at) {
    if (at->is(For)) semicolonsInFor = 2;
    if (at->is(LeftBrace)) ++braces;
    if (at->is(RightBrace) && braces == 0 && at >= failure && at != first) break;
    if (at->is(RightBrace) && braces != 0) --braces;
    const bool inForHeader = at->is(Semicolon) && semicolonsInFor != 0 && semicolonsInFor-- != 0;
    const bool ends = at->is(Semicolon) ? !inForHeader : at->is(RightBrace) && !at[1].is(Semicolon);
    if (isStray || (ends && braces == 0 && at >= failure && keywordOf(at[1]) != Else)) {
      ++at;
      break;
    }
  }
  if (editing_) {
    at = nextPeer(first, failure, at);
    if (at < failure) blameLineBefore(at, failure);
    drop(first, at);
  }
  moveTo(at);
  if (at->is(EndOfFile)) lastFailure_ = at;
}

}  // namespace hlsl2x::syntax
