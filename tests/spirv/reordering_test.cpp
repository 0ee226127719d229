// Hit objects, opacity micromaps and cooperative matrices. Our SPIRV-Tools and glslang know only NVIDIA's extension for
// the first, and nothing of the last, so the others are checked by their instructions.
#include <cstring>
#include <map>

#include "tests/reflect/needs.h"
#include "tests/spirv/assembly.h"

namespace hlsl2x::test {
namespace {

using testing::Contains;
using testing::IsSupersetOf;

const std::string kNv = "-T lib_6_9 --spirv-extension KHR --spirv-extension SPV_NV_shader_invocation_reorder";

std::string rayGeneration(const std::string& body, const std::string& functions = "") {
  return R"(
    using namespace dx;
    struct Payload { float3 light; };
    RaytracingAccelerationStructure scene;
    RWStructuredBuffer<float> results;
    HitObject trace(inout Payload payload) {
      HitObject hit = HitObject::TraceRay(scene, 0, 0xFF, 0, 1, 0, (RayDesc)1, payload);
      return hit;
    })" + functions +
         "[shader(\"raygeneration\")] void castRays() { Payload payload = (Payload)0;" + body + "}";
}

/// The number of words in the last instruction of each opcode.
std::map<uint32_t, uint32_t> instructionsOf(const std::string& module) {
  std::vector<uint32_t> words(module.size() / 4);
  std::memcpy(words.data(), module.data(), module.size());
  std::map<uint32_t, uint32_t> lengths;
  for (size_t at = 5; at < words.size(); at += words[at] >> 16) lengths[words[at] & 0xFFFF] = words[at] >> 16;
  return lengths;
}

TEST(HitObject, IsMadeInTheVariableThatKeepsIt) {
  const std::string source = rayGeneration(R"(
    for (int bounce = 0; bounce < 4; ++bounce) {
      HitObject hit;
      if (results[bounce] > 0) hit = trace(payload);
      shade(hit, payload);
    })",
                                           R"(
    void shade(HitObject hit, inout Payload payload) {
      MaybeReorderThread(hit, hit.LoadLocalRootTableConstant(4), 2);
      HitObject::Invoke(hit, payload);
    })");
  for (const char* route : {"", " --via glslang"}) {
    const std::string text = assembly(source, kNv + route);
    for (const char* once : {"OpHitObjectTraceRayNV", "OpHitObjectRecordEmptyNV", "OpReorderThreadWithHitObjectNV",
                             "OpHitObjectExecuteShaderNV", "OpVariable %_ptr_Private_"})
      EXPECT_EQ(occurrences(text, once), 1U) << once << route;
  }
}

TEST(HitObject, LivesInStructsAndArrays) {
  const std::string text = assembly(rayGeneration(R"(
    Path paths[2];
    paths[0] = start(payload);
    paths[1].hit = HitObject::MakeMiss(0, 1, (RayDesc)2);
    results[0] = paths[DispatchRaysIndex().x].depth();)",
                                                  R"(
    struct Path {
      HitObject hit;
      float weight;
      float depth() { return hit.GetRayTCurrent() * weight; }
    };
    Path start(inout Payload payload) { Path path = {trace(payload), 2}; return path; })"),
                                    kNv);
  for (const char* operation : {"OpHitObjectTraceRayNV", "OpHitObjectGetRayTMaxNV"})
    EXPECT_EQ(occurrences(text, operation), 2U) << "one for each element that may be chosen: " << operation;
}

TEST(HitObject, AnswersOnlyBehindATest) {
  const std::string source = rayGeneration(R"(
    HitObject hit = trace(payload);
    BuiltInTriangleIntersectionAttributes attributes;
    hit.GetAttributes(attributes);
    results[0] = hit.GetInstanceID() + hit.GetObjectToWorld3x4()[2][3] + attributes.barycentrics.x;)");
  for (const char* route : {"", " --via glslang"}) {
    const std::string text = assembly(source, kNv + route);
    EXPECT_EQ(occurrences(text, "OpHitObjectIsHitNV"), 3U) << route;
    EXPECT_THAT(text, HasSubstr("OpHitObjectGetInstanceCustomIndexNV"));
  }
}

