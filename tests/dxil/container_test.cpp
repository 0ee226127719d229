#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringRef.h>

#include "tests/dxil/read_container.h"
#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> pixelInputs(const std::string& fields, const std::string& flags = "") {
  return compileContainer("struct In {" + fields + "}; float4 main(In input) : SV_Target { return 0; }",
                          "-T ps_6_0 " + flags)
      .inputs;
}

/// The code of a compute shader that may use `data` and `id`.
std::string computeCode(const std::string& declarations, const std::string& body) {
  return compileContainer("RWStructuredBuffer<float> data;" + declarations +
                              "[numthreads(8, 1, 1)] void main(uint id : SV_DispatchThreadID) {" + body + "}",
                          "-T cs_6_0")
      .code;
}

size_t count(llvm::StringRef text, llvm::StringRef word) { return text.count(word); }

TEST(DxilSignatures, ValuesShareARegisterOnlyWithTheSameInterpolation) {
  EXPECT_THAT(pixelInputs("float2 a : A; uint b : B; float3 c : C; float2 d : D; centroid float e : E; float f : F;"),
              ElementsAre("A0 0.xy", "D0 0.zw", "B0 1.x", "C0 2.xyz", "F0 2.w", "E0 3.x"));
}

TEST(DxilSignatures, AMatrixTakesARegisterForEachColumnUnlessRowMajor) {
  EXPECT_THAT(pixelInputs("float3x2 a : A; row_major float3x2 b : B4;"),
              ElementsAre("A0 0.xyz", "A1 1.xyz", "B4 2.xy", "B5 3.xy", "B6 4.xy"));
}

TEST(DxilSignatures, AFieldInAnArrayOfStructsTakesConsecutiveRegisters) {
  EXPECT_THAT(pixelInputs("struct Part { float3 a; float2 b; } parts[2] : P;"),
              ElementsAre("P0 0.xyz", "P2 1.xyz", "P1 2.xy", "P3 3.xy"));
}

TEST(DxilSignatures, MinPrecisionIsListedUnlessItIsAnExactWidth) {
  EXPECT_THAT(pixelInputs("min16float2 a : A; float b : B; min16uint c : C;"),
              ElementsAre("A0 0.xy min", "B0 0.z", "C0 1.x min"));
  EXPECT_THAT(pixelInputs("min16float2 a : A; float b : B;", "-T ps_6_2 -enable-16bit-types"),
              ElementsAre("A0 0.xy", "B0 1.x"));
}

TEST(DxilSignatures, EachClipPlaneAddsADistance) {
  const char* source = "float4 a, b; [clipplanes(a, b)] float4 main(float4 p : P) : SV_Position { return p; }";
  EXPECT_THAT(compileContainer(source, "-T vs_6_0").outputs,
              ElementsAre("SV_Position0 0.xyzw", "SV_ClipDistance0 1.x", "SV_ClipDistance1 1.y"));
}

TEST(DxilSignatures, GeneratedValuesComeLastInTheirRegister) {
  EXPECT_THAT(pixelInputs("bool front : SV_IsFrontFace; uint a : A; uint primitive : SV_PrimitiveID;"),
              ElementsAre("SV_IsFrontFace0 0.x", "SV_PrimitiveID0 0.y", "A0 1.x"));
}

TEST(DxilSignatures, DistancesKeepTheirRegistersToThemselves) {
  EXPECT_THAT(pixelInputs("float clip : SV_ClipDistance; float a : A; float2 cull : SV_CullDistance;"),
              ElementsAre("SV_ClipDistance0 0.x", "SV_CullDistance0 0.yz", "A0 1.x"));
}

TEST(DxilSignatures, OptimisedPackingPlacesTheWidestFirst) {
  EXPECT_THAT(pixelInputs("float a : A; float2 b : B; float4 c : C; float3 d : D;", "-pack-optimized"),
              ElementsAre("C0 0.xyzw", "A0 1.w", "D0 1.xyz", "B0 2.xy"));
}

TEST(DxilSignatures, VertexInputsAndTargetsAreNotPacked) {
  EXPECT_THAT(
      compileContainer("float4 main(float a : A, float b : B) : SV_Position { return a + b; }", "-T vs_6_0").inputs,
      ElementsAre("A0 0.x", "B0 1.x"));
  EXPECT_THAT(
      compileContainer("void main(out float c[2] : SV_Target3, out float d : SV_Depth) { c[0] = c[1] = d = 1; }",
                       "-T ps_6_0")
          .outputs,
      ElementsAre("SV_Target3 3.x", "SV_Target4 4.x", "SV_Depth0 none.x"));
}

