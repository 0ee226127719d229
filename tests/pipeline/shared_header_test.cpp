#include <gmock/gmock.h>

#include "tests/pipeline/project.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct SharedHeader : testing::Test {
  SharedHeader() {
    project.write("frame.hlsli", "struct Input { float3 colour; }; cbuffer PerFrame { float time; Input sun; };\n");
    project.write("mesh.hlsl", R"(#include "frame.hlsli"
      cbuffer Object : register(b1) { float4 offset; };
      float4 main(float4 p : POSITION) : SV_Position { return p * time + offset; })");
    project.write("post/lit.hlsl", R"(#include "../frame.hlsli"
      cbuffer Object : register(b1) { float4 tints[LIGHTS]; };
      Texture2D albedo;
      SamplerState smooth;
      float4 Shade(float2 uv : UV) : SV_Target { return albedo.Sample(smooth, uv) * sun.colour.x * tints[LIGHTS - 1]; })");
    setManifest(R"("targets": ["spirv", "dxil", "webgl2", {"name": "es-3.1", "target": "essl"}], "embed": true)");
  }

  void setManifest(const std::string& keys, const std::string& header = "out/game.h") {
    project.options.manifest = project.write(
        "shaders.json", R"({"version": 1, "shared-header": ")" + header + "\", " + keys + R"(, "shaders": [
        {"source": "mesh.hlsl"},
        {"source": "mesh.hlsl", "targets": "msl", "embed": false},
        {"source": "**/lit.hlsl", "entries": "Shade", "permutations": ["LIGHTS={1,4}", "FOG={-,1}", "MODE={a?\"b,c}"],
         "exclude": {"LIGHTS": 1, "FOG": 1}}]})");
  }

  Project project;
};

constexpr const char* kApplication = R"(
#include <cstdio>
#include <type_traits>
#include "out/game.h"
#include "out/other.h"
using game::Target;
namespace lit = game::post_lit_Shade;

static_assert(std::is_same_v<game::mesh::PerFrame, lit::PerFrame> && sizeof(game::PerFrame) == 28);
static_assert(sizeof(game::mesh::Object) == 16 && sizeof(game::Object_3) == 64);
static_assert(game::mesh::find(Target::msl)->path == "out/mesh.metal" && !game::mesh::find(Target::msl)->code);
static_assert(game::mesh::find(Target::webgl2)->inputs[0].semantic == "POSITION");
static_assert(game::mesh::find(Target::dxil)->resources[1].binding == 1);
static_assert(lit::find(Target::spirv, {1, {}, "a?\"b"}) && lit::find(Target::es_3_1, {4, 1, "c"}));
static_assert(!lit::find(Target::spirv, {1, 1, "c"}) && !lit::find(Target::spirv, {2}) && !lit::find(Target::msl, {}));
static_assert(game::kShaders.size() == 2 && game::kShaders[1].size() == 24);

int main() {
  const hlsl2x::tables::Shader& shader = *lit::find(Target::webgl2, {4, 1, "c"});
  std::printf("%s\n", shader.path.data());
  for (const hlsl2x::tables::Resource& resource : shader.resources)
    if (resource.binding != hlsl2x::tables::kNone)
      std::printf("%s %u %s\n", resource.outputName.data(), resource.bufferSize, resource.sampler.data());
  std::fputs(static_cast<const char*>(shader.code), stdout);
})";

TEST_F(SharedHeader, FindsEachCompileAndSharesStructs) {
  ASSERT_EQ(project.build(), "29 0 0 30") << project.messages();
  setManifest(R"("targets": "wgsl", "output": "")", "out/other.h");
  ASSERT_EQ(project.build(), "8 0 0 1") << project.messages();
  const ProgramRun build = runProgram({HLSL2X_CXX_COMPILER, "-std=c++17", "-Wall", "-Wextra", "-Werror",
                                       project.write("main.cpp", kApplication), "-o", project.path("application")});
  ASSERT_EQ(build.status, 0) << build.errors;
  const std::string path = "out/post/lit.Shade.LIGHTS_4.FOG_1.MODE_c.webgl2.essl";
  EXPECT_EQ(runProgram({project.path("application")}).output,
            path + "\nPerFrame 32 \nObject 64 \nalbedo 0 smooth\n" + project.read(path));
  EXPECT_THAT(project.read("out/mesh.es-3.1.essl"), HasSubstr("310 es"));
}

