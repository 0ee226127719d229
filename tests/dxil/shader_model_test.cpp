#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

std::string compute(const std::string& body, const std::string& attributes = "[numthreads(8, 1, 1)]") {
  return "RWStructuredBuffer<uint> data; Texture2D image; SamplerState smooth; " + attributes +
         " void main(uint3 id : SV_DispatchThreadID) {" + body + "}";
}

/// With no model asked for, the container must be the one that asking for this model gives.
void expectLowest(const std::string& model, const std::string& source, const std::string& arguments = "") {
  const std::string common = "--target dxil " + arguments;
  EXPECT_TRUE(compileOrThrow(source, common) == compileOrThrow(source, common + " --shader-model " + model))
      << "not " << model << ": " << source;
}

TEST(DxilShaderModel, IsTheFirstForPlainShaders) {
  expectLowest("6.0", "float4 main() : SV_Target { return 1; }");
  expectLowest("6.0", "float4 main() : SV_Target { return IsHelperLane() + QuadAny(true); }", "-T ps");
  expectLowest("6.0", compute("data[0] = WaveActiveSum(id.x) + image.Load(id, int2(7, -8)).x;"));
}

TEST(DxilShaderModel, FollowsTheInterfaceAndTheOptions) {
  expectLowest("6.1", "float4 main(uint view : SV_ViewID) : SV_Target { return 1; }");
  expectLowest("6.2", compute(""), "-enable-16bit-types");
  expectLowest("6.4", "float4 main(uint rate : SV_ShadingRate) : SV_Target { return 1; }");
  expectLowest("6.6", compute("", "[WaveSize(32)] [numthreads(8, 1, 1)]"));
  expectLowest("6.8", compute("", "[WaveSize(16, 64)] [numthreads(8, 1, 1)]"));
}

TEST(DxilShaderModel, FollowsTheCode) {
  expectLowest("6.4", compute("data[0] = dot4add_u8packed(id.x, id.y, 0);"));
  expectLowest("6.5", compute("data[0] = WaveMatch(id.x).x;"));
  expectLowest("6.6", compute("data[0] = ddx(float(id.x));"));
  expectLowest("6.6", compute("data[0] = QuadReadAcrossY(id.y);", "[numthreads(4, 4, 1)]"));
  expectLowest("6.6", compute("Texture2D other = ResourceDescriptorHeap[id.x]; data[0] = other[id.xy].x;"));
  expectLowest("6.7", compute("data[0] = image.SampleLevel(smooth, 0, 0, id.xy).x;"));
}

TEST(DxilShaderModel, BelowSixIsRaisedWithAWarning) {
  const char* source = "float4 main() : SV_Target { return 1; }";
  for (const char* arguments : {"--target dxil -T ps_5_0", "dxc -T ps_5_1 -WX"}) {
    const Result result = compile(source, arguments);
    ASSERT_TRUE(result) << arguments;
    ASSERT_EQ(result.diagnostics.size(), 1);
    EXPECT_THAT(result.diagnostics.front().message, testing::HasSubstr("Direct3D 11"));
  }
  EXPECT_TRUE(compile(source, "--target dxil -T ps_6_0").diagnostics.empty());
  EXPECT_TRUE(compile(source, "--target spirv -T ps_5_0").diagnostics.empty());
}

}  // namespace
}  // namespace hlsl2x::test
