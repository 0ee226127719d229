// Each part that a build can leave out either works or is refused by name. CI runs this with all and with none.
#include "support/parts.h"

#include <gmock/gmock.h>

#include "hlsl2x/job.h"
#include "tests/support/compile.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;

constexpr const char* kPlain = "float4 main() : SV_Target { return 1; }";
constexpr const char* kInlineSpirv = R"([[vk::ext_instruction(127)]] float negate(float x);
                                        float4 main(float x : X) : SV_Target { return negate(x); })";

void expectNeeds(bool isBuilt, const char* option, Status status, const std::vector<Diagnostic>& diagnostics) {
  const std::string messages = formatDiagnostics(diagnostics);
  EXPECT_EQ(status, isBuilt ? Status::Success : Status::ShaderError) << messages;
  if (!isBuilt) {
    EXPECT_THAT(messages, HasSubstr("configure it with -D" + std::string(option) + "=ON"));
  }
}

void expectNeeds(bool isBuilt, const char* option, const std::string& arguments, const char* source = kPlain) {
  SCOPED_TRACE(arguments);
  const Result result = compile(source, "-T ps_6_0 " + arguments);
  expectNeeds(isBuilt, option, result.status, result.diagnostics);
}

TEST(Parts, TheCoreWritesEveryTextTargetAndSpirv) {
  for (const std::string target : {"vulkan-glsl", "glsl", "essl", "msl", "spirv"})
    EXPECT_NE(compileOrThrow(kPlain, "-T ps_6_0 --target " + target), "");
}

TEST(Parts, Dxil) {
  expectNeeds(kHasDxil, "HLSL2X_DXIL", "--target dxil");
  expectNeeds(kHasDxil, "HLSL2X_DXIL", "--target llvm");
}

TEST(Parts, Routes) {
  expectNeeds(kHasGlslang, "HLSL2X_GLSLANG", "--via glslang");
  expectNeeds(kHasSpirvCross, "HLSL2X_SPIRV_CROSS", "--via spirv-cross --target msl");
}

TEST(Parts, SpirvTools) {
  expectNeeds(kHasSpirvTools, "HLSL2X_SPIRV_TOOLS", "--optimise");
  expectNeeds(kHasSpirvTools, "HLSL2X_SPIRV_TOOLS", "--verify");
  expectNeeds(kHasSpirvTools, "HLSL2X_SPIRV_TOOLS", "", kInlineSpirv);
  EXPECT_TRUE(compile(kInlineSpirv, "-T ps_6_0 --trust-inline-spirv"));
}

TEST(Parts, AListingOfSpirvNeedsTheDisassembler) {
  const TemporaryFolder folder;
  const Job job = {.request = makeRequest(kPlain, "-T ps_6_0"),
                   .files = {.code = folder.path("a.spv"), .listing = folder.path("a.spvasm")}};
  runJobs({&job, 1}, 1, [](size_t, const JobResult& result) {
    expectNeeds(kHasSpirvTools, "HLSL2X_SPIRV_TOOLS", result.status, result.diagnostics);
  });
  EXPECT_EQ(folder.has("a.spv"), kHasSpirvTools);
}

}  // namespace
}  // namespace hlsl2x::test
