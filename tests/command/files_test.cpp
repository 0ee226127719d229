// No run loses a file, or leaves one stale.
#include <gmock/gmock.h>

#include "tests/command/shell.h"
#include "tests/support/tools.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kTint = "#define TINT 11.0\n";

/// a.hlsl includes tint.h, and tint.hlsl includes nothing.
class Files : public Command {
 protected:
  Files() {
    write("a.hlsl", source_);
    write("tint.h", kTint);
    write("tint.hlsl", "float4 main() : SV_Target { return 5; }\n");
  }

  void manifest(const std::string& shaders) const {
    write("shaders.json", R"({"version": 1, "targets": "glsl", "shaders": [)" + shaders + "]}");
  }

  void expectInputKept(const std::string& command) const {
    EXPECT_THAT(fail(1, command), HasSubstr("it is also an input")) << command;
    EXPECT_EQ(read("a.hlsl"), source_) << command;
    EXPECT_EQ(read("tint.h"), kTint) << command;
  }

  /// Starts a command for which modes count, as they do not for root.
  static std::string asUser() {
    return "cp \"$0/hlsl2x\" own; chmod 777 .; [ $(id -u) = 0 ] && as='setpriv --reuid 65534 --regid 65534 "
           "--clear-groups'; $as ./own ";
  }

  const std::string source_ = "#include \"tint.h\"\nfloat4 main() : SV_Target { return TINT; }\n";
  const std::string dxc_ = "hlsl2x dxc -T ps_6_0 --target glsl ";
};

TEST_F(Files, NoPathLeadsAnOutputToAnInput) {
  NOT_ON_WINDOWS("POSIX links");
  succeed("ln -s a.hlsl soft; ln -s soft softer; ln tint.h hard; ln -s . here; ln -s absent/../tint.h detour");
  for (const std::string output : {"softer", "hard", "here/here/tint.h", "absent/../a.hlsl", "detour"}) {
    for (const char* flag : {"-Fo ", "-Fe ", "-Fo x -MF ", "--header ", "--reproducer "})
      expectInputKept(dxc_ + "a.hlsl " + flag + output);
  }
  expectInputKept("hlsl2x - -t glsl -o a.hlsl < a.hlsl");
  expectInputKept("hlsl2x a.hlsl -t glsl -o /dev/stdout >> tint.h");
}

TEST_F(Files, NoLineOfABatchReplacesWhatAnotherReads) {
  for (const char* lines :
       {"tint.hlsl -Fo tint.h\na.hlsl -Fo a.glsl", "a.hlsl -Fo a.glsl\ntint.hlsl -Fo tint.h",
        "tint.hlsl -Fo x --reproducer tint.h\na.hlsl -Fo a.glsl", "tint.hlsl -Fo batch", "tint.hlsl -Fo flags"}) {
    write("batch", lines);
    write("flags", "--jobs 1");
    expectInputKept(dxc_ + "--batch batch @flags");
    EXPECT_EQ(read("batch"), lines);
  }
  EXPECT_THAT(read("a.glsl"), HasSubstr("11.0"));
}

TEST_F(Files, NoShaderOfAManifestReplacesWhatAnotherReadsEvenFromTheCache) {
  manifest(R"({"source": "tint.hlsl", "header": "{name}.h"}, {"source": "a.hlsl"})");
  succeed("hlsl2x build -o elsewhere --cache cache");
  expectInputKept("hlsl2x build -j1 --no-cache");
  expectInputKept("hlsl2x build -j1 --cache cache");
  EXPECT_FALSE(has("out/tint.glsl"));

  manifest(R"({"source": "a.hlsl"})");
  for (const std::string flags : {"--depfile tint.h", "--depfile a.hlsl", "--no-cache --reproducer tint.h"})
    expectInputKept("hlsl2x build " + flags);
  EXPECT_THAT(fail(1, "hlsl2x build --depfile shaders.json"), HasSubstr("it is also an input"));
}

TEST_F(Files, AnOutputMayHaveItsSourcesNameInAnotherFolder) {
  manifest(R"({"source": "a.hlsl", "output": "{name}.hlsl"})");
  succeed("hlsl2x build -o generated");
  EXPECT_THAT(read("generated/a.hlsl"), HasSubstr("#version"));
}

