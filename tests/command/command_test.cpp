#include <gmock/gmock.h>

#include "tests/command/shell.h"
#include "tests/support/tools.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kSpirvMagic = "\x03\x02\x23\x07";

TEST_F(Command, TakesEachTargetFromItsFileName) {
  succeed("hlsl2x blur.hlsl -o a.metal -o new/a.spv -o a.spvasm -o a.dxil -o a.glsl -o a.vk.glsl");
  EXPECT_THAT(read("a.metal"), HasSubstr("kernel void"));
  EXPECT_THAT(read("new/a.spv"), StartsWith(kSpirvMagic));
  EXPECT_THAT(read("a.spvasm"), HasSubstr("OpEntryPoint GLCompute"));
  EXPECT_THAT(read("a.dxil"), StartsWith("DXBC"));
  EXPECT_THAT(read("a.glsl"), Not(HasSubstr("set = ")));
  EXPECT_THAT(read("a.vk.glsl"), HasSubstr("set = "));
}

TEST_F(Command, FiltersStandardInput) {
  EXPECT_THAT(succeed("hlsl2x - --target spirv", read("blur.hlsl")), StartsWith(kSpirvMagic));
  EXPECT_THAT(succeed("hlsl2x - -P -DA=1 -UA -UB -DB=2", "A B"), HasSubstr("A 2"));
}

TEST_F(Command, ExitsWithOneForAShaderAndTwoForACommandLine) {
  EXPECT_THAT(fail(1, "hlsl2x lit.hlsl"), AllOf(HasSubstr("VertexMain"), HasSubstr("PixelMain")));
  EXPECT_THAT(fail(1, "hlsl2x absent.hlsl"), HasSubstr("cannot read 'absent.hlsl'"));
  EXPECT_THAT(fail(1, "hlsl2x build absent.json"), HasSubstr("cannot read the manifest"));
  EXPECT_THAT(fail(2, "hlsl2x blur.hlsl -o a.txt"), HasSubstr("cannot tell the target"));
  EXPECT_THAT(fail(2, "hlsl2x blur.hlsl --frobnicate"), HasSubstr("--frobnicate"));
  EXPECT_THAT(fail(2, "hlsl2x blur.hlsl --layout std140"), HasSubstr("direct3d, vulkan, opengl, scalar"));
  EXPECT_THAT(fail(2, "hlsl2x blur.hlsl -t msl -o blur.hlsl"), HasSubstr("both the source and an output"));
  EXPECT_THAT(fail(2, "hlsl2x build --shard 0/2"), HasSubstr("not a shard"));
  EXPECT_THAT(fail(2, "hlsl2x dxc blur.hlsl"), HasSubstr("a profile is needed"));
}

TEST_F(Command, TakesSettingsInEachSpelling) {
  EXPECT_THAT(succeed("hlsl2x - -PwDA=1 --define=B=2 --define C=3", "A B C"), HasSubstr("1 2 3"));
  EXPECT_THAT(succeed("hlsl2x check -h"), HasSubstr("--metal-version"));
}

TEST_F(Command, ChecksManyFiles) {
  write("bad.hlsl", "float f() { return g; }\n");
  succeed("hlsl2x check blur.hlsl lit.hlsl include/lighting.hlsli");
  EXPECT_THAT(fail(1, "hlsl2x check blur.hlsl bad.hlsl --diagnostics-format msvc"),
              StartsWith("bad.hlsl(1,20): error"));
}

TEST_F(Command, LeavesEarlierOutputsWholeWhenItFails) {
  write("a.spv", "earlier");
  fail(1, "hlsl2x blur.hlsl -D radius=+ -o a.spv");
  EXPECT_THAT(fail(1, "hlsl2x blur.hlsl -o a.spv --reflect blur.hlsl/a.json"), HasSubstr("cannot write"));
  EXPECT_EQ(read("a.spv"), "earlier");
  EXPECT_THAT(listFiles(path(), ".tmp"), testing::IsEmpty());
}

TEST_F(Command, WritesThroughALink) {
  NOT_ON_WINDOWS("POSIX links");
  succeed("echo old > real; ln -s real a.spv; hlsl2x blur.hlsl -o a.spv; test -L a.spv");
  EXPECT_THAT(read("real"), StartsWith(kSpirvMagic));
}

