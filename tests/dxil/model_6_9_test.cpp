#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/dxil/read_container.h"
#include "tests/support/compile.h"
#include "tests/support/dxil_validator.h"
#include "tests/support/files.h"
#include "tests/support/tools.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string reordering() { return readFile(sourcePath("tests/dxil/libraries/reordering.hlsl")); }

constexpr const char* kHalves = R"(
  RWStructuredBuffer<vector<half, 9> > data;
  [numthreads(1, 1, 1)] void main() { data[0] = isnan(data[1]) + isinf(data[2]) + isfinite(data[3]) + isnormal(data[4]); })";

TEST(DxilModel69, TheValidatorAcceptsIt) {
  REQUIRE_TOOL(hasDxilValidator(), "validate-dxil");
  EXPECT_THAT(
      validateDxil({compileOrThrow(reordering(), "dxc -T lib_6_9"), compileOrThrow(reordering(), "dxc -T lib_6_9 -Od"),
                    compileOrThrow(kHalves, "dxc -T cs_6_9 -enable-16bit-types")}),
      testing::Each(""));
}

TEST(DxilModel69, IsChosenForHitObjects) {
  const Container container = compileContainer(reordering(), "-T lib");
  EXPECT_EQ(container.library["generate"].shaderModel, 69U);
  for (const char* part : {"!{!\"lib\", i32 6, i32 9}", "@dx.op.allocateRayQuery2(i32 258, i32 1024, i32 1)",
                           "@dx.op.barrierByMemoryType(i32 244, i32 1, i32 8)", "i32 4, i1 true}"})
    EXPECT_THAT(container.code, HasSubstr(part));
  EXPECT_THAT(container.code, Not(HasSubstr("%dx.types.HitObject zeroinitializer")));
}

TEST(DxilModel69, IsNotChosenForLongVectors) {
  EXPECT_THAT(compileContainer(kHalves, "-enable-16bit-types").code, HasSubstr("!{!\"cs\", i32 6, i32 2}"));
}

TEST(DxilModel69, ClassifiesHalvesWithoutWideningThem) {
  const std::string code = compileContainer(kHalves, "-T cs_6_9 -enable-16bit-types").code;
  EXPECT_THAT(code, HasSubstr("@dx.op.isSpecialFloat.f16(i32 11,"));
  EXPECT_THAT(code, Not(HasSubstr("isSpecialFloat.f32")));
}

}  // namespace
}  // namespace hlsl2x::test
