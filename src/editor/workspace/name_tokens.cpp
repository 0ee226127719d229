#include "editor/workspace/name_tokens.h"

#include <llvm/ADT/STLExtras.h>

#include "support/one_of.h"
#include "syntax/lexer.h"

namespace hlsl2x::editor {
namespace {

using syntax::Directive;
using syntax::LexedToken;
using enum syntax::TokenKind;

/// The directives of one `#if` so far. The last one's branch is open.
using Chain = std::vector<const LexedToken*>;

void followConditionals(const LexedToken& token, std::vector<Chain>& open) {
  if (!token.is(DirectiveStart)) return;
  const Directive directive = token.directive();
  if (isOneOf(directive, Directive::If, Directive::IfDefined, Directive::IfNotDefined)) open.push_back({&token});
  if (open.empty()) return;
  if (isOneOf(directive, Directive::ElseIf, Directive::Else)) open.back().push_back(&token);
  if (directive == Directive::EndIf) open.pop_back();
}

llvm::StringRef textOf(const SourceFile& file, const LexedToken& token) {
  return file.text().substr(token.offset, token.length);
}

bool isNever(const SourceFile& file, const LexedToken* hash) {
  return hash->directive() == Directive::If && textOf(file, hash[2]) == "0" && hash[3].is(EndOfLine);
}

/// `name` is the macro's own, in its `#define`.
bool hasParameter(const SourceFile& file, const LexedToken* name, llvm::StringRef parameter) {
  if (!name[1].is(LeftParen) || name[1].offset != name->offset + name->length) return false;
  for (const LexedToken* token = name + 2; !token->is(RightParen) && !token->is(EndOfLine); ++token)
    if (textOf(file, *token) == parameter) return true;
  return false;
}

/// Forcing one would let the file in twice.
bool isIncludeGuard(const SourceFile& file, const Chain& chain) {
  const LexedToken* hash = chain.front();
  if (chain.size() != 1 || hash->directive() != Directive::IfNotDefined || !hash[2].is(Word) || !hash[3].is(EndOfLine))
    return false;
  return hash[4].is(DirectiveStart) && hash[4].directive() == Directive::Define && hash[6].is(Word) &&
         textOf(file, hash[6]) == textOf(file, hash[2]);
}

void addWantedMacros(const SourceFile& file, const LexedToken* hash, std::vector<std::string>& macros) {
  if (hash->directive() == Directive::IfNotDefined) return;
  for (const LexedToken* token = hash + 2; !token->is(EndOfLine) && !token->is(Bang); ++token) {
    const bool standsAlone = isOneOf(token[1].kind, EndOfLine, RightParen, AndAnd, OrOr);
    const bool isCompared = isOneOf(token[-1].kind, EqualEqual, BangEqual, Less, LessEqual, Greater, GreaterEqual);
    if (token->is(Word) && standsAlone && !isCompared) macros.push_back(textOf(file, *token).str());
  }
}

}  // namespace

std::vector<NameToken> tokensNamed(const SourceFile& file, llvm::StringRef name) {
  std::vector<NameToken> spellings;
  if (!file.text().contains(name)) return spellings;
  std::vector<Chain> open;
  const LexedToken *macro = nullptr, *previous = nullptr;
  for (const LexedToken& token : syntax::tokensOf(file)) {
    followConditionals(token, open);
    if (token.is(DirectiveStart) && token.directive() == Directive::Define && (&token)[2].is(Word)) macro = &token + 2;
    if (token.is(EndOfLine)) macro = nullptr;
    const bool isInString = token.is(StringLiteral) && textOf(file, token).drop_front().drop_back() == name;
    const bool namesDirective = previous && previous->is(DirectiveStart);
    if (isInString || (token.is(Word) && !namesDirective && textOf(file, token) == name)) {
      const bool isInBody = macro && &token > macro;
      spellings.push_back(
          {.offset = token.offset + isInString,
           .followsDot = previous && previous->is(Dot),
           .isInString = isInString,
           .isDead = llvm::any_of(open, [&](const Chain& chain) { return isNever(file, chain.back()); }),
           .isMacroParameter = isInBody && hasParameter(file, macro, name),
           .macro = isInBody ? textOf(file, *macro).str() : ""});
    }
    previous = &token;
  }
  return spellings;
}

Forcing forceBranches(const SourceFile& file, const std::string& path, uint32_t offset) {
  std::vector<Chain> open;
  for (const LexedToken& token : syntax::tokensOf(file)) {
    if (token.offset > offset) break;
    followConditionals(token, open);
  }
  Forcing forcing;
  for (const Chain& chain : open) {
    if (isIncludeGuard(file, chain)) continue;
    for (const LexedToken* hash : chain) {
      if (hash->directive() == Directive::Else) continue;
      const LexedToken* end = hash;
      while (!end->is(EndOfLine)) ++end;
      const Span span{hash[1].offset, end[-1].offset + end[-1].length};
      std::string text = std::string(hash == chain.front() ? "if " : "elif ") + (hash == chain.back() ? "1" : "0");
      if (text.size() > span.end - span.begin) continue;
      text.resize(span.end - span.begin, ' ');
      forcing.edits.push_back({.place = {path, span}, .text = std::move(text)});
      if (hash == chain.back()) addWantedMacros(file, hash, forcing.macros);
    }
  }
  return forcing;
}

}  // namespace hlsl2x::editor
