#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "support/platform/stack.h"
#include "syntax/literals.h"
#include "syntax/messages.h"
#include "syntax/preprocessor.h"
#include "syntax/syntax_limits.h"

namespace hlsl2x::syntax {

using enum TokenKind;

namespace {

constexpr uint8_t kSpacing = kAfterSpace | kStartsLine | kAfterComment;

bool sameDefinition(const Macro& first, const Macro& second) {
  if (!first.name || first.kind != second.kind) return false;
  for (const LexedToken *a = first.name, *b = second.name; first.origin.textOf(*a) == second.origin.textOf(*b);
       ++a, ++b)
    if (a->is(EndOfLine)) return true;
  return false;
}

/// Goes to the `)` of `(a, b...)`. False if that is not what is there, and `at` is then at the fault.
bool skipParameters(const LexedToken*& at, bool& variadic) {
  if ((++at)->is(RightParen)) return true;
  for (;; ++at) {
    const bool named = at->is(Word);
    if (named) ++at;
    variadic = at->is(Ellipsis);
    if (variadic) ++at;
    if (!named && !variadic) return false;
    if (variadic || !at->is(Comma)) return at->is(RightParen);
  }
}

void setSpacing(Token& token, uint8_t flags) { token.flags = (token.flags & ~kSpacing) | (flags & kSpacing); }

}  // namespace

/// The arguments of one use of a macro, as written and, once needed, with their own macros expanded.
struct Preprocessor::Arguments {
  struct Bounds {
    uint32_t begin = 0, end = 0;
    uint32_t expandedBegin = 0, expandedEnd = 0;
    bool isExpanded = false;
    bool hasMacro = false;
  };
  TokenList written, expanded;
  llvm::SmallVector<Bounds, 8> bounds;

