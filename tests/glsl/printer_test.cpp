#include <gmock/gmock.h>

#include "target/glsl/reserved_words.h"
#include "target/source_printer.h"
#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

using ir::ScalarKind;
using testing::HasSubstr;
using testing::Not;

/// How GLSL prints an expression of the ints a to c, the floats x to z and the bools p to r.
std::string printed(const std::string& expression) {
  const std::string text = compileOrThrow(
      "float f(int a, int b, int c, float x, float y, float z, bool p, bool q, bool r) {"
      "  return float2(" +
          expression +
          ", 0).x; }"
          "float main() : SV_Target { return f(1, 2, 3, 4, 5, 6, true, true, true); }",
      "-T ps_6_0 --target glsl");
  const size_t start = text.find("return vec2(") + std::string_view("return vec2(").size();
  return text.substr(start, text.find(", 0.0).x;") - start);
}

std::string commentFor(llvm::StringRef source) {
  target::TextBuffer buffer;
  buffer.comment(source);
  return buffer.take();
}

TEST(Parentheses, StayOnlyWhereTheyMatter) {
  EXPECT_EQ(printed("((x * y) + (z))"), "x * y + z");
  EXPECT_EQ(printed("(x - y) - z"), "x - y - z");
  EXPECT_EQ(printed("x - (y - z)"), "x - (y - z)");
  EXPECT_EQ(printed("x * (y * z)"), "x * (y * z)");
  EXPECT_EQ(printed("- -x"), "-(-x)");
  EXPECT_EQ(printed("p ? x : (q ? y : z)"), "p ? x : q ? y : z");
  EXPECT_EQ(printed("(p ? q : r) ? x : y"), "(p ? q : r) ? x : y");
}

TEST(Parentheses, SeparateOperatorsThatReadersConfuse) {
  EXPECT_EQ(printed("a & b | c"), "(a & b) | c");
  EXPECT_EQ(printed("a | b | c"), "a | b | c");
  EXPECT_EQ(printed("p || q && r"), "p || (q && r)");
}

TEST(Parentheses, FollowTheOperatorsOfASpelling) {
  EXPECT_EQ(printed("mad(x + y, y * z, x - z)"), "(x + y) * (y * z) + (x - z)");
  EXPECT_EQ(printed("z * mad(x, y, z)"), "z * (x * y + z)");
}

TEST(Arithmetic, ASignedRemainderNamesItsOperandsOnce) {
  EXPECT_EQ(printed("(a + b) % c++"), "hlsl_rem(a + b, c++)");
  EXPECT_EQ(printed("a %= 3"), "a = hlsl_rem(a, 3)");
  EXPECT_EQ(printed("uint(a) % 3"), "uint(a) % 3u");
}

TEST(Arithmetic, ASquareTakesANegativeBase) {
  EXPECT_EQ(printed("z / pow(x, 2)"), "z / (x * x)");
  EXPECT_EQ(printed("pow(x - y, 2)"), "hlsl_square(x - y)");
  EXPECT_EQ(printed("pow(x, 3)"), "pow(x, 3.0)");
}

TEST(Arithmetic, SmoothstepAndLerpAreDirect3DsFormulas) {
  EXPECT_EQ(printed("smoothstep(1, 0, x)"), "hlsl_smoothstep(1.0, 0.0, x)");
  EXPECT_EQ(printed("lerp(x, y, z)"), "hlsl_lerp(x, y, z)");
}

TEST(Arithmetic, ClampIsSpelledOutForBoundsThatCross) {
  EXPECT_EQ(printed("clamp(x, 1, 0)"), "hlsl_clamp(x, 1.0, 0.0)");
  EXPECT_EQ(printed("clamp(a, 1, -1)"), "hlsl_clamp(a, 1, -1)");
  EXPECT_EQ(printed("clamp(a, -1, 1)"), "clamp(a, -1, 1)");
}

TEST(Arithmetic, MaxTestsForNansUnlessThereCanBeNone) {
  const char* source = "float main(float x : X, float y : Y) : SV_Target { return max(x, y); }";
  EXPECT_THAT(compileOrThrow(source, "-T ps_6_0 --target glsl"), HasSubstr("isnan(b)"));
  EXPECT_THAT(compileOrThrow(source, "-T ps_6_0 --target glsl --finite-math"), HasSubstr("= max(x, y);"));
  EXPECT_EQ(printed("max(a, 0.5)"), "max(float(a), 0.5)");
  EXPECT_EQ(printed("min(saturate(x), 0.5)"), "min(hlsl_saturate(x), 0.5)");
}

