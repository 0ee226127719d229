#include <map>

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

TEST(Pairs, HaveTheSameNameAndUnitInEveryStage) {
  const std::string source = std::string("Texture2D albedo : register(t0), heights : register(t1);") + kStages;
  EXPECT_EQ(pairsOf(source, "-T vs_6_0 -E vertexMain"),
            (Pairs{{"albedo: albedo+", 0}, {"heights_smoothly: heights+smoothly", 3}}));
  EXPECT_EQ(pairsOf(source, "-T ps_6_0 -E pixelMain"), (Pairs{{"albedo: albedo+smoothly", 0},
                                                              {"heights: heights+sharply", 1},
                                                              {"albedo_sharply: albedo+sharply", 2},
                                                              {"heights_smoothly: heights+smoothly", 3}}));
}

TEST(Pairs, NeverShareAUnitWhenTheDeclarationsOutnumberThem) {
  const std::string source =
      std::string("Texture2D albedo : register(t0), heights : register(t1), unused[100];") + kStages;
  Pairs all = pairsOf(source, "-T ps_6_0 -E pixelMain");
  all.merge(pairsOf(source, "-T vs_6_0 -E vertexMain"));
  EXPECT_EQ(all, (Pairs{{"albedo: albedo+", 0},
                        {"albedo: albedo+smoothly", 0},
                        {"heights: heights+sharply", 1},
                        {"albedo_sharply: albedo+sharply", 8},
                        {"heights_smoothly: heights+smoothly", 9},
                        {"heights_smoothly_vertex: heights+smoothly", 31}}));
}

TEST(Pairs, OfAComputeShaderTakeTheUnitsThatItLeavesUnused) {
  const std::string source = R"(
    SamplerState smoothly : register(s0), sharply : register(s1);
    Texture2D heights : register(t0), maps[28] : register(t1);
    RWStructuredBuffer<float4> result;
    [numthreads(1, 1, 1)] void main() {
      result[0] = maps[27].SampleLevel(smoothly, 0, 0) + heights.SampleLevel(smoothly, 0, 0);
    })";
  EXPECT_EQ(pairsOf(source, "-T cs_6_0", "310"),
            (Pairs{{"heights: heights+smoothly", 0}, {"maps_smoothly: maps+smoothly", 1}}));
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
