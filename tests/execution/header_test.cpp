// An application fills the structs of a generated header, and the shader that the header embeds reads them.
#include <gtest/gtest.h>

#include "tests/execution/harness.h"
#include "tests/support/compile.h"
#include "tests/support/files.h"

namespace hlsl2x::execution {
namespace {

constexpr const char* kShader = R"(
struct Wide { uint64_t big; float small; };
struct Light { float3 colour; uint kind : 3; int bias : 5; };
cbuffer Frame {
  float exposure = 1.5;
  float2 jitter = {2, 3};
  float weights[3];
  bool fog;
  float2x3 basis;
  Wide wide;
  float afterWide;
  Light Light;
  int spare, co_await;
};
RWStructuredBuffer<float> result;
[numthreads(1, 1, 1)] void main() {
  float values[15] = {exposure, jitter, weights, fog, basis[1][2], wide, afterWide, Light.colour.z, Light.kind, Light.bias, co_await};
  for (int i = 0; i < 15; ++i) result[i] = values[i];
})";

constexpr const char* kApplication = R"(
#include <cstdio>
#include "shader.h"
static_assert(game::blur::bindings::result::kBinding == 300 && game::blur::bindings::result::kStride == 4);
static_assert(game::blur::kThreadGroupSize[0] == 1);
int main() {
  game::blur::Frame frame{};
  for (std::size_t i = 0; i < frame.weights.size(); ++i) frame.weights[i] = 4 + i;
  frame.fog = true;
  frame.basis[2][1] = 7;
  frame.wide = {8, 9};
  frame.afterWide = 10;
  frame.Light = {{0, 0, 11}, 5, -13};
  frame.co_await_ = 14;
  std::fwrite(game::blur::kCode, 1, game::blur::kCodeSize, stdout);
  std::fwrite(&frame, 1, sizeof frame, stdout);
})";

TEST(GeneratedHeader, FeedsTheShader) {
  const Result result = test::compile(kShader, "-T cs_6_0 -E main");
  ASSERT_TRUE(result) << formatDiagnostics(result.diagnostics);
  const test::TemporaryFolder folder;
  folder.write("shader.h", toCppHeader(*result.reflection, {.namespaceName = "game::blur", .code = result.output}));
  const test::ProgramRun build =
      test::runProgram({HLSL2X_CXX_COMPILER, "-std=c++17", "-Wall", "-Wextra", "-Werror",
                        folder.write("main.cpp", kApplication), "-o", folder.path("application")});
  ASSERT_EQ(build.status, 0) << build.errors << folder.read("shader.h");
  const std::string written = test::runProgram({folder.path("application")}).output;
  ASSERT_EQ(written.substr(0, result.output.size()), result.output);

  Case run = parseCase(std::string(kShader) + "\n// expect result: 1.5 2.0..6.0 1.0 7.0..11.0 5.0 -13.0 14.0");
  run.job.resources.push_back({.name = "Frame", .bytes = Bytes(written.begin() + result.output.size(), written.end())});
  checkCase(run, "vulkan");
}

}  // namespace
}  // namespace hlsl2x::execution
