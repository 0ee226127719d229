#include <gtest/gtest.h>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"

namespace hlsl2x {
namespace {

Reflection reflectionOf(const std::string& declarations, const std::string& arguments) {
  const Result result =
      test::compile(declarations + "\n[numthreads(1, 1, 1)] void main() {}", "-T cs_6_6 " + arguments);
  if (!result) throw std::runtime_error(formatDiagnostics(result.diagnostics));
  return *result.reflection;
}

/// The members' offsets in the first resource, and then its size.
std::string offsets(const std::string& declarations, const std::string& arguments = "") {
  const Reflection reflection = reflectionOf(declarations, arguments);
  const ReflectedStruct& record = reflection.structs.at(reflection.resources.at(0).contents.value().structIndex);
  std::string text;
  for (const ReflectedMember& member : record.members) text += std::to_string(member.offset) + " ";
  return text + "/ " + std::to_string(record.size);
}

TEST(Direct3DLayout, PacksVectorsWithoutCrossingRegisters) {
  EXPECT_EQ(offsets("cbuffer C { float a; float3 b; float3 c; float2 d; bool e; };"), "0 4 16 32 40 / 44");
  EXPECT_EQ(offsets("cbuffer C { float a; double b; double3 c; float d; };"), "0 8 16 40 / 44");
  EXPECT_EQ(offsets("cbuffer C { half a; half3 b; float c; half4 d; };", "-enable-16bit-types"), "0 2 8 16 / 24");
}

TEST(Direct3DLayout, FillsTheTailsOfAggregates) {
  EXPECT_EQ(offsets("cbuffer C { float a; float b[2]; float c; };"), "0 16 36 / 40");
  EXPECT_EQ(offsets("cbuffer C { float3x2 a; float b; row_major float3x2 c; float2 d; };"), "0 28 32 72 / 80");
  EXPECT_EQ(offsets("struct S { float x; }; cbuffer C { float a; S b; float c; };"), "0 16 20 / 24");
}

TEST(Direct3DLayout, TreatsOnlyASingleLineAsAVector) {
  EXPECT_EQ(offsets("cbuffer C { float a; float3x1 b; float1x3 c; row_major float1x3 d; };"), "0 4 16 52 / 64");
}

TEST(Direct3DLayout, SeparatesMinPrecisionOnlyAmongABlocksOwnMembers) {
  EXPECT_EQ(offsets("cbuffer C { float a; min16float b; min16int c; float d; };"), "0 16 20 32 / 36");
  EXPECT_EQ(offsets("struct S { float a; min16float b; float c; }; ConstantBuffer<S> s;"), "0 4 8 / 12");
}

TEST(Direct3DLayout, StartsARegisterForAnEmptyStructOnlyInsideAnother) {
  EXPECT_EQ(offsets("struct E {}; cbuffer C { float a; E e; float b; };"), "0 4 / 8");
  EXPECT_EQ(offsets("struct E {}; struct S { float a; E e; float b; }; ConstantBuffer<S> s;"), "0 16 / 20");
}

TEST(Direct3DLayout, CountsFourBytesForEachHalfOfAMatrixsLastLine) {
  EXPECT_EQ(offsets("cbuffer C { half2x2 a; half b; };", "-enable-16bit-types"), "0 24 / 26");
}

TEST(Direct3DLayout, PlacesUnannotatedMembersLast) {
  EXPECT_EQ(offsets("cbuffer C { float a; float2 b : packoffset(c2.y); float c : packoffset(c0); };"), "44 36 0 / 48");
  EXPECT_EQ(offsets("float a; float b : register(c3); float c : register(c1);"), "52 48 16 / 56");
}

constexpr const char* kMixed = "struct S { float a; float3 b; float2 c[2]; float2x3 d; double e; };";

TEST(Layouts, DifferInConstantBuffers) {
  const std::string source = std::string(kMixed) + "ConstantBuffer<S> s;";
  EXPECT_EQ(offsets(source), "0 4 16 48 88 / 96");
  EXPECT_EQ(offsets(source, "--layout vulkan"), "0 4 16 48 96 / 112");
  EXPECT_EQ(offsets(source, "--layout opengl"), "0 16 32 64 112 / 128");
  EXPECT_EQ(offsets(source, "--layout scalar"), "0 4 16 32 56 / 64");
}

TEST(Layouts, DifferInStructuredBuffers) {
  const std::string source = std::string(kMixed) + "StructuredBuffer<S> s;";
  EXPECT_EQ(offsets(source), "0 4 16 32 56 / 64");
  EXPECT_EQ(offsets(source, "--layout vulkan"), "0 4 16 32 56 / 64");
  EXPECT_EQ(offsets(source, "--layout opengl"), "0 16 32 48 72 / 80");
  EXPECT_EQ(reflectionOf("StructuredBuffer<float3> s;", "").resources[0].stride, 12u);
  EXPECT_EQ(reflectionOf("StructuredBuffer<float3> s;", "--layout vulkan").resources[0].stride, 16u);
}

TEST(Layouts, ContinueAfterAVulkanOffset) {
  EXPECT_EQ(offsets("struct S { float a; [[vk::offset(32)]] float b; float c; }; StructuredBuffer<S> s;"),
            "0 32 36 / 40");
}

}  // namespace
}  // namespace hlsl2x
