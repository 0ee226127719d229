#include "hlsl2x/reflection.h"

#include <gmock/gmock.h>

#include "tests/support/compile.h"

namespace hlsl2x {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kShader = R"(
struct Light { float3 colour; uint kind : 4; uint shadow : 1; };
cbuffer Frame : register(b2) {
  float exposure = 1.5;
  float2 jitter = {2, -0.25};
  float weights[5];
  bool fog;
  float2x2 turn;
  Light sun;
};
float limit = 1.0 / 0.0;
StructuredBuffer<Light> lights : register(t3, space1);
Texture2D unused[4];
[[vk::constant_id(7)]] const int taps = 3;
float4 main(float2 uv : TEXCOORD1, float4 position : SV_Position) : SV_Target {
  return exposure * lights[taps].colour.x * limit + uv.x + position.x;
})";

Reflection reflection() {
  const Result result = test::compile(kShader, "-T ps_6_0 -E main");
  if (!result) throw std::runtime_error(formatDiagnostics(result.diagnostics));
  return *result.reflection;
}

std::string readingError(std::string_view from, std::string_view to) {
  std::string json = toJson(reflection()), error;
  json.replace(json.find(from), from.size(), to);
  return reflectionFromJson(json, error) ? "none" : error;
}

TEST(Reflection, DescribesResources) {
  const Reflection result = reflection();
  const ReflectedResource& lights = *result.findResource("lights");
  EXPECT_EQ(lights.type, "StructuredBuffer<Light>");
  EXPECT_EQ(lights.hlslRegister, (ReflectedRegister{'t', 3, 1}));
  EXPECT_EQ(lights.slot, (ReflectedSlot{1, 103}));
  EXPECT_EQ(lights.stride, 16u);
  EXPECT_TRUE(lights.used);
  EXPECT_FALSE(result.findResource("unused")->used);
  EXPECT_EQ(result.findResource("unused")->count, 4u);
  EXPECT_THAT(result.constants, ElementsAre(ReflectedConstant{"taps", 7, ComponentType::Int, 3}));
}

TEST(Reflection, DescribesMembersAsTheSourceDeclaresThem) {
  const Reflection result = reflection();
  const std::vector<ReflectedMember>& members =
      result.structs[result.findResource("Frame")->contents->structIndex].members;
  ASSERT_EQ(members.size(), 6u);
  EXPECT_THAT(members[1].defaultValue, ElementsAre(2, -0.25));
  EXPECT_THAT(members[2].type.arrays, ElementsAre(ArrayExtent{5, 16}));
  EXPECT_EQ(members[3].type.component, ComponentType::Bool);
  EXPECT_EQ(members[4].type.matrixStride, 16u);
  EXPECT_EQ(members[5].type.structIndex, result.findResource("lights")->contents->structIndex);
  EXPECT_THAT(result.structs[members[5].type.structIndex].members[1].bitFields,
              ElementsAre(ReflectedBitField{"kind", 0, 4}, ReflectedBitField{"shadow", 4, 1}));
}

TEST(Reflection, DescribesTheStageInterface) {
  const ReflectedEntryPoint entry = reflection().entryPoints.at(0);
  EXPECT_EQ(entry.stage, Stage::Pixel);
  ASSERT_EQ(entry.inputs.size(), 2u);
  EXPECT_EQ(entry.inputs[0].semantic, "TEXCOORD");
  EXPECT_EQ(entry.inputs[0].semanticIndex, 1u);
  EXPECT_TRUE(entry.inputs[0].location);
  EXPECT_FALSE(entry.inputs[1].location);
  EXPECT_EQ(entry.outputs.at(0).location, 0u);
}

TEST(ReflectionJson, ReadsBackWhatItWrote) {
  Reflection written = reflection();
  written.resources[0].name = "quote \" slash \\ line \n é";
  std::string error;
  EXPECT_EQ(reflectionFromJson(toJson(written), error), written) << error;
}

TEST(ReflectionJson, SaysWhereItIsWrong) {
  EXPECT_THAT(readingError("\"version\": 1", "\"version\": 2"), HasSubstr("\"version\" is 1"));
  EXPECT_THAT(readingError("\"number\": 2", "\"number\": -2"), HasSubstr("resources[0].register.number"));
  EXPECT_THAT(readingError("\"pixel\"", "\"fragment\""), HasSubstr("entryPoints[0].stage"));
  EXPECT_THAT(readingError("\"struct\": 0", "\"struct\": 9"), HasSubstr("not listed before"));
  EXPECT_EQ(readingError("\"target\"", "\"added\": [], \"target\""), "none");
}

TEST(ReflectionTable, DrawsRegistersAndPadding) {
  EXPECT_THAT(toTable(reflection()), HasSubstr(R"(
Frame: 144 bytes, 76 of them padding
     0 | exposure          | jitter                                |...................|
    16 | weights[0]        |...........................................................|
    32 | weights[1]        |...........................................................|
     :
    80 | weights[4]        | fog               |.......................................|
    96 | turn column 0                         |.......................................|
   112 | turn column 1                         |.......................................|
)"));
}

}  // namespace
}  // namespace hlsl2x