TEST_F(Files, TwoOutputsAreNeverOneFile) {
  NOT_ON_WINDOWS("POSIX links");
  succeed("ln -s out/x link; ln -s out folder");
  for (const bool exists : {false, true}) {
    if (exists) write("out/x", "earlier");
    for (const std::string other : {"out/x", "out/../out/x", "link", "folder/x"}) {
      write("batch", "a.hlsl -Fo out/x\ntint.hlsl -Fo " + other);
      EXPECT_THAT(fail(1, dxc_ + "--batch batch"), HasSubstr("cannot write '" + other));
      manifest(R"({"source": "a.hlsl", "output": "out/x"}, {"source": "tint.hlsl", "output": ")" + other + "\"}");
      EXPECT_THAT(fail(1, "hlsl2x build"), HasSubstr("two compiles would write"));
      manifest(R"({"source": "a.hlsl", "output": "out/x"})");
      fail(1, "hlsl2x build --depfile " + other);
      EXPECT_EQ(has("out/x") ? read("out/x") : "", exists ? "earlier" : "");
    }
  }
}

TEST_F(Files, AnOpenDescriptorIsWrittenWhereItStands) {
  NOT_ON_WINDOWS("/dev/stdout");
  const std::string code = succeed("ln -s /dev/stdout link; hlsl2x a.hlsl -t glsl");
  for (const std::string output : {"/dev/stdout", "/dev/stderr 2>&1", "/dev/fd/7 7>&1", "/proc/self/fd/1", "link"}) {
    succeed("{ echo before; hlsl2x a.hlsl -t glsl -o " + output + "; echo after; } > log");
    EXPECT_EQ(read("log"), "before\n" + code + "after\n") << output;
  }
  write("batch", "a.hlsl -Fo /dev/stdout\ntint.hlsl -Fo /dev/stdout");
  succeed(dxc_ + "--batch batch > log");
  EXPECT_THAT(read("log"), testing::ContainsRegex("11\\.0.*5\\.0"));
}

TEST_F(Files, AReplacedFileKeepsItsMode) {
  NOT_ON_WINDOWS("POSIX modes");
  for (const std::string mode : {"600", "664", "444", "755"}) {
    EXPECT_EQ(succeed("umask 022; rm -f a.glsl; echo > a.glsl; chmod " + mode +
                      " a.glsl; hlsl2x a.hlsl -o a.glsl; stat -c %a a.glsl"),
              mode + "\n");
  }
}

TEST_F(Files, AnOutputWithTheRightBytesStillGetsANewDate) {
  succeed("hlsl2x a.hlsl -o a.glsl; touch -d '2 days ago' a.glsl; touch -d yesterday a.hlsl");
  succeed("hlsl2x a.hlsl -o a.glsl && test a.glsl -nt a.hlsl");
}

TEST_F(Files, WhatCannotBeReadIsNotAbsent) {
  NOT_EMULATED("a copy of the program");
  write("lib/tint.h", "#define TINT 9.0\n");
  write("closed/b.hlsl", "");
  succeed("chmod -R a+rwX .; chmod 0 tint.h closed");
  EXPECT_THAT(fail(1, asUser() + "a.hlsl -I lib"),
              HasSubstr("a.hlsl:1:10: error: cannot read 'tint.h': Permission denied"));
  EXPECT_THAT(fail(1, asUser() + "tint.h"), HasSubstr("cannot read 'tint.h': Permission denied"));
  EXPECT_THAT(fail(1, asUser() + "build tint.h"), HasSubstr("Permission denied"));
  manifest(R"({"source": "**/{b,tint}.hlsl"})");
  EXPECT_THAT(fail(1, asUser() + "build"), HasSubstr("cannot read the folder 'closed/': Permission denied"));
  succeed("chmod 700 closed");
}

