// The static program starts LLVM, glslang and SPIRV-Tools on demand, and this test program starts them as usual. A use
// that the program has not prepared for therefore shows as a crash, or as a difference between the two.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "hlsl2x/dxc.h"
#include "tests/command/shell.h"

namespace hlsl2x::test {
namespace {

class FirstUseOfALibrary : public Command, public testing::WithParamInterface<std::string> {};

TEST_P(FirstUseOfALibrary, GivesWhatAProgramThatStartedItGives) {
  std::vector<std::string> words = {path("blur.hlsl"), "-Tcs_6_0"};
  for (const llvm::StringRef word : llvm::split(GetParam(), ' ')) words.push_back(word.str());
  JobResult expected;
  runJobs({{parseDxcArguments(words).job}}, 1, [&](size_t, const JobResult& result) { expected = result; });
  ASSERT_EQ(expected.status, Status::Success) << formatDiagnostics(expected.diagnostics);
  ASSERT_NE(expected.printed, "");
  EXPECT_EQ(succeed("hlsl2x dxc " + joinShellWords(words)), expected.printed);
}

INSTANTIATE_TEST_SUITE_P(Routes, FirstUseOfALibrary,
                         testing::Values("-Fo -", "-Fc -", "--target llvm", "-spirv -Fc -", "-spirv --verify -Fo -",
                                         "-spirv --optimise -Fo -", "-spirv --via glslang -Fo -",
                                         "--target glsl --via spirv-cross", "--target msl --via spirv-cross"));

}  // namespace
}  // namespace hlsl2x::test
