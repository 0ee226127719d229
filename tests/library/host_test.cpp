// The library in an application that has a locale of its own, or small stacks.
#include <clocale>
#include <cstdlib>

#include <gmock/gmock.h>
#include <llvm/Support/thread.h>

#include "hlsl2x/build.h"
#include "hlsl2x/dxc.h"
#include "hlsl2x/reflection.h"
#include "support/platform/scope_exit.h"
#include "tests/support/compile.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;

std::string repeat(std::string_view text, size_t count) {
  std::string all;
  while (count-- != 0) all += text;
  return all;
}

/// Every kind of text that holds a fraction.
[[maybe_unused]] std::vector<std::string> textsWithFractions() {
  const char* source = "cbuffer C { float gain = 1.5; };\nfloat4 main() : SV_Target { return gain * 0.25; }";
  std::vector<std::string> texts;
  for (const char* arguments : {"--target glsl", "--target msl", "--target llvm", "--dump-ast", "--via glslang",
                                "--target glsl --via spirv-cross"})
    texts.push_back(compileOrThrow(source, arguments));
  const Reflection reflection = *compile(source).reflection;
  std::string error;
  EXPECT_EQ(reflectionFromJson(texts.emplace_back(toJson(reflection)), error), reflection) << error;
  texts.push_back(toCppHeader(reflection));

  const TemporaryFolder folder;
  folder.write("a.hlsl", source);
  const char* manifest = R"({"version": 1, "targets": "spirv", "options": {"vulkan-version": 1.1},
                             "shaders": [{"source": "a.hlsl", "reflection": "a.json"}]})";
  texts.push_back(formatDiagnostics(build({.manifest = folder.write("shaders.json", manifest)}).diagnostics));
  texts.push_back(folder.read("a.json"));
  return texts;
}

// MinGW's C library has one locale for all threads.
#ifndef _WIN32
TEST(Host, WithADecimalCommaGetsTheSameText) {
  const std::vector<std::string> expected = textsWithFractions();
  const TemporaryFolder locales;
  const ProgramRun made = runProgram({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", locales.path("comma")});
  ASSERT_EQ(made.status, 0) << made.errors;
  setenv("LOCPATH", locales.path().c_str(), 1);
  const ScopeExit restore([] {
    std::setlocale(LC_ALL, "C");
    unsetenv("LOCPATH");
  });
  ASSERT_NE(std::setlocale(LC_ALL, "comma"), nullptr);
  EXPECT_EQ(textsWithFractions(), expected);
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
}
#endif

void onASmallStack(const std::function<void()>& work) { llvm::thread(std::optional(256U << 10), work).join(); }

TEST(SmallStack, CompilesDeepShadersThroughEachInterface) {
  const TemporaryFolder folder;
  const std::string source = "float4 main(float x : X) : SV_Target { return " + repeat("(", 900) + "x" +
                             repeat(")", 900) + repeat(" + x", 5000) + "; }";
  const std::vector<std::string> words = {folder.write("a.hlsl", source), "-Tps_6_0", "-spirv", "-Fo",
                                          folder.path("a")};
  const std::string manifest =
      folder.write("shaders.json", R"({"version": 1, "targets": "glsl", "shaders": [{"source": ")" +
                                       repeat("**/", 5000) + "*.hlsl\"}]}");
  onASmallStack([&] {
    EXPECT_TRUE(compile(source, "--target glsl"));
    runJobs({{parseDxcArguments(words).job}}, 1, [](size_t, const JobResult&) {});
    EXPECT_EQ(build({.manifest = manifest}).compiled, 1U);
  });
  EXPECT_TRUE(folder.has("a"));
}

TEST(SmallStack, DescribesDeeplyNestedStructs) {
  std::string source = "struct S0 { float a; };\n";
  for (int depth = 1; depth < 1000; ++depth)
    source += "struct S" + std::to_string(depth) + " { S" + std::to_string(depth - 1) + " a; };\n";
  source += "cbuffer C { S999 deep; };\nfloat4 main() : SV_Target { return (float)deep; }";
  onASmallStack([&] {
    const Result result = compile(source, "--target msl");
    ASSERT_TRUE(result) << formatDiagnostics(result.diagnostics);
    std::string error;
    EXPECT_EQ(reflectionFromJson(toJson(*result.reflection), error), *result.reflection) << error;
    EXPECT_THAT(toTable(*result.reflection), HasSubstr(".a.a|"));
    EXPECT_THAT(toCppHeader(*result.reflection), HasSubstr("struct S999"));
  });
}

TEST(SmallStack, RefusesDeeplyNestedJson) {
  onASmallStack([] {
    std::string error;
    EXPECT_FALSE(reflectionFromJson(std::string(100'000, '['), error));
    EXPECT_THAT(error, HasSubstr("limit of 64"));
  });
}

}  // namespace
}  // namespace hlsl2x::test
