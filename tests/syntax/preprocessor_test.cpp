#include <map>

#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>

#include "tests/support/compile.h"
#include "tests/support/files.h"

namespace hlsl2x {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

Result preprocess(std::string_view text, std::string_view arguments = "", const Files& files = {}) {
  Request request = test::makeRequest(text, arguments);
  request.task = Task::Preprocess;
  return Compiler([&](const std::string& path) -> std::optional<std::string> {
           const auto found = files.find(path);
           return found == files.end() ? std::nullopt : std::optional(found->second);
         })
      .compile(request);
}

/// The preprocessed text on one line, without its #line directives.
std::string flatten(const Result& result) {
  if (!result) return formatDiagnostics(result.diagnostics);
  std::string flat;
  for (const llvm::StringRef line : llvm::split(result.output, '\n'))
    if (!line.trim().empty() && !line.starts_with("#line")) flat += (flat.empty() ? "" : " ") + line.trim().str();
  return flat;
}

std::string expand(std::string_view text, std::string_view arguments = "", const Files& files = {}) {
  return flatten(preprocess(text, arguments, files));
}

bool holds(const std::string& condition) {
  const std::string text = expand("#define TWO 2\n#if " + condition + "\nyes\n#else\nno\n#endif");
  EXPECT_THAT(text, testing::AnyOf("yes", "no")) << condition;
  return text == "yes";
}

TEST(Macros, RescanTheirReplacementWithWhatFollows) {
  EXPECT_EQ(expand("#define TWICE(x) x + x\n#define CALL TWICE\nCALL(3) CALL"), "3 + 3 TWICE");
}

TEST(Macros, DoNotExpandInsideThemselves) {
  EXPECT_EQ(expand("#define a b a\n#define b a\na"), "a a");
  EXPECT_EQ(expand("#define id(x) x\n#define n id(n) 1\nid(n)"), "n 1");
  EXPECT_EQ(expand("#define id(x) x\nid(id)(1)"), "id(1)");
}

TEST(Macros, KeepCommasInsideParentheses) {
  EXPECT_EQ(expand("#define SECOND(a, b) b\nSECOND((1, 2), f(3, 4))"), "f(3, 4)");
}

TEST(Macros, PasteArgumentsAsWritten) {
  const std::string join = "#define N 4\n#define JOIN(a, b) a ## b\n#define EXPANDED(a, b) JOIN(a, b)\n";
  EXPECT_EQ(expand(join + "JOIN(t, N) EXPANDED(t, N) JOIN(, x) JOIN(x, ) JOIN(,) JOIN(<, <) JOIN(1, .5f)"),
            "tN t4 x x << 1.5f");
  EXPECT_EQ(expand("#define J(a, b, c) [a ## b ## c]\nJ(x,,z) J(,,z) J(1 2, 3 4, 5 6)"), "[xz] [ z] [1 23 45 6]");
  EXPECT_EQ(expand(join + "JOIN(t, N)", "-flegacy-macro-expansion"), "t4");
}

TEST(Macros, Stringise) {
  EXPECT_EQ(expand("#define S(x) #x\nS(  a  +\n b ) S(\"q\\n\") S()"), R"("a + b" "\"q\\n\"" "")");
}

TEST(Macros, TakeVariableArguments) {
  EXPECT_EQ(expand("#define F(a, ...) a(__VA_ARGS__)\nF(f) F(f, 1, 2)"), "f() f(1, 2)");
  EXPECT_EQ(expand("#define G(a, ...) g(a, ## __VA_ARGS__)\nG(1) G(1, 2)"), "g(1) g(1, 2)");
  EXPECT_EQ(expand("#define H(rest...) h(rest)\nH(1, 2)"), "h(1, 2)");
}

TEST(Macros, MayHaveDirectivesAmongTheirArguments) {
  EXPECT_EQ(expand("#define F(x) [x]\nF(\n#if 0\n1\n#else\n2\n#endif\n)"), "[2]");
}

TEST(Macros, CanBePushedAndPopped) {
  EXPECT_EQ(expand("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA"), "A 1");
}

TEST(Macros, NeverJoinWithTheirNeighbours) { EXPECT_EQ(expand("#define M -\n#define E\n-M a E/E/b"), "- - a / /b"); }

TEST(Macros, ComeFromTheCommandLineInOrder) { EXPECT_EQ(expand("A B F(2)", "-D A -D B=x+y -D F(n)=n*n"), "1 x+y 2*2"); }

TEST(Macros, DescribeTheCompile) {
  EXPECT_EQ(expand("__HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_TARGET_MINOR __spirv__", "-T cs_6_2 -HV 2018"),
            "2018 5 2 1");
  EXPECT_EQ(expand("__spirv__ __HLSL_ENABLE_16_BIT", "-T ps_6_2 --target dxil -enable-16bit-types"), "__spirv__ 1");
  EXPECT_EQ(expand("__LINE__ __COUNTER__\n#line 40 \"a\\\\b\"\n__LINE__ __FILE__ __COUNTER__"), R"(1 0 40 "a\\b" 1)");
}

TEST(Conditions, FollowCsArithmetic) {
  EXPECT_TRUE(holds("1 + TWO * 3 == 7 && (1 << 4 | 1) == 0x11 && 7 / -2 == -3 && -7 % 2 == -1"));
  EXPECT_TRUE(holds("-1 < 0 && -1 > 0u && ~0 == -1 && 'A' == 65 && 010 == 8"));
  EXPECT_TRUE(holds("defined TWO && defined(TWO) && !defined(THREE) && THREE == 0 && true"));
  EXPECT_TRUE(holds("0 ? 1 / 0 : 1 || 1 / 0"));
  EXPECT_FALSE(holds("0 && 1 / 0"));
}

TEST(Conditions, SkipTextThatWouldNotLex) {
  EXPECT_EQ(
      expand(
          "#if 0\nit's \"open @ \xFF\n#bogus\n#if 1\n#error no\n#endif\n#elif 1\na\n#elif 1 / 0\nb\n#else\nc\n#endif"),
      "a");
}

TEST(Lines, AreJoinedAtABackslash) {
  EXPECT_EQ(expand("#define A 1 + \\\r\n 2\nA fl\\\noat +\\\n= \"a\\\nb\" // gone \\\n too\nend"),
            "1 + 2 float += \"ab\" end");
}

TEST(Includes, LookBesideEachOpenFileAndThenInTheFolders) {
  const Files files = {{"lib/a.h", "#include \"b.h\"\n#include \"top.h\"\n#include <b.h>"},
                       {"lib/b.h", "near"},
                       {"top.h", "top"},
                       {"folder/b.h", "far"}};
  const Result result = preprocess("#include \"lib\\a.h\"", "-I folder", files);
  EXPECT_EQ(flatten(result), "near top far");
  EXPECT_THAT(result.dependencies, ElementsAre("test.hlsl", "lib/a.h", "lib/b.h", "top.h", "folder/b.h"));
}

TEST(Includes, HappenOnceWithAPragmaOrAGuard) {
  const Files files = {{"once.h", "#pragma once\nonce"}, {"guard.h", "#ifndef G\n#define G\nguard\n#endif"}};
  EXPECT_EQ(expand("#include \"once.h\"\n#include \"x/../once.h\"\n#include \"guard.h\"\n#include \"guard.h\"\n"
                   "#undef G\n#include \"guard.h\"",
                   "", files),
            "once guard guard");
}

TEST(Includes, MayBeNamedByAMacroOrAskedAbout) {
  EXPECT_EQ(expand("#define NAME \"a.h\"\n#if __has_include(NAME) && !__has_include(<b.h>)\n#include NAME\n#endif", "",
                   {{"a.h", "a"}}),
            "a");
}

TEST(Includes, AreFoundInAnyLetterCaseOnTheDisk) {
  const test::TemporaryFolder folder;
  folder.write("Shared Code/Light\xC3\xA9.hlsli", "#pragma once\nlight");
  Request request =
      test::makeRequest("#include \"SHARED code\\light\xC3\xA9.HLSLI\"\n#include \"Shared Code/Light\xC3\xA9.hlsli\"");
  request.path = folder.path("main.hlsl");
  request.task = Task::Preprocess;
  EXPECT_EQ(flatten(Compiler().compile(request)), "light");
}

TEST(Trails, NameTheIncludesAndMacros) {
  const Result result =
      preprocess("\n#include \"a.h\"", "", {{"a.h", "#define INNER @\n#define OUTER INNER\n  OUTER"}});
  ASSERT_EQ(result.diagnostics.size(), 1U);
  const Diagnostic& error = result.diagnostics[0];
  EXPECT_EQ(error.place, (SourcePlace{"a.h", 3, 3}));
  EXPECT_EQ(error.length, 5U);
  EXPECT_THAT(error.includedFrom, ElementsAre(SourcePlace{"test.hlsl", 2, 10}));
  ASSERT_EQ(error.notes.size(), 2U);
  EXPECT_THAT(error.notes[0].message, HasSubstr("'OUTER'"));
  EXPECT_EQ(error.notes[1].place, (SourcePlace{"a.h", 1, 15}));
}

TEST(PreprocessedText, CompilesToTheSameResult) {
  const std::string source = R"hlsl(
    #define ROWS _Pragma("pack_matrix(row_major)")
    #define SHIFT(a, b) (a>>b)
    ROWS
    StructuredBuffer<matrix<uint, 2, 3>> input;
    RWStructuredBuffer<uint> output;
    cbuffer Frame { float2x3 m; }
    [numthreads(1, 1, 1)] void main() { output[0] = SHIFT(input[0][1][2], 1) + m[1][0]; })hlsl";
  const char* arguments = "-T cs_6_0 --target glsl";
  EXPECT_EQ(test::compileOrThrow(preprocess(source, arguments).output, arguments),
            test::compileOrThrow(source, arguments));
}

}  // namespace
}  // namespace hlsl2x