TEST(DxilResources, OnlyThoseThatTheOptimisedCodeUsesGetRegisters) {
  const char* source = R"(
    Texture2D unused, used, many[] : register(t0, space2);
    RWBuffer<uint> results[4] : register(u1);
    float4 main(uint i : I) : SV_Target {
      float4 thrownAway = unused[int2(0, 0)];
      results[i][0] = 1;
      return used[int2(0, 0)] + many[i][int2(0, 0)];
    })";
  EXPECT_THAT(compileContainer(source, "-T ps_6_0").resources, ElementsAre("t0 space0", "t0- space2", "u1-u4 space0"));
}

TEST(DxilViews, TablesFollowValuesAndBranches) {
  const char* source = R"(
    float4 main(float2 a : A, uint view : SV_ViewID) : SV_Position {
      float4 position = float4(a.x, 0, view, 1);
      if (a.y > 0) position.y = 2;
      return position;
    })";
  const Container container = compileContainer(source, "-T vs_6_1");
  EXPECT_THAT(container.viewDependentOutputs, ElementsAre(0b0100));
  EXPECT_THAT(container.inputToOutput, ElementsAre(0b0001, 0b0010, 0, 0));
}

TEST(DxilCode, AConstantBufferPassedByValueIsReadOnlyWhereItIsUsed) {
  const std::string code = computeCode(R"(
    struct Scene { float4 lights[1000]; };
    ConstantBuffer<Scene> scene;
    Scene current() { return scene; }
    float brightness(Scene s, uint i) { return s.lights[i].y; })",
                                       "data[id] = brightness(current(), id);");
  EXPECT_EQ(count(code, "call %dx.types.CBufRet"), 1);
  EXPECT_THAT(code, Not(HasSubstr("alloca")));
}

TEST(DxilCode, UnrollingTurnsAnArrayIntoRegisters) {
  const std::string code = computeCode("", R"(
    float kept[4];
    [unroll] for (int i = 0; i < 4; ++i) kept[i] = data[i];
    int k;
    [unroll] for (k = 3; k >= 0; k -= 1) data[3 - k] = kept[k];)");
  EXPECT_EQ(count(code, "call void @dx.op.bufferStore"), 4);
  EXPECT_THAT(code, Not(HasSubstr("alloca")));
  EXPECT_THAT(code, Not(HasSubstr("br ")));
}

TEST(DxilCode, AShortLoopIsUnrolledUnlessItSaysOtherwise) {
  const std::string loop = "for (int i = 0; i < 3; ++i) data[i] = i;";
  EXPECT_EQ(count(computeCode("", loop), "call void @dx.op.bufferStore"), 3);
  EXPECT_EQ(count(computeCode("", "[loop] " + loop), "call void @dx.op.bufferStore"), 1);
  EXPECT_EQ(count(computeCode("", "for (int i = 0; i < 300; ++i) data[i] = i;"), "call void @dx.op.bufferStore"), 1);
}

TEST(DxilCode, ALoopTestsAtItsEnd) {
  EXPECT_EQ(count(computeCode("", "[loop] for (int i = 0; i < 9; ++i) data[i] = i;"), "br "), 2);
  // Unless it never changes its condition, which would then be known to hold.
  EXPECT_THAT(computeCode("int limit;", "while (limit > 0) data[0] += 1;"), HasSubstr("br i1"));
}

TEST(DxilCode, AnArrayOfVectorsBecomesOneForEachComponent) {
  const std::string start = "float3 kept[5]; [loop] for (int i = 0; i < 5; ++i) kept[i] = data[i];";
  const std::string code = computeCode("", start + "data[0] = dot(kept[data[1]], kept[0]);");
  EXPECT_EQ(count(code, "alloca [5 x float]"), 3);
  EXPECT_EQ(count(computeCode("", start + "data[0] = kept[1][(int)data[1]];"), "alloca [15 x float]"), 1);
}

TEST(DxilCode, PreciseReachesBackToEveryOperand) {
  const std::string code = computeCode("", R"(
    float product = data[0] * data[1];
    precise float sum = product + data[2];
    data[id] = sum / data[3];)");
  EXPECT_THAT(code, HasSubstr("fmul float"));
  EXPECT_THAT(code, HasSubstr("fadd float"));
  EXPECT_THAT(code, HasSubstr("fdiv fast float"));
}

TEST(DxilCode, ConstantsFoldAsTheHardwareWouldComputeThem) {
  const std::string code =
      computeCode("uint truncated(float x) { return x; } uint over(uint a, uint b) { return a / b; }",
                  "data[0] = truncated(-3.5) + 7; data[1] = over(1, 0) >> 28;");
  EXPECT_THAT(code, HasSubstr("float 7.000000e+00"));
  EXPECT_THAT(code, HasSubstr("float 1.500000e+01"));
}