TEST_F(Command, ReplacesNoOutputIfOneTargetFails) {
  write("a.spv", "earlier");
  write("wide.hlsl", "RWStructuredBuffer<double> data;\n[numthreads(1, 1, 1)] void main() { data[0] += 1; }\n");
  EXPECT_THAT(fail(1, "hlsl2x wide.hlsl -o a.spv -o a.metal -o a.glsl"), HasSubstr("double"));
  EXPECT_EQ(read("a.spv"), "earlier");
  EXPECT_FALSE(has("a.glsl"));
}

TEST_F(Command, NeverWritesOverAnInputOrAnotherOutput) {
  const std::string source = read("lit.hlsl"), header = read("include/lighting.hlsli");
  for (const std::string flags : {"-Fo ./lit.hlsl", "--reproducer lit.hlsl", "-Fh $PWD/include/lighting.hlsli"})
    EXPECT_THAT(fail(1, "hlsl2x dxc -T vs_6_0 -E VertexMain lit.hlsl " + flags), HasSubstr("it is also an input"));
  EXPECT_EQ(read("lit.hlsl"), source);
  EXPECT_EQ(read("include/lighting.hlsli"), header);
  EXPECT_THAT(fail(1, "hlsl2x blur.hlsl -o a.spv --reflect a.spv"), HasSubstr("two outputs have this name"));
  const std::string nowhere = kOnWindows ? "NUL" : "/dev/null";
  succeed("hlsl2x blur.hlsl -t spirv -o " + nowhere + " --reflect " + nowhere);
}

TEST_F(Command, WritesAFileWhoseNameIsAsLongAsCanBe) {
  const std::string name = std::string(251, 'n') + ".spv";
  succeed("hlsl2x blur.hlsl -o " + name);
  EXPECT_THAT(read(name), StartsWith(kSpirvMagic));
}

TEST_F(Command, NamesAnArrayAfterTheEntryPointThatItFound) {
  EXPECT_THAT(succeed("hlsl2x blur.hlsl --array -"), StartsWith("const unsigned char g_main[]"));
  EXPECT_THAT(succeed("hlsl2x blur.hlsl --array - --array-name '2 */'"), StartsWith("const unsigned char _2___[]"));
}

TEST_F(Command, TakesDxcsFlagsUnderItsOtherName) {
  succeed("hlsl2x-dxc /Tps_6_0 /E PixelMain lit.hlsl -spirv -Fo a.spv -Fc a.txt -Fh a.h -Vn lit -Fe a.log -MD -MF a.d");
  EXPECT_THAT(read("a.spv"), StartsWith(kSpirvMagic));
  EXPECT_THAT(read("a.txt"), HasSubstr("OpEntryPoint Fragment"));
  EXPECT_THAT(read("a.h"), StartsWith("const unsigned char lit[] = {\n  0x03, 0x02, 0x23, 0x07,"));
  EXPECT_EQ(read("a.log"), "");
  EXPECT_THAT(read("a.d"), HasSubstr("include/lighting.hlsli"));
}

TEST_F(Command, WritesDxilsPartsAsFiles) {
  write("rooted.hlsl",
        "#define ROOT \"CBV(b0)\"\nfloat4 tint; [RootSignature(ROOT)] float4 main() : SV_Target { return tint; }");
  succeed("hlsl2x dxc -T ps_6_0 rooted.hlsl -Fo a.dxil -Fre a.reflection -Frs a.root -Fsh a.hash -Fc a.txt");
  EXPECT_THAT(read("a.reflection"), StartsWith("STAT"));
  EXPECT_EQ(read("a.hash").size(), 20);
  EXPECT_THAT(read("a.txt"), StartsWith(";\n; Input signature:"));
  EXPECT_THAT(read("a.txt"),
              HasSubstr("; cbuffer $Globals\n; {\n;\n;   struct $Globals\n;   {\n;\n;       float4 tint;"));
  EXPECT_THAT(read("a.txt"), HasSubstr("call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32("));
  succeed("hlsl2x dxc -T rootsig_1_1 -E ROOT rooted.hlsl -Fo alone.root -Fh alone.h");
  EXPECT_TRUE(read("alone.root") == read("a.root"));
  EXPECT_THAT(read("alone.h"), HasSubstr("g_ROOT[]"));
}

