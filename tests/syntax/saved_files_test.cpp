// Files as people save them give the same output as clean ones, or a message that names the cause.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/support/compile.h"

namespace hlsl2x {
namespace {

using testing::HasSubstr;

constexpr const char* kArguments = "-T ps_6_0 --target glsl";
constexpr llvm::StringLiteral kShader = R"(#define HALF(x) \
  (x * 0.5)
float4 main(float4 colour : COLOR) : SV_Target {
  // NOTE
  return HALF(colour);
}
)";

std::string replaced(llvm::StringRef from, llvm::StringRef to) { return llvm::join(llvm::split(kShader, from), to); }

std::string utf16(bool bigEndian, bool marked = true) {
  std::string bytes = !marked ? "" : bigEndian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char next : replaced("\n", "\r\n")) bytes += bigEndian ? std::string{'\0', next} : std::string{next, '\0'};
  return bytes;
}

std::string messages(const std::string& text) { return formatDiagnostics(test::compile(text, kArguments).diagnostics); }

TEST(SavedFiles, GiveTheSameOutput) {
  const std::string clean = test::compileOrThrow(kShader, kArguments);
  for (const std::string& variant : {"\xEF\xBB\xBF" + kShader.str(), utf16(false), utf16(true), replaced("\n", "\r\n"),
                                     replaced("\n", "\r"), replaced("\\\n", "\\  \n"), kShader.rtrim().str(),
                                     replaced(" ", "\t"), kShader.str() + "\x1A", replaced("NOTE", "caf\xE9"),
                                     // Shift-JIS, ending in a character whose second byte is a backslash.
                                     replaced("NOTE", "\x89\xC2\x94\x5C")}) {
    const Result result = test::compile(variant, kArguments);
    EXPECT_EQ(result.output, clean) << testing::PrintToString(variant);
    EXPECT_EQ(formatDiagnostics(result.diagnostics), "");
  }
}

TEST(SavedFiles, HaveTheirOddCharactersNamed) {
  EXPECT_THAT(messages(replaced("return ", "return\xC2\xA0")), HasSubstr("5:9: warning: treating non-breaking space"));
  EXPECT_THAT(messages(replaced("return ", "return\xA0")), HasSubstr("non-breaking space (byte 0xA0)"));
  EXPECT_THAT(messages(replaced("HALF(colour)", "\xE2\x80\x9Cx\xE2\x80\x9D")), HasSubstr("smart quote (U+201C)"));
  EXPECT_THAT(messages(replaced("x *", "x \xE2\x88\x92")), HasSubstr("minus sign (U+2212)"));
  EXPECT_THAT(messages(utf16(false, false)), HasSubstr("UTF-16 text needs a byte-order mark"));
  EXPECT_THAT(messages(utf16(false) + "x"), HasSubstr("not valid UTF-16"));
}

}  // namespace
}  // namespace hlsl2x
