#include <gtest/gtest.h>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"

namespace hlsl2x {
namespace {

/// Each used resource as `name=set.binding`, with `+binding` for a counter; for DXIL, as `name=t0.space`.
std::string slots(const std::string& declarations, const std::string& body, const std::string& arguments) {
  const Result result =
      test::compile(declarations + "\n[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {" + body + "}",
                    arguments + " -T cs_6_6 -E main");
  if (!result) return formatDiagnostics(result.diagnostics);
  std::string text;
  for (const ReflectedResource& resource : result.reflection->resources) {
    if (!resource.used) continue;
    text += (text.empty() ? "" : " ") + resource.name + "=";
    if (resource.slot)
      text += std::to_string(resource.slot->set) + "." + std::to_string(resource.slot->binding);
    else if (const auto& given = resource.hlslRegister)
      text += given->registerClass + std::to_string(given->number) + "." + std::to_string(given->space);
    if (resource.counterSlot) text += "+" + std::to_string(resource.counterSlot->binding);
  }
  return text;
}

constexpr const char* kRegistered = R"(
  StructuredBuffer<uint> t : register(t0);
  RWStructuredBuffer<uint> u : register(u0);
  cbuffer B : register(b1, space2) { uint b; };
  StructuredBuffer<uint> far : register(t130);)";
constexpr const char* kUseRegistered = "u[u.IncrementCounter()] = t[0] + b + far[0];";

constexpr const char* kUnregistered = R"(
  StructuredBuffer<uint> unused;
  AppendStructuredBuffer<uint> list;
  uint loose;
  RWStructuredBuffer<uint> u;
  StructuredBuffer<uint> t[2];
  [[vk::binding(1)]] StructuredBuffer<uint> fixed : register(t2);)";
constexpr const char* kUseUnregistered = "list.Append(u.IncrementCounter() + loose + t[1][0] + fixed[0]);";

TEST(VulkanBindings, KeepClassesOfRegistersApart) {
  EXPECT_EQ(slots(kRegistered, kUseRegistered, ""), "t=0.100 u=0.300+400 B=2.1 far=0.630");
}

TEST(VulkanBindings, DoNotDependOnWhatAStageUses) {
  EXPECT_EQ(slots(kUnregistered, kUseUnregistered, ""), "list=0.300+400 $Globals=0.0 u=0.301+401 t=0.103 fixed=0.1");
  EXPECT_EQ(slots(kUnregistered, "u[0] = t[0][0];", ""), "u=0.301 t=0.103");
}

TEST(VulkanBindings, ShareADescriptorAmongViewsOfOneRegister) {
  EXPECT_EQ(slots("Texture2D<uint> a : register(t0); Texture3D<uint> b : register(t0); RWBuffer<uint> u;",
                  "u[0] = a[0..xx] + b[0..xxx];", ""),
            "a=0.100 b=0.100 u=0.300");
}

TEST(DxcBindings, FollowRegistersAndShifts) {
  EXPECT_EQ(slots(kRegistered, kUseRegistered, "dxc -spirv"), "t=0.0 u=0.0+1 B=2.1 far=0.130");
  EXPECT_EQ(slots(kRegistered, kUseRegistered, "dxc -spirv -fvk-t-shift 10 all -fvk-u-shift 20 0 -fvk-b-shift 30 1"),
            "t=0.10 u=0.20+0 B=2.1 far=0.140");
}

TEST(DxcBindings, FillTheGapsInOrderOfDeclaration) {
  EXPECT_EQ(slots(kUnregistered, kUseUnregistered, "dxc -spirv"), "list=0.2+3 $Globals=0.4 u=0.5+7 t=0.6 fixed=0.1");
  EXPECT_EQ(slots(kUnregistered, kUseUnregistered, "dxc -spirv -fvk-bind-globals 9 3 -auto-binding-space 1"),
            "list=1.2+3 $Globals=3.9 u=1.4+6 t=1.5 fixed=1.1");
}

TEST(DxcBindings, TakeEveryRegisterFromTheCommandLine) {
  const char* declarations = "Buffer<uint> t : register(t3, space1); RWBuffer<uint> u : register(u0);";
  EXPECT_EQ(slots(declarations, "u[0] = t[0];", "dxc -spirv -fvk-bind-register t3 1 5 2 -fvk-bind-register u0 0 7 0"),
            "t=2.5 u=0.7");
}

TEST(DxcBindings, GiveFlattenedElementsARun) {
  const char* declarations = "Buffer<uint> t[3] : register(t1); RWBuffer<uint> u, v;";
  const char* arguments = "dxc -spirv -fspv-flatten-resource-arrays";
  EXPECT_EQ(slots(declarations, "u[0] = v[0] = t[2][0];", arguments), "t[2]=0.3 u=0.0 v=0.4");
  EXPECT_EQ(slots(declarations, "u[0] = t[i][0];", arguments), "t[0]=0.1 t[1]=0.2 t[2]=0.3 u=0.0");
}

TEST(DxcBindings, GiveTheResourcesOfAStructARun) {
  EXPECT_EQ(slots("struct S { Texture2D t; SamplerState s; }; S m : register(t4); RWBuffer<float4> u;",
                  "u[0] = m.t.SampleLevel(m.s, 0, 0);", "dxc -spirv"),
            "m.t=0.4 m.s=0.5 u=0.0");
}

TEST(DxcBindings, FollowEachRegisterOfAStructOfBuffers) {
  EXPECT_EQ(slots("struct S { RWByteAddressBuffer u; ByteAddressBuffer a, b; }; S m : register(u7) : register(t2);",
                  "m.u.Store(0, m.a.Load(0) + m.b.Load(0));", "dxc -spirv"),
            "m.u=0.7 m.a=0.2 m.b=0.3");
}

TEST(Direct3DRegisters, AreGivenOnlyToWhatIsUsed) {
  EXPECT_EQ(slots(kUnregistered, kUseUnregistered, "--target dxil"),
            "list=u0.0 $Globals=b0.0 u=u1.0 t=t0.0 fixed=t2.0");
  EXPECT_EQ(
      slots("cbuffer B { uint b; }; uint g; RWBuffer<uint> u : register(space3);", "u[0] = b + g;", "--target dxil"),
      "B=b1.0 $Globals=b0.0 u=u0.3");
}

TEST(Direct3DRegisters, GoToTextureBuffersLast) {
  EXPECT_EQ(slots("tbuffer T { uint a; }; Buffer<uint> t; RWBuffer<uint> u;", "u[0] = a + t[0];", "--target dxil"),
            "T=t1.0 t=t0.0 u=u0.0");
}

TEST(OpenGlUnits, FollowRegistersWhereTheyAreFree) {
  EXPECT_EQ(slots(kRegistered, kUseRegistered, "--target glsl"), "t=0.1 u=0.0+3 B=0.1 far=0.2");
  EXPECT_EQ(slots(kRegistered, kUseRegistered, "--target glsl --shift t=7 --shift u=2000"),
            "t=0.7 u=0.0+2 B=0.1 far=0.1");
}

}  // namespace
}  // namespace hlsl2x
