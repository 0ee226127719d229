// Draws each scene on Vulkan, and expects the same picture from every version of OpenGL and OpenGL ES.
#include <cmath>
#include <cstring>
#include <set>

#include <gtest/gtest.h>

#include "tests/execution/harness.h"
#include "tests/execution/opengl_device.h"
#include "tests/support/files.h"

namespace hlsl2x::execution {
namespace {

struct Version {
  Target target;
  unsigned number;

  std::string name() const { return (target == Target::Essl ? "es" : "gl") + std::to_string(number); }
};

constexpr Version kVersions[] = {
    {Target::Glsl, 330}, {Target::Glsl, 410}, {Target::Glsl, 450}, {Target::Essl, 300}, {Target::Essl, 310}};

std::vector<float> draw(const std::string& source, const EntryPoints& entryPoints, Device& device) {
  Case scene = parseCase(source);
  for (const Result& result : compileStages(scene, entryPoints, device)) {
    if (!result) throw std::runtime_error(formatDiagnostics(result.diagnostics));
    scene.job.shaders.push_back({result.output, *result.reflection});
  }
  device.run(scene.job);
  const Bytes& bytes = scene.job.draw.pixels;
  std::vector<float> pixels(bytes.size() / sizeof(float));
  std::memcpy(pixels.data(), bytes.data(), bytes.size());
  return pixels;
}

std::string scenesFolder() { return test::sourcePath("tests/execution/scenes"); }

using Scenes = testing::TestWithParam<std::string>;

TEST_P(Scenes, LookAsTheyDoOnVulkan) {
  const std::string source = test::readFile(scenesFolder() + "/" + GetParam());
  const EntryPoints entryPoints = {{Stage::Vertex, "vertexMain"}, {Stage::Pixel, "pixelMain"}};
  const std::vector<float> expected = draw(source, entryPoints, deviceNamed("vulkan"));
  ASSERT_GT(std::set(expected.begin(), expected.end()).size(), 20u) << "the picture is too plain to prove anything";

  for (const Version& version : kVersions) {
    const std::vector<float> pixels = draw(source, entryPoints, *makeOpenGlDevice(version.target, version.number));
    ASSERT_EQ(pixels.size(), expected.size());
    unsigned differences = 0;
    for (size_t index = 0; index < pixels.size() && differences < 8; ++index) {
      if (std::abs(pixels[index] - expected[index]) <= 0.002f) continue;
      ++differences;
      ADD_FAILURE() << version.name() << ", pixel " << index / 4 << "." << "rgba"[index % 4] << ": " << pixels[index]
                    << " for " << expected[index];
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Scenes, testing::ValuesIn(test::listFiles(scenesFolder(), ".hlsl")),
                         [](const auto& scene) { return test::testName(scene.param); });

TEST(Stages, LinkOnOpenGlThoughOnlyOneOfThemSaysWhereToInterpolate) {
  const std::string source = R"(
// draw: 1x1 3
// expect pixels: _
float4 vertexMain(uint id : SV_VertexID, out float a : A, out float b : B, centroid out float c : C) : SV_Position {
  a = 1, b = 2, c = 3;
  return float4(id == 2 ? 4 : -1, id == 1 ? 4 : -1, 0, 1);
}
float4 pixelMain(centroid float a : A, sample float b : B, float c : C) : SV_Target {
  return round(float4(a, b, c, EvaluateAttributeSnapped(a, 0)));
})";
  EXPECT_EQ(draw(source, {{Stage::Vertex, "vertexMain"}, {Stage::Pixel, "pixelMain"}}, deviceNamed("opengl")),
            (std::vector<float>{1, 2, 3, 1}));
}

// Each stage adds a digit. The pixel shader also tells whether the triangles still face the front, and the position
// that the hull or geometry shader saw.
constexpr const char* kEveryStage = R"(
// draw: 1x1 3
// expect pixels: _
struct Vertex { float4 position : SV_Position; float trail : TEXCOORD0; float2 seen : SEEN; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float digit : TEXCOORD1; };

Vertex vertexMain(uint id : SV_VertexID) {
  Vertex vertex = {id == 2 ? 4 : -1, id == 1 ? 4 : -1, 0.25, 1, 1, 0, 0};
  return vertex;
}
Factors factorsOf(InputPatch<Vertex, 3> patch) {
  Factors factors = {2, 2, 2, 2, patch[2].trail + 2};
  return factors;
}
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factorsOf")]
Vertex hullMain(InputPatch<Vertex, 3> patch, uint id : SV_OutputControlPointID) {
  Vertex vertex = {patch[id].position, patch[id].trail * 10 + 2, patch[1].position.yz};
  return vertex;
}
[domain("tri")]
Vertex domainMain(Factors factors, float3 at : SV_DomainLocation, const OutputPatch<Vertex, 3> patch) {
  Vertex vertex = {patch[0].position * at.x + patch[1].position * at.y + patch[2].position * at.z,
                   patch[1].trail * 10 + factors.digit, patch[0].seen};
  return vertex;
}
[maxvertexcount(3)]
void geometryMain(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
  for (int i = 0; i < 3; ++i) {
    Vertex vertex = {corners[i].position, corners[i].trail * 10 + 4, corners[0].seen};
    if (corners[0].trail == 1) vertex.seen = corners[1].position.yz;
    stream.Append(vertex);
  }
}
float4 pixelMain(Vertex vertex, bool front : SV_IsFrontFace) : SV_Target {
  return round(float4(vertex.trail, front, vertex.seen.x, (vertex.seen.y + vertex.position.z) * 4));
}
)";

void expectOnEveryDevice(const EntryPoints& stages, unsigned oldestGlsl, const std::vector<float>& pixel) {
  for (const std::string mode : {"// stages: apart\n", "// stages: linked\n"}) {
    EXPECT_EQ(draw(mode + kEveryStage, stages, deviceNamed("vulkan")), pixel) << mode;
    for (const Version& version : {Version{Target::Glsl, oldestGlsl}, {Target::Glsl, 450}, {Target::Essl, 320}})
      EXPECT_EQ(draw(mode + kEveryStage, stages, *makeOpenGlDevice(version.target, version.number)), pixel)
          << mode << version.name();
  }
}

TEST(Stages, LinkWithAGeometryShader) {
  expectOnEveryDevice({{Stage::Vertex, "vertexMain"}, {Stage::Geometry, "geometryMain"}, {Stage::Pixel, "pixelMain"}},
                      330, {14, 1, 4, 2});
}

TEST(Stages, LinkWithTessellation) {
  EntryPoints stages = {{Stage::Vertex, "vertexMain"},
                        {Stage::Hull, "hullMain"},
                        {Stage::Domain, "domainMain"},
                        {Stage::Pixel, "pixelMain"}};
  expectOnEveryDevice(stages, 400, {123, 1, 4, 2});
  stages.insert(stages.end() - 1, {Stage::Geometry, "geometryMain"});
  expectOnEveryDevice(stages, 400, {1234, 1, 4, 2});
}

}  // namespace
}  // namespace hlsl2x::execution
