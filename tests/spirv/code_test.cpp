// What the writer makes of functions, values and control flow.
#include "tests/spirv/assembly.h"

namespace hlsl2x::test {
namespace {

TEST(SpirvStatics, MayBeLongerThanAnyConstant) {
  const char* source = R"(static float samples[5000000];
                          float4 main(uint i : I) : SV_Target { samples[i] = 1; return samples[i + 1]; })";
  EXPECT_THAT(assembly(source, "-T ps_6_0"), HasSubstr("OpConstantNull %_arr_float_uint_5000000"));
}

TEST(Values, NeedNoMemoryUnlessTheyChange) {
  const std::string text = assembly(R"(
      float shade(float3 n, float3 l) { float facing = dot(n, l); float twice = facing * 2; twice += 1; return twice; }
      float main(float3 n : NORMAL) : SV_Target { return shade(n, n.zyx); })",
                                    "-T ps_6_0");
  EXPECT_THAT(text, HasSubstr("%twice = OpVariable"));
  EXPECT_THAT(text, Not(HasSubstr("%facing = OpVariable")));
}

TEST(Values, AConstantTableIsNotCopiedToBeIndexed) {
  const std::string text = assembly(R"(
      float main(uint i : I) : SV_Target { const float weights[3] = {1, -2, 3}; return weights[i] + weights[i / 2]; })",
                                    "-T ps_6_0");
  EXPECT_EQ(occurrences(text, "OpVariable %_ptr_Private"), 1U);
  EXPECT_THAT(text, Not(HasSubstr("OpVariable %_ptr_Function__arr")));
}

TEST(Values, ANegativeConstantIndexIsUnsigned) {
  const std::string text = assembly(R"(
      RWStructuredBuffer<float> taps;
      [numthreads(1, 1, 1)] void main() { taps[0] = taps[-1]; })",
                                    "dxc -spirv -T cs_6_0");
  EXPECT_THAT(text, HasSubstr("%taps %int_0 %uint_4294967295"));
}

TEST(Values, SharedVectorsAreStoredAComponentAtATime) {
  const std::string text = assembly(R"(
      groupshared float4 cell;
      [numthreads(2, 1, 1)] void main() { cell.zx = float2(1, 2); })",
                                    "-T cs_6_0");
  EXPECT_EQ(occurrences(text, "OpStore"), 2U);
  EXPECT_THAT(text, Not(HasSubstr("OpLoad")));
}

TEST(Precise, ReachesBackThroughLocalsAndCallsButNoFurther) {
  const std::string text = assembly(R"(
      struct Out { precise float4 position : SV_Position; float fog : FOG; };
      float4 scale(float4 v, float4 by) { return v * by; }
      Out main(float4 p : P, float4 s : S) {
        float4 moved = p + s;
        Out result;
        result.position = scale(moved, s);
        result.fog = p.x - s.x;
        return result;
      })",
                                    "-T vs_6_0 --flip-y=false");
  EXPECT_EQ(occurrences(text, "NoContraction"), 2U);
  EXPECT_THAT(text, HasSubstr("Invariant"));
}

TEST(Precise, StrictIeeeCoversEverything) {
  const std::string text = assembly("float main(float a : A) : SV_Target { return a * a + a; }", "-T ps_6_0 -Gis");
  EXPECT_EQ(occurrences(text, "NoContraction"), 2U);
  EXPECT_THAT(text, HasSubstr("SignedZeroInfNanPreserve 32"));
}

TEST(ControlFlow, AGuardedBufferReadStaysBehindItsBranch) {
  const char* const source = R"(
      StructuredBuffer<float> items;
      float main(uint i : I, float other : O) : SV_Target { return i < 4 ? VALUE : 0; })";
  EXPECT_THAT(assembly(source, "-T ps_6_0 -D VALUE=items[i] --bounds-checks=false"), HasSubstr("OpPhi"));
  EXPECT_THAT(assembly(source, "-T ps_6_0 -D VALUE=other"), AllOf(HasSubstr("OpSelect "), Not(HasSubstr("OpPhi"))));
}

TEST(ControlFlow, EveryKindOfJumpIsStructured) {
  const std::string text = assembly(R"(
      float main(int n : N) : SV_Target {
        float sum = 0;
        [loop] for (int i = 0; i < n; ++i) {
          switch (i) { case 0: continue; default: sum += 1; case 2: case 3: if (sum > 4) break; else return 1; }
          do { if (sum > 9) continue; sum *= 2; } while (sum < n && ++sum > 2);
        }
        [unroll] while (true) { [branch] if (sum > 1) return sum; else return -sum; }
      })",
                                    "-T ps_6_0");
  EXPECT_THAT(text, AllOf(HasSubstr(" DontUnroll"), HasSubstr(" Unroll"), HasSubstr("DontFlatten")));
}