TEST_F(Files, TheCacheNoticesAHeaderThatAppearsAndCannotBeRead) {
  NOT_ON_WINDOWS("POSIX links");
  succeed("mkdir lib; mv tint.h lib");
  manifest(R"({"source": "a.hlsl", "options": {"include": "lib"}})");
  succeed("hlsl2x build && ln -s tint.h tint.h");
  EXPECT_THAT(fail(1, "hlsl2x build"), HasSubstr("cannot read 'tint.h'"));
}

TEST_F(Files, ALoneCarriageReturnEndsALine) {
  write("b.hlsl",
        "float4 main() : SV_Target {\n float a = 1; // one\ra = 2;\r\n#define B \\\r\r\n 3\rreturn a * B;\rx}\n");
  EXPECT_THAT(fail(1, "hlsl2x b.hlsl"), HasSubstr("b.hlsl:7:"));
  EXPECT_THAT(succeed("tr -d x < b.hlsl | hlsl2x -"), AllOf(HasSubstr("2.0"), HasSubstr("3.0")));
}

TEST_F(Files, WindowsPathsWorkInResponseFilesAndBatches) {
  write("src/b.hlsl", source_);
  write("flags/b", R"(src\b.hlsl -I "src\..\\" -Fo obj\b.glsl -MF .\obj\b.d)");
  write("batch", R"(src\b.hlsl -I . -Fo obj\new\ b.glsl)");
  succeed(dxc_ + R"('@flags\b' && )" + dxc_ + "--batch batch");
  EXPECT_THAT(listFiles(path("obj")), testing::ElementsAre("b.d", "b.glsl", "new b.glsl"));
  if (kOnWindows) return;
  EXPECT_THAT(fail(2, dxc_ + R"(a.hlsl -Fo 'C:\obj\a')"), HasSubstr("starts at a Windows drive"));
}

TEST_F(Files, ACommandCopiedFromAPageIsRefusedByCause) {
  for (const auto& [words, cause] : {std::pair("a.hlsl \u2013Zi", "plain '-'"),
                                     {"-Fo\u00A0x a.hlsl", "non-breaking"},
                                     {"a.hlsl -Fo \u201Ca b\u201D", "plain quotation"},
                                     {"a.hlsl \\\r\n-Zi", "continue"}}) {
    write("words", words);
    for (const char* use : {"@words", "--batch words"}) EXPECT_THAT(fail(2, dxc_ + use), HasSubstr(cause));
  }
  write("words", "a.hlsl -Fo \"a\u00A0b\" -Fc c\u2013d");
  succeed(dxc_ + "@words && test -f 'a\u00A0b' -a -f 'c\u2013d'");
}

TEST_F(Files, MakeGoesOnAfterAHeaderIsRenamed) {
  for (const std::string& command :
       {std::string("hlsl2x a.hlsl -o a.glsl --depfile a.d"), dxc_ + "a.hlsl -Fo a.glsl -MD -MP"}) {
    write("a.hlsl", source_);
    write("tint.h", kTint);
    write("Makefile", "a.glsl:\n\t" + command + "\n-include a.d\n");
    succeed("rm -f a.glsl; make && mv tint.h hue.h && sed -i s/tint/hue/ a.hlsl && make && make -q");
    EXPECT_THAT(read("a.d"), AllOf(HasSubstr("hue.h"), Not(HasSubstr("tint.h"))));
  }
}

TEST_F(Files, MakeAndNinjaFollowPathsWithAnEqualsSign) {
  succeed("mkdir a=b; mv a.hlsl tint.h a=b; touch -d yesterday a=b/*");
  const std::string command = "hlsl2x a=b/a.hlsl -o c=d.glsl --depfile a.d";
  write("Makefile", "E = =\nc$(E)d.glsl:\n\t" + command + "\n-include a.d\n");
  write("build.ninja", "rule r\n  command = " + command + "\n  depfile = a.d\n  deps = gcc\nbuild c=d.glsl: r\n");
  EXPECT_THAT(succeed("ninja > /dev/null; ninja"), HasSubstr("no work"));
  succeed("rm c=d.glsl; make && make -q && touch -d tomorrow a=b/tint.h");
  fail(1, "make -q");
  EXPECT_THAT(succeed("ninja"), HasSubstr("[1/1]"));
}

}  // namespace
}  // namespace hlsl2x::test
