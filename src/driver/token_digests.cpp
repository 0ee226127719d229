#include "driver/token_digests.h"

#include <array>

namespace hlsl2x::driver {
namespace {

using syntax::Token;
using syntax::TokenKind;

constexpr size_t kLeastTokensBetweenCuts = 128;

/// By kind: neither a word nor a punctuator.
constexpr auto kHasOwnText = [] {
  std::array<bool, std::size(syntax::kTokenRoles)> table = {};
  for (size_t index = 0; index < table.size(); ++index) {
    const auto kind = static_cast<TokenKind>(index);
    table[index] = kind != TokenKind::Word && !syntax::isPunctuator(kind);
  }
  return table;
}();

}  // namespace

Digest TokenDigester::digestOfRun(llvm::ArrayRef<Token> tokens) {
  if (words_.size() < tokens.size() * 2) words_.resize(tokens.size() * 2);
  uint64_t* word = words_.data();
  // Whether a token is a word cannot be foreseen, so that is decided without a branch.
  static constexpr syntax::Identifier kNoName{};
  for (const Token& token : tokens) {
    *word++ = uint64_t{token.location.id} << 32 | uint64_t{token.flags} << 8 | static_cast<uint8_t>(token.kind);
    const bool isWord = token.is(TokenKind::Word);
    const syntax::Identifier* const choices[] = {&kNoName, token.identifier};
    *word = names_[choices[isWord]->id] * uint64_t{isWord};
    if (kHasOwnText[static_cast<size_t>(token.kind)]) [[unlikely]]
      *word = llvm::xxh3_64bits(token.spelling());
    ++word;
  }
  return digestOf(llvm::ArrayRef(words_.data(), word));
}

TokenDigests TokenDigester::digest(llvm::ArrayRef<Token> tokens, const syntax::IdentifierTable& identifiers) {
  for (const syntax::Identifier* name : identifiers.all().drop_front(names_.size()))
    names_.push_back(llvm::xxh3_64bits(name->text));

  TokenDigests result;
  Digest sofar{};
  size_t digested = 0;
  int64_t depth = 0;
  bool isBalanced = true, isFunction = false;
  // The last token is an EndOfFile.
  for (size_t count = 1; count < tokens.size(); ++count) {
    const TokenKind kind = tokens[count - 1].kind;
    if (depth == 0 && kind == TokenKind::LeftBrace)
      isFunction = count > 1 && tokens[count - 2].is(TokenKind::RightParen);
    depth += (kind == TokenKind::LeftBrace ? 1 : 0) - (kind == TokenKind::RightBrace ? 1 : 0);
    if (depth > 0) continue;
    isBalanced &= depth == 0;
    const bool ends = kind == TokenKind::Semicolon || (kind == TokenKind::RightBrace && isFunction);
    if (count + 1 != tokens.size() && (!ends || count - digested < kLeastTokensBetweenCuts)) continue;
    sofar = chain(sofar, digestOfRun(tokens.slice(digested, count - digested)));
    digested = count;
    const bool isBeforeComment = (tokens[count].flags & syntax::kAfterComment) != 0;
    result.cuts.push_back({static_cast<uint32_t>(count), {sofar.low64 + (isBeforeComment ? 1 : 0), sofar.high64}});
  }
  result.whole = chain(sofar, digestOfRun(tokens.drop_front(digested)));
  if (!isBalanced || depth != 0) result.cuts.clear();
  return result;
}

}  // namespace hlsl2x::driver