TEST(ControlFlow, ALongChainStaysWithinTheLimitOnNesting) {
  std::string source = "float main(int n : N) : SV_Target { float x = 0; if (n == 0) x = 1;";
  for (int i = 1; i < 1100; ++i) source += " else if (n == " + std::to_string(i) + ") return 2;";
  source += " return x; }";
  EXPECT_GE(occurrences(routes::disassemble(compileOrThrow(source, "-T ps_6_0")), "OpSelectionMerge"), 1100U);
}

TEST(ControlFlow, ALongChainOfConditionalsDoesNotNest) {
  std::string source = "Buffer<float> table; float main(int n : N) : SV_Target { return ";
  for (int i = 0; i < 60; ++i) source += "n == " + std::to_string(i) + " ? table[" + std::to_string(i) + "] : ";
  const std::string text = assembly(source + "0; }", "-T ps_6_0 --bounds-checks=false");
  EXPECT_EQ(occurrences(text, "OpImageFetch"), 60U);
  EXPECT_THAT(text, Not(HasSubstr("OpPhi")));
}

TEST(Discard, DemotesUnlessAnEngineOfDxcHasNotAskedForIt) {
  const char* const source = "float main(float a : A) : SV_Target { clip(a); return ddx(a); }";
  const auto demotes = HasSubstr(" OpDemoteToHelperInvocation");
  EXPECT_THAT(assembly(source, "-T ps_6_0"), demotes);
  EXPECT_THAT(assembly(source, "dxc -spirv -T ps_6_0 -fspv-target-env=vulkan1.3"), demotes);
  EXPECT_THAT(assembly(source, "dxc -spirv -T ps_6_0 -fspv-extension=SPV_EXT_demote_to_helper_invocation"), demotes);
  EXPECT_THAT(assembly(source, "dxc -spirv -T ps_6_0"), HasSubstr("OpKill"));
}

TEST(DebugInfo, PointsAtTheSource) {
  const char* const source = "float main(float a : A) : SV_Target {\n  float b = a * 3;\n  return sin(b);\n}";
  EXPECT_THAT(assembly(source, "-T ps_6_0 -Zi"),
              AllOf(HasSubstr("OpString \"test.hlsl\""), ContainsPattern("OpLine %[0-9]+ 2 "),
                    ContainsPattern("OpLine %[0-9]+ 3 "), HasSubstr("%b = OpFMul")));
  EXPECT_THAT(assembly(source, "-T ps_6_0"), Not(HasSubstr("OpLine")));
}

TEST(Optimiser, RunsOnlyWhenAsked) {
  const char* const source =
      "float twice(float x) { return x + x; } float main(float a : A) : SV_Target { return twice(a); }";
  EXPECT_THAT(assembly(source, "-T ps_6_0"), HasSubstr("OpFunctionCall"));
  EXPECT_THAT(assembly(source, "-T ps_6_0 --optimise"), Not(HasSubstr("OpFunctionCall")));
}

TEST(InlineSpirv, WritesInstructionsLiteralsAndDecorations) {
  const std::string text = assembly(R"(
      [[vk::ext_instruction(13, "GLSL.std.450")]] float sine(float x);
      [[vk::ext_instruction(81)]] float extract(float4 v, [[vk::ext_literal]] uint index);
      [[vk::ext_instruction(61)]] float load([[vk::ext_reference]] float place);
      [[vk::ext_capability(35)]] [[vk::ext_builtin_input(19)]] static const float2 samplePosition;
      float main(float4 a : A) : SV_Target {
        vk::ext_execution_mode(9);
        [[vk::ext_decorate(0)]] float local = samplePosition.x;
        return sine(extract(a, 2)) + load(local);
      })",
                                    "-T ps_6_0");
  EXPECT_THAT(text, AllOf(HasSubstr(" Sin "), ContainsPattern("OpCompositeExtract %float %[a-z0-9_]+ 2"),
                          HasSubstr("BuiltIn SamplePosition"), HasSubstr("EarlyFragmentTests"),
                          HasSubstr("OpDecorate %local RelaxedPrecision")));
}

TEST(Verifying, DoesNotBlameUsForTheValidatorsAge) {
  EXPECT_TRUE(compile(R"(
    RWBuffer<float> slopes;
    [numthreads(2, 2, 1)] [outputtopology("line")] void main(uint i : SV_GroupIndex) { slopes[i] = ddx(float(i)); })",
                      "-T ms_6_6 --target spirv --verify"));
}

TEST(InlineSpirv, IsValidatedUnlessTrusted) {
  const char* source = R"(
    [[vk::ext_instruction(128)]] float addIntegers(float a, float b);
    float main(float a : A) : SV_Target { return addIntegers(a, a); })";
  for (const std::string route : {"", " --via glslang"}) {
    EXPECT_FALSE(compile(source, "-T ps_6_0 --target spirv" + route));
    EXPECT_TRUE(compile(source, "-T ps_6_0 --target spirv --trust-inline-spirv" + route));
  }
}

}  // namespace
}  // namespace hlsl2x::test
