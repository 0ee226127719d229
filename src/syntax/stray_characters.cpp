#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include "syntax/messages.h"
#include "syntax/preprocessor.h"
#include "syntax/syntax_limits.h"

namespace hlsl2x::syntax {
namespace {

/// What word processors, web pages and input methods put in place of the characters that HLSL uses.
struct LookAlike {
  uint32_t first, last;
  const char* name;
  const char* meant;
};

constexpr LookAlike kLookAlikes[] = {{0x00A0, 0x00A0, "non-breaking space", " "},
                                     {0x202F, 0x202F, "non-breaking space", " "},
                                     {0x2000, 0x200A, "typographic space", " "},
                                     {0x200B, 0x200D, "zero-width character", " "},
                                     {0x3000, 0x3000, "ideographic space", " "},
                                     {0xFEFF, 0xFEFF, "byte-order mark", " "},
                                     {0x2018, 0x2019, "smart quote", "'"},
                                     {0x201C, 0x201D, "smart quote", "\""},
                                     {0x2010, 0x2015, "typographic dash", "-"},
                                     {0x2212, 0x2212, "typographic minus sign", "-"},
                                     {0x00D7, 0x00D7, "multiplication sign", "*"},
                                     {0x037E, 0x037E, "Greek question mark", ";"},
                                     {0xFF1B, 0xFF1B, "full-width semicolon", ";"},
                                     {0xFF0C, 0xFF0C, "full-width comma", ","},
                                     {0xFF08, 0xFF08, "full-width parenthesis", "("},
                                     {0xFF09, 0xFF09, "full-width parenthesis", ")"}};

bool reportNonAscii(const Token& token, Diagnostics& diagnostics) {
  const llvm::StringRef text = token.spelling();
  const llvm::UTF8* at = text.bytes_begin();
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&at, text.bytes_end(), &code, llvm::strictConversion) != llvm::conversionOK) {
    const std::string byte = "byte 0x" + llvm::utohexstr(text.bytes_begin()[0]);
    diagnostics.report(token.location, diag::StrayCharacter,
                       text == "\xA0" ? "non-breaking space (" + byte + ")" : byte + ", which is not UTF-8,");
    return true;
  }
  const std::string number = "U+" + llvm::utohexstr(code, false, 4);
  for (const LookAlike& known : kLookAlikes) {
    if (code < known.first || code > known.last) continue;
    const bool isSpace = known.meant[0] == ' ';
    const std::string name = std::string(known.name) + " (" + number + ")";
    diagnostics.report(token.location, isSpace ? diag::UnicodeSpace : diag::StrayCharacter, name)
        .suggest(isSpace ? "" : known.meant);
    return !isSpace;
  }
  diagnostics.report(token.location, diag::StrayCharacter, "character '" + text.str() + "' (" + number + ")");
  return true;
}

}  // namespace

bool reportStray(const Token& token, Diagnostics& diagnostics) {
  if (token.is(TokenKind::TooLong)) diagnostics.fatal(token.location, diag::TokenTooLong, kMaxTokenLength);
  const llvm::StringRef text = token.spelling();
  if (text[0] == '\0') diagnostics.fatal(token.location, diag::NulCharacter);
  if (!llvm::isASCII(text[0])) return reportNonAscii(token, diagnostics);
  diagnostics.report(token.location, diag::StrayCharacter,
                     llvm::isPrint(text[0]) ? "'" + text.str() + "'" : "control character 0x" + llvm::toHex(text));
  return true;
}

}  // namespace hlsl2x::syntax
