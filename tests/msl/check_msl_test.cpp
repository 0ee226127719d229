// Calibrates tools/check-msl: it takes three valid shaders, and refuses each of the faults that are seeded in them.
#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kKernel = R"(#pragma METAL fp math_mode(relaxed)
#include <metal_stdlib>
using namespace metal;
struct Light { packed_float3 direction; float range; float3 colour; half3 tint; float3x3 basis; };
static_assert(sizeof(Light) == 96 && alignof(Light) == 16 && sizeof(bool3) == 4, "Metal's sizes");
constant float kScale = 2.0;
static void brighten(thread float3& colour, constant Light& light) { colour *= light.range; }
static void clear(threadgroup array<uint, 4>& tile) { tile[0] = 0u; }
kernel void shade(constant Light& light [[buffer(0)]], device float4* result [[buffer(1)]],
                  const device Light* lights [[buffer(2)]], texture2d<float> source [[texture(0)]],
                  texture2d<float, access::write> image [[texture(1)]], sampler linear [[sampler(0)]],
                  uint3 id [[thread_position_in_grid]]) {
  threadgroup array<uint, 4> tile;
  clear(tile);
  Light copy = light;
  float3 colour = id.x > 0u ? light.colour : lights[1].colour;
  brighten(colour, light);
  colour = copy.basis * float3(light.direction) + colour * kScale;
  bool3 dark = colour < 0.5;
  if (any(dark)) colour.xy = max(colour.yx, 0.25);
  uint count = atomic_fetch_add_explicit((threadgroup atomic_uint*)&tile[1], 1u, memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  float4 texel = source.sample(linear, colour.xy, level(0.0), int2(1));
  image.write(texel, id.xy);
  result[simd_sum(count)] = float4(colour, as_type<float>(count));
})";

constexpr std::string_view kVertex = R"(#pragma METAL fp math_mode(relaxed)
#include <metal_stdlib>
using namespace metal;
struct In { float3 position [[attribute(0)]]; float2 uv [[attribute(1)]]; };
struct Out { float4 position [[position]]; float2 uv [[user(uv)]]; };
vertex Out place(In in [[stage_in]], uint id [[vertex_id]]) {
  Out out = {float4(in.position, 1.0), in.uv};
  return out;
})";

constexpr std::string_view kFragment = R"(#pragma METAL fp math_mode(relaxed)
#include <metal_stdlib>
using namespace metal;
struct In { float2 uv [[user(uv)]]; uint layer [[user(layer), flat]]; };
struct Out { float4 colour [[color(0)]]; float depth [[depth(any)]]; };
fragment Out paint(In in [[stage_in]], depth2d_array<float> shadows [[texture(0)]], sampler less [[sampler(0)]]) {
  return {float4(dfdx(in.uv), 0.0, 1.0), shadows.sample_compare(less, in.uv, in.layer, 0.5)};
})";

struct Fault {
  const char* name;
  std::string_view shader, right, wrong, message;
};

