// The limits hold with a small stack, and ordinary compiles with little address space.
#include <gmock/gmock.h>

#include "tests/command/shell.h"
#include "tests/support/generated.h"
#include "tests/support/tools.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;

/// Each needs more stack than a compile starts with.
class DeepShader : public Command, public testing::WithParamInterface<std::string> {
 protected:
  void expectCompiles(const std::string& source) const {
    write("deep.hlsl", source);
    succeed((kEmulated ? "" : "ulimit -s 256; ") + std::string("hlsl2x deep.hlsl -o out -t ") + GetParam());
  }
};

TEST_P(DeepShader, WithTheLongestSum) { expectCompiles(shader("x = x" + numbered(" + x", 99'000) + ";")); }

TEST_P(DeepShader, WithManyBranches) {
  expectCompiles(shader(numbered("if (x == @) x = 1; else ", 20'000) + "x = 0;"));
}

TEST_P(DeepShader, WithDeepCalls) {
  expectCompiles(shader("x = f20000(x);",
                        "int f0(int x) { return x; }" + numbered("int f@(int x) { return f$(x) + 1; }\n", 20'000)));
}

INSTANTIATE_TEST_SUITE_P(Targets, DeepShader, testing::Values("spirv", "glsl", "msl", "dxil"),
                         [](const auto& target) { return target.param; });

TEST_F(Command, GivesOtherLibrariesTheStackThatTheirInputNeeds) {
  write("sum.hlsl", shader("x = x" + numbered(" + x", 50'000) + ";"));
  succeed("hlsl2x sum.hlsl -o a.spv --via glslang --minify && hlsl2x sum.hlsl -o a.glsl --via spirv-cross");
}

TEST_F(Command, TakesTypesAsDeepAsTheLimitAndNoDeeper) {
  const auto nested = [](size_t pairs) {
    return shader("T" + std::to_string(pairs) + " deep = (T" + std::to_string(pairs) + ")x; x = (int)deep;",
                  "typedef int T0;" + numbered("struct S@ { T$ a; }; typedef S@ T@[1];\n", pairs));
  };
  succeed("hlsl2x - -o a.metal", nested(512));
  write("deep.hlsl", nested(513));
  EXPECT_THAT(fail(1, "hlsl2x deep.hlsl"), AllOf(HasSubstr("deep.hlsl:514:"), HasSubstr("limit is 1024 levels")));
}

#ifndef HLSL2X_SANITIZED  // The sanitizers need more address space.
TEST_F(Command, WorksInLittleAddressSpaceWithAnyNumberOfJobs) {
  NOT_EMULATED("a limit on address space");
  write("batch", numbered("blur.hlsl -D N=@ -Fo out/@\n", 200));
  succeed(
      "ulimit -v 262144; hlsl2x blur.hlsl -o a.spv -o a.dxil && hlsl2x build --jobs 1000 && "
      "hlsl2x dxc -spirv -T cs_6_0 --batch batch --jobs 1000 && cmp out/1 out/200");
}

TEST_F(Command, SaysSoWhenMemoryRunsOut) {
  NOT_EMULATED("a limit on address space");
  write("wide.hlsl", shader(numbered("x += data[@];", 400'000)));
  write("a.spv", "earlier");
  EXPECT_THAT(fail(1, "ulimit -v 100000; hlsl2x wide.hlsl -o a.spv"), HasSubstr("error: out of memory"));
  EXPECT_EQ(read("a.spv"), "earlier");
}
#endif

}  // namespace
}  // namespace hlsl2x::test
