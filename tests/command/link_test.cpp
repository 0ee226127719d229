#include <gmock/gmock.h>

#include "hlsl2x/settings.h"
#include "tests/command/shell.h"

namespace hlsl2x::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kPaint =
    "#include \"tint.hlsli\"\nfloat4 main(float2 uv : TEXCOORD) : SV_Target { return uv.x * TINT; }";

TEST_F(Command, LinksStagesIntoFilesNamedAfterThem) {
  write("paint.hlsl", kPaint);
  write("tint.hlsli", "#define TINT 2");
  succeed("hlsl2x link paint.hlsl lit.hlsl:VertexMain -o '{stage}.spvasm' -o 'a.{stage}.dxil' -o 'a.{stage}.metal'");
  EXPECT_THAT(read("vertex.spvasm"), AllOf(HasSubstr("TEXCOORD0 Location 0"), Not(HasSubstr("out_var_NORMAL"))));
  EXPECT_THAT(read("a.pixel.metal"), HasSubstr("fragment"));

  succeed(
      "hlsl2x link paint.hlsl:main:pixel lit.hlsl:VertexMain -o 'b.{stage}.spv' --header '{stage}.h' --depfile b.d");
  EXPECT_THAT(read("pixel.h"), HasSubstr("namespace paint_pixel"));
  EXPECT_THAT(read("b.d"), AllOf(HasSubstr("b.pixel.spv"), HasSubstr("b.vertex.spv"), HasSubstr("tint.hlsli"),
                                 HasSubstr("lighting.hlsli")));
  EXPECT_THAT(succeed("hlsl2x link -t dxil -- -:VertexMain -:PixelMain", read("lit.hlsl")),
              HasSubstr("dx.op.storeOutput"));
}

TEST_F(Command, WritesNoStageOfAProgramThatFails) {
  write("a.vertex.glsl", "old");
  write("bad.hlsl", "float4 main(float x : NOTHING) : SV_Target { return x; }");
  EXPECT_THAT(fail(1, "hlsl2x link lit.hlsl:VertexMain bad.hlsl -o 'a.{stage}.glsl'"), HasSubstr("does not write"));
  EXPECT_EQ(read("a.vertex.glsl"), "old");

  const std::string link = "hlsl2x link lit.hlsl:VertexMain lit.hlsl:PixelMain ";
  EXPECT_THAT(fail(2, link + "-o a.glsl"), HasSubstr("needs {stage}"));
  EXPECT_THAT(fail(2, link + "-E VertexMain"), HasSubstr("its own entry point"));
  EXPECT_THAT(fail(1, link + "-o '{stage}.glsl' --depfile pixel.glsl"), HasSubstr("two outputs have this name"));
  write("pixel.hlsl", read("lit.hlsl"));
  EXPECT_THAT(fail(1, "hlsl2x link pixel.hlsl:VertexMain pixel.hlsl:PixelMain -t glsl -o '{stage}.hlsl'"),
              HasSubstr("input"));
  EXPECT_EQ(read("pixel.hlsl"), read("lit.hlsl"));
}

TEST(StageNames, KeepTheColonsOfPathsAndNamespaces) {
  const auto parts = [](const char* text) {
    const StageName name = parseStageName(text);
    return name.path + "|" + name.entryPoint + "|" + std::string(name.stage ? stageName(*name.stage) : "");
  };
  EXPECT_EQ(parts("C:\\lit.hlsl"), "C:\\lit.hlsl||");
  EXPECT_EQ(parts("C:\\lit.hlsl:water::Main:pixel"), "C:\\lit.hlsl|water::Main|pixel");
  EXPECT_EQ(parts("lit.hlsl:vertex"), "lit.hlsl|vertex|");
  EXPECT_EQ(parts("a:b.hlsl"), "a:b.hlsl||");
}

}  // namespace
}  // namespace hlsl2x::test
