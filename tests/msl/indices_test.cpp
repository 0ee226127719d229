#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kEveryClass = R"(
cbuffer Frame : register(b1, space2) { uint index; };
Texture2D<float4> unused : register(t0, space0);
Texture2D<float4> albedo : register(t1, space0);
StructuredBuffer<float4> tints : register(t2, space0);
SamplerState nearest : register(s1, space0);
RWTexture2D<float4> image : register(u0, space1);
RWStructuredBuffer<float4> log : register(u1, space1);
[numthreads(1, 1, 1)] void main() { log[0] = image[uint2(0, 0)] = albedo.SampleLevel(nearest, 0, 0) * tints[index]; })";

/// "name=binding" for each resource that has a slot, or "name=buffer:id" in an argument buffer.
std::string slotsOf(const Result& result) {
  if (!result) return result.diagnostics.front().message;
  std::string text;
  for (const ReflectedResource& resource : result.reflection->resources) {
    if (!resource.slot) continue;
    if (resource.kind == ResourceKind::BufferSizes) EXPECT_TRUE(resource.used);
    const auto describe = [&](ReflectedSlot slot) {
      return (resource.inArgumentBuffer ? std::to_string(slot.set) + ":" : "") + std::to_string(slot.binding);
    };
    text += (text.empty() ? "" : " ") + resource.name + "=" + describe(*resource.slot);
    if (resource.counterSlot) text += ",counter=" + describe(*resource.counterSlot);
    if (resource.sizeIndex) text += ",size=" + std::to_string(*resource.sizeIndex);
  }
  return text;
}

/// With no table of sizes for bounds checks.
std::string slotsOf(std::string_view source, const std::string& arguments = "") {
  Request request = makeRequest(source, "-T cs_6_6 --target msl " + arguments);
  request.options.metal.boundsChecks = false;
  return slotsOf(Compiler().compile(request));
}

TEST(MetalIndices, BoundsChecksAddATableOfSizesAndMoveNothing) {
  EXPECT_EQ(slotsOf(compile(kEveryClass, "-T cs_6_6 --target msl")),
            "Frame=2 albedo=0 tints=0,size=0 nearest=0 image=1 log=1,size=1 bufferSizes=3");
}

TEST(MetalIndices, ReflectionNamesTheParameterOfACheckedBuffer) {
  const Result result = compile(kEveryClass, "-T cs_6_6 --target msl");
  EXPECT_EQ(result.reflection->findResource("tints")->outputName, "tints_data");
  EXPECT_THAT(compileOrThrow(kEveryClass, "-T cs_6_6 --target msl"), HasSubstr(" tints_data [[buffer(0)]]"));
}

/// Each `#` in the text becomes a number from 0 on.
std::string repeated(int count, llvm::StringRef text) {
  std::string all;
  for (int i = 0; i < count; ++i) all += llvm::join(llvm::split(text, '#'), std::to_string(i));
  return all;
}

std::string kernel(const std::string& declarations, const std::string& body) {
  return declarations + "[numthreads(1, 1, 1)] void main() {" + body + "}";
}

TEST(MetalIndices, BuffersThatDoNotFitShareAnArgumentBuffer) {
  const std::string source = kernel(repeated(31, "RWStructuredBuffer<uint> b#;"), repeated(31, "b#[0] = 1;"));
  EXPECT_THAT(slotsOf(source), testing::EndsWith("b30=30"));
  const std::string checked = slotsOf(compile(source, "-T cs_6_0 --target msl"));
  EXPECT_THAT(checked, HasSubstr(" b15=15,size=15 b16=16:0,size=16 "));
  EXPECT_THAT(checked, testing::EndsWith(" b30=16:14,size=30 bufferSizes=17"));
}

TEST(MetalIndices, AVertexShaderLeavesAnIndexForItsVertices) {
  const std::string source = repeated(31, "cbuffer B# { float n#; };") + "float4 main(float4 p : P) : SV_Position {" +
                             "return p" + repeated(31, " * n#") + "; }";
  EXPECT_THAT(slotsOf(compile(source, "-T vs_6_0 --target msl")), testing::EndsWith("B30=16:14"));
}

TEST(MetalIndices, ShadersThatKeepUnusedResourcesAgreeOnTheOverflow) {
  const auto slotsUsing = [](const char* body) {
    return slotsOf(kernel(repeated(40, "RWStructuredBuffer<uint> b#;"), body), "--keep-unused-bindings");
  };
  EXPECT_THAT(slotsUsing("b0[0] = 1;"), testing::EndsWith("b39=16:23"));
  EXPECT_EQ(slotsUsing("b0[0] = 1;"), slotsUsing("b39[0] = 1;"));
}

TEST(MetalIndices, UnusedResourcesAreNeverRefused) {
  const auto slotsBeside = [](const std::string& unused, const std::string& arguments = "") {
    return slotsOf(kernel("RWStructuredBuffer<uint> used : register(u1);" + unused, "used[0] = 1;"),
                   "--keep-unused-bindings " + arguments);
  };
  EXPECT_EQ(slotsBeside(repeated(40, "Texture2D all#[] : register(t0, space#);")), "used=0");
  EXPECT_EQ(slotsBeside("FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;"), "used=0");
  EXPECT_EQ(slotsBeside("Texture2D all[]; globallycoherent RWBuffer<uint> shared_;", "--metal-version 2.1"), "used=0");
  EXPECT_EQ(slotsBeside("ByteAddressBuffer same : register(t1);", "--metal-indices registers"), "used=1");
  EXPECT_EQ(slotsBeside("SamplerState far : register(s20);", "--metal-indices sdl-gpu"), "used=1");
}

