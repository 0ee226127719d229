// The constants, pointers and decorations of inline SPIR-V.
#include "tests/spirv/assembly.h"

namespace hlsl2x::test {
namespace {

TEST(InlineSpirv, GivesScopesAndSemanticsAsConstants) {
  const std::string text = assembly(R"(
      enum Semantics { AcquireRelease = 0x8, Shared = 0x100 };
      [[vk::ext_instruction(224)]] void controlBarrier(uint execution, uint memory, uint semantics);
      void barrier(uint scope, uint storage) { controlBarrier(scope, scope, AcquireRelease | storage); }
      [numthreads(1, 1, 1)] void main() { controlBarrier(2, 2, AcquireRelease | Shared); barrier(2, Shared); })",
                                    "-T cs_6_0");
  EXPECT_EQ(occurrences(text, "OpControlBarrier %uint_2 %uint_2 %uint_264"), 2U);
}

TEST(InlineSpirv, PointsToStructsAndDeducesThroughPointers) {
  const std::string text = assembly(R"(
      template <uint Class, typename T> using Pointer = vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, Class> >, T>;
      template <typename T> [[vk::ext_instruction(120)]] Pointer<5349, T> at(uint64_t address);
      template <uint Class, typename T> [[vk::ext_instruction(61)]]
      T load(Pointer<Class, T> pointer, [[vk::ext_literal]] uint aligned = 2, [[vk::ext_literal]] uint bytes = 4);
      struct Vertex { [[vk::ext_decorate(35, 0)]] float x; [[vk::ext_decorate(35, 4)]] float y; };
      struct Holder { [[vk::ext_decorate(5356)]] Pointer<5349, Vertex> vertex; };
      float heightOf(Pointer<5349, Vertex> vertex) { vertex = at<Vertex>(16); return load(vertex).y; }
      RWStructuredBuffer<uint64_t> words;
      [numthreads(1, 1, 1)] void main() {
        Holder holder;
        holder.vertex = at<Vertex>(words[0]);
        words[1] = heightOf(holder.vertex) + load(holder.vertex).x;
      })",
                                    "dxc -spirv -T cs_6_0 -fspv-target-env=vulkan1.3");
  EXPECT_EQ(occurrences(text, "OpLoad %Vertex"), 2U);
  // Only the struct behind the pointer may have offsets.
  EXPECT_EQ(occurrences(text, "OpCopyLogical %Vertex"), 2U);
  EXPECT_THAT(text, HasSubstr("OpMemoryModel PhysicalStorageBuffer64"));
}

TEST(InlineSpirv, ADecorationBringsItsCapability) {
  EXPECT_THAT(assembly("float main([[vk::ext_decorate(5285)]] float corner[3] : C) : SV_Target { return corner[1]; }",
                       "dxc -spirv -T ps_6_1"),
              HasSubstr("OpCapability FragmentBarycentricKHR"));
}

}  // namespace
}  // namespace hlsl2x::test