TEST(Images, OfDoublesHaveTwoWordsForEach) {
  const std::string text = compileOrThrow(R"(
    RWBuffer<double> singles;
    RWBuffer<double2> pairs;
    [numthreads(1, 1, 1)] void main() { pairs[0] += singles[0]; })",
                                          "-T cs_6_0 --target glsl");
  EXPECT_THAT(text, HasSubstr("rg32ui) uniform readonly uimageBuffer singles"));
  EXPECT_THAT(text, HasSubstr("rgba32ui) uniform uimageBuffer pairs"));
}

TEST(Images, OfUnknownFormatGetOneWhereTheyMust) {
  const char* source = R"(
    [[vk::image_format("unknown")]] RWTexture2D<float4> colours;
    [[vk::image_format("unknown")]] RWTexture2D<uint> counts;
    [numthreads(1, 1, 1)] void main(uint2 at : SV_GroupID) {
      colours[at] = 1;
      InterlockedAdd(counts[at], 1);
    })";
  EXPECT_THAT(compileOrThrow(source, "-T cs_6_0 --target essl"), HasSubstr("rgba32f) uniform writeonly"));
  EXPECT_THAT(compileOrThrow(source, "-T cs_6_0 --target vulkan-glsl"), HasSubstr("r32ui) uniform uimage2D counts"));
}

TEST(Depth, IsNotWrittenInEsslAfterEarlyTests) {
  const char* source = "[earlydepthstencil] float main() : SV_Depth { return 1; }";
  EXPECT_THAT(compileOrThrow(source, "-T ps_6_0 --target essl"), testing::Not(HasSubstr("gl_FragDepth")));
}

TEST(Precise, ReachesThroughCallsAndFields) {
  const std::string text = compileOrThrow(R"(
    struct Vertex { precise float4 position : SV_Position; float shade : SHADE; };
    float4 place(float4 at) { float4 moved = at * at + 1; return moved * at + 2; }
    float dim(float light) { return light * light + 3; }
    Vertex main(float4 at : AT) { Vertex vertex; vertex.position = place(at); vertex.shade = dim(at.x); return vertex; })",
                                          "-T vs_6_0 --target glsl");
  EXPECT_THAT(text, HasSubstr("precise vec4 moved = at * at + 1.0;"));
  EXPECT_THAT(text, HasSubstr("precise vec4 exact = moved * at + 2.0;"));
  EXPECT_THAT(text, HasSubstr("return light * light + 3.0;"));
}

TEST(Loops, ShareNoConstAmongTheirVariables) {
  const char* source = "int main(int n : N) : SV_Target { for (const int a = 1, b = n; n < a + b;) ++n; return n; }";
  EXPECT_THAT(compileOrThrow(source, "-T ps_6_0 --target essl"), HasSubstr("for (int a = 1, b = n;"));
}

TEST(DispatchMesh, WaitsForTheCodeAfterIt) {
  const char* source = R"(
    struct Payload { uint first; };
    groupshared Payload data;
    RWStructuredBuffer<uint> launches;
    [numthreads(1, 1, 1)] void main() { DispatchMesh(4, 1, 1, data); AFTER })";
  EXPECT_THAT(compileOrThrow(source, "-T as_6_5 --target vulkan-glsl -D AFTER=++launches[0];"),
              HasSubstr("meshGroups = uvec3(4u, 1u, 1u);\n    barrier();\n    ++launches[0];\n    EmitMeshTasksEXT("));
  EXPECT_THAT(compileOrThrow(source, "-T as_6_5 --target vulkan-glsl -D AFTER="),
              HasSubstr("main() {\n    EmitMeshTasksEXT(4u, 1u, 1u);\n}"));
}

TEST(Blocks, GetNoReservedName) {
  const char* source = "RWStructuredBuffer<float> gl; [numthreads(1, 1, 1)] void main() { gl[0] = 1; }";
  EXPECT_THAT(compileOrThrow(source, "-T cs_6_0 --target glsl"), HasSubstr("buffer user_gl_block {"));
}

TEST(SpecialisationConstants, MayShareAnId) {
  const char* source = R"(
    [[vk::constant_id(4)]] const int first = 1;
    [[vk::constant_id(4)]] const int second = DEFAULT;
    int main() : SV_Target { return first + second; })";
  EXPECT_THAT(compileOrThrow(source, "-T ps_6_0 --target vulkan-glsl -D DEFAULT=1"),
              HasSubstr("layout(constant_id = 4) const int first = 1;\nconst int second = first;\n"));
  EXPECT_THAT(compileOrThrow(source, "-T ps_6_0 --target glsl -D DEFAULT=2"),
              HasSubstr("const int second = SPEC_CONSTANT_4;\n#else\nconst int second = 2;\n"));
}

