// The route through SPIRV-Cross.
#include "hlsl2x/reflection.h"
#include "tests/spirv/assembly.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

constexpr const char* kSprite = R"(
    cbuffer View { float4x4 transform; float3 tint; float cutoff; };
    Texture2D sprite;
    SamplerState smooth;
    struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD; };
    Varyings vs(float3 position : POSITION, float2 uv : TEXCOORD) {
      Varyings result = {mul(transform, float4(position, 1)), uv};
      return result;
    }
    float4 ps(Varyings input) : SV_Target {
      float4 texel = sprite.Sample(smooth, round(input.uv * 64) / 64);
      clip(texel.a - cutoff);
      for (int i = 0; i < 3; ++i) texel.rgb = saturate(texel.rgb * tint + max(i, 1) % 2);
      return texel;
    })";

class LegacyGlsl : public testing::TestWithParam<const char*> {};

TEST_P(LegacyGlsl, StagesCompileAndLink) {
  const std::string route = std::string(" --via spirv-cross ") + GetParam();
  const std::string vertex = compileOrThrow(kSprite, "-T vs_6_0 -E vs" + route);
  const std::string pixel = compileOrThrow(kSprite, "-T ps_6_0 -E ps" + route);
  EXPECT_THAT(vertex, AllOf(HasSubstr(" a_POSITION0;"), HasSubstr(" v_TEXCOORD0;")));
  EXPECT_THAT(pixel, AllOf(HasSubstr(" v_TEXCOORD0;"), HasSubstr("sampler2D sprite_smooth;")));

  const TemporaryFolder folder;
  const ProgramRun run =
      runProgram({"glslangValidator", "-l", folder.write("a.vert", vertex), folder.write("a.frag", pixel)});
  EXPECT_EQ(run.status, 0) << run.output << vertex << pixel;
}

INSTANTIATE_TEST_SUITE_P(Versions, LegacyGlsl,
                         testing::Values("--target glsl --glsl-version 120", "--target essl --glsl-version 100"));

TEST(CrossReflection, NamesThePairs) {
  const Result result = compile(kSprite, "-T ps_6_0 -E ps --via spirv-cross --target essl --glsl-version 100");
  ASSERT_TRUE(result);
  EXPECT_THAT(result.reflection->resources,
              testing::Contains(testing::Field(&ReflectedResource::name, "sprite_smooth")));
}

TEST(CrossBounds, EachVersionOfGlslTakesItsTests) {
  const char* const source = R"(
      float4 tints[4];
      int count;
      Texture2D ramp;
      float4 main() : SV_Target {
        float4 sum = 0;
        for (int i = 0; i < count; ++i) sum += tints[i] * TEXEL;
        return sum;
      })";
  const TemporaryFolder folder;
  for (const std::string version :
       {"glsl --glsl-version 120 -D TEXEL=1", "glsl --glsl-version 330 -D TEXEL=ramp.Load(i)",
        "essl --glsl-version 300 -D TEXEL=ramp.Load(i)", "glsl -D TEXEL=ramp.Load(i)"}) {
    const std::string text = compileOrThrow(source, "-T ps_6_0 --via spirv-cross --target " + version);
    EXPECT_THAT(text, HasSubstr(" < 4")) << version;
    const ProgramRun run = runProgram({"glslangValidator", folder.write("a.frag", text)});
    EXPECT_EQ(run.status, 0) << run.output << text;
  }
}

TEST(CrossBounds, ReflectionHasMetalsTableOfSizes) {
  const Result result = compile(R"(
      cbuffer Frame { uint first; };
      RWStructuredBuffer<uint> items;
      [numthreads(1, 1, 1)] void main() { items[first] = 1; })",
                                "-T cs_6_0 --via spirv-cross --target msl");
  ASSERT_TRUE(result);
  const ReflectedResource* sizes = result.reflection->findResource("spvBufferSizeConstants");
  ASSERT_NE(sizes, nullptr);
  EXPECT_THAT(result.output,
              HasSubstr("spvBufferSizeConstants [[buffer(" + std::to_string(sizes->slot->binding) + ")]]"));
  const uint32_t index = result.reflection->findResource("items")->sizeIndex.value();
  EXPECT_THAT(result.output, HasSubstr("itemsBufferSize = spvBufferSizeConstants[" + std::to_string(index) + "]"));
}

TEST(MetalTessellation, ADomainShaderIsAPostTessellationFunction) {
  const std::string text = compileOrThrow(R"(
      struct Point { float3 position : POSITION; };
      struct Patch { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };
      [domain("quad")]
      float4 main(Patch patch, float2 uv : SV_DomainLocation, const OutputPatch<Point, 4> points) : SV_Position {
        return float4(lerp(points[0].position, points[3].position, uv.x), 1);
      })",
                                          "-T ds_6_0 --via spirv-cross --target msl");
  EXPECT_THAT(text, HasSubstr("[[ patch(quad, 4) ]] vertex"));
}

}  // namespace
}  // namespace hlsl2x::test
