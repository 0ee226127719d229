// Compiles each .hlsl file under golden/, and compares the output for each target with the file beside it. Every
// expected output must also be accepted by the target's own compiler. With HLSL2X_REFRESH set, as the build target
// refresh-goldens sets it, the expected outputs are written instead.
//
//   // args: -E PixelMain                 See makeRequest.
//   // targets: glsl essl reflection      By default: vulkan-glsl glsl msl spirv.
//   // essl args: --glsl-version 300      For one target.
#include <cstdlib>

#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "hlsl2x/reflection.h"
#include "hlsl2x/settings.h"
#include "target/routes/spirv_tools/spirv_tools.h"
#include "tests/support/compile.h"
#include "tests/support/files.h"
#include "tests/support/tools.h"
#include "tests/support/webgpu.h"

namespace hlsl2x::test {
namespace {

struct Golden {
  std::string input;  ///< Relative to golden/.
  std::string target;

  bool isReflection() const { return target == "reflection"; }

  Request request() const {
    const std::string path = sourcePath("golden/" + input), text = readFile(path);
    Request made = makeRequest(text, directive(text, "args") + (isReflection() ? " " : " --target " + target + " ") +
                                         directive(text, target + " args"));
    made.path = input;
    made.options.language.includeFolders.push_back(sourcePath("golden"));
    made.options.vulkan.verify = true;
    return made;
  }

  std::string expectedFile() const {
    const std::string_view extension = isReflection()      ? "json"
                                       : target == "spirv" ? "spvasm"
                                                           : targetExtension(request().options.target);
    return input.substr(0, input.rfind('.') + 1) + std::string(extension);
  }
};

std::vector<Golden> allGoldens() {
  std::vector<Golden> goldens;
  for (const std::string& input : listFiles(sourcePath("golden"), ".hlsl")) {
    const std::string named = directive(readFile(sourcePath("golden/" + input)), "targets");
    llvm::SmallVector<llvm::StringRef> targets;
    llvm::SplitString(named.empty() ? "vulkan-glsl glsl msl spirv" : llvm::StringRef(named), targets, " ,");
    for (const llvm::StringRef target : targets) goldens.push_back({input, target.str()});
  }
  return goldens;
}

/// The command that judges an output. SPIR-V is validated as it is compiled, and WGSL by a process that stays.
std::vector<std::string> judge(Target target, Stage stage, const std::string& path, const TemporaryFolder& scratch) {
  constexpr const char* kGlslStages[] = {"vert", "tesc", "tese", "geom",  "frag",  "comp",  "task",
                                         "mesh", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall"};
  const auto glslStage = [&] { return kGlslStages[static_cast<size_t>(stage)]; };
  switch (target) {
    case Target::VulkanGlsl:
      return {"glslangValidator", "--target-env", "vulkan1.3", "-o", scratch.path("out"), "-S", glslStage(), path};
    case Target::Glsl:
    case Target::Essl: return {"glslangValidator", "-S", glslStage(), path};
    case Target::Msl: return {sourcePath("tools/check-msl"), path};
    case Target::Llvm: return {LLVM_ASSEMBLER, "-o", scratch.path("out"), path};
    case Target::Wgsl:
    case Target::Spirv:
    case Target::Dxil: break;
  }
  return {};
}

class Goldens : public testing::TestWithParam<Golden> {};

TEST_P(Goldens, MatchAndAreAccepted) {
  const Golden& golden = GetParam();
  const Request request = golden.request();
  const Result result = Compiler().compile(request);
  ASSERT_TRUE(result) << formatDiagnostics(result.diagnostics);
  const std::string text = golden.isReflection()      ? toJson(*result.reflection)
                           : golden.target == "spirv" ? routes::disassemble(result.output)
                                                      : result.output;

  const std::string path = sourcePath("golden/" + golden.expectedFile());
  if (std::getenv("HLSL2X_REFRESH")) writeFile(path, text);
  ASSERT_EQ(readFile(path), text) << "if the change is meant, build the target refresh-goldens";
  if (golden.isReflection()) return;
  if (request.options.target == Target::Wgsl) {
    REQUIRE_TOOL(hasWebGpu(), kWebGpuTool);
    EXPECT_EQ(faultsOfWgsl(text, *result.reflection), "");
  }

  const TemporaryFolder scratch;
  const auto command = judge(request.options.target, result.reflection->entryPoints.at(0).stage, path, scratch);
  if (command.empty()) return;
  const ProgramRun run = runProgram(command);
  EXPECT_EQ(run.status, 0) << run.output << run.errors;
}

INSTANTIATE_TEST_SUITE_P(, Goldens, testing::ValuesIn(allGoldens()), [](const auto& golden) {
  return testName(golden.param.input) + "_" + testName(golden.param.target);
});

TEST(GoldenFolder, HasNoOutputWithoutAnInput) {
  std::vector<std::string> expected;
  for (const Golden& golden : allGoldens()) expected.push_back(golden.expectedFile());
  for (const std::string& file : listFiles(sourcePath("golden")))
    EXPECT_TRUE(file.ends_with(".hlsl") || file.ends_with(".hlsli") || llvm::is_contained(expected, file)) << file;
}

}  // namespace
}  // namespace hlsl2x::test
