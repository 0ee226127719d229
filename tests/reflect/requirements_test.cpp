#include <gmock/gmock.h>

#include "tests/reflect/needs.h"

namespace hlsl2x::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;
using testing::UnorderedElementsAreArray;

ReflectedRequirements needsOf(std::string_view source, std::string_view arguments = "") {
  return reflect(source, arguments).requirements;
}

constexpr const char* kPlainVertex = "float4 main(float4 p : POSITION) : SV_Position { return p; }";

struct FeatureCase {
  const char* source;
  std::vector<std::string> features;
  const char* arguments = "";
};

TEST(VulkanNeeds, AreTheSameForSpirvAndForGlsl) {
  const FeatureCase cases[] = {
      {kPlainVertex, {}},
      {"float4 main(uint i : SV_PrimitiveID) : SV_Target { return i; }", {"geometryShader"}},
      {"float4 main(sample float4 c : C) : SV_Target { return c; }", {"sampleRateShading"}},
      {"// A sample of a double.\nfloat4 main(float4 c : C) : SV_Target { clip(c); return ddx(c); }",
       {"shaderDemoteToHelperInvocation"}},
      {"RWTexture2D<float4> t; void main(float4 p : SV_Position) { t[p.xy] = 1; }",
       {"fragmentStoresAndAtomics", "shaderStorageImageWriteWithoutFormat"},
       "-T ps_6_0"},
      {"Texture2D t; Buffer<uint2> b; float4 main() : SV_Target { return t[b[1]]; }",
       {"robustBufferAccess", "robustBufferAccess2", "robustImageAccess2"},
       "--bounds-checks=false"},
      {"Texture2DMS<float> t; float2 main() : SV_Target { return t.GetSamplePosition(1); }",
       {"standardSampleLocations"}},
      {"Texture2D t[4]; uint i; float4 main() : SV_Target { return t[i][uint2(0, 0)]; }",
       {"shaderSampledImageArrayDynamicIndexing"}},
      {"Texture2D t[4]; float4 main() : SV_Target { return t[2][uint2(0, 0)]; }", {}},
      {"Buffer<float4> t[]; float4 main(uint i : I) : SV_Target { return t[NonUniformResourceIndex(i)][0]; }",
       {"runtimeDescriptorArray", "shaderUniformTexelBufferArrayDynamicIndexing",
        "shaderUniformTexelBufferArrayNonUniformIndexing"}},
      {"groupshared uint64_t n; [numthreads(1, 1, 1)] void main() { InterlockedAdd(n, 1); }",
       {"shaderInt64", "shaderSharedInt64Atomics"}},
      {"RWStructuredBuffer<half> b; [numthreads(1, 1, 1)] void main() { b[0] = WaveActiveSum(b[1]); }",
       {"shaderFloat16", "storageBuffer16BitAccess", "shaderSubgroupExtendedTypes",
        "supportedStages=VK_SHADER_STAGE_COMPUTE_BIT", "supportedOperations=VK_SUBGROUP_FEATURE_BASIC_BIT",
        "supportedOperations=VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"},
       "--enable-16bit-types"},
      {"StructuredBuffer<float3> b; float4 main() : SV_Target { return b[1].xyzz; }",
       {"scalarBlockLayout"},
       "--layout scalar"},
      {"StructuredBuffer<float4> b; float4 main() : SV_Target { return b[1]; }", {}, "--layout scalar"},
      {"void main(out float4 a : SV_Target0, [[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) { a = b = 1; "
       "}",
       {"dualSrcBlend"}},
  };
  for (const FeatureCase& one : cases)
    for (const std::string target : {" --target spirv", " --target vulkan-glsl"})
      EXPECT_THAT(spell(needsOf(one.source, one.arguments + target).features), UnorderedElementsAreArray(one.features))
          << one.source << target;
}

TEST(VulkanNeeds, FollowTheVersion) {
  const char* source = "RWStructuredBuffer<half> b; [numthreads(1, 1, 1)] void main() { b[0] *= b[1]; }";
  const ReflectedRequirements old = needsOf(source, "--enable-16bit-types --vulkan-version 1.0");
  EXPECT_EQ(old.version, "1.0");
  EXPECT_THAT(old.extensions,
              ElementsAre("VK_KHR_16bit_storage", "VK_KHR_shader_float16_int8", "VK_KHR_storage_buffer_storage_class"));
  EXPECT_THAT(old.features, Contains(ReflectedSetting{"shaderFloat16", "VkPhysicalDeviceShaderFloat16Int8Features"}));

  const ReflectedRequirements recent = needsOf(source, "--enable-16bit-types");
  EXPECT_THAT(recent.extensions, IsEmpty());
  EXPECT_THAT(recent.features, Contains(ReflectedSetting{"shaderFloat16", "VkPhysicalDeviceVulkan12Features"}));
}

