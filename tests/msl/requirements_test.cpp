#include <gmock/gmock.h>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

/// "name=value" for each feature and state.
std::vector<std::string> needsOf(std::string_view source, const std::string& arguments) {
  const Result result = compile(source, "--target msl " + arguments);
  if (!result) return {formatDiagnostics(result.diagnostics)};
  const ReflectedRequirements& needs = result.reflection->requirements;
  std::vector<std::string> all;
  for (const auto* list : {&needs.features, &needs.state})
    for (const ReflectedSetting& setting : *list)
      all.push_back(setting.owner + "." + setting.name + "=" + setting.value);
  return all;
}

TEST(MetalNeeds, KeepNanUnlessTheUserPromisesFiniteMath) {
  constexpr std::string_view kSource = "float4 main(float4 c : COLOR) : SV_Target { return saturate(c); }";
  EXPECT_THAT(needsOf(kSource, "-T ps_6_0"), IsSupersetOf({"MTLCompileOptions.languageVersion=MTLLanguageVersion2_1",
                                                           "MTLCompileOptions.mathMode=MTLMathModeRelaxed"}));
  EXPECT_THAT(needsOf(kSource, "-T ps_6_0 --finite-math"), Not(Contains(HasSubstr("mathMode"))));
  EXPECT_THAT(compileOrThrow(kSource, "-T ps_6_0 --target msl --finite-math"), HasSubstr("= saturate(c)"));
}

TEST(MetalNeeds, APrecisePositionIsSafeAndInvariant) {
  constexpr std::string_view kSource = R"(
      struct Vertex { precise float4 position : SV_Position; float fog : FOG; };
      Vertex main(float4 p : POSITION) { Vertex v; v.position = sqrt(p); v.fog = exp(p.z); return v; })";
  EXPECT_THAT(needsOf(kSource, "-T vs_6_0"), IsSupersetOf({"MTLCompileOptions.mathMode=MTLMathModeSafe",
                                                           "MTLCompileOptions.preserveInvariance=true"}));
  EXPECT_THAT(compileOrThrow(kSource, "-T vs_6_0 --target msl"),
              testing::AllOf(HasSubstr("= precise::sqrt(p)"), HasSubstr("= exp(p.z)")));
}

TEST(MetalNeeds, TheWindingIsTheOppositeOfDirect3Ds) {
  EXPECT_THAT(needsOf(R"(
      struct Point { float4 position : POSITION; };
      struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
      Factors measure() { return (Factors)2; }
      [domain("tri")] [partitioning("pow2")] [outputtopology("triangle_ccw")] [outputcontrolpoints(1)]
      [patchconstantfunc("measure")] Point main(InputPatch<Point, 1> points) { return points[0]; })",
                      "-T hs_6_0"),
              IsSupersetOf({"MTLRenderPipelineDescriptor.tessellationOutputWindingOrder=MTLWindingClockwise",
                            "MTLRenderPipelineDescriptor.tessellationPartitionMode=MTLTessellationPartitionModePow2"}));
}

TEST(MetalNeeds, OnlyLoggingNeedsTheNewestVersionNotAFence) {
  EXPECT_THAT(needsOf("[numthreads(1, 1, 1)] void main() { printf(\"here\"); }", "-T cs_6_0"),
              IsSupersetOf(
                  {"MTLCompileOptions.enableLogging=true", "MTLCompileOptions.languageVersion=MTLLanguageVersion3_2"}));
  EXPECT_THAT(needsOf("[numthreads(1, 1, 1)] void main() { DeviceMemoryBarrier(); }", "-T cs_6_0"),
              Contains("MTLCompileOptions.languageVersion=MTLLanguageVersion2_1"));
}

}  // namespace
}  // namespace hlsl2x::test