TEST(Literals, AreTheShortestThatReadBack) {
  EXPECT_EQ(target::floatDigits(0.1f, ScalarKind::Float), "0.1");
  EXPECT_EQ(target::floatDigits(0.1f, ScalarKind::Double), "0.10000000149011612");
  EXPECT_EQ(target::floatDigits(0.0999755859375, ScalarKind::Half), "0.1");
  EXPECT_EQ(target::floatDigits(65504, ScalarKind::Half), "65504.0");
  EXPECT_EQ(target::floatDigits(-0.0, ScalarKind::Float), "-0.0");
  EXPECT_EQ(target::floatDigits(3.402823466e38, ScalarKind::Float), "3.4028235e+38");
  EXPECT_EQ(target::integerDigits({1000000}, ScalarKind::UInt), "1000000");
  EXPECT_EQ(target::integerDigits({0xFF00}, ScalarKind::UInt), "0xFF00");
}

TEST(Comments, StayComments) {
  EXPECT_EQ(commentFor("/**\n * First.\n *\n * Second. */"), "// First.\n//\n// Second.\n");
  EXPECT_EQ(commentFor("/* in C:\\shaders\\ */"), "// in C:\\shaders\n");
  EXPECT_EQ(commentFor("/* one\r#error two ?\?/ */"), "// one\n// #error two\n");
  EXPECT_EQ(commentFor("// caf\xE9"), "// caf\xEF\xBF\xBD\n");
}

TEST(Style, FollowsTheSource) {
  const std::string text = compileOrThrow(R"(
    float4 main(float4 colour : COLOR, uint bits : BITS) : SV_Target {
      colour.rgb *= colour.w;

      // Only the low byte
      // counts.
      uint low = bits++ & 0x00ff;
      return colour * low;
    })",
                                          "-T ps_6_0 --target glsl");
  EXPECT_THAT(
      text,
      HasSubstr(
          "colour.rgb *= colour.w;\n\n    // Only the low byte\n    // counts.\n    uint low = bits++ & 0x00ffu;\n"));
}

TEST(Style, ACommentStaysBesideItsStatement) {
  const std::string text = compileOrThrow(R"(
    void split(float whole, out float2 parts) { parts = whole; }
    float main(float4 v : V) : SV_Target {
      v.x = 1; v.y = fmod(v.y, 2);  // the second's
      split(v.x, v.zw); // once
      if (v.x > v.z) discard;  // hidden
      return v.w;
    })",
                                          "-T ps_6_0 --target glsl");
  EXPECT_THAT(text, HasSubstr("v.x = 1.0;\n    v.y = hlsl_fmod(v.y, 2.0);  // the second's\n"));
  EXPECT_THAT(text, HasSubstr("v.zw = parts;  // once\n"));
  EXPECT_THAT(text, HasSubstr("discard;  // hidden\n"));
  EXPECT_EQ(llvm::StringRef(text).count("//"), 3U);
}

TEST(Style, LinesBreakWhereTheSourceBreaksThem) {
  const std::string text = compileOrThrow(R"(
    float blend(float near,
                float far) {
      if (near > 0 &&
          far > 0) return 0;
      float sum = near * 2
                + lerp(near,
                       far, 0.5);
      return sum;
    }
    float main(float2 v : V) : SV_Target { float2x2 none = 0; return blend(v.x, v.y) + none[0][0]; })",
                                          "-T ps_6_0 --target glsl");
  EXPECT_THAT(text, HasSubstr("float blend(\n        float near,\n        float far) {\n"));
  EXPECT_THAT(text, HasSubstr("    if (near > 0.0 &&\n            far > 0.0) {\n"));
  EXPECT_THAT(text, HasSubstr("    float sum = near * 2.0 +\n            hlsl_lerp(near,\n            far, 0.5);\n"));
  EXPECT_THAT(text, HasSubstr("mat2 none = mat2(0.0);"));
}