TEST(VulkanNeeds, IncludeWhatAnExtensionDependsOn) {
  const ReflectedRequirements needs = needsOf(R"(
    RaytracingAccelerationStructure scene;
    float4 main() : SV_Target { RayQuery<0> q; q.TraceRayInline(scene, 0, 1, (RayDesc)0); return q.Proceed(); })");
  EXPECT_THAT(needs.extensions,
              ElementsAre("VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations", "VK_KHR_ray_query"));
  EXPECT_THAT(spell(needs.features), IsSupersetOf({"accelerationStructure", "rayQuery"}));
}

TEST(Limits, CountWhatIsUsed) {
  const char* source = R"(
    cbuffer Frame : register(b0, space2) { float4 tints[20]; };
    Texture2D maps[3], unused;
    RWStructuredBuffer<float4> results;
    groupshared float4 tile[10];
    [numthreads(16, 4, 1)] void main(uint i : SV_GroupIndex) {
      tile[i] = maps[1][uint2(0, 0)];
      results[i] = tile[3] * tints[i];
    })";
  EXPECT_THAT(needsOf(source).limits,
              IsSupersetOf(std::vector<ReflectedLimit>{{"maxBoundDescriptorSets", 3},
                                                       {"maxComputeSharedMemorySize", 160},
                                                       {"maxComputeWorkGroupInvocations", 64},
                                                       {"maxComputeWorkGroupSize[1]", 4},
                                                       {"maxPerStageDescriptorSampledImages", 3},
                                                       {"maxUniformBufferRange", 320}}));
  EXPECT_THAT(needsOf(source, "--target glsl").limits,
              IsSupersetOf(std::vector<ReflectedLimit>{{"GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS", 3},
                                                       {"GL_MAX_COMPUTE_UNIFORM_BLOCKS", 1},
                                                       {"GL_MAX_UNIFORM_BLOCK_SIZE", 320}}));
  EXPECT_THAT(needsOf(source, "--target msl").limits,
              IsSupersetOf(std::vector<ReflectedLimit>{{"maxThreadgroupMemoryLength", 160},
                                                       {"maxTotalThreadsPerThreadgroup", 64}}));
}

TEST(OpenGlNeeds, NameExtensionsAsEachApiDoes) {
  const char* source =
      "float4 main(float4 p : P, out float2 d : SV_ClipDistance) : SV_Position { d = p.xy; return p; }";
  const ReflectedRequirements needs = needsOf(source, "--target webgl2");
  EXPECT_EQ(needs.api + " " + needs.version, "OpenGL ES 3.0");
  EXPECT_THAT(needs.extensions, ElementsAre("GL_EXT_clip_cull_distance"));
  EXPECT_THAT(needs.webGlExtensions, ElementsAre("WEBGL_clip_cull_distance"));
  EXPECT_THAT(spell(needs.state), IsSupersetOf({"glEnable=GL_CLIP_DISTANCE0", "glEnable=GL_CLIP_DISTANCE1"}));

  const ReflectedRequirements waves =
      needsOf("float4 main(float4 c : C) : SV_Target { return WaveActiveSum(c); }", "--target glsl");
  EXPECT_THAT(waves.extensions, ElementsAre("GL_KHR_shader_subgroup"));
  EXPECT_THAT(spell(waves.features),
              Contains("GL_SUBGROUP_SUPPORTED_FEATURES_KHR=GL_SUBGROUP_FEATURE_ARITHMETIC_BIT_KHR"));
}

TEST(OpenGlNeeds, AreNotTakenFromComments) {
  const std::string comment = "/*\n#extension GL_EXT_imagined : require\n#version 100\n*/\n";
  const ReflectedRequirements needs = needsOf(comment + kPlainVertex, "--target glsl");
  EXPECT_EQ(needs.version, "4.5");
  EXPECT_THAT(needs.extensions, IsEmpty());
}

TEST(FixedState, IsWhatTheShaderLeavesToTheHost) {
  EXPECT_THAT(spell(needsOf(kPlainVertex).state), ElementsAre("frontFace=VK_FRONT_FACE_CLOCKWISE"));
  EXPECT_THAT(spell(needsOf(kPlainVertex, "--flip-y=false").state), Contains("height=negative"));
  EXPECT_THAT(spell(needsOf(kPlainVertex, "--target glsl").state), ElementsAre("glFrontFace=GL_CCW"));

  const ReflectedRequirements own =
      needsOf(kPlainVertex, "--target glsl --glsl-version 330 --flip-y=false --depth-range zero-to-one");
  EXPECT_THAT(spell(own.state),
              UnorderedElementsAre("glFrontFace=GL_CW", "origin=GL_UPPER_LEFT", "depth=GL_ZERO_TO_ONE"));
  EXPECT_THAT(own.extensions, ElementsAre("GL_ARB_clip_control"));

  const char* pixel =
      "TextureCube t; SamplerState s; float4 main(nointerpolation float3 n : N) : SV_Target { return t.Sample(s, n); }";
  EXPECT_THAT(
      spell(needsOf(pixel, "--target glsl").state),
      UnorderedElementsAre("glEnable=GL_TEXTURE_CUBE_MAP_SEAMLESS", "glProvokingVertex=GL_FIRST_VERTEX_CONVENTION"));
  EXPECT_THAT(spell(needsOf(pixel, "--target essl").state), ElementsAre("indexOrder=first-vertex-last"));
}