TEST(MetalIndices, ShadersThatKeepUnusedResourcesAgreeOnTheTableOfSizes) {
  const std::string start = "RWStructuredBuffer<uint> a, b; [numthreads(1, 1, 1)] void main() {";
  for (const char* rest : {"a[0] = 1; }", "b[0] = 1; }", "b[0] = 1; a[0] = 1; }"})
    EXPECT_EQ(slotsOf(compile(start + rest, "-T cs_6_0 --target msl --keep-unused-bindings")),
              "a=0,size=0 b=1,size=1 bufferSizes=2");
}

TEST(MetalIndices, OthersBindingsGetATableOfSizesOnlyOnRequest) {
  for (const std::string arguments : {"dxc -T cs_6_6 --target msl", "-T cs_6_6 --target msl --metal-indices sdl-gpu"}) {
    EXPECT_THAT(slotsOf(compile(kEveryClass, arguments)),
                testing::AllOf(HasSubstr("log="), testing::Not(HasSubstr("size"))));
    EXPECT_THAT(slotsOf(compile(kEveryClass, arguments + " --metal-bounds-checks")), HasSubstr("bufferSizes="));
  }
}

TEST(MetalIndices, ByDefaultUsedResourcesArePackedInRegisterOrder) {
  EXPECT_EQ(slotsOf(kEveryClass), "Frame=2 albedo=0 tints=0 nearest=0 image=1 log=1");
}

TEST(MetalIndices, UnusedResourcesCountIfTheyAreKept) {
  EXPECT_EQ(slotsOf(kEveryClass, "--keep-unused-bindings"),
            "Frame=2 unused=0 albedo=1 tints=0 nearest=0 image=2 log=1");
}

TEST(MetalIndices, AnOverrideComesFirst) {
  EXPECT_EQ(slotsOf(kEveryClass, "--bind b1:2=0:0"), "Frame=0 albedo=0 tints=1 nearest=0 image=1 log=2");
}

TEST(MetalIndices, SdlGpuPutsUniformsThenReadOnlyThenWritable) {
  EXPECT_EQ(slotsOf(kEveryClass, "--metal-indices sdl-gpu"), "Frame=1 albedo=1 tints=2 nearest=1 image=2 log=3");
}

TEST(MetalIndices, RegistersAreKeptAndShifted) {
  EXPECT_EQ(slotsOf(kEveryClass, "--metal-indices registers --shift u=8"),
            "Frame=1 albedo=1 tints=2 nearest=1 image=8 log=9");
  EXPECT_THAT(slotsOf(kEveryClass, "--metal-indices registers"), HasSubstr("both get buffer index 1"));
}

TEST(MetalIndices, EachSpaceHasAnArgumentBuffer) {
  EXPECT_EQ(slotsOf(kEveryClass, "--metal-argument-buffers"),
            "Frame=2:0 albedo=0:0 tints=0:1 nearest=0:2 image=1:0 log=1:1");
}

TEST(MetalIndices, CountersAndSizesFollowTheSourcesResources) {
  EXPECT_EQ(slotsOf(R"(
      AppendStructuredBuffer<uint> queue : register(u0);
      ByteAddressBuffer bytes[2] : register(t0);
      [numthreads(1, 1, 1)] void main() { uint n, m, stride; bytes[1].GetDimensions(n); queue.GetDimensions(m, stride); queue.Append(n + m); })"),
            "queue=1,counter=2,size=2 bytes=0:0,size=0 bufferSizes=3");
}

TEST(MetalIndices, TheViewsOfAHeapShareOneBuffer) {
  const std::string text = compileOrThrow(R"(
      [numthreads(1, 1, 1)] void main() {
        RWStructuredBuffer<float4> result = ResourceDescriptorHeap[0];
        Texture2D<float4> source = ResourceDescriptorHeap[1];
        SamplerState nearest = SamplerDescriptorHeap[0];
        result[0] = source.SampleLevel(nearest, 0, 0);
      })",
                                          "-T cs_6_6 --target msl");
  EXPECT_THAT(text, HasSubstr("resourceHeap [[buffer(0)]]"));
  EXPECT_THAT(text, HasSubstr("[[buffer(1)]]"));
  EXPECT_THAT(text, HasSubstr("_sizes [[buffer(2)]]"));
  EXPECT_THAT(text, testing::Not(HasSubstr("[[buffer(3)]]")));
}

TEST(MetalIndices, AnArrayThatIsAlsoComparedAgainstHasOneIndex) {
  const std::string source =
      kernel("Texture2D<float> maps[] : register(t5); SamplerComparisonState less; RWStructuredBuffer<float> result;",
             "result[0] = maps[1].SampleCmpLevelZero(less, 0, 0) + maps[2][uint2(0, 0)];");
  EXPECT_EQ(slotsOf(source), "maps=0:0 less=0 result=1");
  EXPECT_EQ(slotsOf(source, "--metal-indices registers"), "maps=5:0 less=0 result=0");
}

constexpr std::string_view kSeventeenSamplers = R"(
SamplerState first[16], last;
Texture2D<float4> source;
RWStructuredBuffer<float4> result;
[numthreads(1, 1, 1)] void main() { result[0] = source.SampleLevel(first[1], 0, 0) + source.SampleLevel(last, 0, 0); })";

TEST(MetalIndices, ASamplerThatDoesNotFitMovesNothingElse) {
  EXPECT_EQ(slotsOf(kSeventeenSamplers), "first=0 last=1:0 source=0 result=0");
}

TEST(MetalIndices, RunningOutIsAnErrorWhereNoArgumentBufferCanBeBound) {
  EXPECT_THAT(slotsOf(kSeventeenSamplers, "--metal-indices sdl-gpu"), HasSubstr("'last' needs sampler index 16"));
}

}  // namespace
}  // namespace hlsl2x::test
