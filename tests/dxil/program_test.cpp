#include <gmock/gmock.h>

#include "tests/dxil/read_container.h"
#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

constexpr const char* kSource = R"(
struct Vertex { float3 normal : NORMAL; float2 uv[2] : UV; float4 position : SV_Position; float clip : SV_ClipDistance; min16float fog : FOG; };
struct Factors { float2 spare : SPARE; float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float size : SIZE; };
struct Point { float fog : FOG; float2 uv : UV1; };
struct Tessellated { float size : SIZE; float inside : SV_InsideTessFactor; float edges[3] : SV_TessFactor; };
Vertex vertex() { return (Vertex)1; }
Factors factors() { return (Factors)1; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("factors")]
Vertex hull(InputPatch<Point, 3> patch, uint id : SV_OutputControlPointID) { return (Vertex)(patch[id].fog + patch[id].uv.x); }
Vertex domain(const OutputPatch<Point, 3> patch, Tessellated t, float3 at : SV_DomainLocation) { return (Vertex)(patch[0].fog * t.size); }
[maxvertexcount(1)] void geometry(triangle Point corners[3], inout PointStream<Vertex> points) { points.Append((Vertex)corners[1].uv.y); }
float4 pixel(bool front : SV_IsFrontFace, nointerpolation float fog : FOG, float uv : UV1) : SV_Target { return front * fog * uv; })";

TEST(Programs, HaveOneSignatureOnBothSides) {
  for (const std::string packing : {"", " --pack-optimised"}) {
    std::vector<Request> requests;
    for (const std::string entry : {"vertex", "hull", "domain", "geometry", "pixel"})
      requests.push_back(makeRequest(kSource, "--target dxil -E " + entry + packing));
    std::vector<Container> stages;
    for (const Result& result : Compiler().link(requests)) {
      ASSERT_THAT(formatDiagnostics(result.diagnostics), testing::Not(testing::HasSubstr("error")));
      if (result) stages.push_back(readContainer(result.output));
    }
    ASSERT_EQ(stages.size(), requests.size());
    EXPECT_EQ(
        std::erase_if(stages.back().inputs, [](const std::string& row) { return row.starts_with("SV_IsFrontFace"); }),
        1U);
    EXPECT_EQ(stages.back().inputs.size(), 4U);
    for (size_t later = 1; later < stages.size(); ++later)
      EXPECT_EQ(stages[later - 1].outputs, stages[later].inputs) << later;
    EXPECT_EQ(stages[1].patchConstants, stages[2].patchConstants);
  }
}

TEST(Programs, GiveNoInputsToAHullShaderWithoutAPatch) {
  const std::string source = kSource + std::string(R"(
    [domain("tri")] [partitioning("integer")] [outputtopology("point")] [outputcontrolpoints(3)] [patchconstantfunc("factors")]
    Vertex bare() { return (Vertex)1; })");
  std::vector<Request> requests;
  for (const std::string entry : {"vertex", "bare", "domain"})
    requests.push_back(makeRequest(source, "--target dxil -E " + entry));
  EXPECT_THAT(readContainer(Compiler().link(requests)[1].output).inputs, testing::IsEmpty());
}

}  // namespace
}  // namespace hlsl2x::test
