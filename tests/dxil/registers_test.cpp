// The registers that DXC gives. Engines bind by them, often without asking reflection.
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

/// Each used resource as "name t3" or "name t3:space", sorted by name. The shader returns `value`.
std::string registers(const std::string& declarations, const std::string& value, const std::string& flags = "") {
  const Result result = compile(declarations + "float4 main(float2 p : P) : SV_Target { return " + value + "; }",
                                "dxc -T ps_6_0 " + flags);
  if (!result) return formatDiagnostics(result.diagnostics);
  std::vector<std::string> list;
  for (const ReflectedResource& resource : result.reflection->resources) {
    if (!resource.used) continue;
    const ReflectedRegister& where = resource.hlslRegister.value();
    list.push_back(resource.name + " " + where.registerClass + std::to_string(where.number) +
                   (where.space != 0 ? ":" + std::to_string(where.space) : ""));
  }
  llvm::sort(list);
  return llvm::join(list, ", ");
}

TEST(DxilRegisters, ATextureOrSamplerMayNameTheOthersClass) {
  EXPECT_EQ(registers("Texture2D a : register(s4); SamplerState b : register(t3, space1);", "a.Sample(b, p)"),
            "a t4, b s3:1");
  EXPECT_EQ(registers("Texture2D a : register(t1) : register(s2);", "a[p]"), "a t2");
}

TEST(DxilRegisters, ResourcesInABufferComeAfterTheOthers) {
  EXPECT_EQ(registers("cbuffer C { Texture2D a; }; tbuffer b { float x; }; Texture2D c;", "a[p] + x + c[p]"),
            "a t1, b t2, c t0");
}

TEST(DxilRegisters, ABuffersMembersGoBackwardsAndAStructsByFirstUse) {
  EXPECT_EQ(registers("cbuffer C { Texture2D a, b; };", "a[p] + b[p]"), "a t1, b t0");
  EXPECT_EQ(registers("struct S { Texture2D a, b; }; S s;", "s.b[p] + s.a[p]"), "s.a t1, s.b t0");
}

TEST(DxilRegisters, TheDefaultSpaceIsNotForWhatTheCompilerMakes) {
  EXPECT_EQ(registers("float x; Texture2D a; cbuffer C { Texture2D b; };", "x + a[p] + b[p]", "-auto-binding-space 5"),
            "$Globals b0, a t0:5, b t0");
}

TEST(DxilRegisters, NoneGoesToWhatCannotChangeTheResult) {
  const std::string two = "Texture2D a, b; static const float kZero = 0;";
  EXPECT_EQ(registers(two, "a[p] * kZero + b[p]"), "b t0");
  EXPECT_EQ(registers(two, "lerp(b[p], a[p], kZero)"), "b t0");
  EXPECT_EQ(registers(two, "mad(a[p], kZero, b[p])"), "b t0");
  EXPECT_EQ(registers(two, "p.x * kZero > 1 ? a[p] : b[p]"), "b t0");
  EXPECT_EQ(
      registers(
          two + "float4 f(float2 p) { float4 sum = 0; for (int i = 0; i < a[p].x; ++i) sum += p.x; return b[p]; }",
          "f(p)"),
      "b t0");
  EXPECT_EQ(registers(two + "float4 f(float2 p) { precise float4 kept = a[p] * kZero; return kept; }", "f(p) + b[p]"),
            "a t0, b t1");
  EXPECT_EQ(registers(two, "a[p] * kZero + b[p]", "-Gis"), "a t0, b t1");
}

TEST(DxilRegisters, UnusedOnesCanBeReserved) {
  const char* declarations = "Texture2D unused : register(t0), a;";
  EXPECT_EQ(registers(declarations, "a[p]"), "a t0");
  EXPECT_EQ(registers(declarations, "a[p]", "-flegacy-resource-reservation"), "a t1");
}

}  // namespace
}  // namespace hlsl2x::test