TEST_F(Command, RunsTheRestOfABatchAfterAFailure) {
  write("batch",
        "lit.hlsl -T vs_6_0 -E Absent -Fo a\nlit.hlsl -T vs_6_0 -E VertexMain -Fo b\nblur.hlsl -T cs_6_0 -Fo c\n");
  EXPECT_THAT(fail(1, "hlsl2x dxc -spirv --batch batch"), HasSubstr("Absent"));
  EXPECT_FALSE(has("a"));
  EXPECT_THAT(read("b"), StartsWith(kSpirvMagic));
  succeed("hlsl2x dxc -spirv blur.hlsl -T cs_6_0 -Fo alone");
  EXPECT_EQ(read("c"), read("alone"));
}

TEST_F(Command, TakesABatchFromAResponseFile) {
  write("batch", "blur.hlsl -Fo a.spv # blurs\r# none\rblur.hlsl -Fo \"\\$b.spv\"\r");
  write("flags", "-spirv -T cs_6_0 --batch batch");
  succeed("hlsl2x dxc @flags && cmp a.spv '$b.spv'");
}

TEST_F(Command, GivesEachLineOfABatchItsOwnWarningSwitches) {
  write("open.hlsl", "float4 main(float x : X) : SV_Target { if (x > 0) return 1; }");
  write("batch", "-Fo a -Wno-return-type\n-Fo b\n");
  fail(1, "hlsl2x dxc open.hlsl -spirv -T ps_6_0 --batch batch");
  EXPECT_TRUE(has("a"));
  EXPECT_FALSE(has("b"));
}

TEST_F(Command, CompletesItsOptionsInBash) {
  const std::string complete =
      "source <(hlsl2x manual bash); t() { COMP_WORDS=(hlsl2x \"$@\"); COMP_CWORD=$#; _hlsl2x; "
      "echo \"${COMPREPLY[*]}\"; }; ";
  EXPECT_EQ(succeed(complete + "t build --wa; t a --layout s; t ref"), "--watch\nscalar\nreflect\n");
  EXPECT_THAT(succeed("hlsl2x manual man"), HasSubstr("\\-\\-cache\\-size"));
}

// A limit on the size of files makes a write stop part of the way, as a full disk does. Unless its signal is ignored,
// it also kills the program at that very moment.
class InterruptedBuild : public Command {
 protected:
  void SetUp() override {
    succeed("hlsl2x build && cp -r out before && sed -i 's/saturate/abs/' include/lighting.hlsli");
    succeed("hlsl2x build --no-cache -o expected");
  }

  void expectWholeOutputsAndRecovery() {
    for (const std::string& name : listFiles(path("before")))
      EXPECT_THAT(read("out/" + name), testing::AnyOf(read("before/" + name), read("expected/out/" + name)));
    succeed("hlsl2x build && diff -r -x '*.tmp' out expected/out");
  }
};

TEST_F(InterruptedBuild, ByAFullDisk) {
  EXPECT_THAT(run("(trap '' XFSZ; ulimit -f 1; hlsl2x build 2>&1; echo status $?) | cat").output,
              AllOf(HasSubstr("error: cannot write"), HasSubstr("status 1")));
  EXPECT_THAT(listFiles(path(), ".tmp"), testing::IsEmpty());
  expectWholeOutputsAndRecovery();
}

TEST_F(InterruptedBuild, ByAKillWhileItWritesTheCache) {
  EXPECT_GT(run("ulimit -c 0 -f 1; hlsl2x build; exit $?").status, 128);
  expectWholeOutputsAndRecovery();
}

TEST_F(InterruptedBuild, ByAKillWhileItWritesAnOutput) {
  EXPECT_GT(run("ulimit -c 0 -f 1; hlsl2x build --no-cache; exit $?").status, 128);
  expectWholeOutputsAndRecovery();
}

TEST_F(InterruptedBuild, ByAnotherBuild) {
  succeed("hlsl2x build & hlsl2x build && wait $! && diff -r out expected/out");
}

TEST_F(Command, TrustsNoCacheThatAnotherCompilerWrote) {
  NOT_EMULATED("a copy of the program");
  EXPECT_THAT(succeed("cp \"$0/hlsl2x\" own; ./own build -q; ./own build"), StartsWith("0 compiled"));
  EXPECT_THAT(succeed("echo >> own; ./own build"), HasSubstr(" 0 cached"));
}

}  // namespace
}  // namespace hlsl2x::test
