#include <gmock/gmock.h>

#include "tests/pipeline/project.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Programs : testing::Test, Project {
  Programs() {
    write("skin.hlsl", "float4 Skin(out float fog : HAZE) : SV_Position { fog = 1; return 0; }");
    write("lib/fog.hlsli", "#define WEIGHT (FOG ? fog : 1)\n");
    write("paint.hlsl", "#include \"fog.hlsli\"\nfloat4 main(float fog : HAZE) : SV_Target { return WEIGHT * TINT; }");
    setProgram(R"("name": "lit", "vertex": "skin.hlsl:Skin", "pixel": {"source": "paint.hlsl", "define": "TINT=2"},)"
               R"("permutations": "FOG={0,1}")");
  }

  void setProgram(const std::string& keys) {
    options.manifest =
        write("shaders.json",
              R"({"version": 1, "targets": "glsl", "options": {"include": "lib"}, "programs": [{)" + keys + "}]}");
  }
};

TEST_F(Programs, ArePermutedAcrossTheirStages) {
  options.depfile = path("all.d");
  EXPECT_EQ(build(), "4 0 0 4") << messages();
  EXPECT_THAT(read("out/lit.vertex.FOG_1.glsl"), HasSubstr("v_HAZE0"));
  EXPECT_THAT(read("out/lit.vertex.FOG_0.glsl"), Not(HasSubstr("v_HAZE0")));
  EXPECT_THAT(read("all.d"), testing::AllOf(HasSubstr("lit.pixel.FOG_0.glsl"), HasSubstr("fog.hlsli")));
}

TEST_F(Programs, AreBuiltAgainWhenAnyStageChanges) {
  build();
  EXPECT_EQ(build(), "0 4 0 0");
  write("lib/fog.hlsli", "#define WEIGHT 1\n");
  build();
  EXPECT_THAT(read("out/lit.vertex.FOG_1.glsl"), Not(HasSubstr("v_HAZE0")));

  write("lib/fog.hlsli", "#define WEIGHT fog\n");
  write("skin.hlsl", "float4 Skin() : SV_Position { return 0; }");
  EXPECT_EQ(build(), "0 0 4 0");
  EXPECT_THAT(messages(), testing::AllOf(HasSubstr(path("paint.hlsl") + ":2:"), HasSubstr(path("skin.hlsl") + ":1:")));
}

TEST_F(Programs, StayWholeInAShard) {
  options.shards = 3;
  for (options.shard = 1; options.shard <= options.shards; ++options.shard) {
    build();
    EXPECT_EQ(last.compiled % 2, 0U) << messages();
  }
  EXPECT_EQ(listFiles(path("out")).size(), 4U);
}

TEST_F(Programs, SayWhatIsWrongWithThem) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("vertex": "skin.hlsl")", "needs a 'name'"},
      {R"("name": "a")", "needs its stages"},
      {R"("name": "a", "vertx": "skin.hlsl")", "did you mean 'vertex'"},
      {R"("name": "a", "vertex": {"entry": "Skin"})", "needs one 'source'"},
      {R"("name": "a", "vertex": "*.hlsl")", "matches several"},
      {R"("name": "a", "vertex": "skin.hlsl", "pixel": "b.hlsl", "output": "a.glsl")", "two compiles would write"}};
  for (const auto& [keys, message] : cases) {
    setProgram(keys);
    build();
    EXPECT_THAT(messages(), HasSubstr(message));
  }
}

}  // namespace
}  // namespace hlsl2x::test
