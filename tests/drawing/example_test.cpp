// examples/scene/draw.cpp binds OpenGL from a manifest's shared header.
#include <cmath>

#include <gmock/gmock.h>

#include "hlsl2x/build.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

TEST(Example, DrawsFromTheSharedHeader) {
  const TemporaryFolder folder;
  const BuildSummary summary =
      build({.manifest = sourcePath("examples/scene/shaders.json"), .outputFolder = folder.path(), .useCache = false});
  ASSERT_EQ(formatDiagnostics(summary.diagnostics), "");
  const std::string source = folder.write("draw.cpp", readFile(sourcePath("examples/scene/draw.cpp")));
  const ProgramRun compile = runProgram(
      {HLSL2X_CXX_COMPILER, "-std=c++20", "-Wall", "-Werror", source, "-lEGL", "-lOpenGL", "-o", folder.path("draw")});
  ASSERT_EQ(compile.status, 0) << compile.errors;
  const ProgramRun run =
      runProgram({"env", "LIBGL_ALWAYS_SOFTWARE=1", "MESA_SHADER_CACHE_DISABLE=true", folder.path("draw")});
  ASSERT_EQ(run.status, 0) << run.errors;

  // The example's camera keeps x and y as they are.
  const auto channelAt = [&](double x, double y, size_t channel) {
    constexpr size_t kSize = 256;
    const auto column = static_cast<size_t>((1 + x) / 2 * kSize), row = static_cast<size_t>((1 - y) / 2 * kSize);
    return static_cast<uint8_t>(run.output.at(run.output.find('\n') + 1 + (row * kSize + column) * 3 + channel));
  };
  const double ambient = 0.3, towardsSun = (0.32 + 0.32 + 0.89) / std::sqrt(3.0);
  EXPECT_NEAR(channelAt(-0.5, 0.5, 0), 255 * (ambient + (1 - ambient) * towardsSun), 2) << "the red gem's lit face";
  EXPECT_NEAR(channelAt(-0.1, 0.15, 1), 255 * ambient, 2) << "its shadow on the green gem";
  EXPECT_EQ(channelAt(-0.5, -0.7, 0), 0);
}

}  // namespace
}  // namespace hlsl2x::test
