#include "syntax/token_reader.h"

#include <llvm/Support/SaveAndRestore.h>

#include "syntax/messages.h"
#include "syntax/syntax_limits.h"

namespace hlsl2x::syntax {

using enum TokenKind;

namespace {

HLSL2X_ERROR(LinearAlgebra, "shader-model",
             "'dx::linalg' belongs to the preview of shader model 6.10, which is not supported");

/// On a `<`, whose other flags no longer matter: nothing closes it.
constexpr uint8_t kNeverCloses = kNeverExpand;

/// Old shaders use these as names, so they are modifiers only before another word.
bool isAlsoName(Modifier modifier) {
  switch (modifier) {
    case Modifier::Constexpr:
    case Modifier::Precise:
    case Modifier::GloballyCoherent:
    case Modifier::ReorderCoherent:
    case Modifier::Sample:
    case Modifier::Center:
    case Modifier::Vertices:
    case Modifier::Indices:
    case Modifier::Primitives:
    case Modifier::Payload: return true;
    default: return false;
  }
}

bool alwaysTakesArguments(const Token& token) { return keywordOf(token) == StaticCast || keywordOf(token) == Template; }

/// The token after the bracket that closes this one, or the end of the file.
Token* skipBrackets(Token* at) {
  for (unsigned depth = 0; !at->is(EndOfFile); ++at) {
    if (isOpening(*at)) ++depth;
    if (isClosing(*at) && --depth == 0) return at + 1;
  }
  return at;
}

bool startsValue(const Token& token) { return token.is(Number) || (token.is(Word) && keywordOf(token) == None); }

}  // namespace

TokenReader::TokenReader(std::vector<Token> tokens, Scopes& scopes, IdentifierTable& identifiers,
                         const LanguageOptions& language, const SourceManager& sources, Diagnostics& diagnostics,
                         Editing* editing)
    : tokens_(std::move(tokens)),
      at_(tokens_.data()),
      next_(at_ + 1),
      last_(&inserted_),
      scopes_(scopes),
      identifiers_(identifiers),
      language_(language),
      sources_(sources),
      diagnostics_(diagnostics),
      editing_(editing) {}

void TokenReader::requireVersion(SourceLocation where, const char* what, unsigned version) {
  if (language_.version >= version) return;
  diagnostics_.report(where, diag::NeedsVersion, what, version == kHlsl202x ? "202x" : std::to_string(version));
}

void TokenReader::classify() {
  for (;;) {
    if (at_->is(Skipped)) {
      skipCurrent();
    } else if (at_->is(ColonColon) && next_->is(Word)) {
      next_->flags |= kGlobalName;
      skipCurrent();
    } else if (!at_->is(Word)) {
      return;
    } else if (at_->identifier->keyword == 0) {
      return classifyName(false);
    } else if (classifyKeyword()) {
      return;
    }
  }
}

/// False if the keyword has been passed over, and the next token is still to be classified.
bool TokenReader::classifyKeyword() {
  const TokenKind keyword = keywordOf(*at_);
  switch (keyword) {
    case ModifierWord: classifyModifier(); return true;
    case Struct:
    case Class:
    case Interface:
    case Enum: classifyRecord(keyword); return true;
    case RegisterWord:
    case PackOffsetWord: at_->kind = Reserved; return true;
    case OperatorWord:
      if (joinOperatorName(at_) != at_) return false;
      break;
    case Decltype:
      if (classifyDecltypeAsName()) return true;
      break;
    case StaticAssert:
      if (next_->is(LeftParen) && !at_->identifier->namesValue) break;
      classifyName(false);
      return true;
    case Typename:
      // In a template header it declares a parameter; elsewhere it says that a qualified name is a type.
      if (next_->is(Word) && !next_[1].is(ColonColon) && !next_[1].is(Qualifies) && !next_[1].is(Less) &&
          !next_[1].is(TemplateOpen))
        break;
      if (!next_->is(Word) && !next_->is(ColonColon)) break;
      skipCurrent();
      if (at_->is(ColonColon) && next_->is(Word)) {
        next_->flags |= kGlobalName;
        skipCurrent();
      }
      at_->flags |= kAfterKeyword;
      if (at_->is(Word)) classifyName(true);
      return true;
    case Template:
      if (last_->is(Dot)) {
        scanName(at_, true);
        if (at_->is(Skipped)) return false;
      }
      if (!next_->is(Less) && !next_->is(TemplateOpen)) {
        at_->kind = Instantiation;
        return true;
      }
      [[fallthrough]];
    case StaticCast:
      if (next_->is(Less)) markArguments(next_, false);
      break;
    default: break;
  }
  at_->kind = keyword;
  return true;
}

/// Where the grammar takes only a name, `decltype(x)` passes for one with a template argument: before `::`, as a
/// constructor, and as the type of a template's parameter.
bool TokenReader::classifyDecltypeAsName() {
  Token* after = next_->is(LeftParen) ? skipBrackets(next_) : nullptr;
  if (!after || !after[-1].is(RightParen)) return false;
  const bool isParameter = (last_->is(TemplateOpen) || last_->is(Comma)) && startsValue(*after);
  if (!isParameter && !after->is(ColonColon) && !after->is(LeftParen)) return false;
  next_->kind = TemplateOpen;
  next_->closer = after - 1;
  after[-1].kind = TemplateClose;
  classifyName(!after->is(ColonColon));
  return true;
}

void TokenReader::classifyModifier() {
  const auto modifier = static_cast<Modifier>(at_->identifier->modifier);
  if (isAlsoName(modifier) && (!next_->is(Word) || last_->is(Dot))) return classifyName(false);
  if ((modifier == Modifier::Unsigned || modifier == Modifier::Signed) &&
      !(next_->is(Word) && (next_->identifier->builtin || keywordOf(*next_) == Reserved))) {
    at_->identifier = identifiers_.get(modifier == Modifier::Unsigned ? "uint" : "int");
    return classifyName(true);
  }
  at_->kind = ModifierWord;
}

void TokenReader::classifyRecord(TokenKind keyword) {
  at_->kind = keyword;
  Token* after = next_;
  if (keyword == Enum && (keywordOf(*after) == Class || keywordOf(*after) == Struct)) {
    at_->kind = ScopedEnum;
    after->kind = Skipped;
    return;
  }
  // Attributes matter only where the struct is defined, so those of `struct [raypayload] P;` are passed over.
  Token* name = after;
  while (name->is(LeftBracket)) name = skipBrackets(name);
  if (name->is(Word) && name[1].is(Semicolon))
    for (; after != name; ++after) after->kind = Skipped;
  if (!after->is(Word)) return;
  after = scanName(after, false).end;
  const bool isParameter = keyword == Class &&
                           (last_->is(TemplateOpen) || last_->is(Comma) || last_->is(TemplateClose)) &&
                           (after->is(Comma) || after->is(Equal) || after->is(TemplateClose));
  // `enum E : 2;` is a bit-field without a name.
  const bool hasBase = after->is(Colon) && !after[1].is(Number);
  if (!isParameter && !after->is(LeftBrace) && !hasBase) at_->kind = Elaborated;
}

void TokenReader::classifyName(bool isType) {
  const Identifier& word = *at_->identifier;
  // After a function's parameters, an arrow starts its result.
  const bool isMember = last_->is(Dot) || (last_->is(Arrow) && last_ != tokens_.data() &&
                                           !isOneOf(last_[-1].kind, RightParen, ModifierWord));
  // A line that breaks off at a dot is not continued by the next declaration.
  if (isMember && (at_->flags & kStartsLine) && next_->is(Word)) {
    at_->kind = TypeName;
    return;
  }
  // Most names are plain values, with nothing around them that could say otherwise.
  const bool standsAlone = !isOneOf(roleOf(next_->kind), TokenRole::Unread, TokenRole::NamePart) && !next_->is(Less) &&
                           !next_->is(TemplateOpen);
  if (last_->is(Qualifies) ||
      (standsAlone && !isType && (isMember || (word.namesValue && !word.inScopes && !word.builtin)))) {
    at_->kind = ValueName;
    return;
  }
  const auto [end, kind] = scanName(at_, isMember);
  // A method may use a field that follows it, and that has a type's name.
  isType |= kind == Symbol::Kind::Type && !(end == next_ && !end->is(LeftParen) && needsValue());
  if (!isType && kind == Symbol::Kind::Unknown && end == next_ && end->is(Word) && isUndefinedMacro()) {
    diagnostics_.report(at_->location, diag::UndefinedMacro, word.text);
    skippedTokens_ = true;
    skipCurrent();
    return classify();
  }
  // A name that is not known to be a type is taken for one where nothing else could stand: `T x` and `(T)x`.
  if (!isType && end->is(Word)) isType = kind == Symbol::Kind::Unknown || !(end->flags & kStartsLine);
  if (!isType && kind == Symbol::Kind::Unknown && last_->is(LeftParen) && end->is(RightParen) && startsValue(end[1]))
    isType = last_ != tokens_.data() && (last_[-1].is(Return) || isPunctuator(last_[-1].kind));
  at_->kind = !isType || isMember ? ValueName : end->is(LeftParen) ? Constructor : TypeName;
}

/// Whether the tokens around the current one rule out a type.
bool TokenReader::needsValue() const {
  if (next_->is(Dot)) return true;
  if (last_->is(Equal)) return scopes_.isInBlock() && last_ - tokens_.data() >= 2 && !last_[-2].is(Using);
  return last_->is(Return) || roleOf(last_->kind) == TokenRole::ValueOperator;
}

/// Marks the `::` and angle brackets of the name that starts here, and finds what it means.
TokenReader::ScannedName TokenReader::scanName(Token* at, bool isMember) {
  const llvm::SaveAndRestore depth(scanDepth_, scanDepth_ + 1);
  if (scanDepth_ > kMaxNesting) diagnostics_.fatal(at->location, diag::NestedTooDeeply, kMaxNesting);
  Symbol symbol;
  for (const Identifier* qualifier = nullptr;; ++at) {
    const bool saysTemplate = (qualifier || isMember) && keywordOf(*at) == Template && at[1].is(Word);
    if (saysTemplate) {
      at->kind = Skipped;
      at[1].flags |= kAfterKeyword;
    }
    while (at->is(Skipped)) ++at;
    if (keywordOf(*at) == OperatorWord) at = joinOperatorName(at);
    const Identifier* name = at->identifier;
    const bool qualifies = at[1].is(ColonColon) || at[1].is(Qualifies);
    if (qualifier && name->builtin.inVk && qualifier->text == "vk")
      symbol = {Symbol::Kind::Type, true};
    else if (qualifier)
      symbol = scopes_.findIn(symbol.members, name);
    else if (!isMember || qualifies)
      symbol = at->flags & kGlobalName ? scopes_.findGlobal(name) : scopes_.find(name, qualifies);
    if (qualifier && symbol.kind == Symbol::Kind::Unknown && name->text == "linalg" && qualifier->text == "dx")
      diagnostics_.fatal(at->location, LinearAlgebra);

    ++at;
    if (at->is(Less) && !(at->flags & kNeverCloses)) {
      if (saysTemplate || symbol.isTemplate || alwaysTakesArguments(at[-1]) || startsType(at + 1))
        markArguments(at, false);
      else if (symbol.kind == Symbol::Kind::Unknown && mayBeMemberTemplate(*name))
        markArguments(at, true);
    }
    if (at->is(TemplateOpen)) at = at->closer + 1;
    if (!(at->is(ColonColon) || at->is(Qualifies)) || !(at[1].is(Word) || at[1].is(Skipped))) return {at, symbol.kind};
    at->kind = Qualifies;
    qualifier = name;
  }
}

/// A method may call a member template that its struct declares further down, so the first unknown name scans the
/// struct.
bool TokenReader::mayBeMemberTemplate(const Identifier& name) {
  if (name.namesMemberTemplate || !unscannedRecord_ || !scopes_.isInRecord()) return name.namesMemberTemplate;
  unsigned depth = 0;
  bool inHeader = false;
  for (const Token* at = std::exchange(unscannedRecord_, nullptr); !at->is(EndOfFile); ++at) {
    if (at->is(LeftBrace)) ++depth;
    if (at->is(RightBrace) && depth-- <= 1) break;
    inHeader = keywordOf(*at) == Template || (inHeader && !at->is(LeftBrace) && !at->is(Semicolon));
    if (inHeader && at->is(Word) && at[1].is(LeftParen)) at->identifier->namesMemberTemplate = true;
  }
  return name.namesMemberTemplate;
}

/// Makes one word of `operator` and the operator after it, in place of their last token.
Token* TokenReader::joinOperatorName(Token* keyword) {
  const Token& first = keyword[1];
  const bool isPair = (first.is(LeftParen) && keyword[2].is(RightParen)) || first.is(GreaterJoined) ||
                      (first.is(LeftBracket) && keyword[2].is(RightBracket));
  if (!isPair && !isOperator(first.kind)) return keyword;
  requireVersion(keyword->location, "overloaded operators", kHlsl2021);
  Token* last = keyword + (isPair ? 2 : 1);
  Token joined = *keyword;
  joined.identifier = identifiers_.get(("operator" + first.spelling() + (isPair ? last->spelling() : "")).str());
  for (; keyword != last; ++keyword) keyword->kind = Skipped;
  *last = joined;
  return last;
}

bool TokenReader::startsType(Token* at) {
  if (!at->is(Word)) return false;
  const Identifier& word = *at->identifier;
  const TokenKind keyword = keywordOf(*at);
  if (keyword == ModifierWord) return !isAlsoName(static_cast<Modifier>(word.modifier));
  if (keyword != None) return keyword == Typename || keyword == Decltype || keyword == Struct;
  if (!word.builtin && !word.inScopes && word.text != "vk") return false;
  const auto [end, kind] = scanName(at, false);
  return kind == Symbol::Kind::Type && !end->is(LeftParen);
}

/// Marks this `<` and its `>` as template brackets, if there is such a `>`, and a `(` after it where `needsCall`.
void TokenReader::markArguments(Token* open, bool needsCall) {
  unsigned depth = 0;
  for (Token* at = open + 1; !at->is(Semicolon) && !at->is(LeftBrace) && !at->is(EndOfFile);) {
    if (at->is(Word) && keywordOf(*at) == None) {
      at = scanName(at, at[-1].is(Dot)).end;
      continue;
    }
    if (alwaysTakesArguments(*at) && at[1].is(Less)) at = scanName(at, false).end - 1;
    if (depth == 0 && (at->is(Greater) || at->is(GreaterJoined))) {
      if (needsCall && !at[1].is(LeftParen)) break;
      at->kind = TemplateClose;
      open->kind = TemplateOpen;
      open->closer = at;
      return;
    }
    if (isOpening(*at)) ++depth;
    if (isClosing(*at) && depth-- == 0) break;
    ++at;
  }
  open->flags |= kNeverCloses;
}

void TokenReader::insert(TokenKind kind) {
  if (last_ == &inserted_) last_ = &(insertedBefore_ = inserted_);
  inserted_ = {kind, 0, 0, last_->location};
  next_ = upcoming();
  at_ = &inserted_;
}

void TokenReader::moveTo(Token* at) {
  at_ = at;
  next_ = at + 1;
  if (at != tokens_.data()) last_ = at - 1;
}

bool TokenReader::hasReadSince(const Token& first, TokenKind keyword) const {
  const auto isKeyword = [&](const Token& token) {
    return token.word() && token.word()->keyword == static_cast<uint8_t>(keyword);
  };
  return &first != &inserted_ && std::any_of(&first, static_cast<const Token*>(upcoming()), isKeyword);
}

void TokenReader::noMoreUnless(TokenKind kind) {
  if (!at_->is(kind)) insert(NoMore);
}

void TokenReader::checkEndOfDefinition() {
  const bool startsAnother = at_->is(Word) ? next_->is(Word) || next_->is(Less) : at_->is(LeftBracket);
  if (!startsAnother || !(at_->flags & kStartsLine)) return;
  diagnostics_.report(last_->location, diag::ExpectedAfter, "';'", "}");
  insert(Semicolon);
}

void TokenReader::markElse() {
  if (keywordOf(*at_) == Else) at_->kind = Else;
  if (!at_->is(Else) || keywordOf(*next_) != If) return noMoreUnless(Else);
  skipCurrent();
  at_->kind = ElseIf;
}

/// `< string name = "x"; >`, which becomes one token.
Token* TokenReader::skipAnnotations(Token* open) {
  Token* close = open + 1;
  for (; !close->is(Greater) || (close != open + 1 && !close[-1].is(Semicolon)); ++close)
    if (close->is(EndOfFile)) return nullptr;
  diagnostics_.report(open->location, diag::EffectSyntax, "annotations");
  for (; open != close; ++open) open->kind = Skipped;
  close->kind = EffectAnnotations;
  return close + 1;
}

void TokenReader::markBindings() {
  for (Token* at = at_; at;) {
    if (at->is(Less)) {
      at = skipAnnotations(at);
      continue;
    }
    if (!at->is(Colon) || !at[1].is(Word) || keywordOf(at[1]) == SizeOf) return;
    at->kind = BindingColon;
    Token& word = at[1];
    at += 2;
    const TokenKind keyword = keywordOf(word);
    if (keyword == RegisterWord || keyword == PackOffsetWord)
      word.kind = keyword;
    else
      word.kind = at->is(LeftParen) && (word.isWord("read") || word.isWord("write")) ? ReadOrWrite : SemanticName;
    if (!word.is(SemanticName) && at->is(LeftParen)) at = skipBrackets(at);
  }
}

void TokenReader::skipEffectBlock(const char* what) {
  diagnostics_.report(last_->location, diag::EffectSyntax, what);
  Token* open = last_->is(LeftBrace) ? at_ - 1 : at_;
  if (open->is(Word)) ++open;
  if (Token* after = open->is(Less) ? skipAnnotations(open) : nullptr) open = after;
  if (!open->is(LeftBrace)) fail("'{'");
  moveTo(skipBrackets(open));
}

void TokenReader::refuseSecondComma() {
  if (at_->is(Comma)) fail("an item");
}

}  // namespace hlsl2x::syntax