TEST(DxilCode, AWaveOperationBeforeABreakStaysInItsLoop) {
  const char* loop = "for (;;) if (id == WaveReadLaneFirst(id)) { data[id] = WaveActiveSum(1); break; }";
  EXPECT_THAT(computeCode("", loop), HasSubstr("@dx.break.cond"));
  EXPECT_THAT(computeCode("", "for (;;) if (data[id]++ > 9) break;"), Not(HasSubstr("@dx.break.cond")));
}

TEST(DxilCode, LeavingOneSuchLoopSaysNothingOfTheNext) {
  const std::string loop = "for (;;) if (id == WaveReadLaneFirst(id)) { data[id] = WaveActiveSum(1); break; }";
  EXPECT_EQ(count(computeCode("", loop), "br i1"), 2);
  EXPECT_EQ(count(computeCode("", loop + loop), "br i1"), 4);
}

TEST(DxilSharing, EqualValuesAreComputedOnce) {
  const std::string code = computeCode("float a, b;", R"(
    data[0] = a * b;
    if (a < b) data[1] = b * a + (b > a ? 5 : 7);)");
  EXPECT_EQ(count(code, "call %dx.types.CBufRet"), 1);
  EXPECT_EQ(count(code, "fmul"), 1);
  EXPECT_EQ(count(code, "fcmp"), 1);
  EXPECT_THAT(code, Not(HasSubstr("select")));
}

TEST(DxilSharing, AReadIsRepeatedOnlyAfterAWrite) {
  const char* read = "call %dx.types.ResRet";
  EXPECT_EQ(count(computeCode("", "data[0] = data[id] * data[id];"), read), 1);
  EXPECT_EQ(count(computeCode("", "data[0] = data[id]; data[1] = data[id];"), read), 2);
  EXPECT_EQ(count(computeCode("Buffer<float> fixed;", "data[0] = fixed[id]; data[1] = fixed[id];"), read), 1);
}

TEST(DxilSharing, GroupMemoryIsReadAgainOnlyAfterABarrier) {
  const char* tile = "groupshared float tile[8];";
  const std::string code = computeCode(tile, "tile[id] = 1; tile[id] = id; data[1] = tile[id];");
  EXPECT_EQ(count(code, "store float"), 1);
  EXPECT_EQ(count(code, "load float"), 0);
  EXPECT_EQ(count(computeCode(tile, "tile[id] = 1; GroupMemoryBarrier(); data[1] = tile[id];"), "load float"), 1);
}

TEST(DxilSharing, ADerivativeIsSharedOnlyInItsBlock) {
  const char* source = R"(
    float main(float x : X) : SV_Target {
      float slope = ddx(x) + ddx(x);
      [branch] if (x > 0) slope *= ddx(x);
      return slope;
    })";
  EXPECT_EQ(count(compileContainer(source, "-T ps_6_0").code, "(i32 83,"), 2);
}

TEST(DxilLimits, ACallGraphThatDoublesAtEachLevelIsRefused) {
  std::string source = "void f0(inout float4x4 m) { m = m * m; }\n";
  for (int i = 1; i <= 40; ++i) {
    const std::string callee = "f" + std::to_string(i - 1) + "(m);";
    source += "void f" + std::to_string(i) + "(inout float4x4 m) {" + callee + callee + "}\n";
  }
  const Result result =
      compile(source + "float4 main(float4x4 m : M) : SV_Position { f40(m); return m[0]; }", "--target dxil -T vs_6_0");
  ASSERT_EQ(result.diagnostics.size(), 1);
  EXPECT_EQ(result.diagnostics.front().name, "dxil-size");
}

TEST(LlvmTarget, ALibraryHasAWrapperForEachEntryPoint) {
  const char* source = R"(
    struct Payload { float3 colour; };
    RaytracingAccelerationStructure scene;
    RWTexture2D<float3> image;
    groupshared uint tile[16];
    [shader("raygeneration")] void shoot() {
      Payload payload = {0, 0, 0};
      TraceRay(scene, 0, 0xFF, 0, 1, 0, (RayDesc)1, payload);
      image[DispatchRaysIndex().xy] = payload.colour;
    }
    [shader("miss")] void sky(inout Payload payload) { payload.colour = WorldRayDirection(); }
    [shader("compute")] [numthreads(16, 1, 1)] void fill(uint i : SV_GroupIndex) { tile[i] = i; })";
  const std::string text = compileOrThrow(source, "--target llvm -T lib_6_3");
  for (const char* expected : {"define void @shoot()", "define void @sky()", "define void @fill()", "@dx.op.traceRay",
                               "@tile = addrspace(3) global [16 x i32]"})
    EXPECT_THAT(text, HasSubstr(expected));
}

}  // namespace
}  // namespace hlsl2x::test
