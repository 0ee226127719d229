// Valid code that Metal's compilers get wrong is restated, and its harmless neighbours are left as they are.
#include <gmock/gmock.h>

#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A kernel that stores `f(n)`.
std::string kernelWith(const std::string& declarations, const std::string& arguments = "") {
  return compileOrThrow(declarations + R"(
      RWStructuredBuffer<uint> data;
      [numthreads(64, 1, 1)] void main(uint n : SV_GroupIndex) { data[n] = f(n); })",
                        "-T cs_6_2 --target msl " + arguments);
}

TEST(MetalCompilerFaults, OnlyTheDividendThatComesFromAShiftedProductIsHidden) {
  EXPECT_THAT(kernelWith(R"(
      void next(inout uint seed) { seed *= 747796405u; seed >>= 16; }
      uint f(uint n) { uint seed = n; next(seed); return seed % 3 + seed % 4 + n * n % 5 + (n >> 2) % 7; })"),
              AllOf(HasSubstr("volatile constexpr constant uint opaqueZero = 0u;"),
                    HasSubstr("(seed + opaqueZero) % 3u + seed % 4u + n * n % 5u + (n >> 2u) % 7u")));
}

TEST(MetalCompilerFaults, ADivisorThatMayBeZeroDoesNotHideTheFault) {
  EXPECT_THAT(kernelWith("uint f(uint n) { return n * n / 65536 % n; }"), HasSubstr("+ opaqueZero"));
}

TEST(MetalCompilerFaults, APixelShaderHasNothingVolatile) {
  EXPECT_THAT(
      compileOrThrow("float4 main(uint n : N) : SV_Target { return (n * n >> 16) % 3; }", "-T ps_6_0 --target msl"),
      AllOf(HasSubstr("+ opaqueZero) % 3u"), HasSubstr("[[position]]"), Not(HasSubstr("volatile"))));
}

TEST(MetalCompilerFaults, OnlyAnEarlyReturnFromACaseIsGuarded) {
  const std::string start = "uint f(uint n) { switch (n) { case 1: return 5; default: break; }";
  EXPECT_THAT(kernelWith(start + "n *= n; return n; }"), HasSubstr("if (opaqueZero == 0u)"));
  EXPECT_THAT(kernelWith(start + "return n; }"), Not(HasSubstr("opaqueZero")));
}

TEST(MetalCompilerFaults, AWaveLimitOfAnotherIsLeftOut) {
  const std::string start = "uint f(uint n) { uint most = WaveActiveMax(n);";
  EXPECT_THAT(kernelWith(start + "return WaveActiveMin(most); }"), Not(HasSubstr("simd_min")));
  EXPECT_THAT(kernelWith(start + "most += n; return WaveActiveMin(most); }"), HasSubstr("simd_min(most)"));
}

TEST(MetalCompilerFaults, ATableOfHalvesIsAtProgramScopeOnlyOnIos) {
  const std::string source = "static const half kTable[] = {1, 2, 3}; uint f(uint n) { return kTable[n]; }";
  const auto atProgramScope = HasSubstr("constant array<half, 3> kTable");
  EXPECT_THAT(kernelWith(source, "-enable-16bit-types"), Not(atProgramScope));
  EXPECT_THAT(kernelWith(source, "-enable-16bit-types --metal-platform ios"), atProgramScope);
}

TEST(MetalCompilerFaults, AStencilOutputWithEarlyTestsIsRefused) {
  const Result result =
      compile("[earlydepthstencil] uint main() : SV_StencilRef { return 1; }", "-T ps_6_0 --target msl");
  EXPECT_THAT(formatDiagnostics(result.diagnostics), HasSubstr("stencil output with [earlydepthstencil]"));
}

}  // namespace
}  // namespace hlsl2x::test
