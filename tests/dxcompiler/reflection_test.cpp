// The expected values are those that Microsoft's reflection gives for DXC's containers of the same shaders, but for
// BufferRange, which it takes for a resource, and runsPerSample, which it never reports.
#include <gmock/gmock.h>

#include "tests/dxcompiler/client.h"
#include "tests/dxcompiler/shaders.h"

namespace hlsl2x::dxcompiler {
namespace {

using testing::FieldsAre;
using testing::StrEq;

constexpr const char* kFrame = R"(Frame: 192 bytes
view at 0, 64 bytes: float4x4 class 2 type 3 4x4[0] +0
lights at 64, 120 bytes: Light class 5 type 0 1x10[2] +0
  direction: float3 class 1 type 3 1x3[0] +0
  kind: dword class 0 type 19 1x1[0] +12
  rotation: float2x3 class 3 type 3 2x3[0] +16
unused at 184, 8 bytes, unused: double class 0 type 39 1x1[0] +0
)";

constexpr const char* kRanges = R"(ranges: 8 bytes
$Element at 0, 8 bytes: BufferRange class 5 type 0 1x3[0] +0
  : dword class 0 type 19 1x1[0] +0
    first: dword class 8 type 19 1x20[0] +0
    count: dword class 8 type 19 1x12[0] +20
  weights: float16_t2 class 1 type 60 1x2[0] +4
)";

Ref<IDxcResult> lit(const std::string& flags = "") { return compile(kLit, "-T ps_6_2 -enable-16bit-types " + flags); }

ShaderDescription describeShader(ID3D12ShaderReflection& shader) {
  ShaderDescription described{};
  must(shader.describe(&described));
  return described;
}

TEST(ShaderReflection, WalksBuffersFromEachFormOfBlob) {
  const std::string container = objectOf(*lit());
  for (const std::string& blob :
       {container, outputOf(*lit("-Qstrip_reflect"), OutputKind::Reflection), partOf(container, "STAT")}) {
    const auto shader = reflectionOf(blob);
    EXPECT_EQ(describeShader(*shader).buffers, 2U);
    EXPECT_EQ(describe(*shader->bufferNamed("Frame")), kFrame);
    EXPECT_EQ(describe(*shader->bufferAt(1)), kRanges);
    EXPECT_EQ(shader->variableNamed("lights")->buffer(), shader->bufferAt(0));
  }
}

TEST(ShaderReflection, TellsMinPrecisionFrom16Bits) {
  const char* const source = "min16float2 tint; float4 main() : SV_Target { return tint.xyxy; }";
  EXPECT_EQ(describe(*reflectionOf(objectOf(*compile(source, "-T ps_6_2")))->bufferAt(0)),
            "$Globals: 16 bytes\ntint at 0, 8 bytes: min16float2 class 1 type 54 1x2[0] +0\n");
}

TEST(ShaderReflection, GivesBindingsAndSignatures) {
  const auto shader = reflectionOf(objectOf(*lit()));
  BindingDescription binding{};
  must(shader->getBindingAt(0, &binding));
  EXPECT_THAT(binding, FieldsAre(StrEq("Frame"), InputKind::CBuffer, 1, 1, kInputIsUserPacked, ReturnKind::None,
                                 Dimension::Unknown, 0, 2, 0));
  must(shader->getBindingNamed("shadows", &binding));
  EXPECT_EQ(binding.flags, kInputCompares);
  must(shader->getBindingNamed("ranges", &binding));
  EXPECT_THAT(binding, FieldsAre(StrEq("ranges"), InputKind::Structured, 4, 1, 0, ReturnKind::Mixed, Dimension::Buffer,
                                 8, 0, 0));
  must(shader->getBindingNamed("maps", &binding));
  EXPECT_THAT(binding, FieldsAre(StrEq("maps"), InputKind::Texture, 0, 0, 4, ReturnKind::UNorm,
                                 Dimension::Texture2DArray, UINT32_MAX, 1, 1));

  ParameterDescription parameter{};
  must(shader->getInput(1, &parameter));
  EXPECT_THAT(parameter, FieldsAre(StrEq("TEXCOORD"), 3, 1, 0, 3, 0b11, 0b01, 0, 0));
  must(shader->getOutput(0, &parameter));
  EXPECT_THAT(parameter, FieldsAre(StrEq("SV_TARGET"), 1, 1, 64, 3, 0b1111, 0, 0, 0));
  EXPECT_EQ(describeShader(*shader).version, 0x62U);
  EXPECT_EQ(describeShader(*shader).counts.comparisons, 1U);
  EXPECT_TRUE(shader->runsPerSample());
  EXPECT_EQ(shader->requiredFeatures() & kRequiresEarlyDepth, kRequiresEarlyDepth);
}

