// What a container holds besides the code, and what is written beside it.
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "target/dxil/clang_names.h"
#include "tests/dxil/read_container.h"
#include "tests/support/compile.h"
#include "tests/support/patterns.h"

namespace hlsl2x::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kShader = R"hlsl(
  Texture2D image : register(t1, space2);
  SamplerState smooth;
  cbuffer Frame { float3 unread; min16float gain; row_major float2x3 turns[2]; float4 tint; };
  [RootSignature("CBV(b0), DescriptorTable(SRV(t1, space = 2)), StaticSampler(s0)")]
  float4 main(float4 position : SV_Position, float2 uv : TEXCOORD3, out float depth : SV_Depth) : SV_Target {
    depth = position.z * turns[uv.x][0].x;
    return image.Sample(smooth, uv) * tint;
  })hlsl";

Result withParts(const std::string& arguments) {
  Request request = makeRequest(kShader, "dxc -T ps_6_0 " + arguments);
  request.dxilParts = true;
  return Compiler().compile(request);
}

std::string rootSignatureAlone(const std::string& text) {
  return compileOrThrow("#define ROOT \"" + text + "\"\n", "dxc -T rootsig_1_1 -E ROOT");
}

// Microsoft's validator wrote these. The second container is one whose padding takes a block of its own.
TEST(DxilDigest, HasKnownAnswers) {
  const auto digest = [](const std::string& text) { return llvm::toHex(rootSignatureAlone(text).substr(4, 16), true); };
  EXPECT_EQ(digest("CBV(b0)"), "5ecb3effd1a2b57ffd4d5b031e995d60");
  EXPECT_EQ(digest("CBV(b0), SRV(t0), UAV(u0)"), "00cfdf1fb5e26df3cc4f08e95e99198f");
}

TEST(DxilReflection, GivesEachMembersOffsetTypeAndUse) {
  EXPECT_THAT(compileContainer(kShader, "-T ps_6_0").reflection,
              AllOf(HasSubstr(R"(!"unread", i32 3, i32 0, i32 7, i32 9})"),
                    HasSubstr(R"(!"gain", i32 3, i32 16, i32 7, i32 8})"),
                    ContainsPattern(R"(!"turns", i32 3, i32 32, i32 2, ![0-9]+, i32 7, i32 9, i32 9, i1 true)"),
                    HasSubstr("!{i32 2, i32 3, i32 1}"),
                    HasSubstr(R"(!"tint", i32 3, i32 96, i32 7, i32 9, i32 9, i1 true})")));
}

TEST(DxilReflection, SpellsTemplatesAsClangDoes) {
  EXPECT_EQ(dxil::clangSpelling("Pair<uint2, Box<float2x3>>"),
            "Pair<vector<unsigned int, 2>, Box<matrix<float, 2, 3> > >");
  EXPECT_EQ(dxil::clangSpelling("Box<interval[2]>"), "Box<interval [2]>");
}

TEST(DxilParts, AreThereEvenIfTheContainerIsStripped) {
  const Result whole = withParts(""), stripped = withParts("-Qstrip_reflect -Qstrip_rootsignature");
  ASSERT_TRUE(whole && stripped);
  const Container container = readContainer(stripped.output);
  EXPECT_THAT(container.parts, AllOf(Not(Contains("STAT")), Not(Contains("RTS0"))));
  EXPECT_THAT(container.code, Not(HasSubstr("smooth")));

  EXPECT_THAT(stripped.dxilParts.reflection, testing::StartsWith("STAT"));
  EXPECT_NE(whole.output.find(stripped.dxilParts.reflection), std::string::npos);
  EXPECT_TRUE(stripped.dxilParts.rootSignature ==
              rootSignatureAlone("CBV(b0), DescriptorTable(SRV(t1, space = 2)), StaticSampler(s0)"));
  EXPECT_EQ(stripped.dxilParts.hash.size(), 20);
  EXPECT_NE(stripped.output.find(stripped.dxilParts.hash), std::string::npos);
}

TEST(DxilParts, TheTablesHaveDxcsColumns) {
  EXPECT_THAT(
      withParts("").dxilParts.tables,
      AllOf(
          HasSubstr("\n; SV_Position              0   xyzw        0      POS   float     z \n"),
          HasSubstr("\n; SV_Depth                 0    N/A   oDepth    DEPTH   float    YES\n"),
          HasSubstr("\n; Frame                             cbuffer      NA          NA     CB0            cb0     1\n"),
          HasSubstr(
              "\n; image                             texture     f32          2d      T0      t1,space2     1\n")));
}

TEST(DxilParts, ARootSignatureAloneNeedsItsMacro) {
  const Result result = compile("", "dxc -T rootsig_1_0 -E ROOT");
  ASSERT_EQ(result.diagnostics.size(), 1);
  EXPECT_THAT(result.diagnostics.front().message, HasSubstr("no macro 'ROOT'"));
}

}  // namespace
}  // namespace hlsl2x::test
