#include "tests/editor/editing.h"

namespace hlsl2x::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Hover = Editing;

TEST_F(Hover, ADeclarationWithItsCommentAsText) {
  EXPECT_EQ(hover("namespace n {\n// Gives *a* <b>.\n// # Twice.\nfloat f(inout float a[2], int b = 1);\n}\nvoid "
                  "g(float a[2]) { n::@f(a); }"),
            "```hlsl\nfloat n::f(inout float a[2], int b = 1)\n```\n\nGives \\*a\\* \\<b\\>.  \n\\# Twice.");
  EXPECT_THAT(hover("typedef float3 V; void f(V v) { auto @a = v.xy; }"), HasSubstr("Type: float2"));
  EXPECT_THAT(hover("typedef float3 V; void f(V v) { @v; }"), AllOf(HasSubstr("V v"), HasSubstr("Type: float3")));
  EXPECT_THAT(hover("void f(RayDesc ray) { ray.@Origin; }"), HasSubstr("float3 RayDesc::Origin"));
  EXPECT_THAT(hover("void f(int3 v) { v.@zx; }"), HasSubstr("int2 int3::zx"));
}

TEST_F(Hover, AConstantsValue) {
  EXPECT_THAT(hover("static const uint kBits = 4; static const uint @kMask = (1 << kBits) - 1;"),
              HasSubstr("static const uint kMask = 15 /* 0xF */"));
  EXPECT_THAT(hover("static const float2 @kHalf = float2(1, 0.2) / 2;"), HasSubstr("= float2(0.5, 0.1)"));
  EXPECT_THAT(hover("enum class E { A = -2, B }; int a = (int)E::@B;"), HasSubstr("E::B = -1"));
  EXPECT_THAT(hover("int a = @RAY_FLAG_FORCE_NON_OPAQUE;"), HasSubstr("= 2"));
  EXPECT_THAT(hover("static float @changes = 1;"), Not(HasSubstr("=")));
}

TEST_F(Hover, AMacrosDefinitionAndExpansion) {
  const std::string macros = "#define TWO 2\n// Doubles.\n#define TWICE(x) ((x) * TWO)\n#define FOUR TWICE(TWO)\n";
  EXPECT_EQ(hover(macros + "float f(float a) { return 1 + @TWICE(a + 1) + 1; }"),
            "```hlsl\n#define TWICE(x) ((x) * TWO)\n```\n\nDoubles.\n\nExpands to:\n\n```hlsl\n((a + 1) * 2)\n```");
  EXPECT_THAT(hover(macros + "static int a = TWICE(@FOUR);"), HasSubstr("```hlsl\n((2) * 2)\n```"));
  EXPECT_EQ(hover(macros + "static int a = @TWO;"), "```hlsl\n#define TWO 2\n```");
  EXPECT_EQ(hover("#ifdef @FOG\n#endif"), "FOG is not defined here.");
}

TEST_F(Hover, AnIntrinsicsStagesAndShaderModel) {
  EXPECT_THAT(hover("void f(float2 v) { @clip(v); }"),
              AllOf(HasSubstr("void clip(T x)"), HasSubstr("In pixel shaders, from shader model 6.0.")));
  EXPECT_THAT(hover("void f(int v) { @WaveMatch(abs(v)); }"), HasSubstr("In every stage, from shader model 6.5."));
  EXPECT_THAT(hover("Texture2D<float> t; SamplerState s; void f() { t.@Sample(s, 0); }"),
              AllOf(HasSubstr("```hlsl\nfloat Sample(SamplerState state, float2 coordinate)\n```"),
                    HasSubstr("In pixel, compute,")));
  EXPECT_THAT(hover("float4 f() : @SV_Target1;"), HasSubstr("render target"));
  EXPECT_THAT(hover("[@numthreads(1, 1, 1)] void f() {}"), HasSubstr("[numthreads(x, y, z)]"));
}

TEST_F(Hover, AResourcesSlotOnEachTarget) {
  shader.targets = {{.target = Target::Dxil}, {.target = Target::Spirv}, {.target = Target::Msl}};
  EXPECT_THAT(hover("Texture2D @t : register(t3, space1);\nfloat4 main() : SV_Target { return t[uint2(0, 0)]; }"),
              AllOf(HasSubstr("Texture2D t : register(t3, space1)"),
                    HasSubstr("- dxil: t3, space1\n- spirv: set 1, binding 103\n- msl: 0")));
}

TEST_F(Hover, OffsetsAndPadding) {
  const std::string buffers =
      "struct Light { float2 a; float3 @b; };\ncbuffer C {\n  float x;\n  float4 y; // Note.\n  Light light;\n}\n"
      "StructuredBuffer<Light> all;\n";
  EXPECT_THAT(hover(buffers), HasSubstr("- In C: offset 16, size 12\n- In all: offset 8, size 12"));
  Names hints;
  for (const editor::InlayHint& hint : analysis().inlayHints(path()))
    hints.push_back(textOf({path(), {hint.offset - 2, hint.offset}}) + " " + hint.label);
  EXPECT_THAT(hints,
              ElementsAre("a; offset 0, size 8, padding 8", "b; offset 16, size 12", "x; offset 0, size 4, padding 12",
                          "y; offset 16, size 16", "t; offset 32, size 28, padding 4"));
}

}  // namespace
}  // namespace hlsl2x::test
