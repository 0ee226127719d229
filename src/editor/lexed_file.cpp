#include "editor/lexed_file.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::editor {

using enum TokenKind;

const LexedToken* LexedFile::firstFrom(uint32_t offset) const {
  return llvm::partition_point(tokens_.drop_back(), [&](const LexedToken& each) { return each.offset < offset; });
}

uint32_t LexedFile::endOfTokenAt(uint32_t offset) const {
  const LexedToken* holder = before(firstFrom(offset + 1));
  return holder ? std::max(spanOf(*holder).end, offset) : offset;
}

const LexedToken* LexedFile::wordAt(uint32_t offset) const {
  for (const LexedToken* at = before(firstFrom(offset + 1)); at && spanOf(*at).end >= offset; at = before(at))
    if (at->is(Word)) return at;
  return nullptr;
}

const LexedToken* LexedFile::directiveOf(const LexedToken* token) const {
  while (token && !(token->flags & syntax::kStartsLine)) token = before(token);
  return token && token->is(DirectiveStart) ? token : nullptr;
}

const LexedToken* LexedFile::partnerOf(const LexedToken* bracket) const {
  constexpr std::pair<TokenKind, TokenKind> kPairs[] = {
      {LeftParen, RightParen}, {LeftBracket, RightBracket}, {LeftBrace, RightBrace}, {Less, Greater}};
  for (const auto& [opening, closing] : kPairs) {
    if (!bracket->is(opening) && !bracket->is(closing)) continue;
    int depth = 0;
    for (const LexedToken* at = bracket; at && !at->is(EndOfFile); at = bracket->is(opening) ? at + 1 : before(at)) {
      depth += at->is(opening) ? 1 : at->is(closing) ? -1 : 0;
      if (depth == 0) return at;
    }
  }
  return nullptr;
}

/// No operand can stand before such a bracket.
bool LexedFile::opensAttributes(const LexedToken* bracket) const {
  for (; bracket && bracket->is(LeftBracket);) {
    const LexedToken* previous = before(bracket);
    if (!previous || (bracket->flags & syntax::kStartsLine) || bracket[1].is(LeftBracket) ||
        isOneOf(previous->kind, Semicolon, LeftBrace, RightBrace, LeftParen, LeftBracket, Comma, Colon) ||
        llvm::is_contained({"else", "do", "struct"}, textOf(*previous)))
      return true;
    bracket = previous->is(RightBracket) ? partnerOf(previous) : nullptr;
  }
  return false;
}

bool LexedFile::isAttributeName(const LexedToken* word, llvm::StringRef& scope) const {
  const bool isScoped = word - tokens_.begin() >= 2 && word[-1].is(ColonColon);
  scope = isScoped ? textOf(word[-2]) : "";
  const LexedToken* previous = before(isScoped ? word - 2 : word);
  // As in `[[vk::binding(0), vk::counter_binding(1)]]`.
  // The limit keeps a long list of names from costing its length for each one.
  constexpr unsigned kMostAttributes = 8;
  for (unsigned passed = 0; previous && previous->is(Comma) && passed < kMostAttributes; ++passed) {
    do previous = before(previous);
    while (previous && previous->is(RightParen) && (previous = partnerOf(previous)));
    while (previous && isOneOf(previous->kind, Word, ColonColon)) previous = before(previous);
  }
  return opensAttributes(previous);
}

}  // namespace hlsl2x::editor
