#include "tests/editor/editing.h"

namespace hlsl2x::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using Recovery = Editing;

TEST_F(Recovery, AHalfTypedStatementCostsOneErrorAndHidesNoOther) {
  for (const char* typed : {"float a = 1",
                            "float a =",
                            "float a",
                            "float",
                            "flo",
                            "v.",
                            "v.x +",
                            "dot(v,",
                            "dot(v, v.",
                            "v[",
                            "float a = (1 + (v.x",
                            "float a = v.x ? 1",
                            "if (",
                            "if (v.x >",
                            "if (v.x > 0) {",
                            "for (",
                            "for (int i = 0",
                            "for (int i = 0; i < 3; ++i",
                            "while (v.x",
                            "return dot(",
                            "switch (1) {",
                            "float a[",
                            "float2 a = {1,",
                            "float a, ",
                            "[unroll",
                            ")",
                            "else",
                            "float a = 1 2;",
                            "dot(v v);",
                            "TWICE(v.",
                            "TWICE(",
                            "\"text",
                            "v = (float3",
                            "case 1",
                            "#endif"}) {
    EXPECT_THAT(errorsOf(std::string("#define TWICE(x) ((x) * 2)\n"
                                     "float f(float3 v) {\n  ") +
                         typed +
                         "\n  float later = v.y;\n"
                         "  return later + wrong;\n"
                         "}\n"
                         "float g() { return f(1) + alsoWrong; }\n"),
                ElementsAre(StartsWith("3: "), "5: use of undeclared identifier 'wrong'",
                            "7: use of undeclared identifier 'alsoWrong'"))
        << typed;
  }
}

TEST_F(Recovery, AHalfTypedDeclarationCostsOneErrorAndHidesNoOther) {
  for (const char* typed : {"flo",
                            "float3",
                            "float3 a",
                            "float3 a =",
                            "float3 a :",
                            "Texture2D<",
                            "Texture2D<float> t : register(",
                            "void h(",
                            "void h(float",
                            "void h(float a,",
                            "void h(float a)",
                            "void h(float a) {",
                            "struct S {",
                            "struct S { float a",
                            "struct S { float a; }",
                            "cbuffer C {",
                            "cbuffer C : register(b",
                            "enum E {",
                            "[numthreads(8,",
                            "template <",
                            "typedef float",
                            "using A =",
                            "}",
                            "#include",
                            "#include \"",
                            "#define",
                            "#else"}) {
    const Names found = errorsOf(std::string("static const float before = 1;\n") + typed +
                                 "\nfloat4 f(float4 v) {\n"
                                 "  return v * before;\n"
                                 "}\n"
                                 "float4 g() { return f(1).xq; }\n");
    EXPECT_THAT(found, ElementsAre(StartsWith("2: "), StartsWith("6: 'xq' is not a swizzle"))) << typed;
  }
}

TEST_F(Recovery, AFieldWithoutItsSemicolonStays) {
  EXPECT_THAT(errorsOf("struct S {\n  float3 a\n  float b;\n  ) float c;\n  float d;\n};\n"
                       "float f(S s) { return s.a.x + s.b + s.c + s.d + s.e; }\n"),
              ElementsAre("2: expected ';' after 'a'", StartsWith("4: "), "7: no member named 'e' in 'S'"));
}

TEST_F(Recovery, ADeclarationThatEndsInANameStays) {
  EXPECT_THAT(hover("float f(float2 v) {\n  float2 a = v.yx\n  return a.@x;\n}"), HasSubstr("float2::x"));
}

TEST_F(Recovery, ABindingWhoseNameIsDeletedIsAnError) {
  EXPECT_THAT(errorsOf("Texture2D : 2;"), ElementsAre(HasSubstr("bit-field")));
}

TEST_F(Recovery, AParenthesisThatClosesNothingLeavesBracesMendable) {
  EXPECT_THAT(errorsOf("void f() { a) {"), ::testing::Not(IsEmpty()));
}

