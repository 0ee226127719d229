// Every shader under golden/ and valid/ must give a container that LLVM reads and, where `dxv` is on PATH, that
// Microsoft's validator accepts and signs alike. Those under golden/ must also match the .ll file beside them, which
// HLSL2X_REFRESH writes.
#include <cstdlib>

#include <gtest/gtest.h>

#include "tests/dxil/read_container.h"
#include "tests/support/compile.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

class DxilShaders : public testing::TestWithParam<std::string> {
 protected:
  static std::string path() { return sourcePath("tests/dxil/" + GetParam()); }
  static std::string build(const std::string& target) {
    const std::string source = readFile(path());
    return compileOrThrow(source, "--target " + target + " " + directive(source, "args"));
  }
};

TEST_P(DxilShaders, LlvmReadsTheContainer) {
  const std::string text = readContainer(build("dxil")).describe();
  EXPECT_NE(text.find("define void @main()"), std::string::npos);
  if (!GetParam().starts_with("golden/")) return;
  const std::string expected = path().substr(0, path().rfind('.')) + ".ll";
  if (std::getenv("HLSL2X_REFRESH")) writeFile(expected, text);
  EXPECT_EQ(readFile(expected), text) << "if the change is meant, run this test with HLSL2X_REFRESH=1";
}

TEST_P(DxilShaders, TheIrKeepsTheUsersFunction) {
  const std::string text = build("llvm");
  EXPECT_NE(text.find("define void @main()"), std::string::npos);
  EXPECT_NE(text.find("define internal"), std::string::npos);
}

TEST_P(DxilShaders, TheValidatorWritesTheSameDigest) {
  if (!findProgram("dxv")) GTEST_SKIP() << "dxv is not on PATH";
  const std::string container = build("dxil");
  const TemporaryFolder folder;
  const std::string unsignedCopy = std::string(container).replace(4, 16, 16, '\0');
  const ProgramRun run = runProgram({"dxv", folder.write("unsigned", unsignedCopy), "-o", folder.path("signed")});
  ASSERT_EQ(run.status, 0) << run.output << run.errors;
  EXPECT_TRUE(folder.read("signed") == container);
}

INSTANTIATE_TEST_SUITE_P(, DxilShaders, testing::ValuesIn(listFiles(sourcePath("tests/dxil"), ".hlsl")),
                         [](const auto& shader) { return testName(shader.param); });

}  // namespace
}  // namespace hlsl2x::test
