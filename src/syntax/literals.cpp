#include "syntax/literals.h"

#include <charconv>
#include <cstdlib>
#include <limits>
#include <string>
#include <type_traits>

#include <llvm/ADT/StringExtras.h>

#include "support/one_of.h"
#include "syntax/messages.h"

namespace hlsl2x::syntax {
namespace {

std::optional<Suffix> integerSuffix(llvm::StringRef text) {
  if (text.empty()) return Suffix::None;
  const bool isUnsigned = text.consume_front_insensitive("u") || text.consume_back_insensitive("u");
  if (text.empty()) return Suffix::Unsigned;
  if (text == "l" || text == "L") return isUnsigned ? Suffix::UnsignedLong : Suffix::Long;
  if (text == "ll" || text == "LL") return isUnsigned ? Suffix::UnsignedLongLong : Suffix::LongLong;
  return std::nullopt;
}

std::optional<Suffix> floatSuffix(llvm::StringRef text) {
  if (text.empty()) return Suffix::None;
  if (isOneOf(text, "f", "F", "f32", "F32")) return Suffix::Float;
  if (isOneOf(text, "h", "H", "f16", "F16")) return Suffix::Half;
  if (isOneOf(text, "l", "L", "f64", "F64")) return Suffix::Long;
  return std::nullopt;
}

/// What a number that is out of range becomes: zero or infinity.
double outOfRange(llvm::StringRef digits) {
  const size_t exponent = digits.find_last_of("eEpP");
  const bool tiny = exponent == llvm::StringRef::npos ? digits.ltrim('0').starts_with(".")
                                                      : digits.substr(exponent + 1).starts_with("-");
  return tiny ? 0 : std::numeric_limits<double>::infinity();
}

/// As std::from_chars, which libc++ has only for integers.
template <typename Float>
std::from_chars_result readDigits(llvm::StringRef text, bool hexadecimal, Float& value) {
#ifdef __cpp_lib_to_chars
  return std::from_chars(text.begin(), text.end(), value,
                         hexadecimal ? std::chars_format::hex : std::chars_format::general);
#else
  const std::string whole = (hexadecimal ? "0x" : "") + text.str();
  const char* digits = whole.c_str() + (whole.size() - text.size());
  char* end = nullptr;
  value = std::is_same_v<Float, float> ? std::strtof(whole.c_str(), &end) : std::strtod(whole.c_str(), &end);
  if (end <= digits) return {text.begin(), std::errc::invalid_argument};
  return {text.begin() + (end - digits), std::errc()};
#endif
}

void readFloat(const Token& token, bool hexadecimal, Expr& literal, Diagnostics& diagnostics) {
  const llvm::StringRef text = token.spelling().drop_front(hexadecimal ? 2 : 0);
  double value = 0;
  const auto [end, error] = readDigits(text, hexadecimal, value);
  if (error == std::errc::result_out_of_range) value = outOfRange(text.take_front(end - text.begin()));
  llvm::StringRef rest = text.drop_front(end - text.begin());
  const bool infinite = rest.consume_front("#INF");
  const std::optional<Suffix> suffix = floatSuffix(rest);
  if (!suffix || error == std::errc::invalid_argument) {
    diagnostics.report(token.location, diag::BadSuffix, rest, "a floating");
    return;
  }
  if (*suffix == Suffix::Float) {
    // Rounding the double again could land on the wrong float.
    float narrow = 0;
    const bool inRange = readDigits(text, hexadecimal, narrow).ec == std::errc();
    value = inRange ? narrow : static_cast<float>(value);
  }
  literal.kind = ExprKind::Float;
  literal.suffix = *suffix;
  literal.real = infinite ? std::numeric_limits<double>::infinity() : value;
}

void readCharacter(const Token& token, Expr& literal, Diagnostics& diagnostics) {
  const std::string text = unquote(token.spelling());
  if (text.size() != 1) {
    diagnostics.report(token.location, diag::BadCharacterLiteral);
    return;
  }
  literal.kind = ExprKind::Integer;
  literal.integer = static_cast<unsigned char>(text[0]);
}

/// Takes up to `most` digits off the text.
char takeCode(llvm::StringRef& text, unsigned base, unsigned most) {
  unsigned code = 0;
  for (; most != 0 && !text.empty() && llvm::hexDigitValue(text[0]) < base; --most, text = text.drop_front())
    code = code * base + llvm::hexDigitValue(text[0]);
  return static_cast<char>(code);
}

}  // namespace

void readNumber(const Token& token, Expr& literal, Diagnostics& diagnostics) {
  if (token.is(TokenKind::CharacterLiteral)) return readCharacter(token, literal, diagnostics);
  llvm::StringRef text = token.spelling();
  unsigned base = 10;
  if (text.size() > 2 && text[0] == '0' && ((text[1] | 0x20) == 'x' || (text[1] | 0x20) == 'b')) {
    base = (text[1] | 0x20) == 'x' ? 16 : 2;
    text = text.drop_front(2);
  }
  size_t count = 0;
  while (count < text.size() && (base == 16 ? llvm::isHexDigit(text[count]) : llvm::isDigit(text[count]))) ++count;
  const llvm::StringRef rest = text.drop_front(count);
  if (base != 2 && !rest.empty() && (rest[0] == '.' || (rest[0] | 0x20) == (base == 16 ? 'p' : 'e')))
    return readFloat(token, base == 16, literal, diagnostics);

  if (base == 10 && count > 1 && text[0] == '0') base = 8;
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), rest.begin(), value, static_cast<int>(base));
  const std::optional<Suffix> suffix = integerSuffix(rest);
  if (error == std::errc::result_out_of_range) {
    diagnostics.report(token.location, diag::IntegerTooLarge);
  } else if (error != std::errc() || end != rest.begin()) {
    diagnostics.report(token.location, diag::BadNumber, token.spelling());
  } else if (!suffix) {
    diagnostics.report(token.location, diag::BadSuffix, rest, "an integer");
  } else {
    literal.kind = ExprKind::Integer;
    literal.suffix = *suffix;
    literal.decimal = base == 10;
    literal.integer = value;
  }
}

std::string unquote(llvm::StringRef literal) {
  constexpr llvm::StringLiteral kLetters = "abfnrtv", kMeanings = "\a\b\f\n\r\t\v";
  std::string decoded;
  for (llvm::StringRef text = literal.drop_front().drop_back(); !text.empty();) {
    const bool escaped = text.size() > 1 && text.consume_front("\\");
    if (escaped && text.consume_front("x")) {
      decoded += takeCode(text, 16, 2);
    } else if (escaped && llvm::hexDigitValue(text[0]) < 8) {
      decoded += takeCode(text, 8, 3);
    } else {
      const size_t letter = escaped ? kLetters.find(text[0]) : llvm::StringRef::npos;
      decoded += letter == llvm::StringRef::npos ? text[0] : kMeanings[letter];
      text = text.drop_front();
    }
  }
  return decoded;
}

std::string quote(llvm::StringRef text) {
  std::string literal = "\"";
  for (const char next : text) {
    if (next == '"' || next == '\\' || next == '\n' || next == '\r') literal += '\\';
    literal += next == '\n' ? 'n' : next == '\r' ? 'r' : next;
  }
  return literal + '"';
}

}  // namespace hlsl2x::syntax
