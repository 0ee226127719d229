#include <map>
#include <set>

#include <gmock/gmock.h>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

/// The unit of each pair that a stage uses, by "uniform: texture+sampler".
std::map<std::string, uint32_t> pairsOf(const std::string& source, const std::string& arguments,
                                        const std::string& version = "300") {
  const Result result = compile(source, arguments + " --target essl --glsl-version " + version);
  EXPECT_TRUE(result) << formatDiagnostics(result.diagnostics);
  std::map<std::string, uint32_t> pairs;
  for (const ReflectedResource& resource : result ? result.reflection->resources : std::vector<ReflectedResource>{})
    if (!resource.texture.empty())
      pairs[resource.outputName + ": " + resource.texture + "+" + resource.sampler] = resource.slot->binding;
  return pairs;
}

using Pairs = std::map<std::string, uint32_t>;

constexpr const char* kStages = R"(
  SamplerState smoothly : register(s0), sharply : register(s1);
  float4 vertexMain() : SV_Position { return heights.SampleLevel(smoothly, 0, 0) + albedo.Load(0); }
  float4 pixelMain() : SV_Target {
    return albedo.Sample(smoothly, 0) + albedo.Sample(sharply, 0) + heights.Sample(smoothly, 0) + heights.Sample(sharply, 0);
  })";

TEST(Pairs, HaveNamesAndUnitsThatAreTheStagesOwn) {
  const std::string source = std::string("Texture2D albedo : register(t0), heights : register(t1);") + kStages;
  EXPECT_EQ(pairsOf(source, "-T vs_6_0 -E vertexMain"),
            (Pairs{{"albedo_vs: albedo+", 16}, {"heights_smoothly_vs: heights+smoothly", 17}}));
  EXPECT_EQ(pairsOf(source, "-T ps_6_0 -E pixelMain"), (Pairs{{"albedo: albedo+smoothly", 0},
                                                              {"heights: heights+sharply", 1},
                                                              {"albedo_sharply: albedo+sharply", 2},
                                                              {"heights_smoothly: heights+smoothly", 3}}));
}

TEST(Pairs, LeaveTheirRegistersToMakeRoomForAnArray) {
  const std::string source = R"(
    SamplerState smoothly;
    Texture2D heights : register(t8), maps[COUNT] : register(t20), unused[100];
    float4 main() : SV_Target { return maps[1].Sample(smoothly, 0) + heights.Sample(smoothly, 0); })";
  EXPECT_EQ(pairsOf(source, "-D COUNT=15"), (Pairs{{"heights: heights+smoothly", 0}, {"maps: maps+smoothly", 1}}));
  EXPECT_EQ(compile(source, "-D COUNT=16 --target webgl2").diagnostics.at(0).name, "opengl-units");
}

TEST(Units, OfStagesApartNeverMeet) {
  const std::string source = R"(
    StructuredBuffer<float4> a, b, c, d, e;
    float4 sum() { return a[0] + b[0] + c[0] + d[0] + e[0]; }
    float4 vertex() : SV_Position { return sum(); }
    float4 pixel() : SV_Target { return sum(); })";
  std::set<uint32_t> units;
  for (const std::string entry : {"vertex", "pixel"}) {
    const Result result = compile(source, "--target glsl -E " + entry);
    ASSERT_TRUE(result);
    EXPECT_THAT(result.diagnostics.at(0).message, testing::HasSubstr("past the 8 storage block bindings"));
    for (const ReflectedResource& resource : result.reflection->resources) units.insert(resource.slot->binding);
  }
  EXPECT_EQ(units.size(), 10U);
}

TEST(SamplerPairs, AreOnlyThoseThatReassignedLocalsHoldTogether) {
  const std::string source = R"(
    Texture2D first, second;
    SamplerState smoothly, sharply;
    float4 main() : SV_Target {
      Texture2D image = first;
      SamplerState filtering = smoothly;
      float4 sum = image.Sample(filtering, 0);
      image = second;
      filtering = sharply;
      return sum + image.Sample(filtering, 0);
    })";
  EXPECT_EQ(pairsOf(source, "-T ps_6_0").size(), 2U);
}

}  // namespace
}  // namespace hlsl2x::test