TEST(ShaderReflection, WhatIsNotThereCanStillBeAsked) {
  const auto shader = reflectionOf(objectOf(*lit()));
  TypeDescription type{};
  BindingDescription binding{};
  ParameterDescription parameter{};
  EXPECT_EQ(shader->bufferNamed("absent")->variableAt(0)->type()->memberAt(0)->describe(&type), Outcome::Failed);
  EXPECT_EQ(shader->variableNamed(nullptr)->buffer(), shader->bufferAt(9));
  EXPECT_EQ(shader->getBindingNamed("absent", &binding), Outcome::NotFound);
  EXPECT_EQ(shader->getPatchConstant(0, &parameter), Outcome::BadArgument);
  EXPECT_EQ(describe(*reflectionOf(objectOf(*lit("-Qstrip_reflect")))->bufferAt(0)), ": 192 bytes\n");
}

TEST(LibraryReflection, GivesEachFunctionWhatItUses) {
  const Ref<IDxcResult> result = compile(kRays, "-T lib_6_3");
  for (const std::string& blob : {objectOf(*result), outputOf(*result, OutputKind::Reflection)}) {
    const auto library = reflectionOf<ID3D12LibraryReflection>(blob);
    LibraryDescription whole{};
    must(library->describe(&whole));
    ASSERT_EQ(whole.functions, 2U);

    FunctionDescription function{};
    BindingDescription binding{};
    must(library->functionAt(0)->describe(&function));
    EXPECT_THAT(std::tuple(function.name, function.version, function.bindings, function.buffers),
                FieldsAre(StrEq("\1?cast@@YAXXZ"), 0x70063, 2, 0));
    must(library->functionAt(0)->getBindingAt(0, &binding));
    EXPECT_EQ(binding.kind, InputKind::AccelerationStructure);
    must(library->functionAt(1)->describe(&function));
    EXPECT_THAT(std::tuple(function.version, function.bindings, function.buffers), FieldsAre(0xB0063, 2, 2));
    EXPECT_EQ(describe(*library->functionAt(1)->bufferAt(0)),
              "Sky: 16 bytes\nsky at 0, 16 bytes: float4 class 1 type 3 1x4[0] +0\n");
    EXPECT_EQ(library->functionAt(2)->describe(&function), Outcome::Failed);
  }
}

TEST(ShaderReflection, GivesEachStagesAttributes) {
  const auto compute = reflectionOf(objectOf(*compile("[numthreads(8, 4, 2)] void main() {}", "-T cs_6_0")));
  uint32_t y = 0;
  EXPECT_EQ(compute->threadGroupSize(nullptr, &y, nullptr), 64U);
  EXPECT_EQ(y, 4U);

  const auto hull = reflectionOf(objectOf(*compile(R"(
    struct Point { float4 p : P; };
    void constants(out float edges[3] : SV_TessFactor, out float inside : SV_InsideTessFactor) { edges = (float[3])1; inside = 1; }
    [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(4)] [patchconstantfunc("constants")]
    Point main(InputPatch<Point, 3> patch) { return patch[0]; })",
                                                   "-T hs_6_0")));
  const ShaderDescription described = describeShader(*hull);
  EXPECT_THAT(std::tuple(described.inputPrimitive, described.controlPoints, described.domain, described.partitioning,
                         described.outputPrimitive, described.patchConstants),
              FieldsAre(10, 4, 2, 1, 3, 4));
  ParameterDescription parameter{};
  must(hull->getPatchConstant(2, &parameter));
  EXPECT_THAT(parameter, FieldsAre(StrEq("SV_TESSFACTOR"), 2, 2, 13, 3, 0b1000, 0b0111, 0, 0));
}

}  // namespace
}  // namespace hlsl2x::dxcompiler
