// What only the Metal device runs: resources past its limits, bound from the reflection alone, and numbers past theirs.
#include <gtest/gtest.h>
#include <llvm/Support/FormatVariadic.h>

#include "tests/execution/case.h"
#include "tests/execution/harness.h"

namespace hlsl2x::execution {
namespace {

/// Declares and reads resources 1 to `count`, each of which holds its number, and expects their sum.
void checkSum(unsigned count, const char* declaration, const char* read, const std::string& arguments = "") {
  std::string declarations, reads;
  for (unsigned i = 1; i <= count; ++i) {
    declarations += llvm::formatv(false, declaration, i).str() + "\n";
    reads += "sum += " + llvm::formatv(false, read, i).str() + ";\n";
  }
  checkCase(parseCase("// args: " + arguments + "\n// expect result: " + std::to_string(count * (count + 1) / 2) +
                      "\n" + declarations + "RWStructuredBuffer<uint> result : register(u300);\n" +
                      "[numthreads(1, 1, 1)] void main() { uint sum = 0;\n" + reads + "result[0] = sum; }"),
            "metal");
}

TEST(MetalOverflow, Buffers) { checkSum(40, "// buffer b{0}: {0}\nStructuredBuffer<uint> b{0};", "b{0}[0] + b{0}[1]"); }

TEST(MetalOverflow, ConstantBuffersInMoreSpacesThanIndices) {
  checkSum(40, "// buffer B{0}: {0}\ncbuffer B{0} : register(b0, space{0}) {{ uint n{0}; };", "n{0}",
           "--metal-argument-buffers");
}

TEST(MetalOverflow, BuffersWithCounters) {
  checkSum(20,
           "// buffer b{0}: {0}\n// counter b{0}: 1\n// expect-counter b{0}: 0\nConsumeStructuredBuffer<uint> b{0};",
           "b{0}.Consume()");
}

TEST(MetalOverflow, ArraysOfBuffers) {
  checkSum(33, "// buffer b{0}[0]: 0\n// buffer b{0}[1]: {0}\nByteAddressBuffer b{0}[2];", "b{0}[1].Load(0)");
}

TEST(MetalOverflow, SizesOfUnboundedArrays) {
  checkSum(20, "// buffer b{0}[0]: 0\n// buffer b{0}[1]: {0}\nByteAddressBuffer b{0}[] : register(t0, space{0});",
           "b{0}[1].Load(0) + b{0}[1].Load(4)");
}

TEST(MetalOverflow, TexturesAndSamplers) {
  checkSum(130, "// texture t{0} r32f 1x1: {0}.0\n// sampler s{0}:\nTexture2D<float> t{0}; SamplerState s{0};",
           "uint(t{0}.SampleLevel(s{0}, 0.5, 0))");
}

TEST(MetalOverflow, RegistersPastTheLastIndex) {
  checkSum(3, "// texture t{0} r32u 1x1: {0}\nTexture2D<uint> t{0} : register(t{0}00);", "t{0}[uint2(0, 0)]",
           "--metal-indices registers");
}

TEST(MetalOverflow, FloatsOutsideAnIntegersRange) {
  checkCase(parseCase(R"(
// buffer values: 5000000000.0 -5000000000.0 -2.5 2.5
// expect result: 0x7fffffff 0x80000000 -2 2  0xffffffff 0 0 2  0x7fffffff 0 3 0
StructuredBuffer<float4> values;
RWStructuredBuffer<uint4> result;
static const float kScale = 1.75;
static const int kWhole = kScale * 2;
[numthreads(1, 1, 1)] void main() {
  result[0] = int4(values[0]);
  result[1] = values[0];
  result[2] = uint4(int(values[0].x), uint(values[0].z), kWhole, 0);
})"),
            "metal");
}

TEST(MetalOverflow, FloatsOutsideANarrowOrWideIntegersRange) {
  checkCase(parseCase(R"(
// args: -T cs_6_2 -enable-16bit-types
// buffer values: 100000000000000000000.0 -100000000000000000000.0 -2.5 2.5
// expect narrow: 32767 -32768 -2 2  65535 0 0 2  32767 -32768 65535 0
// expect wide: -1 0x7fffffff 0 0x80000000 -2 -1 2 0  -1 -1 0 0 0 0 2 0
StructuredBuffer<float4> values;
RWStructuredBuffer<int4> narrow;
RWStructuredBuffer<uint64_t4> wide;
[numthreads(1, 1, 1)] void main() {
  float4 v = values[0];
  narrow[0] = int16_t4(v);
  narrow[1] = uint16_t4(v);
  narrow[2] = int4(int16_t(v.x), int16_t(half(v.y)), uint16_t(half(v.x)), uint64_t(v.y));
  wide[0] = int64_t4(v);
  wide[1] = uint64_t4(v);
})"),
            "metal");
}

TEST(MetalOverflow, HalvesPassOverNan) {
  checkCase(parseCase(R"(
// args: -T cs_6_2 -enable-16bit-types
// buffer values: 0x7fc00000 1
// expect result: 0.0 2.0 3.0 0.5
StructuredBuffer<uint> values;
RWStructuredBuffer<float4> result;
static const half kLimits[] = {1.0, 2.0, 3.0};
half limit(uint i) { return kLimits[i]; }
[numthreads(1, 1, 1)] void main() {
  half nan = half(asfloat(values[0]));
  result[0] = half4(saturate(nan), min(nan.xx, limit(values[1])).y, max(limit(2), nan), clamp(nan, 0.5h, 1.0h));
})"),
            "metal");
}

}  // namespace
}  // namespace hlsl2x::execution
