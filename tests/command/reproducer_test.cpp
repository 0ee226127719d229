#include <gmock/gmock.h>

#include "tests/command/shell.h"
#include "tests/support/tools.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;

class Reproducer : public Command {
 protected:
  void SetUp() override {
    write("lib/it's.hlsli",
          "#pragma pack_matrix(row_major)\n#define SIGNATURE \"CBV(b0), \" \"UAV(u0)\"\n"
          "cbuffer C { float2x3 m; };\nRWStructuredBuffer<float> data;\n");
    write("my shader.hlsl",
          "#include <it's.hlsli>\n#undef GONE\n[numthreads(SIZE, 1, 1)] void main(uint x : SV_GroupIndex) {\n"
          "  float GONE = TWICE(m[1][0]);\n  data[INDEX] = GONE + __LINE__;\n}\n");
  }

  /// Runs the command at the top of one.hlsl, in a folder that has nothing else.
  void replay() const {
    succeed("rm -rf empty && mkdir empty && cp one.hlsl empty && cd empty && eval \"$(sed -n '2s|^// ||p' one.hlsl)\"");
  }

  static constexpr const char* kMacros = " -I lib -D SIZE=4 -D GONE -D 'INDEX=x + 1' -D 'TWICE(v)=2 * v' ";
};

TEST_F(Reproducer, GivesTheSameBytesWithNoOtherFile) {
  succeed(std::string("hlsl2x 'my shader.hlsl' --reproducer one.hlsl --line-directives -o 'a b.metal'") + kMacros);
  replay();
  EXPECT_EQ(read("empty/a b.metal"), read("a b.metal"));
}

TEST_F(Reproducer, HoldsTheResponseFileAndTheRootSignature) {
  write("flags", "-T cs_6_0 \"my shader.hlsl\" -rootsig-define SIGNATURE --reproducer one.hlsl");
  succeed(std::string("hlsl2x dxc @flags -Fo a.dxil") + kMacros);
  replay();
  EXPECT_THAT(read("a.dxil"), HasSubstr("RTS0"));
  EXPECT_EQ(read("empty/a.dxil"), read("a.dxil"));
}

TEST_F(Reproducer, OfAManifestHasTheCommandOfOnePermutation) {
  succeed(R"(sed -i 's/"spirv", "msl"/"msl", "spirv"/' shaders.json; hlsl2x build --reproducer one.hlsl)");
  replay();
  const std::string last = "out/lit.PixelMain.SHADOWS_1.FOG_1.spv";
  EXPECT_EQ(read("empty/" + last), read(last));
}

#ifndef HLSL2X_SANITIZED  // The sanitizers keep the signals, and need more address space.
/// The program waits at an include that is a pipe, and there gets the signal that a fault would raise.
class Crash : public Command {
 protected:
  void SetUp() override {
    write("stuck.hlsl", "#include \"pipe\"\n");
    succeed("mkfifo pipe");
  }

  std::string crash(const std::string& command, const std::string& signal = "SEGV") const {
    return fail(3, command + " &\nexec 3>pipe; kill -" + signal + " $!; wait $!");
  }
};

TEST_F(Crash, ExitsWithThreeAndSaysHowToReportIt) {
  NOT_ON_WINDOWS("POSIX signals");
  write("a.spv", "earlier");
  for (const char* signal : {"SEGV", "BUS", "ILL", "FPE", "ABRT"}) {
    EXPECT_THAT(crash("hlsl2x stuck.hlsl -o a.spv", signal),
                AllOf(HasSubstr("a fault in hlsl2x, not in the shader"), HasSubstr("--reproducer FILE")));
  }
  EXPECT_EQ(read("a.spv"), "earlier");
}

TEST_F(Crash, LeavesTheReproducerOfTheShaderThatWasBeingCompiled) {
  NOT_ON_WINDOWS("POSIX signals");
  write("batch", "blur.hlsl -Fo a\nstuck.hlsl -D SECOND -Fo b\nblur.hlsl -Fo c\n");
  crash("hlsl2x dxc -T cs_6_0 --batch batch --reproducer one.hlsl");
  EXPECT_THAT(read("one.hlsl"),
              AllOf(HasSubstr("// hlsl2x dxc -T cs_6_0 -D SECOND -Fo b ./one.hlsl\n"), HasSubstr("#include \"pipe\"")));
}
#endif

}  // namespace
}  // namespace hlsl2x::test
