#include "syntax/lexer.h"

#include <array>
#include <bit>
#include <cstring>

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Endian.h>

#include "syntax/syntax_limits.h"

namespace hlsl2x::syntax {
namespace {

using enum TokenKind;

constexpr auto kIsWordByte = [] {
  std::array<bool, 256> table = {};
  for (unsigned c = 0; c < 128; ++c)
    table[c] = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$';
  return table;
}();

bool isWordByte(char c) { return kIsWordByte[static_cast<unsigned char>(c)]; }

/// How many of eight bytes, from the lowest on, belong to a word. A loop over them would mispredict at every word's
/// end.
unsigned countWordBytes(uint64_t bytes) {
  constexpr uint64_t kEach = 0x0101010101010101, kTopBits = 0x80 * kEach;
  const auto within = [](uint64_t ascii, unsigned first, unsigned last) {
    return (ascii + (0x80 - first) * kEach) & ~(ascii + (0x7F - last) * kEach);
  };
  const uint64_t ascii = bytes & ~kTopBits;
  const uint64_t inWord = within(ascii | 0x20 * kEach, 'a', 'z') | within(ascii, '0', '9') | within(ascii, '_', '_') |
                          within(ascii, '$', '$');
  return std::countr_zero((~inWord | bytes) & kTopBits) / 8;
}

/// Also gives the word's `hashName`.
LLVM_ATTRIBUTE_ALWAYS_INLINE const char* endOfWord(const char* const first, const char* end, uint32_t& hash) {
  const char* at = first;
  for (hash = 0; end - at >= 8; at += 8) {
    const uint64_t bytes = llvm::support::endian::read64le(at);
    const unsigned count = countWordBytes(bytes);
    if (count < 8) {
      hash = hashStep(hash, bytes & ((uint64_t{1} << count * 8) - 1));
      return at + count;
    }
    hash = hashStep(hash, bytes);
  }
  while (isWordByte(*at)) ++at;
  hash = hashName({first, at});
  return at;
}

/// The length of the UTF-8 for a letter outside ASCII at this place, or 0. Symbols and punctuation stay strays.
size_t foreignLetterLength(const char* at, const char* end) {
  // Latin, Greek around its question mark, the other alphabets, kana, and the Chinese and Korean characters.
  constexpr std::pair<llvm::UTF32, llvm::UTF32> kLetters[] = {{0xC0, 0xD6},    {0xD8, 0xF6},     {0xF8, 0x37D},
                                                              {0x386, 0x1FFF}, {0x3041, 0x30FF}, {0x3105, 0xD7A3}};
  const auto* first = reinterpret_cast<const llvm::UTF8*>(at);
  const llvm::UTF8* last = first;
  llvm::UTF32 code = 0;
  if (llvm::isASCII(*at) ||
      llvm::convertUTF8Sequence(&last, first + (end - at), &code, llvm::strictConversion) != llvm::conversionOK)
    return 0;
  const auto holdsCode = [&](const auto& range) { return code >= range.first && code <= range.second; };
  return llvm::any_of(kLetters, holdsCode) ? last - first : 0;
}

/// What a token is, where its first byte alone says so.
constexpr auto kCommonTokens = [] {
  std::array<TokenKind, 256> table = {};
  for (unsigned c = 0; c < 128; ++c)
    if (kIsWordByte[c] && (c < '0' || c > '9')) table[c] = Word;
  constexpr std::string_view kSingles = "()[]{};,";
  for (size_t index = 0; index < kSingles.size(); ++index)
    table[kSingles[index]] = static_cast<TokenKind>(static_cast<size_t>(LeftParen) + index);
  return table;
}();

/// The length of a backslash and line end at this place, or 0. Spaces may stand between the two.
size_t spliceLength(const char* at) {
  if (*at != '\\') return 0;
  const char* end = at + 1;
  while (*end == ' ' || *end == '\t' || *end == '\r') ++end;
  return *end == '\n' ? end + 1 - at : 0;
}

/// HLSL lets a swizzle follow a number, as in `1.xxx` and `1.0.rr`, and writes infinity as `1.#INF`.
const char* endOfNumber(const char* at) {
  const bool hexadecimal = at[0] == '0' && (at[1] | 0x20) == 'x';
  bool hasPoint = false;
  for (;; ++at) {
    if (*at == '.') {
      if (hasPoint || at[1] == 'x' || at[1] == 'r') return at;
      hasPoint = true;
    } else if (*at == '+' || *at == '-') {
      if ((at[-1] | 0x20) != (hexadecimal ? 'p' : 'e')) return at;
    } else if (!isWordByte(*at) && !(*at == '#' && at[1] == 'I')) {
      return at;
    }
  }
}

/// Null if the line ends first.
const char* endOfQuoted(const char* at, const char* end) {
  const char quote = *at++;
  while (at < end && *at != '\n') {
    if (*at == quote) return at + 1;
    at += *at == '\\' ? std::max<size_t>(spliceLength(at), 2) : 1;
  }
  return nullptr;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE TokenKind scanPunctuator(const char*& at) {
  const auto take = [&](char wanted) { return *at == wanted && (++at, true); };
  switch (*at++) {
    case '(': return LeftParen;
    case ')': return RightParen;
    case '[': return LeftBracket;
    case ']': return RightBracket;
    case '{': return LeftBrace;
    case '}': return RightBrace;
    case ';': return Semicolon;
    case ',': return Comma;
    case '?': return Question;
    case '~': return Tilde;
    case ':': return take(':') ? ColonColon : Colon;
    case '#': return take('#') ? HashHash : Hash;
    case '.': return at[0] == '.' && at[1] == '.' ? (at += 2, Ellipsis) : Dot;
    case '+': return take('+') ? PlusPlus : take('=') ? PlusEqual : Plus;
    case '-': return take('-') ? MinusMinus : take('=') ? MinusEqual : take('>') ? Arrow : Minus;
    case '*': return take('=') ? StarEqual : Star;
    case '/': return take('=') ? SlashEqual : Slash;
    case '%': return take('=') ? PercentEqual : Percent;
    case '^': return take('=') ? CaretEqual : Caret;
    case '!': return take('=') ? BangEqual : Bang;
    case '=': return take('=') ? EqualEqual : Equal;
    case '&': return take('&') ? AndAnd : take('=') ? AmpersandEqual : Ampersand;
    case '|': return take('|') ? OrOr : take('=') ? BarEqual : Bar;
    case '<': return take('<') ? (take('=') ? ShiftLeftEqual : ShiftLeft) : take('=') ? LessEqual : Less;
    case '>': return take('>') ? (take('=') ? ShiftRightEqual : ShiftRight) : take('=') ? GreaterEqual : Greater;
    default:
      if (!llvm::isASCII(at[-1]))
        while ((*at & 0xC0) == 0x80) ++at;
      return Stray;
  }
}

LLVM_ATTRIBUTE_ALWAYS_INLINE TokenKind scan(const char*& at, const char* end, uint32_t& hash) {
  if (llvm::isDigit(*at) || (*at == '.' && llvm::isDigit(at[1]))) {
    at = endOfNumber(at);
    return Number;
  }
  if (isWordByte(*at) || (!llvm::isASCII(*at) && foreignLetterLength(at, end) != 0)) {
    const char* const first = at;
    while (const size_t length = isWordByte(*at) ? 1 : foreignLetterLength(at, end)) at += length;
    hash = hashName({first, at});
    return Word;
  }
  if (*at != '"' && *at != '\'') return scanPunctuator(at);
  const bool isString = *at == '"';
  const char* closed = endOfQuoted(at, end);
  at = closed ? closed : at + 1;
  if (isString) return closed ? StringLiteral : OpenString;
  return closed ? CharacterLiteral : Stray;
}

Directive directiveNamed(llvm::StringRef name) {
  return llvm::StringSwitch<Directive>(name)
      .Case("define", Directive::Define)
      .Case("if", Directive::If)
      .Case("endif", Directive::EndIf)
      .Case("ifdef", Directive::IfDefined)
      .Case("ifndef", Directive::IfNotDefined)
      .Case("elif", Directive::ElseIf)
      .Case("else", Directive::Else)
      .Case("undef", Directive::Undefine)
      .Case("include", Directive::Include)
      .Case("line", Directive::Line)
      .Case("error", Directive::Error)
      .Case("warning", Directive::Warning)
      .Case("pragma", Directive::Pragma)
      .Default(Directive::Unknown);
}

class Lexer {
 public:
  explicit Lexer(llvm::StringRef text) : begin_(text.begin()), end_(text.end()) {
    tokens_.reserve(std::min(text.size() / 4, kMaxTokens) + 4);
  }

  std::vector<LexedToken> run() {
    const char* at = begin_;
    uint8_t flags = kStartsLine;
    // The preprocessor refuses a file that is cut short by the limit.
    while (tokens_.size() <= kMaxTokens) {
      // One space is passed without a branch.
      const bool isSpace = *at == ' ';
      flags |= isSpace ? kAfterSpace : 0;
      at += isSpace ? 1 : 0;
      if (const char* next = lexCommonToken(at, flags)) {
        at = next;
        flags = 0;
        continue;
      }
      if (static_cast<unsigned char>(*at) <= ' ' || *at == '/' || *at == '\\') {
        if (at == end_) break;
        if (const char* next = skipSpace(at, flags); next != at) {
          at = next;
          continue;
        }
      }
      at = lexToken(at, flags);
      flags = 0;
    }
    endLine(at);
    for (const uint32_t open : conditionals_) tokens_[open].link = tokens_.size();
    add(EndOfFile, flags, at, at);
    return std::move(tokens_);
  }

 private:
  static constexpr size_t kNoDirective = ~size_t{0};
  /// Ends a text file under DOS.
  static constexpr char kControlZ = '\x1A';

  LLVM_ATTRIBUTE_ALWAYS_INLINE void add(TokenKind kind, uint8_t flags, const char* first, const char* last,
                                        uint32_t hash = 0) {
    const size_t length = last - first;
    tokens_.push_back({length > kMaxTokenLength ? TooLong : kind, flags, static_cast<uint16_t>(length),
                       static_cast<uint32_t>(first - begin_), hash});
  }

  /// Passes one space, line end, splice or comment, if there is one here.
  LLVM_ATTRIBUTE_ALWAYS_INLINE const char* skipSpace(const char* at, uint8_t& flags) {
    switch (*at) {
      case '\n':
        endLine(at);
        flags |= kStartsLine;
        [[fallthrough]];
      case ' ':
      case '\t':
      case '\r':
      case '\f':
      case '\v':
      case kControlZ:
        flags |= kAfterSpace;
        do ++at;
        while (*at == ' ' || *at == '\t');
        return at;
      case '\\': return at + spliceLength(at);
      case '/':
        if (at[1] != '/' && at[1] != '*') return at;
        flags |= kAfterSpace | kAfterComment;
        return at[1] == '/' ? endOfLineComment(at) : endOfBlockComment(at);
      default: return at;
    }
  }

  const char* find(const char* from, char wanted) const {
    const void* found = std::memchr(from, wanted, end_ - from);
    return found ? static_cast<const char*>(found) : end_;
  }

  const char* endOfLineComment(const char* at) const {
    for (;; ++at) {
      at = find(at, '\n');
      const char* last = at - 1;
      while (*last == '\r' || *last == ' ' || *last == '\t') --last;
      // After a byte outside ASCII, a backslash is the second half of a Shift-JIS character.
      if (at == end_ || *last != '\\' || !llvm::isASCII(last[-1])) return at;
    }
  }

  const char* endOfBlockComment(const char* start) {
    for (const char* at = std::min(start + 3, end_); (at = find(at, '/')) != end_; ++at)
      if (at[-1] == '*') return at + 1;
    add(OpenComment, 0, start, start + 2);
    return end_;
  }

  /// Words and single punctuators are most of any file, and need none of the other checks. Null for anything else.
  LLVM_ATTRIBUTE_ALWAYS_INLINE const char* lexCommonToken(const char* first, uint8_t flags) {
    const TokenKind kind = kCommonTokens[static_cast<unsigned char>(*first)];
    if (kind == None) return nullptr;
    const char* last = first + 1;
    uint32_t hash = 0;
    if (kind == Word) {
      last = endOfWord(first, end_, hash);
      if (*last == '\\' || !llvm::isASCII(*last)) return nullptr;
    }
    add(kind, flags, first, last, hash);
    return last;
  }

  const char* lexToken(const char* first, uint8_t flags) {
    if (directive_ != kNoDirective)
      if (const char* last = lexHeaderName(first, flags)) return last;
    const char* last = first;
    uint32_t hash = 0;
    TokenKind kind = scan(last, end_, hash);
    if (*last == '\\' && spliceLength(last) != 0) [[unlikely]]
      return lexSpliced(first, flags);
    if (kind == Hash && (flags & kStartsLine)) {
      kind = DirectiveStart;
      directive_ = tokens_.size();
    }
    if (kind == StringLiteral && std::memchr(first, '\n', last - first)) flags |= kSpliced;
    add(kind, flags, first, last, hash);
    return last;
  }

  /// A token that touches a splice, and so may go on in the next line.
  const char* lexSpliced(const char* first, uint8_t flags) {
    constexpr size_t kLookAhead = 256;
    const char* plain = first;
    uint32_t ignored = 0;
    scan(plain, end_, ignored);
    const char* limit = plain + std::min<size_t>(end_ - plain, kLookAhead);
    const LexedToken token = lexOne(joinLines({first, static_cast<size_t>(limit - first)}));
    const char* last = first;
    for (size_t count = 0; count < token.length && last < limit; ++count, ++last)
      while (const size_t length = spliceLength(last)) last += length;
    const bool startsDirective = token.is(Hash) && (flags & kStartsLine);
    if (startsDirective) directive_ = tokens_.size();
    add(startsDirective ? DirectiveStart : token.kind, flags | kSpliced, first, std::min(last, end_), token.link);
    return std::min(last, end_);
  }

  /// After `#include`, backslashes and slashes inside quotes or angle brackets are part of the name.
  const char* lexHeaderName(const char* first, uint8_t flags) {
    if ((*first != '"' && *first != '<') || tokens_.size() != directive_ + 2 || textOf(tokens_.back()) != "include")
      return nullptr;
    const char* last = first + 1;
    while (last != end_ && *last != '\n' && *last != (*first == '<' ? '>' : '"')) ++last;
    if (last == end_ || *last == '\n') return nullptr;
    add(HeaderName, flags, first, last + 1);
    return last + 1;
  }

  llvm::StringRef textOf(const LexedToken& token) const { return {begin_ + token.offset, token.length}; }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void endLine(const char* at) {
    if (directive_ != kNoDirective) endDirective(at);
  }

  void endDirective(const char* at) {
    add(EndOfLine, 0, at, at);
    const LexedToken& name = tokens_[directive_ + 1];
    Directive directive = name.is(Number) ? Directive::LineMarker : Directive::Empty;
    if (!name.is(Number) && !name.is(EndOfLine))
      directive = name.flags & kSpliced ? directiveNamed(joinLines(textOf(name))) : directiveNamed(textOf(name));
    tokens_[directive_].length = static_cast<uint16_t>(directive);

    if (directive >= Directive::ElseIf && directive <= Directive::EndIf && !conditionals_.empty())
      tokens_[conditionals_.pop_back_val()].link = directive_;
    if (directive >= Directive::If && directive <= Directive::Else) conditionals_.push_back(directive_);
    directive_ = kNoDirective;
  }

  const char* const begin_;
  const char* const end_;
  std::vector<LexedToken> tokens_;
  size_t directive_ = kNoDirective;  ///< The index of the `#` that starts this line.
  llvm::SmallVector<uint32_t, 16> conditionals_;
};

}  // namespace

const std::vector<LexedToken>& tokensOf(const SourceFile& file) {
  return *static_cast<const std::vector<LexedToken>*>(
      file.tokens([&] { return std::make_shared<const std::vector<LexedToken>>(Lexer(file.text()).run()); }));
}

LexedToken lexOne(llvm::StringRef text) {
  const char* last = text.begin();
  uint32_t hash = 0;
  const TokenKind kind = scan(last, text.end(), hash);
  const size_t length = last - text.begin();
  return {length > kMaxTokenLength ? TooLong : kind, 0, static_cast<uint16_t>(length), 0, hash};
}

std::string joinLines(llvm::StringRef text) {
  std::string joined;
  for (const char* at = text.begin(); at < text.end();) {
    if (const size_t length = spliceLength(at))
      at += length;
    else
      joined += *at++;
  }
  return joined;
}

}  // namespace hlsl2x::syntax