TEST(Meaning, WhatWouldGoWrongUnseenIsAnErrorWithASwitch) {
  std::string sum = "x", calls = "float f0(float x) { return x; }", parameters = "float a0", arguments = "x";
  for (int i = 1; i < 300; ++i) {
    const std::string number = std::to_string(i);
    sum += " + x";
    calls += "float f" + number + "(float x) { return f" + std::to_string(i - 1) + "(x); }";
    parameters += ", float a" + number;
    arguments += ", x";
  }
  const std::string start = "float main(float x : X) : SV_Target {",
                    webGl = "-T ps_6_0 --target essl --glsl-version 300";
  const std::array<std::string, 3> cases[] = {
      {start + "return " + sum + "; }", webGl, "webgl-limit"},
      {calls + start + "return f299(x); }", webGl, "webgl-limit"},
      {"float f(" + parameters + ") { return a0; }" + start + "return f(" + arguments + "); }", webGl, "webgl-limit"},
      {start + "float4 many[8192]; many[x] = x; return many[0].x; }", webGl, "webgl-limit"},
      {start + "precise float y = x * x + x; return y; }", webGl, "precise-lost"},
      {"[domain(\"tri\")] float4 main(float3 at : SV_DomainLocation, float edges[3] : SV_TessFactor,"
       "float inside : SV_InsideTessFactor) : SV_Position { return at.xyzz; }",
       "-T ds_6_0 --target glsl", "tessellator-unknown"}};
  for (const auto& [source, options, name] : cases) {
    EXPECT_EQ(compile(source, options).status, Status::ShaderError) << name;
    EXPECT_TRUE(compile(source, options + " -Wno-" + name)) << name;
  }
}

TEST(Meaning, OnlyVulkanCanPromiseThatHelperLanesCount) {
  const char* source = "[WaveOpsIncludeHelperLanes] float main(float x : X) : SV_Target { return WaveActiveSum(x); }";
  EXPECT_THAT(compileOrThrow(source, "-T ps_6_7 --target vulkan-glsl"),
              testing::AllOf(HasSubstr("SPV_KHR_quad_control"), HasSubstr("SPV_KHR_maximal_reconvergence")));
  EXPECT_TRUE(compile(source, "-T ps_6_7 --via glslang"));
  EXPECT_EQ(compile(source, "-T ps_6_7 --target glsl").status, Status::ShaderError);
}

TEST(Minifying, KeepsTokensApart) {
  EXPECT_EQ(
      target::withoutWhiteSpace("#version 300 es\n\n// note\nint a = b - -c + +d;  // more\n#if X\nf(\"a  // b\");\n"),
      "#version 300 es\nint a=b- -c+ +d;\n#if X\nf(\"a  // b\");\n");
  EXPECT_EQ(target::withoutWhiteSpace("0xFE + size - 0x1e - 1"), "0xFE +size-0x1e -1\n");
}

TEST(LineDirectives, AppearOnlyWhereCountingWouldGoWrong) {
  const char* source = "float main(float x : X) : SV_Target {\n  x += 1;\n\n\n  x *= 2;\n  x -= 3;\n  return x;\n}";
  const std::string vulkan = compileOrThrow(source, "-T ps_6_0 --target vulkan-glsl --line-directives");
  EXPECT_THAT(vulkan, HasSubstr("    x += 1.0;\n\n#line 5 \"test.hlsl\"\n    x *= 2.0;\n    x -= 3.0;\n"));
  const std::string openGl = compileOrThrow(source, "-T ps_6_0 --target glsl --line-directives");
  EXPECT_THAT(openGl, HasSubstr("// Source 1 is test.hlsl\n"));
  EXPECT_THAT(openGl, HasSubstr("#line 5 1\n"));
}

TEST(ReservedWords, CoverFamiliesButNotTheirLookalikes) {
  for (const char* name : {"input", "mix", "f16vec3", "dmat2x4", "usampler2DMSArray", "texture2D", "rayQueryEXT",
                           "gl_Mine", "subgroupInclusiveMin", "tensorReadARM", "SPEC_CONSTANT_3"})
    EXPECT_TRUE(glsl::isReserved(name)) << name;
  for (const char* name : {"textureColour", "vec", "vec5", "material", "imageWidth", "CONTEXT", "sampler2"})
    EXPECT_FALSE(glsl::isReserved(name)) << name;
}

TEST(Extensions, AreOnlyThoseThatTheVersionNeeds) {
  const char* source = "Buffer<float> values; float main() : SV_Target { return values[0]; }";
  EXPECT_THAT(compileOrThrow(source, "-T ps_6_0 --target essl --glsl-version 310"),
              HasSubstr("#extension GL_EXT_texture_buffer : require"));
  EXPECT_THAT(compileOrThrow(source, "-T ps_6_0 --target essl --glsl-version 320"), Not(HasSubstr("#extension")));
}

}  // namespace
}  // namespace hlsl2x::test
