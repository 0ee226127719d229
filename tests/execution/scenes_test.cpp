// Draws each scene on Vulkan, and expects the same picture from every version of OpenGL and OpenGL ES.
#include <cmath>
#include <cstring>
#include <set>

#include <gtest/gtest.h>

#include "tests/execution/harness.h"
#include "tests/execution/opengl_device.h"
#include "tests/support/compile.h"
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

using EntryPoints = std::vector<std::pair<Stage, const char*>>;

std::vector<float> draw(const std::string& source, const EntryPoints& entryPoints, Device& device) {
  Case scene = parseCase(source);
  for (const auto& [stage, name] : entryPoints) {
    Request request = test::makeRequest(scene.source, scene.arguments);
    request.options.stage = stage;
    request.options.entryPoint = name;
    device.configure(request.options);
    // Only the stage before the pixel shader converts positions.
    if (stage != entryPoints.end()[-2].first) request.options.stageInterface = {};
    const Result result = Compiler().compile(request);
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

// Each stage adds a digit. The pixel shader also tells whether the triangles still face the front.
constexpr const char* kEveryStage = R"(
// draw: 1x1 3
// expect pixels: _
struct Vertex { float4 position : SV_Position; float trail : TEXCOORD0; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float digit : TEXCOORD1; };

Vertex vertexMain(uint id : SV_VertexID) {
  Vertex vertex = {id == 2 ? 4 : -1, id == 1 ? 4 : -1, 0, 1, 1};
  return vertex;
}
Factors factorsOf(InputPatch<Vertex, 3> patch) {
  Factors factors = {2, 2, 2, 2, patch[2].trail + 2};
  return factors;
}
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factorsOf")]
Vertex hullMain(InputPatch<Vertex, 3> patch, uint id : SV_OutputControlPointID) {
  Vertex vertex = {patch[id].position, patch[id].trail * 10 + 2};
  return vertex;
}
[domain("tri")]
Vertex domainMain(Factors factors, float3 at : SV_DomainLocation, const OutputPatch<Vertex, 3> patch) {
  Vertex vertex = {patch[0].position * at.x + patch[1].position * at.y + patch[2].position * at.z,
                   patch[1].trail * 10 + factors.digit};
  return vertex;
}
[maxvertexcount(3)]
void geometryMain(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
  for (int i = 0; i < 3; ++i) {
    Vertex vertex = {corners[i].position, corners[i].trail * 10 + 4};
    stream.Append(vertex);
  }
}
float4 pixelMain(Vertex vertex, bool front : SV_IsFrontFace) : SV_Target { return float4(round(vertex.trail), front, 0, 1); }
)";

TEST(OpenGlStages, LinkWithAGeometryShader) {
  const EntryPoints stages = {
      {Stage::Vertex, "vertexMain"}, {Stage::Geometry, "geometryMain"}, {Stage::Pixel, "pixelMain"}};
  for (const Version& version : {Version{Target::Glsl, 330}, {Target::Glsl, 450}, {Target::Essl, 320}})
    EXPECT_EQ(draw(kEveryStage, stages, *makeOpenGlDevice(version.target, version.number)),
              (std::vector<float>{14, 1, 0, 1}))
        << version.name();
}

TEST(OpenGlStages, LinkWithTessellation) {
  const EntryPoints stages = {{Stage::Vertex, "vertexMain"},
                              {Stage::Hull, "hullMain"},
                              {Stage::Domain, "domainMain"},
                              {Stage::Geometry, "geometryMain"},
                              {Stage::Pixel, "pixelMain"}};
  for (const Version& version : {Version{Target::Glsl, 400}, {Target::Glsl, 450}, {Target::Essl, 320}})
    EXPECT_EQ(draw(kEveryStage, stages, *makeOpenGlDevice(version.target, version.number)),
              (std::vector<float>{1234, 1, 0, 1}))
        << version.name();
}

}  // namespace
}  // namespace hlsl2x::execution