TEST(Direct3DNeeds, ComeFromTheContainer) {
  const char* source = R"(float4 main(float4 c : C) : SV_Target {
    Texture2D t = ResourceDescriptorHeap[0];
    return WaveActiveSum(c) + t[uint2(0, 0)];
  })";
  const ReflectedRequirements needs = needsOf(source, "--target dxil -T ps_6_6");
  EXPECT_THAT(spell(needs.features), UnorderedElementsAre("HighestShaderModel=D3D_SHADER_MODEL_6_6", "WaveOps",
                                                          "ResourceBindingTier=D3D12_RESOURCE_BINDING_TIER_3"));
  EXPECT_THAT(spell(needs.state), ElementsAre("Flags=D3D12_ROOT_SIGNATURE_FLAG_CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED"));
}

TEST(Resources, HaveTheSizeThatEachApiWants) {
  const char* source = "cbuffer C { float4 a; float b[2]; }; float4 main() : SV_Target { return a * b[1]; }";
  for (const auto& [target, size] : {std::pair{"webgl2", 48u}, {"spirv", 48u}, {"msl", 48u}, {"dxil", 256u}}) {
    const Reflection reflection = reflect(source, std::string("--target ") + target);
    EXPECT_EQ(reflection.findResource("C")->contents->size, 36u);
    EXPECT_EQ(reflection.findResource("C")->bufferSize, size) << target;
  }
}

TEST(Resources, NeedANearestSamplerWhereOpenGlWouldReadZero) {
  const Reflection reflection = reflect(R"(
    Texture2D loaded, sampled;
    Texture2D<uint> gathered;
    Texture1D row;
    SamplerState smooth;
    float4 main(float2 uv : UV) : SV_Target {
      return loaded[uv] + sampled[uv] + sampled.Sample(smooth, uv) + gathered.Gather(smooth, uv) + row.Sample(smooth, 0);
    })",
                                        "--target essl");
  std::vector<std::string> nearest;
  for (const ReflectedResource& resource : reflection.resources)
    if (resource.nearestSampler) nearest.push_back(resource.texture);
  EXPECT_THAT(nearest, UnorderedElementsAre("loaded", "gathered"));
  EXPECT_EQ(reflection.findResource("row")->view, TextureView::Texture2D);
}

TEST(Resources, HaveTheFormatThatTheOutputDeclares) {
  const auto formatsFor = [](const char* target) {
    const Reflection reflection = reflect(R"(
      RWTexture2D<uint> counted;
      [[vk::image_format("rg8snorm")]] RWTexture2D<float2> stated;
      RWTexture2D<float4> updated, written;
      [numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
        InterlockedAdd(counted[at], 1);
        stated[at] = 1;
        updated[at] += 1;
        written[at] = 1;
      })",
                                          target);
    std::vector<std::string> formats;
    for (const ReflectedResource& resource : reflection.resources) formats.push_back(resource.format);
    return formats;
  };
  for (const char* target : {"--target spirv", "--target vulkan-glsl"})
    EXPECT_THAT(formatsFor(target), ElementsAre("VK_FORMAT_R32_UINT", "VK_FORMAT_R8G8_SNORM", "", "")) << target;
  EXPECT_THAT(formatsFor("--target glsl"), ElementsAre("GL_R32UI", "GL_RG8_SNORM", "GL_RGBA32F", ""));
}

TEST(Tessellation, IsTheHullShadersState) {
  const Reflection reflection = reflect(R"(
    struct Point { float4 p : P; };
    struct Factors { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };
    Factors factors() { return (Factors)2; }
    [domain("quad"), partitioning("fractional_odd"), outputtopology("triangle_cw"), outputcontrolpoints(4),
     patchconstantfunc("factors"), maxtessfactor(15)]
    Point main(InputPatch<Point, 6> points, uint i : SV_OutputControlPointID) { return points[i]; })");
  EXPECT_EQ(reflection.entryPoints[0].tessellation,
            (ReflectedTessellation{"quad", "fractional_odd", "triangle_cw", 6, 4, 15}));
  EXPECT_THAT(spell(reflection.requirements.state), ElementsAre("patchControlPoints=6"));
  EXPECT_THAT(spell(reflection.requirements.features), ElementsAre("tessellationShader"));
  std::string error;
  EXPECT_EQ(reflectionFromJson(toJson(reflection), error), reflection) << error;
}

}  // namespace
}  // namespace hlsl2x::test
