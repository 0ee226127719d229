// How resources are declared and used.
#include "target/routes/spirv_cross/check_reflection.h"
#include "tests/spirv/assembly.h"

namespace hlsl2x::test {
namespace {

constexpr const char* kMixedBuffers = R"(
    struct Light { float3 colour; float range[2]; float2x3 frame; bool on; };
    cbuffer Frame { float exposure; Light sun; };
    RWStructuredBuffer<Light> lights;
    RWByteAddressBuffer raw;
    [numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) {
      Light copy = sun;
      copy.colour *= exposure;
      lights[lights.IncrementCounter()] = copy;
      raw.InterlockedMin(4 * i, -1);
    })";

TEST(Buffers, AreValidInEveryVersionAndLayout) {
  for (const char* version : {"1.0", "1.1", "1.2", "1.3", "1.4"}) {
    for (const char* layout : {"direct3d", "vulkan", "opengl", "scalar"}) {
      const std::string arguments = std::string("-T cs_6_0 --vulkan-version ") + version + " --layout " + layout;
      EXPECT_THAT(assembly(kMixedBuffers, arguments), HasSubstr("OpAtomicSMin")) << arguments;
    }
  }
}

TEST(Buffers, AskForNothingThatTheyDoNotUse) {
  const std::string text = assembly(kMixedBuffers, "-T cs_6_0");
  EXPECT_EQ(occurrences(text, "OpCapability"), 1U);
  EXPECT_THAT(text, Not(HasSubstr("OpExtension")));
}

TEST(Buffers, HaveTheNamesThatEnginesReflect) {
  EXPECT_THAT(assembly(kMixedBuffers, "dxc -spirv -T cs_6_0 -fspv-reflect"),
              AllOf(HasSubstr("\"type.Frame\""), HasSubstr("\"counter.var.lights\""), HasSubstr("CounterBuffer"),
                    HasSubstr("UserTypeGOOGLE \"rwbyteaddressbuffer\"")));
}

TEST(Buffers, FollowTheVulkanMemoryModel) {
  const std::string text = assembly(R"(
      globallycoherent RWStructuredBuffer<uint> flags;
      globallycoherent RWTexture2D<float> image;
      [numthreads(8, 1, 1)] void main(uint2 i : SV_DispatchThreadID) {
        flags[i.x] = 1;
        DeviceMemoryBarrierWithGroupSync();
        image[i] += flags[i.y];
      })",
                                    "-T cs_6_0 --vulkan-memory-model");
  EXPECT_THAT(text,
              AllOf(HasSubstr("MakePointerAvailable"), HasSubstr("MakeTexelVisible"), Not(HasSubstr("Coherent"))));
}

TEST(Buffers, BehindPointersNeedNo64BitIntegers) {
  const std::string text = assembly(R"(
      struct Node { float4 colour; float weight; };
      struct Constants { vk::BufferPointer<Node> node; };
      [[vk::push_constant]] Constants constants;
      float4 main() : SV_Target { return constants.node.Get().colour * constants.node.Get().weight; })",
                                    "-T ps_6_0");
  EXPECT_THAT(text, AllOf(HasSubstr("PhysicalStorageBuffer64"), HasSubstr("Aligned"), Not(HasSubstr("Int64"))));
}

TEST(Images, TakeTheirFormatFromTheViewUnlessTheyMustDeclareOne) {
  const char* const source = R"(
      RWTexture2D<float4> colour;
      RWTexture2D<uint> counts;
      [[vk::image_format("rg16f")]] RWTexture2D<float2> motion;
      [numthreads(8, 8, 1)] void main(uint2 p : SV_DispatchThreadID) {
        colour[p] = motion[p].xyxy;
        InterlockedAdd(counts[p], 1);
      })";
  const auto declared = AllOf(HasSubstr("R32ui"), HasSubstr("Rg16f"));
  EXPECT_THAT(assembly(source, "-T cs_6_0"), AllOf(declared, HasSubstr("StorageImageWriteWithoutFormat")));
  EXPECT_THAT(assembly(source, "dxc -spirv -T cs_6_0"), AllOf(declared, HasSubstr("Rgba32f")));
}