TEST(HitObject, UsesTheExtensionOfAllVendorsByDefault) {
  const std::string source = rayGeneration(R"(
    RayQuery<0> query;
    HitObject hit = HitObject::FromRayQuery(query, 3, payload);
    hit.SetShaderTableIndex(HitObject::MakeMiss(1, 2, (RayDesc)0).GetRayFlags());
    MaybeReorderThread(hit);)");
  using Length = std::pair<const uint32_t, uint32_t>;
  EXPECT_THAT(instructionsOf(compileOrThrow(source, "-T lib_6_9")),
              IsSupersetOf({Length{5313, 2}, {5304, 6}, {5305, 8}, {5308, 4}, {5309, 3}, {5315, 2}}));
  EXPECT_THAT(compileOrThrow(source, "-T lib_6_9 --target vulkan-glsl"),
              ContainsPattern("hitObjectRecordFromQueryEXT.hit, query, 0u, [0-9], 3u.;"));
  for (const std::string target : {"spirv", "vulkan-glsl"}) {
    const ReflectedRequirements needs = reflect(source, "-T lib_6_9 --target " + target).requirements;
    EXPECT_THAT(needs.extensions, Contains("VK_EXT_ray_tracing_invocation_reorder"));
    EXPECT_THAT(spell(needs.features), Contains("rayTracingInvocationReorder"));
  }
}

TEST(HitObject, FromAQueryHasNoRecordUntilItIsGivenOne) {
  const std::string source = rayGeneration(R"(
    RayQuery<0> query;
    HitObject hit = HitObject::FromRayQuery(query);
    if (results[0] > 0) hit.SetShaderTableIndex(3);
    results[1] = hit.LoadLocalRootTableConstant(4);
    HitObject::Invoke(hit, payload);)");
  const std::string text = compileOrThrow(source, "-T lib_6_9 --target vulkan-glsl");
  for (const char* once : {"hit.hasRecord = false;", "hit.hasRecord = true;", "hit.hasRecord ? "})
    EXPECT_EQ(occurrences(text, once), 1U) << once;
  EXPECT_THAT(text, ContainsPattern("if .hit.hasRecord. [{]\n *hitObjectExecuteShaderEXT"));
  EXPECT_LT(text.find("hit.hasRecord = false;"), text.find("hitObjectSetShaderBindingTableRecordIndexEXT"));
  EXPECT_THAT(instructionsOf(compileOrThrow(source, "-T lib_6_9")), Contains(testing::Key(5304)));
}

TEST(OpacityMicromaps, NeedTheirExtensionOnlyToForceTwoStates) {
  const auto query = [](const std::string& flags) {
    return rayGeneration("RayQuery<" + flags + ", RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;" +
                         "query.TraceRayInline(scene, 0, 0xFF, (RayDesc)1); results[0] = query.Proceed();");
  };
  const std::string forced = query("RAY_FLAG_FORCE_OMM_2_STATE");
  EXPECT_THAT(assembly(query("0"), "-T lib_6_9"), Not(HasSubstr("Micromap")));
  for (const char* flags : {"-T lib_6_9", "-T lib_6_9 --via glslang"})
    EXPECT_THAT(assembly(forced, flags), AllOf(HasSubstr("RayTracingOpacityMicromapEXT"), HasSubstr("%uint_1024")));
  EXPECT_THAT(compileOrThrow(forced, "-T lib_6_9 --target vulkan-glsl"),
              HasSubstr("gl_RayFlagsForceOpacityMicromap2StateEXT"));
  for (const std::string target : {"spirv", "vulkan-glsl"})
    EXPECT_THAT(spell(reflect(forced, "-T lib_6_9 --target " + target).requirements.features), Contains("micromap"));
}

TEST(CooperativeMatrix, ComesFromTheBuiltInHeader) {
  const std::string module = compileOrThrow(R"(
    #include <vk/khr/cooperative_matrix.h>
    RWStructuredBuffer<int> data;
    [numthreads(64, 1, 1)] void main() {
      const vk::CooperativeMatrixLayout byRows = vk::CooperativeMatrixLayoutRowMajorKHR;
      using A = vk::khr::CooperativeMatrixA<int, vk::ScopeSubgroup, 16, 8>;
      using B = vk::khr::CooperativeMatrixB<int, vk::ScopeSubgroup, 8, 16>;
      using C = vk::khr::CooperativeMatrixAccumulator<int, vk::ScopeSubgroup, 16, 16>;
      C sum = vk::khr::cooperativeMatrixMultiplyAdd(A::Load<byRows>(data, 0, 8), B::Splat(2), C::Splat(0));
      sum.Set(C::GetLength(), 0);
      (sum / sum).Store<byRows>(data, 0, 16);
    })",
                                            "-T cs_6_6 --vulkan-version 1.3");
  using Length = std::pair<const uint32_t, uint32_t>;
  EXPECT_THAT(instructionsOf(module),
              IsSupersetOf({Length{4456, 7}, {4457, 7}, {4458, 6}, {4459, 7}, {4460, 4}, {135, 5}}));
}

}  // namespace
}  // namespace hlsl2x::test