TEST_F(SharedHeader, IsTheSameFromTheCacheAndStaysAfterAFailure) {
  project.build();
  const std::string header = project.read("out/game.h");
  project.write("out/game.h", "edited");
  EXPECT_EQ(project.build(), "0 29 0 1");
  EXPECT_THAT(project.last.changed, ElementsAre(project.path("out/game.h")));
  EXPECT_EQ(project.read("out/game.h"), header);

  project.write("mesh.hlsl", "wrong");
  EXPECT_EQ(project.build(), "0 24 5 0");
  EXPECT_EQ(project.read("out/game.h"), header);
}

TEST_F(SharedHeader, ListsTheStagesOfAProgram) {
  project.write("flat.hlsl", "cbuffer Object { float gain; }; float4 main() : SV_Target { return N * gain; }");
  project.write("shaders.json", R"({"version": 1, "shared-header": "log.h", "targets": ["glsl", "msl"], "output": "",
      "programs": [{"name": "mesh", "vertex": "mesh.hlsl", "pixel": "flat.hlsl", "permutations": "N={5,6}"}]})");
  ASSERT_EQ(project.build(), "8 0 0 1") << project.messages();
  const ProgramRun build = runProgram({HLSL2X_CXX_COMPILER, "-fsyntax-only", "-std=c++20", project.write("main.cpp", R"(
    #include <cmath>
    #include "log.h"
    static_assert(sizeof(log_::mesh::Object_vertex) == 16 && sizeof(log_::mesh::Object_pixel) == 4);
    constexpr auto stages = log_::mesh::find(log_::Target::msl, {.N = 6});
    static_assert(stages.size() == 2 && stages[0].stage == "vertex" && stages[1].stage == "pixel");
    static_assert(stages[1].target == "msl" && log_::mesh::find(log_::Target::msl, {.N = 7}).size() == 0);)")});
  EXPECT_EQ(build.status, 0) << build.errors;
}

TEST_F(SharedHeader, IsLeftToABuildOfAllShards) {
  project.options.shards = 2;
  for (project.options.shard = 1; project.options.shard <= 2; ++project.options.shard) project.build();
  EXPECT_FALSE(project.has("out/game.h"));
  project.options.shard = project.options.shards = 1;
  EXPECT_EQ(project.build(), "0 29 0 1");
}

TEST_F(SharedHeader, RefusesWhatItCannotWrite) {
  const auto messageFor = [&](const std::string& keys, const std::string& header) {
    setManifest(keys, header);
    project.build();
    return project.messages();
  };
  EXPECT_THAT(messageFor(R"("targets": "glsl")", "mesh.hlsl"), HasSubstr("would replace a source"));
  EXPECT_THAT(messageFor(R"("targets": "glsl")", "frame.hlsli"), HasSubstr("it is also an input"));
  EXPECT_THAT(messageFor(R"("targets": "glsl")", "out/mesh.glsl"), HasSubstr("also a compile's output"));
  EXPECT_THAT(messageFor(R"("targets": "glsl")", "{target}.h"), HasSubstr("no placeholders"));
  EXPECT_THAT(messageFor(R"("targets": ["glsl", "glsl"], "output": "")", "a.h"), HasSubstr("another \"name\""));
  EXPECT_THAT(messageFor(R"("targets": {"name": "../a", "target": "glsl"})", "a.h"), HasSubstr("is made of letters"));
}

}  // namespace
}  // namespace hlsl2x::test
