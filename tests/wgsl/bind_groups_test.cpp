#include <gmock/gmock.h>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"
#include "tests/support/tools.h"
#include "tests/support/webgpu.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;

std::string layoutOf(const ReflectedBindGroupEntry& entry) {
  if (entry.buffer) return entry.buffer->type + " " + std::to_string(entry.buffer->minBindingSize);
  if (entry.sampler) return entry.sampler->type;
  if (entry.texture) return entry.texture->sampleType + " " + entry.texture->viewDimension;
  return entry.storageTexture->access + " " + entry.storageTexture->format;
}

/// As "group:binding name layout", with the visibility if several stages see it.
std::vector<std::string> entriesOf(const Result& result) {
  if (!result) return {formatDiagnostics(result.diagnostics)};
  EXPECT_EQ(hasWebGpu() ? faultsOfWgsl(result.output, *result.reflection) : "", "");
  std::vector<std::string> entries;
  for (size_t group = 0; group < result.reflection->bindGroupLayouts.size(); ++group)
    for (const ReflectedBindGroupEntry& entry : result.reflection->bindGroupLayouts[group].entries)
      entries.push_back(std::to_string(group) + ":" + std::to_string(entry.binding) + " " + entry.resource +
                        (entry.counter ? ".counter " : " ") + layoutOf(entry) + (entry.visibility == 3 ? " both" : ""));
  return entries;
}

constexpr const char* kEveryClass = R"(
cbuffer Frame : register(b0) { float2 uv; };
Texture2D colours : register(t0);
SamplerState smoothly : register(s0);
AppendStructuredBuffer<float3> queue : register(u0);
ByteAddressBuffer far : register(t2, space6);
[[vk::binding(0)]] Texture1D<uint> ramp;
[numthreads(1, 1, 1)] void main() { queue.Append(colours.SampleLevel(smoothly, uv, far.Load(0) + ramp[0]).rgb); })";

TEST(BindGroups, NeverCollideAndFitOnBothCommandLines) {
  for (const std::string start : {"", "dxc -spirv -fvk-use-dx-layout ",
                                  "dxc -spirv -fvk-use-dx-layout -fvk-b-shift 1000 all -fvk-t-shift 2000 all "
                                  "-fvk-s-shift 3000 all -fvk-u-shift 4000 all "})
    EXPECT_THAT(
        entriesOf(compile(kEveryClass, start + "-T cs_6_0 --target wgsl")),
        ElementsAre("0:0 ramp uint 2d", "0:100 colours float 2d", "0:200 smoothly filtering", "0:300 queue storage 12",
                    "0:400 queue.counter storage 4", "0:500 Frame uniform 8", "2:602 far read-only-storage 4"))
        << start;
}

TEST(BindGroups, SayWhatCanBeFiltered) {
  const char* source = R"(
Texture2D loaded, heights, shadows, colours;
SamplerState nearest, smoothly;
SamplerComparisonState nearer;
float4 main(float2 uv : UV) : SV_Target {
  return loaded[uint2(uv)] + heights.Sample(nearest, uv) + shadows.SampleCmp(nearer, uv, 1) + colours.Sample(smoothly, uv);
})";
  EXPECT_THAT(entriesOf(compile(source, "-T ps_6_0 --target wgsl --unfilterable heights")),
              ElementsAre("0:100 loaded unfilterable-float 2d", "0:101 heights unfilterable-float 2d",
                          "0:102 shadows depth 2d", "0:103 colours float 2d", "0:200 nearest non-filtering",
                          "0:201 smoothly filtering", "0:202 nearer comparison"));
}

TEST(BindGroups, GiveStorageTexturesTheirAccessAndFormat) {
  const Result result =
      compile(R"(
[[vk::image_format("rg16f")]] RWTexture2D<float2> stated;
RWTexture2D<float4> named[2];
RWTexture2D<unorm float4> source;
RWTexture2D<uint> counts;
[numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
  stated[at] = named[1][at] = source[at];
  counts[at] += 1;
})",
              "-T cs_6_0 --target wgsl --storage-format named=rgba16float --storage-format stated=r32float");
  EXPECT_THAT(entriesOf(result),
              ElementsAre("0:300 stated write-only rg16float", "0:301 source read-only rgba8unorm",
                          "0:302 counts read-write r32uint", "0:304 named[1] write-only rgba16float"));
  EXPECT_EQ(result.reflection->findResource("stated")->format, "rg16float");
  EXPECT_THAT(toTable(*result.reflection), testing::HasSubstr("read-write r32uint 2d storage texture"));
  EXPECT_THAT(toCppHeader(*result.reflection), testing::HasSubstr(R"(kType[] = "read-write";)"));
  EXPECT_THAT(result.reflection->requirements.features, ElementsAre(ReflectedSetting{"texture-formats-tier1"}));
}

TEST(BindGroups, AreThoseOfTheWholeProgram) {
  const std::string shared = "Texture2D heights : register(t0); SamplerState smoothly; RWStructuredBuffer<float> log;";
  const Request stages[] = {makeRequest(shared + R"(cbuffer Camera : register(b0) { float4 eye; };
        float4 main(uint id : SV_VertexID) : SV_Position { return eye + heights[uint2(id, 0)] + log[0]; })",
                                        "-T vs_6_0 --target wgsl"),
                            makeRequest(shared + R"(cbuffer Material : register(b0) { float2 uv; };
        float4 main() : SV_Target { return log[0] = heights.Sample(smoothly, uv).x; })",
                                        "-T ps_6_0 --target wgsl")};
  for (const Result& stage : Compiler().link(stages))
    EXPECT_THAT(entriesOf(stage),
                ElementsAre("0:0 Material uniform 8", "0:100 heights float 2d both", "0:200 smoothly filtering",
                            "0:300 log storage 4", "0:500 log read-only-storage 4", "0:501 Camera uniform 16",
                            "0:999 drawParameters uniform 8"));
}

TEST(Requirements, ListOnlyFeaturesInUseAndRaisedLimits) {
  const Result result = compile(R"(
RWStructuredBuffer<half> result;
groupshared float4 tile[1100];
[numthreads(300, 1, 1)] void main(uint i : SV_GroupIndex) { result[i] = half(WaveActiveSum(tile[i].x)); })",
                                "-T cs_6_2 --target wgsl -enable-16bit-types");
  ASSERT_TRUE(result) << formatDiagnostics(result.diagnostics);
  const ReflectedRequirements& needs = result.reflection->requirements;
  EXPECT_THAT(needs.features, ElementsAre(ReflectedSetting{"shader-f16"}, ReflectedSetting{"subgroups"}));
  EXPECT_THAT(needs.limits, ElementsAre(ReflectedLimit{"maxComputeInvocationsPerWorkgroup", 300},
                                        ReflectedLimit{"maxComputeWorkgroupSizeX", 300},
                                        ReflectedLimit{"maxComputeWorkgroupStorageSize", 17600}));
  std::string error;
  EXPECT_EQ(reflectionFromJson(toJson(*result.reflection), error), *result.reflection) << error;
  REQUIRE_TOOL(hasWebGpu(), kWebGpuTool);
  EXPECT_EQ(faultsOfWgsl(result.output, *result.reflection), "");
}

}  // namespace
}  // namespace hlsl2x::test
