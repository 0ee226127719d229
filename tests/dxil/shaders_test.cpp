// Every shader under golden/ and valid/ must give a container that LLVM reads, and that Microsoft's validator accepts
// and signs alike. Those under golden/ must also match the .ll file beside them, which HLSL2X_REFRESH writes.
#include <cstdlib>
#include <stdexcept>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "target/dxil/sign.h"
#include "tests/dxil/read_container.h"
#include "tests/support/compile.h"
#include "tests/support/dxil_validator.h"
#include "tests/support/files.h"
#include "tests/support/tools.h"

namespace hlsl2x::test {
namespace {

std::string pathOf(const std::string& shader) { return sourcePath("tests/dxil/" + shader); }

std::string build(const std::string& shader, const std::string& target, bool withItsModel = true) {
  const std::string source = readFile(pathOf(shader));
  Request request = makeRequest(source, "--target " + target + " " + directive(source, "args"));
  if (!withItsModel) request.options.shaderModel = {};
  const Result result = Compiler().compile(request);
  if (!result) throw std::runtime_error(shader + ": " + formatDiagnostics(result.diagnostics));
  return result.output;
}

std::vector<std::string> shaders() {
  std::vector<std::string> names = listFiles(sourcePath("tests/dxil"), ".hlsl");
  std::erase_if(names, [](const std::string& name) { return name.starts_with("libraries/"); });
  return names;
}

using DxilShaders = testing::TestWithParam<std::string>;

TEST_P(DxilShaders, LlvmReadsTheContainer) {
  const std::string text = readContainer(build(GetParam(), "dxil")).describe();
  EXPECT_NE(text.find("define void @main()"), std::string::npos);
  if (!GetParam().starts_with("golden/")) return;
  const std::string expected = pathOf(GetParam().substr(0, GetParam().rfind('.')) + ".ll");
  if (std::getenv("HLSL2X_REFRESH")) writeFile(expected, text);
  EXPECT_EQ(readFile(expected), text) << "if the change is meant, run this test with HLSL2X_REFRESH=1";
}

TEST_P(DxilShaders, TheIrKeepsTheUsersFunction) {
  const std::string text = build(GetParam(), "llvm");
  EXPECT_NE(text.find("define void @main()"), std::string::npos);
  EXPECT_NE(text.find("define internal"), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(, DxilShaders, testing::ValuesIn(shaders()),
                         [](const auto& shader) { return testName(shader.param); });

TEST(DxilValidator, AcceptsEachShaderWithItsModelAndWithTheLowest) {
  REQUIRE_TOOL(hasDxilValidator(), "validate-dxil");
  const std::vector<std::string> names = shaders();
  std::vector<std::string> containers;
  for (const std::string& shader : names)
    for (const bool withItsModel : {true, false}) containers.push_back(build(shader, "dxil", withItsModel));
  const std::vector<std::string> faults = validateDxil(containers);
  for (size_t i = 0; i < faults.size(); ++i) EXPECT_EQ(faults[i], "") << names[i / 2];
}

TEST(DxilValidator, RefusesADamagedContainerAndNoticesAWrongDigest) {
  REQUIRE_TOOL(hasDxilValidator(), "validate-dxil");
  const std::string sound = build("golden/textured.hlsl", "dxil");
  std::string otherSemantic = sound, otherDigest = sound;
  otherSemantic.at(sound.find("SV_Target")) = 'X';
  dxil::sign(otherSemantic);
  otherDigest[4] ^= 1;
  EXPECT_THAT(validateDxil({sound, otherSemantic, otherDigest}),
              testing::ElementsAre("", testing::StartsWith("refused"), testing::HasSubstr("digest")));
}

}  // namespace
}  // namespace hlsl2x::test