TEST(Images, StayNonUniformThroughAParameter) {
  const std::string text = assembly(R"(
      Texture2D maps[];
      SamplerState linearSampler;
      float4 fetch(Texture2D map, float2 uv) { return map.Sample(linearSampler, uv); }
      float4 main(uint i : I, float2 uv : UV) : SV_Target { return fetch(maps[NonUniformResourceIndex(i)], uv); })",
                                    "-T ps_6_0 --vulkan-version 1.1");
  // The index, the pointer, the image and the sampled image.
  EXPECT_EQ(occurrences(text, " NonUniform\n"), 4U);
  EXPECT_THAT(text, HasSubstr("SPV_EXT_descriptor_indexing"));
}

TEST(Images, CombineWithTheirSamplerWhenMarked) {
  const std::string text = assembly(R"(
      [[vk::combinedImageSampler]] [[vk::binding(3)]] Texture2D map;
      [[vk::combinedImageSampler]] [[vk::binding(3)]] SamplerState mapSampler;
      float4 main(float2 uv : UV) : SV_Target { return map.Sample(mapSampler, uv) + map.Load(int3(uv, 0)); })",
                                    "-T ps_6_0");
  EXPECT_EQ(occurrences(text, "Binding 3"), 1U);
  EXPECT_THAT(text, Not(HasSubstr("OpTypeSampler")));
}

TEST(Images, ReportWhetherTheyAreMapped) {
  const std::string text = assembly(R"(
      Texture2D map;
      SamplerState nearest;
      float4 main(float2 uv : UV) : SV_Target {
        uint status;
        float4 texel = map.Sample(nearest, uv, int2(1, 0), 2.0, status);
        return CheckAccessFullyMapped(status) ? texel : 0;
      })",
                                    "-T ps_6_0");
  EXPECT_THAT(text, AllOf(HasSubstr("OpImageSparseSampleImplicitLod"), HasSubstr("ConstOffset|MinLod")));
}

TEST(Constants, CanBeSpecialised) {
  const std::string text = assembly(R"(
      [[vk::constant_id(7)]] const int steps = 3;
      static const int doubled = steps * 2;
      float main() : SV_Target { return doubled; })",
                                    "-T ps_6_0");
  EXPECT_THAT(text, AllOf(HasSubstr("SpecId 7"), HasSubstr("OpIMul %int %steps")));
}

TEST(Verify, NoticesABindingThatReflectionDoesNotHave) {
  const std::string module =
      compileOrThrow("Buffer<float> values; float main() : SV_Target { return values[0]; }", "-T ps_6_0");
  EXPECT_THAT(routes::checkReflection(module, ir::Module()), HasSubstr("'values'"));
}

TEST(Verify, NoticesAnInvalidModule) {
  std::string module = compileOrThrow("float main() : SV_Target { return 1; }", "-T ps_6_0");
  EXPECT_EQ(routes::validate(module, {}), "");
  module.resize(module.size() - 4);
  EXPECT_NE(routes::validate(module, {}), "");
}

TEST(ExplicitOffset, ThatTheVulkanLayoutLacksIsRestated) {
  const std::string text = assembly(R"(
      struct Range { float low, high; };
      struct Band { float2 centre; [[vk::offset(8)]] Range range; [[vk::offset(40)]] float3 tint; };
      cbuffer Bands { Band bands[2]; };
      float3 main() : SV_Target { Band band = bands[1]; return band.range.high * band.tint; })",
                                    "-T ps_6_0 --layout vulkan");
  // The second band starts at byte 64, so its tint is at 6 * 16 + 2 * 4.
  EXPECT_THAT(text, HasSubstr("%Bands %int_0 %int_6 %int_2\n"));
}

}  // namespace
}  // namespace hlsl2x::test
