#include <string>

#include <gmock/gmock.h>

#include "tests/dxil/read_container.h"
#include "tests/support/compile.h"

namespace hlsl2x::dxil {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string irOf(const std::string& source, const std::string& arguments) {
  return test::compileContainer(source, arguments).code;
}

TEST(DxilPrecise, OutlivesTheSharingOfAnExpression) {
  const std::string text = irOf(R"(
      void main(float4 p : P, float4 q : Q, out float4 world : WORLD, out precise float4 clip : SV_Position) {
        world = p * q + q;
        clip = (p * q + q) * p;
      })",
                                "-T vs_6_0");
  EXPECT_THAT(text, AllOf(HasSubstr("fadd"), Not(HasSubstr(" fast "))));
}

TEST(DxilPrecise, HoldsForAFieldThatIsNeverStored) {
  const std::string text = irOf(
      "struct S { precise float a; }; float main(float x : X) : SV_Target { return ((S)(x * x + x)).a; }", "-T ps_6_0");
  EXPECT_THAT(text, AllOf(HasSubstr("fadd"), Not(HasSubstr(" fast "))));
}

TEST(DxilPrecise, HoldsAcrossTheCallsThatLlvmIrKeeps) {
  const std::string text = test::compileOrThrow(
      "float twice(float x) { return x + x; } precise float main(float x : X) : SV_Target { return twice(x); }",
      "-T ps_6_0 --target llvm");
  EXPECT_THAT(text, AllOf(HasSubstr("fadd"), Not(HasSubstr(" fast "))));
}

TEST(DxilCode, NeverDividesByAConstantZero) {
  EXPECT_THAT(irOf("uint main(uint x : X) : SV_Target { uint unset; return x / unset; }", "-T ps_6_0"),
              Not(HasSubstr("udiv")));
}

TEST(DxilCode, PicksAVertexAtRunTime) {
  const std::string text = irOf(
      "float main(nointerpolation float x : X, uint corner : CORNER) : SV_Target { return GetAttributeAtVertex(x, "
      "corner); }",
      "-T ps_6_1");
  EXPECT_THAT(text, AllOf(HasSubstr("i8 0, i8 2)"), HasSubstr("select")));
}

TEST(DxilResources, KeepUnormOnHalves) {
  const auto with = [](const std::string& element) {
    return irOf("RWTexture2D<" + element + "> image; void main() { image[uint2(0, 0)] = 1; }",
                "-T ps_6_2 -enable-16bit-types");
  };
  EXPECT_NE(with("unorm half"), with("half"));
}

}  // namespace
}  // namespace hlsl2x::dxil
