// Generated code far beyond the usual compiles, and what passes a limit is refused with the limit's name.
#include <gmock/gmock.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "support/parts.h"
#include "tests/support/compile.h"
#include "tests/support/generated.h"

namespace hlsl2x {
namespace {

using test::numbered;
using test::shader;

std::string repeat(std::string_view text, size_t count) {
  std::string all;
  while (count-- != 0) all += text;
  return all;
}

void expectRefused(const std::string& source, const std::string& limit) {
  const Result result = test::compile(source, "-T cs_6_0");
  ASSERT_EQ(result.status, Status::ShaderError) << limit;
  EXPECT_EQ(result.diagnostics.back().name, limit) << result.diagnostics.back().message;
  EXPECT_NE(result.diagnostics.back().place.line, 0U);
}

class GeneratedCode : public testing::TestWithParam<const char*> {
 protected:
  static void expectCompiles(const std::string& source) {
    const Result result = test::compile(source, std::string("-T cs_6_0 --target ") + GetParam());
    EXPECT_TRUE(result) << formatDiagnostics(result.diagnostics).substr(0, 500);
  }
};

TEST_P(GeneratedCode, LongSum) { expectCompiles(shader("x = x" + repeat(" + x", 50'000) + ";")); }
TEST_P(GeneratedCode, LongElseIfChain) {
  expectCompiles(shader(numbered("if (x == @) x = data[@]; else ", 5000) + "x = 0;"));
}
TEST_P(GeneratedCode, NamesInOtherAlphabets) {
  expectCompiles(
      shader("int θ = x, Δx = 2, φ = größe; x = 倍(θ) + Δx * φ;", "int größe; int 倍(int 数) { return 数 * 2; }"));
}
TEST_P(GeneratedCode, DeepCalls) {
  expectCompiles(
      shader("x = f2000(x);", "int f0(int x) { return x; }" + numbered("int f@(int x) { return f$(x) + 1; }\n", 2000)));
}
TEST_P(GeneratedCode, NestingNearTheLimit) {
  expectCompiles(shader(repeat("if (x) {", 200) + "x = " + repeat("(1 + ", 500) + "x" + repeat(")", 500) + ";" +
                        repeat("}", 200)));
}

auto builtTargets() {
  std::vector targets = {"spirv", "glsl", "msl"};
  if (kHasDxil) targets.push_back("dxil");
  return targets;
}

INSTANTIATE_TEST_SUITE_P(Targets, GeneratedCode, testing::ValuesIn(builtTargets()));

TEST(Limits, FunctionsThatEachCallTheNextTwice) {
  const std::string source = shader(
      "x = f24(x);", "int f0(int x) { return data[x]; }" + numbered("int f@(int x) { return f$(f$(x)); }\n", 24));
  for (const std::string target : {"spirv", "glsl", "msl"})
    EXPECT_TRUE(test::compile(source, "-T cs_6_0 --target " + target)) << target;
  // DXIL has no calls.
  if (!kHasDxil) return;
  EXPECT_THAT(formatDiagnostics(test::compile(source, "-T cs_6_0 --target dxil").diagnostics),
              testing::HasSubstr("2000000 operations"));
}

TEST(Limits, ManyOverloadsAndSpecialisations) {
  const std::string declarations = "template <int N> struct Table;" +
                                   numbered(
                                       "struct S@ { int a; }; int f(S@ s, int n); int f(S@ s, int n = 0) { return @; }"
                                       "template <> struct Table<@> { static const int value = @; };\n",
                                       2000);
  const std::string body = numbered("x += f((S@)0) + f((S@)0, 1); static_assert(Table<@>::value == @, \"\");\n", 2000);
  const Result result = test::compile(shader(body + "x += f((S7)0, 1.5f);", declarations), "-T cs_6_0");
  EXPECT_TRUE(result) << formatDiagnostics(result.diagnostics).substr(0, 500);
}

TEST(Limits, TemplatesThatNameOthers) {
  const std::string identity = "template <typename T> struct Same { using Type = T; };";
  const std::string nested = repeat("Same<", 60) + "int" + repeat(">::Type", 60);
  EXPECT_TRUE(test::compile(shader("x = sizeof(" + nested + ");", identity), "-T cs_6_0"));
  const std::string defaults =
      "template <int N> struct T0 { static const int value = N; };" +
      numbered(
          "template <int N, int A = T$<N>::value, int B = T$<N>::value> struct T@ { static const int value = A; };\n",
          60);
  EXPECT_TRUE(test::compile(shader("static_assert(T60<7>::value == 7, \"\");", defaults), "-T cs_6_0"));
}

TEST(Limits, LongSumOfLiteralsUnderACondition) {
  EXPECT_TRUE(test::compile(shader("x = (x ? 1 : 2)" + repeat(" + 1", 50'000) + ";"), "-T cs_6_0"));
}

TEST(Limits, Nesting) {
  constexpr size_t kDepth = 100'000;
  for (const char* opening : {"!", "(", "(int)", "- ", "abs(", "data[", "x ? ", "sizeof ("})
    expectRefused(shader("x = " + repeat(opening, kDepth) + "x;"), "limit-nesting");
  for (const char* opening : {"{", "if (x) ", "while (x) ", "struct S {"})
    expectRefused(shader(repeat(opening, kDepth)), "limit-nesting");
  expectRefused(shader("int a[] = " + repeat("{", kDepth)), "limit-nesting");
  expectRefused(shader("int a" + repeat("[1]", kDepth) + ";"), "limit-nesting");
  expectRefused(repeat("vector<", kDepth), "limit-nesting");
  expectRefused(repeat("namespace n {", kDepth), "limit-nesting");
  expectRefused("#if " + repeat("(", kDepth) + "\n#endif", "limit-nesting");
  expectRefused("#define F(x) x\n" + repeat("F(", 1100) + repeat(")", 1100), "limit-nesting");
}

TEST(Limits, Chains) {
  for (const char* link : {" + x", ".x", " = x", ", x"})
    expectRefused(shader("x" + repeat(link, 100'001) + ";"), "limit-chain");
  expectRefused(shader(repeat("if (x); else ", 100'002) + ";"), "limit-chain");
}

TEST(Limits, RunTimeOffsetsUnrollNothing) {
  const Result result =
      test::compile(shader("for (int i = 0; i < 5000; ++i) x += map.SampleLevel(nearest, 0.5, 0, data[i]).x;",
                           "Texture2D map; SamplerState nearest;"),
                    "-T cs_6_0 --target msl");
  EXPECT_THAT(result.output, testing::HasSubstr("i < 5000"));
}

TEST(Limits, UsedNamespaces) {
  expectRefused(shader("", numbered("namespace n@ {} using namespace n@;\n", 4097)), "limit-using");
  const std::string oneForAll = "namespace common {}" + numbered("namespace n@ { using namespace common; }\n", 5000);
  EXPECT_TRUE(test::compile(shader("", oneForAll), "-T cs_6_0"));
}

TEST(Limits, MacrosThatDouble) {
  expectRefused(shader("x = M40;", "#define M0 x\n" + numbered("#define M@ M$ + M$\n", 40)), "limit-tokens");
  expectRefused("#define J(a) a ## a\n#define D(a) J(a)\n" + repeat("D(", 40) + "x" + repeat(")", 40),
                "limit-token-length");
}

TEST(Limits, Includes) {
  const auto errorWith = [](const char* header) {
    const Result result =
        Compiler([&](const std::string&) { return header; }).compile(test::makeRequest("#include \"a.h\""));
    return result.diagnostics.empty() ? "" : result.diagnostics.back().name;
  };
  EXPECT_EQ(errorWith("#include \"a.h\""), "limit-include-depth");
  EXPECT_EQ(errorWith("#if __INCLUDE_LEVEL__ < 40\n#include \"a.h\"\n#include \"a.h\"\n#endif"), "limit-includes");
}

TEST(Limits, TemplatesAndTypes) {
  expectRefused(
      shader("x = Down<0>::value;", "template <int N> struct Down { static const int value = Down<N + 1>::value; };"),
      "limit-template-depth");
  expectRefused(shader("", "struct S0 { int a; };" + numbered("struct S@ : S$ {};\n", 300)), "limit-struct-size");
  expectRefused(shader("int a[65536][65536];"), "limit-array-size");
  expectRefused(shader("", "struct S0 { int a; };" + numbered("struct S@ { S$ a, b; };\n", 40)), "limit-struct-size");
  EXPECT_EQ(
      test::compile("float4 main(float a[100000] : A) : SV_Target { return 0; }", "-T ps_6_0").diagnostics.at(0).name,
      "limit-signature");
}

}  // namespace
}  // namespace hlsl2x
