// Whatever a path holds, it stays text in everything that we write.
#include <gmock/gmock.h>
#include <llvm/Support/JSON.h>

#include "hlsl2x/dxc.h"
#include "tests/command/shell.h"

namespace hlsl2x::test {
namespace {

using testing::HasSubstr;

/// The shader and its include are in a folder of this name.
class OddName : public Command, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    write(GetParam() + "/size.hlsli", "static const int size = 1.5;\n");
    write(source_, "#include \"size.hlsli\"\n" + read("blur.hlsl"));
  }

  std::string compile(const std::string& flags) const { return "hlsl2x " + joinShellWords({&source_, 1}) + flags; }

  const std::string source_ = GetParam() + "/" + GetParam().substr(0, GetParam().find('/')) + ".hlsl";
};

TEST_P(OddName, InADepfile) {
  write("compile", compile(" -o a.spv --depfile a.d"));
  write("Makefile", "a.spv:\n\tsh compile\n-include a.d\n");
  succeed("make && make -q");
  fail(1, "find . -name size.hlsli -exec touch -d tomorrow {} +; make -q");
}

TEST_P(OddName, InMessages) {
  const std::string json = run(compile(" -o a.spv --diagnostics-format json")).errors;
  const std::optional<llvm::json::Value> message = llvm::expectedToOptional(llvm::json::parse(json));
  ASSERT_TRUE(message) << json;
  EXPECT_EQ(message->getAsObject()->getString("file").value_or("").str(), GetParam() + "/size.hlsli");
  EXPECT_EQ(std::ranges::count(run(compile(" -o a.spv --diagnostics-format msvc")).errors, '\n'), 1);
}

TEST_P(OddName, InLineDirectives) {
  succeed(compile(" --line-directives -o a.vk.glsl -o a.metal --reproducer one.hlsl"));
  succeed("glslangValidator -V -S comp a.vk.glsl");
  const std::string direct = read("a.metal");
  succeed("eval \"$(sed -n '2s|^// ||p' one.hlsl)\"");
  EXPECT_EQ(read("a.metal"), direct);
}

TEST_P(OddName, InAHeader) {
  EXPECT_THAT(succeed(compile(" --header -")), testing::ContainsRegex("\nnamespace [A-Za-z_][A-Za-z0-9_]* \\{\n"));
}

INSTANTIATE_TEST_SUITE_P(Paths, OddName,
                         testing::Values("a b", "it's \"a\"", "caf\u00E9", "a\nb", "$(a) #b", "a*/b/*", "a:b;c|d"));

TEST_F(Command, WritesADepfileThatNinjaUnderstands) {
  write("a $b #c:d.hlsli", "");
  write("my shader.hlsl", "#include \"a $b #c:d.hlsli\"\n" + read("blur.hlsl"));
  write("build.ninja",
        "rule hlsl\n  command = hlsl2x 'my shader.hlsl' -o a.spv --depfile a.d\n  depfile = a.d\nbuild a.spv: hlsl\n");
  EXPECT_THAT(succeed("ninja >/dev/null; ninja"), HasSubstr("no work"));
  EXPECT_THAT(succeed("touch -d tomorrow *.hlsli; ninja"), HasSubstr("[1/1]"));
}

}  // namespace
}  // namespace hlsl2x::test
