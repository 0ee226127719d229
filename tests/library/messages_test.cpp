#include <gmock/gmock.h>

#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

/// A letter for each diagnostic of a shader whose functions each truncate a vector.
std::string severities(const std::string& source, const std::string& arguments = "") {
  Request request = makeRequest(source, "-T lib_6_8 -fsyntax-only " + arguments);
  std::string letters;
  for (const Diagnostic& diagnostic : Compiler().compile(request).diagnostics)
    letters += diagnostic.severity == Severity::Error ? 'E' : 'W';
  return letters;
}

std::string truncation(const std::string& name) { return "float2 " + name + "(float4 v) { return v; }\n"; }

TEST(Warnings, FollowTheSwitchesInOrder) {
  const std::string source = truncation("a");
  EXPECT_EQ(severities(source), "W");
  EXPECT_EQ(severities(source, "-WX"), "E");
  EXPECT_EQ(severities(source, "-no-warnings -WX"), "");
  EXPECT_EQ(severities(source, "-WX -Wno-conversion"), "");
  EXPECT_EQ(severities(source, "-Wno-conversion -Wconversion"), "W");
  EXPECT_EQ(severities(source, "-Werror=conversion"), "E");
  EXPECT_EQ(severities(source, "-Wno-error=conversion -Werror"), "W");
  EXPECT_EQ(severities(source, "-Wno-everything"), "");
  EXPECT_EQ(severities(source, "-Wno-such-warning"), "W");
}

TEST(Warnings, FollowThePragmasBeforeThem) {
  const std::string source = truncation("a") + "#pragma dxc diagnostic push\n" +
                             "#pragma dxc diagnostic ignored \"-Wconversion\"\n" + truncation("b") +
                             "#pragma dxc diagnostic error \"-Wconversion\"\n" + truncation("c") +
                             "#pragma dxc diagnostic pop\n" + truncation("d");
  EXPECT_EQ(severities(source), "WEW");
  EXPECT_EQ(severities(source, "-Wno-conversion"), "E");
}

TEST(Warnings, MadeErrorsLeaveNoOutput) {
  const Result result = compile("float2 main(float4 v : V) : SV_Target { return v; }", "-WX");
  EXPECT_EQ(result.status, Status::ShaderError);
  EXPECT_EQ(result.output, "");
}

Diagnostic misspelling() {
  return {.name = "unknown-name",
          .message = "no \"colr\" here",
          .place = {"b.hlsli", 12, 15},
          .length = 4,
          .sourceLine = "\t/* \xC3\xA9 */ x = colr;",
          .suggestion = "colour",
          .includedFrom = {{"a.hlsl", 3, 1}},
          .notes = {{.severity = Severity::Note, .message = "see", .place = {"a.hlsl"}}}};
}

TEST(Formats, ClangLinesUpTheCaretAfterTabsAndAccents) {
  EXPECT_EQ(formatDiagnostics({{misspelling()}}),
            "In file included from a.hlsl:3:\n"
            "b.hlsli:12:15: error: no \"colr\" here\n"
            "   12 | \t/* \xC3\xA9 */ x = colr;\n"
            "      | \t            ^~~~\n"
            "      | \t            colour\n"
            "a.hlsl: note: see\n");
}

TEST(Formats, ClangShowsOnlyPartOfAHugeLineAndNoControlCharacters) {
  Diagnostic diagnostic = misspelling();
  diagnostic.sourceLine = std::string(50000, 'x') + "\033[2J" + std::string(50000, 'y');
  diagnostic.place.column = 50001;
  const std::string text = formatDiagnostics({&diagnostic, 1});
  EXPECT_LT(text.size(), 1000U);
  EXPECT_THAT(text, testing::HasSubstr("x [2Jy"));
}

TEST(Formats, MsvcAndJson) {
  EXPECT_EQ(formatDiagnostics({{misspelling()}}, DiagnosticFormat::Msvc),
            "b.hlsli(12,15): error unknown-name: no \"colr\" here\na.hlsl: note: see\n");
  EXPECT_THAT(formatDiagnostics({{misspelling()}}, DiagnosticFormat::Json),
              testing::StartsWith(R"({"severity":"error","name":"unknown-name","message":"no \"colr\" here",)"
                                  R"("file":"b.hlsli","line":12,"column":15,"length":4,"suggestion":"colour",)"));
}

}  // namespace
}  // namespace hlsl2x::test
