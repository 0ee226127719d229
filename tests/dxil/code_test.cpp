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

TEST(DxilCode, FoldsAFunctionOfConstantsAsAWhole) {
  const auto holds = [](const std::string& condition) {
    const std::string text = irOf("uint main() : SV_Target { return " + condition + " ? 77 : 11; }", "-T ps_6_0");
    return text.find("i32 77") != std::string::npos;
  };
  EXPECT_TRUE(holds("pow(5.0f, 3.0f) == 125 && pow(-2.0f, 3.0f) == -8 && pow(0.0f, 0.0f) == 1"));
  EXPECT_TRUE(holds("log10(1e7f) == 7 && atan2(0.0f, 0.0f) == 0 && tanh(0.0f) == 0"));
}

TEST(DxilCode, RoundsAConstantHalfAwayFromZeroInHlsl2016) {
  const char* source = "float main() : SV_Target { return round(2.5f); }";
  EXPECT_THAT(irOf(source, "-T ps_6_0 -HV 2016"), HasSubstr("float 3.0"));
  EXPECT_THAT(irOf(source, "-T ps_6_0 -HV 2018"), HasSubstr("float 2.0"));
}

TEST(DxilCode, MultipliesOutASmallPowerInHlsl2016) {
  const char* source = "float main(float x : X) : SV_Target { return pow(x, 3); }";
  EXPECT_THAT(irOf(source, "-T ps_6_0 -HV 2016"), Not(HasSubstr("dx.op.unary")));
  EXPECT_THAT(irOf(source, "-T ps_6_0 -HV 2018"), HasSubstr("dx.op.unary"));
}

TEST(DxilCode, TakesAStaticArrayOfMillionsOfZeros) {
  const char* source = "static float a[5000000]; float main(uint i : I) : SV_Target { a[i] = 1; return a[i + 1]; }";
  EXPECT_THAT(irOf(source, "-T ps_6_0"), HasSubstr("[5000000 x float] zeroinitializer"));
}

TEST(DxilFlags, SayWhetherTheSourceHasMinPrecision) {
  constexpr uint64_t kMinimumPrecision = 0x10;
  const auto features = [](const std::string& type) {
    return test::compileContainer("float main(float x : X) : SV_Target { " + type + " y = x; return y * y; }",
                                  "-T ps_6_0 -no-warnings")
        .features;
  };
  EXPECT_EQ(features("min16float"), kMinimumPrecision);
  EXPECT_EQ(features("half"), 0);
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
