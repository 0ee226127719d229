// version1/ holds a manifest that 0.1.0 took and reflection that it wrote. Users have such files, so never edit these.
#include <gmock/gmock.h>
#include <llvm/Support/JSON.h>

#include "hlsl2x/build.h"
#include "hlsl2x/reflection.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;

std::string stored(const std::string& name) { return sourcePath("tests/pipeline/version1/" + name); }

TEST(Version1, ManifestBuildsTheSameFiles) {
  const TemporaryFolder out;
  const BuildSummary summary =
      build({.manifest = stored("shaders.json"), .outputFolder = out.path(), .useCache = false});
  EXPECT_EQ(formatDiagnostics(summary.diagnostics), "");
  EXPECT_EQ(summary.filesWritten, 20U);
  EXPECT_THAT(listFiles(out.path("out")), testing::ElementsAre("post/fill.essl", "post/fill.spv"));
  EXPECT_THAT(listFiles(out.path("msl"), ".metal"),
              testing::ElementsAre("Clear_1_0.metal", "Clear_2_2.metal", "Clear_2_3.metal", "Fill_1_0.metal",
                                   "Fill_2_2.metal", "Fill_2_3.metal"));
  EXPECT_THAT(out.read("out/post/fill.essl"), AllOf(HasSubstr("310 es"), HasSubstr("local_size_x = 2")));
  EXPECT_THAT(out.read("msl/Fill_2.h"), AllOf(HasSubstr("kThreadGroupSize = {4, 1, 1}"), HasSubstr("kCode[]")));
  EXPECT_THAT(out.read("msl/Fill_3.h"), HasSubstr("kThreadGroupSize = {8, 1, 1}"));
}

TEST(Version1, ReflectionOpensWhole) {
  for (const std::string name : {"spirv", "glsl", "msl", "msl_arguments"}) {
    const std::string text = readFile(stored(name + "_reflection.json"));
    std::string error;
    const std::optional<Reflection> reflection = reflectionFromJson(text, error);
    ASSERT_TRUE(reflection) << name << ": " << error;
    const std::string again = toJson(*reflection);
    EXPECT_TRUE(llvm::cantFail(llvm::json::parse(again)) == llvm::cantFail(llvm::json::parse(text))) << again;
  }
}

}  // namespace
}  // namespace hlsl2x::test
