// What only this target's own code computes, run on Dawn; and what Tint or naga would refuse if it were printed as it
// is.
#include <bit>
#include <cstring>

#include <gmock/gmock.h>
#include <llvm/Support/Base64.h>

#include "tests/support/compile.h"
#include "tests/support/tools.h"
#include "tests/support/webgpu.h"

namespace hlsl2x::test {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using testing::ElementsAre;
using Words = std::vector<uint32_t>;

/// Runs one group, with `data` in the buffer of that name and zeros in `result`. Gives both, one after the other.
Words run(const Result& result, const Words& data, size_t resultWords) {
  if (!result) throw std::runtime_error(formatDiagnostics(result.diagnostics));
  EXPECT_EQ(faultsOfWgsl(result.output, *result.reflection), "");
  const auto buffer = [](const Words& words) {
    return Object{
        {"bytes", llvm::encodeBase64(llvm::StringRef(reinterpret_cast<const char*>(words.data()), words.size() * 4))}};
  };
  const llvm::json::Value reply =
      runOnDawn("tests/execution/webgpu_device.mjs",
                Object{{"shaders", Array{describeShader(result.output, *result.reflection)}},
                       {"resources", Object{{"data", buffer(data)}, {"result", buffer(Words(resultWords))}}},
                       {"groups", Array{1, 1, 1}}});
  Words words;
  for (const char* name : {"data", "result"}) {
    std::vector<char> bytes;
    llvm::cantFail(
        llvm::decodeBase64(*reply.getAsObject()->getObject("resources")->getObject(name)->getString("bytes"), bytes));
    words.resize(words.size() + bytes.size() / 4);
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data() + words.size() - bytes.size() / 4));
  }
  return words;
}

Words run(const std::string& source, const std::string& arguments, const Words& data, size_t resultWords) {
  return run(compile(source, "-T cs_6_0 --target wgsl " + arguments), data, resultWords);
}

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

TEST(TypedBuffers, ConvertFromAndToTheirFormats) {
  REQUIRE_TOOL(hasWebGpu(), kWebGpuTool);
  const char* source = R"(
RWBuffer<float4> data;
RWStructuredBuffer<float4> result;
[numthreads(1, 1, 1)] void main() {
  result[0] = data[1];
  data[1] = float4(2, -0.5, 0.25, 1);
})";
  const auto with = [&](const std::string& format, const Words& data) {
    return run(source, "--storage-format data=" + format, data, 4);
  };
  EXPECT_THAT(with("rgba8unorm", {7, 0xFF0000FF}), ElementsAre(7, 0xFF4000FF, bits(1), 0, 0, bits(1)));
  EXPECT_THAT(with("rg8snorm", {0x807F1234}), ElementsAre(0xC07F1234, bits(1), bits(-1), 0, bits(1)));
  EXPECT_THAT(with("rgba16float", {0, 0, 0xC0003C00, 0x00013800}),
              ElementsAre(0, 0, 0xB8004000, 0x3C003400, bits(1), bits(-2), bits(0.5), bits(0x1p-24)));
  EXPECT_THAT(with("rg11b10ufloat", {0, 0x3C0}), ElementsAre(0, 0x68000400, bits(1), 0, 0, bits(1)));
  EXPECT_THAT(with("rgb32float", {1, 2, 3, bits(4), bits(5), bits(6)}),
              ElementsAre(1, 2, 3, bits(2), bits(-0.5), bits(0.25), bits(4), bits(5), bits(6), bits(1)));
}

TEST(Halves, RoundTowardsZeroAndSaturate) {
  REQUIRE_TOOL(hasWebGpu(), kWebGpuTool);
  EXPECT_THAT(run("RWStructuredBuffer<uint> data; [numthreads(6, 1, 1)] void main(uint i : SV_GroupIndex) { data[i] = "
                  "f32tof16(asfloat(data[i])); }",
                  "", {bits(1.0009f), bits(-1e9f), 0x7F800000, 0x7FC00000, bits(0x1.8p-24f), bits(-0.0f)}, 0),
              ElementsAre(0x3C00, 0xFBFF, 0x7C00, 0x7E00, 1, 0x8000));
}

TEST(WaveSizes, LeaveTheThreadsTheirIds) {
  REQUIRE_TOOL(hasWebGpu(), kWebGpuTool);
  const Result result = compile(R"(
RWStructuredBuffer<uint> data;
[WaveSize(8)] [numthreads(2, 2, 2)] void main(uint3 id : SV_DispatchThreadID, uint i : SV_GroupIndex) { data[i] = dot(id, uint3(1, 10, 100)); })",
                                "-T cs_6_6 --target wgsl");
  EXPECT_THAT(result.output, testing::HasSubstr("@workgroup_size(8, 1, 1) @subgroup_size(8)"));
  EXPECT_THAT(run(result, Words(8), 0), ElementsAre(0, 1, 10, 11, 100, 101, 110, 111));
}

TEST(Compilers, AcceptWhatWgslWouldReadOtherwise) {
  REQUIRE_TOOL(hasWebGpu(), kWebGpuTool);
  for (const char* body :
       {"r = x + asfloat(0x7FC00001) + kFar + sqrt(-1.0) + log(0.0) + pow(-2.0, 0.5) + 3.402823466e38;",
        "int zero = 0, past = 9, back = -1; float a[2] = {x, x}; if (i > 9) r = a[past] + a[back] + i / zero + "
        "(i << kWide) + data[back];",
        "r = dot(float2(i < 1, i > 2), bool2(i < 3, i > 4)) + both(i < 5, i >> 1) + (-uint(i) ^ 2147483647 + kWide) + "
        "(-2147483647 - 1);",
        "float read = x, storage = x, vec3f = x, _ = x, __a = x, select = i ? x : 1, r32float = x; r = read + storage "
        "+ vec3f + _ + __a + select + r32float;",
        "for (int a = 0, b = 9; a < b; ++a, --b) { if (a == i) continue; r += a; } do { if (x > 0) continue; break; } "
        "while (r++ < 4);",
        "// \xE2\x80\xA8 not code\n for (;;) { if (i > 0) discard; r += 1; }"}) {
    const Result result = compile(std::string(R"(
static const float kFar = 1e30 * 1e30;
static const int kWide = 40;
StructuredBuffer<float> data;
float both(bool a, int b) { while (true) if (a) return b; }
float main(float x : X, int i : I) : SV_Target {
  float r = 0;
  )") + body + "\n  return r;\n}",
                                  "-T ps_6_0 --target wgsl");
    ASSERT_TRUE(result) << formatDiagnostics(result.diagnostics);
    EXPECT_EQ(faultsOfWgsl(result.output, *result.reflection), "");
  }
}

}  // namespace
}  // namespace hlsl2x::test
