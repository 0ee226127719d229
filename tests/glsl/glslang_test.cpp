#include <gmock/gmock.h>

#include "target/routes/spirv_tools/spirv_tools.h"
#include "tests/support/compile.h"
#include "tests/support/patterns.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string throughGlslang(std::string_view source, const std::string& arguments) {
  return routes::disassemble(compileOrThrow(source, arguments + " --via glslang --verify"));
}

TEST(Glslang, JoinsTheEntryPointsOfALibrary) {
  const std::string module = throughGlslang(R"(
    struct Payload { float light; };
    RaytracingAccelerationStructure scene;
    RWTexture2D<float> image;
    [shader("raygeneration")] void castRays() {
      Payload payload = {0};
      TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, payload);
      image[DispatchRaysIndex().xy] = payload.light;
    }
    [shader("miss")] void sky(inout Payload payload) { payload.light = 1; })",
                                            "-T lib_6_3");
  EXPECT_THAT(module, ContainsPattern("OpEntryPoint RayGeneration[A-Z]+ [^ ]+ \"castRays\""));
  EXPECT_THAT(module, ContainsPattern("OpEntryPoint Miss[A-Z]+ [^ ]+ \"sky\""));
}

TEST(Glslang, LeavesSpacingAndWindingToAHullShaderThatItCannotSee) {
  const std::string module = throughGlslang(R"(
    struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
    [domain("tri")] float4 main(Factors factors, float3 at : SV_DomainLocation) : SV_Position { return at.xyzz; })",
                                            "-T ds_6_0");
  EXPECT_THAT(module, HasSubstr(" Triangles"));
  EXPECT_THAT(module, Not(ContainsPattern("Spacing|VertexOrder")));
}

TEST(Glslang, AgreesWithReflectionOnAnArrayOfPointers) {
  const std::string module = throughGlslang(R"(
    struct Cell { int count; };
    StructuredBuffer<vk::BufferPointer<Cell> > cells;
    [numthreads(1, 1, 1)] void main() { cells[1].Get().count = 1; })",
                                            "-T cs_6_0");
  EXPECT_THAT(module, HasSubstr("ArrayStride 8"));
}

TEST(Glslang, TakesAConstStructThatHoldsAPointer) {
  const std::string module = throughGlslang(R"(
    struct View { vk::BufferPointer<int> count; };
    View given;
    [numthreads(1, 1, 1)] void main() { const View view = given; given.count.Get() = view.count.Get() + 1; })",
                                            "-T cs_6_0");
  EXPECT_THAT(module, HasSubstr("OpIAdd"));
}

TEST(Glslang, KeepsAConstantIndexPastTheEndOfABuffer) {
  const std::string module = throughGlslang(
      "RWStructuredBuffer<uint> cells; [numthreads(1, 1, 1)] void main() { cells[0xFFFFFFFF] = 7; }", "-T cs_6_0");
  EXPECT_THAT(module, HasSubstr("OpConstant %int -1"));
}

TEST(Glslang, TakesAStatusAndAnEmptyBarrierInTheHeaderOfALoop) {
  const std::string module = throughGlslang(R"(
    Texture2D<float> image;
    float main() : SV_Target {
      uint status;
      for (float texel = image.Load(0, 0, status); texel < 1; Barrier(0, 0), ++texel) {}
      return CheckAccessFullyMapped(status);
    })",
                                            "-T ps_6_8");
  EXPECT_THAT(module, HasSubstr("OpImageSparseFetch"));
}

TEST(Glslang, TakesAFunctionThatOnlyDiscardLeaves) {
  EXPECT_THAT(
      throughGlslang("float main(float x : X) : SV_Target { for (;;) if (++x > 4) discard; return 1; }", "-T ps_6_0"),
      HasSubstr("OpLoopMerge"));
}

}  // namespace
}  // namespace hlsl2x::test