TEST_F(Recovery, ADefaultArgumentMayCallItsOwnFunction) {
  EXPECT_THAT(errorsOf("int f(int a = f(1)) { return a; }"), IsEmpty());
}

TEST_F(Recovery, WhatAMissingIncludeMayDeclareIsNotReported) {
  EXPECT_THAT(
      errorsOf("#include \"Generated.h\"\nMaterial m;\nDECLARE(a);\nfloat f(float2 v) { return shade(m) + v.z; }\n"),
      ElementsAre("1: 'Generated.h' file not found", StartsWith("4: 'z' names a component")));
}

TEST_F(Recovery, AnOpenCommentOrConditionalInAHeaderLeavesTheShaderAlone) {
  const std::string main = "#include \"a.h\"\nfloat f(float2 v) { return hidden + v.z; }\n";
  open("#ifndef A\n#define A\n/* open\nstatic float hidden;\n#endif\n", "a.h");
  EXPECT_THAT(errorsOf(main), ElementsAre("3: unterminated /* comment", StartsWith("2: 'z' names")));
  open("#if 0\nstatic float hidden;\n", "a.h");
  EXPECT_THAT(errorsOf(main), ElementsAre("1: this #if has no #endif", StartsWith("2: 'z' names")));
}

TEST_F(Recovery, AMacroWhoseArgumentsSpanConditionalsIsClosed) {
  EXPECT_THAT(errorsOf("#define SAME(x) x\nstatic float a = SAME(\n#if 1\nabs(\n#else\nsqrt(\n#endif\n1));\n"),
              IsEmpty());
}

TEST_F(Recovery, SemaGoesOnPastTheCompilersLimitOfErrors) {
  std::string text;
  for (int index = 0; index < 300; ++index) text += "float f" + std::to_string(index) + "() { return wrong; }\n";
  EXPECT_THAT(hover(text + "static const int @last = 7;"), HasSubstr("last = 7"));
}

TEST_F(Recovery, ProblemsHaveFixesAndTheirRealPlaces) {
  open("#line 500 \"other.hlsl\"\nfloat f(float colour) {\n  float a = 1\n  return color;\n}\n", "a.h");
  open("\n#include \"a.h\"\n");
  const std::vector<editor::Problem> problems = analysis().problems();
  ASSERT_EQ(problems.size(), 2);
  ASSERT_EQ(problems[0].fixes.size(), 1);
  EXPECT_EQ(problems[0].fixes[0].text, ";");
  EXPECT_EQ(problems[0].fixes[0].place.span.begin, problems[0].place.span.end);
  ASSERT_EQ(problems[1].fixes.size(), 1);
  EXPECT_EQ(textOf(problems[1].fixes[0].place), "color");
  EXPECT_EQ(problems[1].fixes[0].text, "colour");
  ASSERT_EQ(problems[1].includedFrom.size(), 1);
  EXPECT_EQ(textOf(problems[1].includedFrom[0]), "\"a.h\"");
}

TEST_F(Recovery, TheEntryPointIsCheckedAndCompiles) {
  EXPECT_THAT(errorsOf("float4 main() : SV_Target { GroupMemoryBarrierWithGroupSync(); return 1; }"),
              ElementsAre(HasSubstr("pixel")));
  EXPECT_THAT(errorsOf("float4 shade(uniform double scale) : SV_Target { return (float)(scale * scale); }"), IsEmpty());
  ASSERT_EQ(analysis().entryPoints().size(), 1);
  EXPECT_EQ(analysis().entryPoints()[0].stage, Stage::Pixel);
  EXPECT_THAT(analysis().compile({.target = Target::Glsl}).output, HasSubstr("double scale"));
  const editor::Compiled metal = analysis().compile({.target = Target::Msl});
  EXPECT_FALSE(metal.succeeded);
  ASSERT_FALSE(metal.problems.empty());
  EXPECT_THAT(metal.problems[0].message, HasSubstr("double"));
}

}  // namespace
}  // namespace hlsl2x::test