// clang-format off
constexpr Fault kFaults[] = {
    {"DeviceForThread", kKernel, "brighten(colour, light)", "brighten(*(device float3*)result, light)", "no matching"},
    {"ThreadForConstant", kKernel, "brighten(colour, light)", "brighten(colour, copy)", "no matching"},
    {"DeviceForConstant", kKernel, "brighten(colour, light)", "brighten(colour, lights[0])", "no matching"},
    {"ThreadgroupForThread", kKernel, "clear(threadgroup", "clear(thread", "no matching"},
    {"NoAddressSpace", kKernel, "thread float3& colour", "float3& colour", "needs an address space"},
    {"CastBetweenSpaces", kKernel, "(threadgroup atomic_uint*)", "(device atomic_uint*)", "address space"},
    {"WriteToConstant", kKernel, "colour *= light.range", "light.range = 1.0", "const-qualified"},
    {"WriteToConstDevice", kKernel, "clear(tile);", "lights[0].range = 1.0;", "read-only"},
    {"ReferenceToPacked", kKernel, "brighten(colour,", "brighten(copy.direction,", "no matching"},
    {"ReferenceToSwizzle", kKernel, "brighten(colour,", "brighten(colour.zyx,", "no matching"},
    {"AddressOfComponent", kKernel, "clear(tile);", "device float* x = &result[0].x;", "address of"},
    {"MutableGlobal", kKernel, "constant float kScale", "float kScale", "constant address space"},
    {"ThreadgroupGlobal", kKernel, "constant float kScale = 2.0", "threadgroup float kScale", "constant address space"},
    {"StaticLocal", kKernel, "Light copy", "static Light copy", "cannot be static"},
    {"ThreadgroupInHelper", kKernel, "tile[0] = 0u;", "threadgroup uint more;", "may declare threadgroup"},
    {"InitialisedThreadgroup", kKernel, "4> tile;", "4> tile = {};", "cannot have an initialiser"},
    {"UnknownAttribute", kKernel, "thread_position_in_grid", "thread_id", "unknown attribute"},
    {"AttributeOfOtherStage", kKernel, "uint3 id [[thread_position_in_grid]]", "uint id [[vertex_id]]", "does not apply"},
    {"AttributeOfWrongType", kKernel, "uint3 id", "int3 id", "does not apply to the type"},
    {"TextureAsBuffer", kKernel, "[[texture(0)]]", "[[buffer(3)]]", "does not apply to the type"},
    {"IndexTwice", kKernel, "[[buffer(2)]]", "[[buffer(1)]]", "already"},
    {"IndexTooLarge", kKernel, "[[sampler(0)]]", "[[sampler(16)]]", "only 16"},
    {"NoPosition", kVertex, "[[position]]", "[[user(position)]]", "must return a position"},
    {"InputWithoutAttribute", kVertex, " [[attribute(1)]]", "", "without an attribute"},
    {"MatrixVarying", kVertex, "float2 uv [[user", "float2x2 uv [[user", "does not apply to the type"},
    {"DerivativeInVertex", kVertex, "in.uv}", "dfdx(in.uv)}", "only fragment"},
    {"NamedMain", kVertex, "place", "main", "cannot be called"},
    {"KeywordAsName", kVertex, "return out;", "Out vertex = out; return vertex;", "is a keyword"},
    {"NinthColour", kFragment, "color(0)", "color(8)", "cannot take"},
    {"InterpolatedInteger", kFragment, "flat", "centroid_perspective", "does not apply to the type"},
    {"EarlyTestsWithDepth", kFragment, "fragment Out", "[[early_fragment_tests]] fragment Out", "cannot write depth"},
    {"VectorSizes", kKernel, "+ colour * kScale", "+ colour.xy * kScale", "invalid operands"},
    {"Truncation", kKernel, "float4 texel", "float3 texel", "no viable conversion"},
    {"VectorKinds", kKernel, "+ colour * kScale", "+ light.tint", "invalid operands"},
    {"SignedForUnsigned", kKernel, "texel, id.xy", "texel, int2(id.xy)", "no matching"},
    {"ConstructorTooShort", kKernel, "float4(colour,", "float4(colour.xy,", "no matching constructor"},
    {"SwizzleOutOfRange", kKernel, "colour.yx", "colour.yw", "no member"},
    {"RepeatedComponentWritten", kKernel, "colour.xy =", "colour.xx =", "no viable conversion"},
    {"VectorCondition", kKernel, "any(dark)", "dark", "not contextually convertible"},
    {"ComparisonAsIntegers", kKernel, "bool3 dark", "int3 dark", "no viable conversion"},
    {"MatrixSizes", kKernel, "float3(light.direction)", "float4(0.0)", "invalid operands"},
    {"MatrixTimesPacked", kKernel, "float3(light.direction)", "light.direction", "invalid operands"},
    {"BitcastSizes", kKernel, "as_type<float>(count)", "as_type<half>(count)", "no matching"},
    {"MixedOverload", kKernel, "simd_sum(count)", "max(count, 1)", "no matching"},
    {"ScalarLength", kKernel, "0.25", "length(kScale)", "no matching"},
    {"GlslFunction", kKernel, "max(", "mod(", "undeclared identifier"},
    {"Double", kKernel, "constant float kScale", "constant double kScale", "no 'double'"},
    {"Recursion", kKernel, "tile[0] = 0u;", "clear(tile);", "calls itself"},
    {"PlainAtomic", kKernel, "(threadgroup atomic_uint*)", "", "no matching"},
    {"WideShuffle", kKernel, "simd_sum(count)", "simd_sum(ulong(count))", "no matching"},
    {"WriteToSampled", kKernel, "image.write", "source.write", "no matching"},
    {"OptionsOutOfOrder", kKernel, "level(0.0), int2(1)", "int2(1), level(0.0)", "no matching"},
    {"CompareOnColour", kFragment, "depth2d_array", "texture2d_array", "no matching"},
    {"NoLayer", kFragment, "in.layer, ", "", "no matching"},
    {"TooMuchThreadgroupMemory", kKernel, "clear(tile);", "threadgroup array<float3, 2048> more;", "too much"},
    {"ComponentOfSharedVector", kKernel, "clear(tile);", "result[0][id.x] = 1.0;", "cannot assign"},
    {"SwizzleOfSharedVector", kKernel, "clear(tile);", "result[0].xy = 1.0;", "cannot initialize object parameter"},
    {"FastMath", kVertex, "#pragma METAL fp math_mode(relaxed)", "", "no NaN or infinity"},
    {"ConstantMatrix", kKernel, "constant float kScale", "constant Light kSun = {}; constant float kScale", "global constructor"},
    {"SharedBool", kKernel, "clear(tile);", "threadgroup bool done;", "bool in threadgroup memory"},
    {"NarrowTarget", kFragment, "float4 colour", "float3 colour", "fewer components"},
    {"ReturnFromCase", kKernel, "clear(tile);", "switch (id.x) { case 1u: return; default: break; }", "past the code"},
    {"DividedProduct", kKernel, "clear(tile);", "tile[0] = (id.x * id.x >> 16u) % 3u;", "upper bits"},
    {"NestedWaveLimits", kKernel, "simd_sum(count)", "simd_min(simd_max(count))", "AMD"},
    {"VolatileInFragment", kFragment, "struct In {", "volatile constexpr constant uint z = 0u; struct In {", "disturbs"},
    {"EarlyStencil", kFragment, "float depth [[depth(any)]]; };", "uint s [[stencil]]; }; [[early_fragment_tests]]", "cannot write stencil"},
    {"CubeGradients", kKernel, "clear(tile);", "gradientcube(float3(0.0), float3(0.0));", "misread"},
    {"AliasedWords", kKernel, "clear(tile);", "((device ushort*)result)[0] = 1;", "aliasing"},
};
// clang-format on

