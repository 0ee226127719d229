// How the token reader goes on through half-typed code, for an editor.
//
// Where a statement breaks off, the reader supplies an operand, the closing brackets and a `;`, so that what has been
// typed stays in the tree. Any other mistake drops the statement or declaration, up to the next line that is indented
// no further than it.
#include "syntax/editing.h"
#include "syntax/messages.h"
#include "syntax/token_reader.h"

namespace hlsl2x::syntax {

using enum TokenKind;

namespace {

bool isNameInAnyRole(const Token& token) { return isOneOf(token.kind, Word, ValueName, TypeName, Constructor); }

bool isCursor(const Token& token) { return token.word() && token.word()->text == kCursorName; }

/// A word that is read a second time may stand in another kind of place.
void forgetMeaning(Token& token) {
  if (isNameInAnyRole(token) || token.is(SemanticName)) token.kind = Word;
}

/// Whether a bracket that is open here is closed before a block, and after no more than so many `;`.
bool closesAhead(const Token* at, unsigned semicolons = 0) {
  for (unsigned depth = 0; !isOneOf(at->kind, RightBrace, EndOfFile); ++at) {
    if (at->is(Semicolon) && semicolons-- == 0) break;
    if (at->is(LeftBrace)) return at[-1].is(Equal);
    if (isOpening(*at)) ++depth;
    if (isClosing(*at) && depth-- == 0) return true;
  }
  return false;
}

/// The first token of what ends in the name at `at`, as in `lights[i].colour` or `sky::shade`.
Token* startOfOperand(Token* at, const Token* limit) {
  while (at - limit >= 2 && isOneOf(at[-1].kind, Dot, ColonColon, Qualifies)) {
    --at;
    for (unsigned depth = 0; at != limit && (depth != 0 || isClosing(at[-1]) || at[-1].is(TemplateClose));) {
      --at;
      if (isClosing(*at) || at->is(TemplateClose)) ++depth;
      if (isOpening(*at) || at->is(TemplateOpen)) --depth;
    }
    if (at != limit && (isNameInAnyRole(at[-1]) || at[-1].is(This))) --at;
  }
  return at;
}

}  // namespace

bool TokenReader::isAtBreak() const {
  if (isOneOf(at_->kind, Semicolon, LeftBrace, EndOfFile) || isClosing(*at_)) return true;
  return (at_->flags & kStartsLine) && !closesAhead(at_);
}

void TokenReader::supplyName() {
  insert(ValueName);
  inserted_.identifier = identifiers_.get(kMissingName);
}

void TokenReader::mendChoice(const char* ruleExpects, bool isAtStart) {
  const llvm::StringRef expected = ruleExpects ? ruleExpects : expectedToContinue();
  if (!editing_) fail(expected);
  const bool wantsOperand = expected == "an expression";
  const bool hasBeenTried = at_ == &inserted_ && at_->is(wantsOperand ? ValueName : Semicolon);
  if (hasBeenTried || (!wantsOperand && ((ruleExpects && isAtStart) || !isAtBreak()))) fail(expected);
  reportFailure(expected);
  if (wantsOperand)
    supplyName();
  else
    insert(Semicolon);
}

bool TokenReader::mendMissing(TokenKind wanted, llvm::StringRef expected) {
  const bool isSupplied = wanted == ValueName || (wanted == RightBrace && at_->is(EndOfFile)) ||
                          (isOneOf(wanted, Semicolon, RightParen, RightBracket, Colon) && isAtBreak());
  if (!isSupplied) return false;
  reportFailure(expected);
  if (wanted == ValueName) {
    supplyName();
    consume();
  } else if ((at_->flags & kStartsLine) && !isOneOf(at_->kind, LeftBrace, Semicolon, RightParen, EndOfFile)) {
    // The statement ends here, so that the next line is not taken for the rest of it.
    insert(Semicolon);
    if (wanted == Semicolon) consume();
  }
  return true;
}

void TokenReader::mendDeclaredName() {
  const bool startsDeclaration = (at_->is(TypeName) && !(next_->flags & kStartsLine) && !next_->is(Semicolon) &&
                                  (next_->is(Word) || next_->is(TemplateOpen)));
  if (!startsDeclaration) return;
  reportFailure("a name");
  supplyName();
}

void TokenReader::mendHeader() {
  if (closesAhead(at_, 2)) return;
  reportFailure("an expression");
  insert(Semicolon);
}

/// The failure came after a line that is now read again by itself, so the fault is that the line before is unfinished.
/// If the same token fails once more, `reportFailure` takes that back.
void TokenReader::blameLineBefore(const Token* peer, const Token* failure) {
  const auto placeOf = [&](SourceLocation location) { return sources_.outsideMacros(location).id; };
  for (std::deque<Report>& reports = diagnostics_.reports(); !reports.empty();) {
    const uint32_t place = reports.back().range.begin ? placeOf(reports.back().range.begin) : 0;
    if (place < placeOf(peer->location) || place > placeOf(failure->location)) break;
    diagnostics_.rewind(reports.size() - 1);
  }
  diagnostics_.report(peer[-1].location, diag::Unfinished, peer[-1].spelling());
  lastFailure_ = nullptr;
  retriedFailure_ = failure;
}

void TokenReader::emptyBodyWithoutCursor() {
  const Identifier* cursor = identifiers_.find(kCursorName);
  Token* at = at_;
  for (unsigned depth = 0; !at->is(EndOfFile); ++at) {
    if (at->is(Word) && at->identifier == cursor) return;
    if (at->is(LeftBrace)) ++depth;
    if (at->is(RightBrace) && --depth == 0) break;
  }
  next_ = at;
}

Token* TokenReader::nextPeer(Token* start, const Token* failure, Token* end) const {
  const uint32_t column = sources_.positionOf(start->location).column;
  Token* peer = nullptr;
  unsigned braces = 0;
  for (Token* at = start; at != end && !(peer && at > failure); ++at) {
    if (at != start && braces == 0 && (at->flags & kStartsLine) && !at->is(LeftBrace) && !isClosing(*at) &&
        at->spelling() != "else" && sources_.positionOf(at->location).column <= column)
      peer = at;
    if (at->is(LeftBrace)) ++braces;
    if (at->is(RightBrace) && braces != 0) --braces;
  }
  if (!peer) return end;
  forgetMeaning(*peer);
  return peer;
}

void TokenReader::drop(Token* start, const Token* end) {
  for (Token* at = start; at != end; ++at) {
    if (at->word()) editing_->droppedNames.insert(at->word());
    if (!droppedCursor_.last && isCursor(*at)) droppedCursor_ = {startOfOperand(at, start), at};
  }
}

const Expr* TokenReader::readDroppedCursor(llvm::function_ref<const Expr*()> readOperand) {
  const auto [first, cursor] = std::exchange(droppedCursor_, {});
  if (!cursor) return nullptr;
  Token* const resume = upcoming();
  const Token following = std::exchange(cursor[1], {Semicolon, 0, 0, cursor->location});
  forgetMeaning(*first);
  cursor->kind = Word;
  moveTo(first);
  const Expr* operand = nullptr;
  try {
    operand = readOperand();
  } catch (const SyntaxError&) {
    // What stands before the cursor is at fault too, so its type cannot be known.
  }
  cursor[1] = following;
  moveTo(resume);
  return operand;
}

}  // namespace hlsl2x::syntax