  llvm::ArrayRef<Token> asWritten(unsigned index) const {
    return llvm::ArrayRef(written).slice(bounds[index].begin, bounds[index].end - bounds[index].begin);
  }
};

void Preprocessor::defineBuiltinMacros() {
  static constexpr std::pair<llvm::StringLiteral, Macro::Kind> kBuiltins[] = {
      {"__LINE__", Macro::Kind::Line},
      {"__FILE__", Macro::Kind::File},
      {"__COUNTER__", Macro::Kind::Counter},
      {"__INCLUDE_LEVEL__", Macro::Kind::IncludeLevel},
      {"_Pragma", Macro::Kind::Pragma},
      {"__has_include", Macro::Kind::Query},
      {"__has_feature", Macro::Kind::Query},
      {"__has_extension", Macro::Kind::Query},
      {"__has_builtin", Macro::Kind::Query},
      {"__has_attribute", Macro::Kind::Query},
      {"__has_cpp_attribute", Macro::Kind::Query},
      {"__has_warning", Macro::Kind::Query}};
  for (const auto& [name, kind] : kBuiltins)
    unit_.identifiers.get(name, hashName(name))->macro = unit_.macros.make<Macro>(kind);
}

void Preprocessor::define() {
  OpenFile& open = files_.back();
  const LexedToken* nameToken = open.at;
  const Token word = readMacroName();
  Identifier* name = word.identifier;
  if (!name) return finishLine();
  Macro* macro = unit_.macros.make<Macro>();
  macro->origin = open.origin;
  macro->name = nameToken;
  if (open.at->is(LeftParen) && !(open.at->flags & kAfterSpace)) {
    macro->kind = Macro::Kind::Function;
    if (!skipParameters(open.at, macro->variadic)) {
      diagnostics_.report(open.origin.locationOf(*open.at), diag::ExpectedInDirective,
                          "a list of parameter names, ending in ')'");
      return finishLine();
    }
  }
  if (const Macro* previous = name->macro; previous && !sameDefinition(*previous, *macro)) {
    Report& report = diagnostics_.report(open.origin.locationOf(*nameToken), diag::MacroRedefined, name->text);
    if (previous->name) report.note(previous->origin.locationOf(*previous->name), diag::PreviousMacro);
  }
  name->macro = macro;
  note(Editing::MacroEvent::Kind::Defined, word);
  finishLine();
}

void Preprocessor::prepare(Macro& macro) {
  const LexedToken* at = macro.name + 1;
  llvm::SmallDenseMap<const Identifier*, uint16_t, 8> parameters;
  if (macro.kind == Macro::Kind::Function) {
    for (; !at->is(RightParen); ++at) {
      if (!at->is(Word) && !(at->is(Ellipsis) && !at[-1].is(Word))) continue;
      if (macro.parameterCount == UINT16_MAX) spend(kMaxTokens, macro.origin.locationOf(*at));
      parameters[at->is(Word) ? convert(macro.origin, *at).identifier : unit_.identifiers.get("__VA_ARGS__")] =
          macro.parameterCount++;
    }
    ++at;
  }
  TokenList body;
  for (; !at->is(EndOfLine); ++at) {
    Token& token = body.emplace_back(convert(macro.origin, *at));
    token.flags &= kAfterSpace;
    macro.pastes |= token.is(HashHash);
    if (const auto found = token.is(Word) ? parameters.find(token.identifier) : parameters.end();
        found != parameters.end()) {
      token.kind = MacroParameter;
      token.length = found->second;
    }
  }
  for (size_t index = 0; index < body.size(); ++index) {
    const bool last = index + 1 == body.size();
    const bool pastesNothing = body[index].is(HashHash) && (index == 0 || last);
    if (pastesNothing || (body[index].is(Hash) && macro.kind == Macro::Kind::Function &&
                          (last || !body[index + 1].is(MacroParameter)))) {
      stop(body[index].location, pastesNothing ? diag::PasteAtEdge : diag::BadStringise);
      body.clear();
    }
  }
  macro.body = unit_.macros.copy<Token>(body);
  macro.prepared = true;
}

void Preprocessor::popReplacement() {
  const Replacement& done = replacements_.back();
  done.macro->expanding = false;
  if (done.ownsBuffer) {
    spareBuffers_.push_back(std::move(busyBuffers_.back()));
    busyBuffers_.pop_back();
  }
  replacements_.pop_back();
}

Token Preprocessor::readUnexpanded() {
  while (!replacements_.empty() && replacements_.back().at == replacements_.back().end) {
    if (!replacements_.back().macro) return {EndOfFile};
    popReplacement();
  }
  Token token;
  if (replacements_.empty()) {
    token = readFromFile();
  } else {
    Replacement& top = replacements_.back();
    token = *top.at++;
    token.location.id += top.shift;
    if (token.is(Word) && token.identifier->macro && token.identifier->macro->expanding) token.flags |= kNeverExpand;
  }
  token.flags |= std::exchange(pendingFlags_, 0);
  return token;
}

Token Preprocessor::readExpanded() {
  for (;;) {
    Token token = readUnexpanded();
    if (!token.is(Word)) return token;
    if (token.identifier->macro) {
      if (!(token.flags & kNeverExpand) && expand(token)) continue;
    } else if (inCondition_ && token.identifier->text == "defined") {
      evaluateDefined(token);
    }
    return token;
  }
}

bool Preprocessor::nextIsParenthesis() {
  for (; !replacements_.empty(); popReplacement()) {
    const Replacement& top = replacements_.back();
    if (top.at != top.end) return top.at->is(LeftParen);
    if (!top.macro) return false;
  }
  return !files_.empty() && files_.back().at->is(LeftParen);
}

/// True if the name is used up, and reading goes on with what replaces it. Otherwise the token stays, or is changed.
bool Preprocessor::expand(Token& name) {
  HLSL2X_ENSURE_STACK(expand(name));
  Macro& macro = *name.identifier->macro;
  macro.used = true;
  if (!macro.name) return expandBuiltin(name, macro.kind);
  if (macro.kind == Macro::Kind::Function && !nextIsParenthesis()) return false;
  note(Editing::MacroEvent::Kind::Expanded, name);
  if (!macro.prepared) prepare(macro);
  Arguments arguments;
  if (macro.kind == Macro::Kind::Function && !readArguments(name, macro, arguments)) return true;
  spend(macro.body.size() + 2, name.location);

  if (!macro.body.empty()) {
    const SourceLocation spelled = macro.body.front().location;
    const SourceLocation start = sources_.enterMacro(macro.origin.locationOf(*macro.name), spelled,
                                                     macro.body.back().location.id - spelled.id + 1, name.location);
    if (!start) diagnostics_.fatal(name.location, diag::TooMuchSource);
    const uint32_t shift = start.id - spelled.id;
    if (macro.parameterCount == 0 && !macro.pastes) {
      replacements_.push_back({macro.body.begin(), macro.body.end(), shift, &macro, false});
    } else {
      std::vector<Token> buffer;
      if (!spareBuffers_.empty()) {
        buffer = std::move(spareBuffers_.back());
        spareBuffers_.pop_back();
        buffer.clear();
      }
      substitute(macro, arguments, shift, buffer);
      replacements_.push_back({buffer.data(), buffer.data() + buffer.size(), 0, &macro, true});
      busyBuffers_.push_back(std::move(buffer));
    }
    macro.expanding = true;
  }
  pendingFlags_ |= name.flags & kSpacing;
  return true;
}

/// At the `(` of a macro's use in a file: null if the file closes it, and otherwise the end of its line or statement.
const LexedToken* Preprocessor::endOfOpenArguments() const {
  const OpenFile& open = files_.back();
  const LexedToken* end = nullptr;
  unsigned depth = 0;
  const LexedToken* at = open.at;
  for (; !at->is(EndOfFile); ++at) {
    if (!end && at != open.at && ((at->flags & kStartsLine) || at->is(Semicolon))) end = at;
    // Only the first branch of each #if counts.
    while (at->is(DirectiveStart) && isOneOf(at->directive(), Directive::ElseIf, Directive::Else) && at->link != 0)
      at = open.first + at->link;
    if (at->is(EndOfFile)) break;
    if (at->is(LeftParen)) ++depth;
    if (at->is(RightParen) && --depth == 0) return nullptr;
  }
  return end ? end : at;
}

bool Preprocessor::readArguments(const Token& name, const Macro& macro, Arguments& arguments) {
  const LexedToken* brokenOff = editing_ && replacements_.empty() ? endOfOpenArguments() : nullptr;
  readUnexpanded();
  arguments.bounds.emplace_back();
  for (unsigned depth = 0;;) {
    Token token = brokenOff && files_.back().at == brokenOff ? Token{EndOfFile} : readUnexpanded();
    if (token.is(EndOfFile)) {
      stop(name.location, diag::UnterminatedMacroCall, name.identifier->text);
      break;
    }
    if (token.is(RightParen) && depth-- == 0) break;
    if (token.is(LeftParen)) ++depth;
    const auto count = static_cast<uint32_t>(arguments.written.size());
    if (token.is(Comma) && depth == 0 && !(macro.variadic && arguments.bounds.size() == macro.parameterCount)) {
      arguments.bounds.push_back({count, count});
      continue;
    }
    token.flags &= ~(kStartsLine | kAfterComment);
    arguments.written.push_back(token);
    arguments.bounds.back().end = count + 1;
    arguments.bounds.back().hasMacro |= token.is(Word) && token.identifier->macro;
  }
  spend(arguments.written.size(), name.location);
  if (macro.variadic && arguments.bounds.size() + 1 == macro.parameterCount) arguments.bounds.emplace_back();
  const size_t given = macro.parameterCount == 0 && arguments.written.empty() ? 0 : arguments.bounds.size();
  if (given == macro.parameterCount) return true;
  diagnostics_.report(name.location, diag::MacroArgumentCount, name.identifier->text, macro.parameterCount, given)
      .note(macro.origin.locationOf(*macro.name), diag::MacroDefinedHere, name.identifier->text);
  unit_.damaged = true;
  // An editor wants what has been typed so far.
  arguments.bounds.resize(macro.parameterCount);
  return editing_ != nullptr;
}

llvm::ArrayRef<Token> Preprocessor::expandedArgument(Arguments& arguments, unsigned index) {
  Arguments::Bounds& bounds = arguments.bounds[index];
  if (!bounds.hasMacro) return arguments.asWritten(index);
  if (!bounds.isExpanded) {
    bounds.expandedBegin = arguments.expanded.size();
    expandAlone(arguments.asWritten(index), arguments.expanded);
    bounds.expandedEnd = arguments.expanded.size();
    bounds.isExpanded = true;
  }
  return llvm::ArrayRef(arguments.expanded).slice(bounds.expandedBegin, bounds.expandedEnd - bounds.expandedBegin);
}

void Preprocessor::substitute(const Macro& macro, Arguments& arguments, uint32_t shift, std::vector<Token>& result) {
  bool leftIsEmpty = false;  // What stands before a `##` was an argument with no tokens.
  for (const Token *at = macro.body.begin(), *end = macro.body.end(); at != end; ++at) {
    const bool pasted = at->is(HashHash);
    if (pasted) ++at;
    Token single = *at;
    single.location.id += shift;
    const uint8_t spacing = single.flags;
    llvm::ArrayRef<Token> tokens = single;
    if (at->is(Hash) && macro.kind == Macro::Kind::Function) {
      single = stringise(arguments.asWritten((++at)->length), single.location);
    } else if (at->is(MacroParameter)) {
      const bool asWritten =
          (pasted || (at + 1 != end && at[1].is(HashHash))) && !options_.language.legacyMacroExpansion;
      tokens = asWritten ? arguments.asWritten(at->length) : expandedArgument(arguments, at->length);
      spend(tokens.size(), single.location);
      // GNU's `, ## __VA_ARGS__` drops the comma if there are no arguments, and pastes nothing.
      if (pasted && macro.variadic && at->length + 1 == macro.parameterCount && at[-2].is(Comma) && !result.empty()) {
        if (tokens.empty()) result.pop_back();
        leftIsEmpty = true;
      }
    }
    if (tokens.empty()) {
      leftIsEmpty |= !pasted;
      continue;
    }
    if (pasted && !leftIsEmpty && paste(result.back(), tokens.front())) {
      result.insert(result.end(), tokens.begin() + 1, tokens.end());
    } else {
      result.insert(result.end(), tokens.begin(), tokens.end());
      setSpacing(result[result.size() - tokens.size()], spacing);
    }
    leftIsEmpty = false;
  }
}

void Preprocessor::expandAlone(llvm::ArrayRef<Token> tokens, llvm::SmallVectorImpl<Token>& result) {
  if (tokens.empty()) return;
  const llvm::SaveAndRestore depth(argumentDepth_, argumentDepth_ + 1);
  if (argumentDepth_ > kMaxNesting) diagnostics_.fatal(tokens[0].location, diag::NestedTooDeeply, kMaxNesting);
  const llvm::SaveAndRestore<uint8_t> spacing(pendingFlags_, 0);
  replacements_.push_back({tokens.begin(), tokens.end(), 0, nullptr, false});
  for (Token token = readExpanded(); !token.is(EndOfFile); token = readExpanded()) result.push_back(token);
  replacements_.pop_back();
}

Token Preprocessor::makeToken(TokenKind kind, llvm::StringRef text, SourceLocation location) {
  if (text.size() > kMaxTokenLength) diagnostics_.fatal(location, diag::TokenTooLong, kMaxTokenLength);
  spend(text.size() / sizeof(Token), location);
  Token token{kind, 0, 0, location};
  if (kind == Word) {
    token.identifier = unit_.identifiers.get(text);
  } else {
    token.length = static_cast<uint16_t>(text.size());
    token.text = unit_.macros.save(text).data();
  }
  return token;
}

Token Preprocessor::stringise(llvm::ArrayRef<Token> tokens, SourceLocation location) {
  std::string text = "\"";
  for (const Token& token : tokens) {
    if (text.size() > kMaxTokenLength) break;
    if (&token != tokens.begin() && (token.flags & kAfterSpace)) text += ' ';
    if (token.is(StringLiteral) || token.is(CharacterLiteral))
      text += llvm::StringRef(quote(token.spelling())).drop_front().drop_back();
    else
      text += token.spelling();
  }
  return makeToken(StringLiteral, text + '"', location);
}

bool Preprocessor::paste(Token& left, const Token& right) {
  llvm::SmallString<64> text{left.spelling(), right.spelling()};
  const LexedToken lexed = lexOne({text.c_str(), text.size()});
  if (!lexed.is(TooLong) && lexed.length != text.size()) {
    diagnostics_.report(left.location, diag::BadPaste, text.str());
    return false;
  }
  const uint8_t spacing = left.flags;
  left = makeToken(lexed.kind, text, left.location);
  setSpacing(left, spacing);
  return true;
}

Preprocessor::TokenList Preprocessor::lexText(llvm::StringRef text, SourceLocation location) {
  TokenList tokens;
  while (!text.ltrim().empty()) {
    const bool afterSpace = text.size() != text.ltrim().size();
    text = text.ltrim();
    const LexedToken lexed = lexOne(text);
    tokens.push_back(makeToken(lexed.kind, text.take_front(lexed.length), location));
    tokens.back().flags = afterSpace ? kAfterSpace : 0;
    text = text.drop_front(lexed.length);
  }
  return tokens;
}

void Preprocessor::evaluateDefined(Token& word) {
  Token name = readUnexpanded();
  const bool parenthesised = name.is(LeftParen);
  if (parenthesised) name = readUnexpanded();
  if (!name.is(Word) || (parenthesised && !readUnexpanded().is(RightParen)))
    stop(word.location, diag::ExpectedInDirective, "'defined NAME' or 'defined(NAME)'");
  if (name.is(Word)) note(Editing::MacroEvent::Kind::Tested, name);
  Macro* macro = name.is(Word) ? name.identifier->macro : nullptr;
  if (macro) macro->used = true;
  word.kind = Number;
  word.length = 1;
  word.text = macro ? "1" : "0";
}

void Preprocessor::answerQuery(Token& name) {
  Macro shape{Macro::Kind::Function, true};
  shape.parameterCount = 1;
  Arguments arguments;
  readArguments(name, shape, arguments);
  bool answer = false;
  if (name.isWord("__has_include")) {
    const std::optional<std::string> header = headerName(arguments.written, name.location);
    answer = header && findHeader(*header);
  } else if (!arguments.written.empty() && arguments.written[0].isWord("hlsl_vk_buffer_pointer")) {
    answer = !isDirect3D(options_.target);
  }
  name = makeToken(Number, answer ? "1" : "0", name.location);
}

bool Preprocessor::expandBuiltin(Token& name, Macro::Kind kind) {
  const uint8_t spacing = name.flags;
  const auto becomeNumber = [&](size_t value) { name = makeToken(Number, std::to_string(value), name.location); };
  switch (kind) {
    case Macro::Kind::Object:
    case Macro::Kind::Function: break;
    case Macro::Kind::Line: becomeNumber(sources_.positionOf(name.location).line); break;
    case Macro::Kind::Counter: becomeNumber(counter_++); break;
    case Macro::Kind::IncludeLevel: becomeNumber(files_.empty() ? 0 : files_.size() - 1); break;
    case Macro::Kind::File:
      name = makeToken(StringLiteral, quote(sources_.positionOf(name.location).file), name.location);
      break;
    case Macro::Kind::Query:
      if (!files_.empty() && nextIsParenthesis()) answerQuery(name);
      break;
    case Macro::Kind::Pragma: {
      // Inside an argument it waits until the argument is used.
      if (argumentDepth_ != 0) break;
      const llvm::SaveAndRestore depth(argumentDepth_, 1U);
      const Token open = readExpanded(), text = readExpanded(), close = readExpanded();
      if (!open.is(LeftParen) || !text.is(StringLiteral) || !close.is(RightParen))
        diagnostics_.fatal(name.location, diag::ExpectedInDirective, "a string in parentheses after _Pragma");
      runPragma(lexText(unquote(text.spelling()), name.location));
      return true;
    }
  }
  setSpacing(name, spacing);
  return false;
}

}  // namespace hlsl2x::syntax