ProgramRun check(std::string_view shader, const std::string& version = "3.2") {
  const TemporaryFolder folder;
  return runProgram({sourcePath("tools/check-msl"), "--std", version, folder.write("shader.metal", shader)});
}

TEST(CheckMsl, AcceptsValidShaders) {
  for (const std::string_view shader : {kKernel, kVertex, kFragment}) {
    const ProgramRun run = check(shader);
    EXPECT_EQ(run.status, 0) << run.errors;
  }
}

TEST(CheckMsl, RefusesWhatTheVersionLacks) {
  constexpr std::string_view kTextureAtomic = R"(#include <metal_stdlib>
kernel void count(metal::texture2d<uint, metal::access::read_write> counts [[texture(0)]]) {
  counts.atomic_fetch_add(uint2(0u), 1u);
})";
  EXPECT_EQ(check(kTextureAtomic).status, 0);
  EXPECT_THAT(check(kTextureAtomic, "2.1").errors, HasSubstr("atomic_fetch_add"));
}

TEST(CheckMsl, RefusesATextureWriteInAnOldVertexFunction) {
  std::string shader(kVertex);
  shader.insert(shader.find("uint id"), "texture2d<float, access::write> image [[texture(0)]], ");
  EXPECT_EQ(check(shader, "2.2").status, 0);
  EXPECT_THAT(check(shader, "2.1").errors, HasSubstr("must return void"));
}

TEST(CheckMsl, AllowsHazardsOnRequest) {
  const TemporaryFolder folder;
  const std::string path = folder.write("shader.metal", kVertex.substr(kVertex.find("#include")));
  EXPECT_EQ(runProgram({sourcePath("tools/check-msl"), "--allow-hazards", path}).status, 0);
}

TEST(CheckMsl, RefusesEachSeededFault) {
  const TemporaryFolder folder;
  std::vector<std::string> command = {sourcePath("tools/check-msl")};
  for (const Fault& fault : kFaults) {
    std::string shader(fault.shader);
    const size_t place = shader.find(fault.right);
    ASSERT_NE(place, std::string::npos) << fault.name;
    command.push_back(folder.write(fault.name, shader.replace(place, fault.right.size(), fault.wrong)));
  }
  const ProgramRun run = runProgram(command);
  EXPECT_THAT(run.output, testing::StartsWith("0 of "));
  for (const Fault& fault : kFaults) {
    const size_t start = run.errors.find(folder.path(fault.name) + ":");
    ASSERT_NE(start, std::string::npos) << fault.name;
    EXPECT_THAT(run.errors.substr(start, run.errors.find('\n', start) - start), HasSubstr(fault.message)) << fault.name;
  }
}

}  // namespace
}  // namespace hlsl2x::test
