// What Windows does differently: paths, text, and files that other programs hold.
#include <chrono>
#include <thread>

#include <gmock/gmock.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "support/platform/win32.h"
#include "tests/command/shell.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using Words = std::vector<std::string>;

constexpr const char* kSource = "#include \"tint.h\"\nfloat4 main() : SV_Target { return TINT; }\n";

std::wstring wide(const std::string& text) {
  std::wstring result;
  llvm::ConvertUTF8toWide(text, result);
  return result;
}

class Windows : public Command {
 protected:
  Windows() { writeShaderIn("."); }

  void writeShaderIn(const std::string& folder) const {
    write(folder + "/a.hlsl", kSource);
    write(folder + "/tint.h", "#pragma once\nstatic const float TINT = 11;\n");
  }

  /// With no shell between.
  ProgramRun hlsl2x(Words words, std::string_view input = "") const {
    words.insert(words.begin(), buildPath("hlsl2x.exe"));
    return runNativeProgram(words, path(), input);
  }

  void expectSuccess(const Words& words) const {
    const ProgramRun result = hlsl2x(words);
    EXPECT_EQ(result.status, 0) << result.errors;
  }

  std::string withDrive() const {
    llvm::SmallString<128> full(path());
    EXPECT_FALSE(llvm::sys::fs::make_absolute(full));
    llvm::sys::path::native(full, llvm::sys::path::Style::windows_backslash);
    return full.str().str();
  }

  HANDLE hold(const std::string& name, DWORD sharing) const {
    write(name, std::string(5000, 'x'));
    return CreateFileW(wide(path(name)).c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr);
  }
};

TEST_F(Windows, TakesAnyCharacterInArgumentsAndPaths) {
  const std::string name = "\u65E5\u672C \u0416\U0001F600";
  writeShaderIn(name);
  expectSuccess({name + "\\a.hlsl", "-o", name + "/" + name + ".glsl"});
  EXPECT_THAT(read(name + "/" + name + ".glsl"), HasSubstr("11.0"));
  EXPECT_THAT(hlsl2x({"-", "-P", "-DA=\"" + name + "\""}, "A").output, HasSubstr(name));
  EXPECT_THAT(hlsl2x({name + ".hlsl"}).errors, HasSubstr("cannot read '" + name));
}

TEST_F(Windows, TakesPathsOfAnyLength) {
  const std::string deep = std::string(150, 'a') + "/" + std::string(150, 'b');
  writeShaderIn(deep);
  write(deep + "/shaders.json", R"({"version": 1, "targets": "glsl", "shaders": [{"source": "*.hlsl"}]})");
  expectSuccess({deep + "/a.hlsl", "-o", deep + "/new/../" + deep + "/a.glsl"});
  EXPECT_THAT(read(deep + "/" + deep + "/a.glsl"), HasSubstr("11.0"));
  expectSuccess({"build", deep + "/shaders.json"});
  EXPECT_THAT(hlsl2x({"build", deep + "/shaders.json"}).output, StartsWith("0 compiled, 1 cached"));
}

TEST_F(Windows, TakesEachKindOfRoot) {
  Words roots = {withDrive(), R"(\\?\)" + withDrive(), withDrive().substr(2), withDrive().substr(0, 2) + "."};
  if (kUnderWine) {
    // Wine looks for shares in this folder.
    succeed(R"(s=${WINEPREFIX:?}/dosdevices/unc/farm; mkdir -p "$s"; ln -sfn "$PWD" "$s/shaders")");
    roots.insert(roots.end(), {R"(\\farm\shaders)", "//farm/shaders", R"(\\?\UNC\farm\shaders)"});
  }
  write("src/b.hlsl", "#include \"..\\a.hlsl\"\n#include <tint.h>\n");
  for (const auto& [index, root] : llvm::enumerate(roots)) {
    const std::string output = std::to_string(index);
    expectSuccess({root + "\\src\\b.hlsl", "-I", root, "-o", root + "\\" + output + "\\a.glsl"});
    expectSuccess({"dxc", "/Tps_6_0", root + "\\src\\b.hlsl", "/I", root, "/Fo", root + "\\" + output + "\\a.dxil"});
    EXPECT_THAT(listFiles(path(output)), ElementsAre("a.dxil", "a.glsl")) << root;
  }
}

TEST_F(Windows, KnowsThatNamesInAnotherCaseAreOneFile) {
  write("b.hlsl", "#include \"TINT.H\"\n" + std::string(kSource));
  expectSuccess({"B.HLSL", "-o", "b.glsl"});
  for (const char* output : {"A.HLSL", "Tint.h", "tint.h."})
    EXPECT_THAT(hlsl2x({"a.hlsl", "-t", "glsl", "-o", output}).errors, HasSubstr("it is also an input")) << output;
  EXPECT_THAT(hlsl2x({"a.hlsl", "-o", "new/\u00E4.glsl", "--reflect", "NEW\\\u00C4.GLSL"}).errors,
              HasSubstr("it is also the output"));
  EXPECT_EQ(read("a.hlsl"), kSource);
}

TEST_F(Windows, KnowsTheFileThatStandardInputReads) {
  write("hlsl2x.exe", readFile(buildPath("hlsl2x.exe")));
  write("run.bat", "hlsl2x.exe - -t glsl -o a.hlsl < a.hlsl\r\n");
  EXPECT_THAT(runNativeProgram({"cmd", "/c", "run.bat"}, path()).errors, HasSubstr("it is also an input"));
}

TEST_F(Windows, ColoursItsMessagesAndShowsAnyCharacterInAConsole) {
  write("b.hlsl", "float f() { return g; } // \u0416");
  const std::string shown = succeed("TERM=xterm script -qc 'hlsl2x check b.hlsl' /dev/null");
  EXPECT_THAT(shown, AllOf(HasSubstr("\u0416"), HasSubstr("\x1B[1;31merror")));
  EXPECT_THAT(hlsl2x({"check", "b.hlsl"}).errors, Not(HasSubstr("\x1B")));
}

TEST_F(Windows, LeavesTheBytesOfStandardStreamsAlone) {
  expectSuccess({"blur.hlsl", "-o", "a.spv", "-o", "a.glsl"});
  ASSERT_THAT(read("a.spv"), HasSubstr("\n"));
  EXPECT_EQ(hlsl2x({"blur.hlsl", "-t", "spirv"}).output, read("a.spv"));
  EXPECT_THAT(read("a.glsl"), Not(HasSubstr("\r")));
  EXPECT_THAT(hlsl2x({"-", "-P"}, "// \x1A\nafter").output, HasSubstr("after"));
  expectSuccess({"blur.hlsl", "-t", "spirv", "-o", "NUL", "--reflect", "nul"});
}

TEST_F(Windows, ReadsResponseFilesAsMSBuildWritesThem) {
  writeShaderIn("my shaders");
  const std::wstring words =
      L"\uFEFF/nologo /T ps_6_0 /I\"my shaders\\\\\" /D \"NAME=\"\"\u00E9\"\"\"\r\n/P /Fi\"obj\\a.i\" \"my "
      L"shaders\\b.hlsl\"";
  write("my shaders/b.hlsl", "#include <tint.h>\nNAME");
  write("flags.rsp", {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(wchar_t)});
  expectSuccess({"dxc", "@flags.rsp"});
  EXPECT_THAT(read("obj/a.i"), AllOf(HasSubstr("TINT"), HasSubstr("\"\u00E9\"")));
}

TEST_F(Windows, ReplacesAnOutputThatAnEditorHolds) {
  const std::string expected = hlsl2x({"a.hlsl", "-t", "glsl"}).output;
  for (const DWORD sharing : {FILE_SHARE_DELETE, FILE_SHARE_WRITE}) {
    const llvm::ScopedFileHandle editor(hold("a.glsl", FILE_SHARE_READ | sharing));
    ASSERT_TRUE(editor);
    expectSuccess({"a.hlsl", "-o", "a.glsl"});
    EXPECT_EQ(read("a.glsl"), expected);
  }
  EXPECT_THAT(listFiles(path()), Not(testing::Contains(HasSubstr(".tmp"))));
}

TEST_F(Windows, WaitsForAScanner) {
  const HANDLE scanner = hold("a.glsl", FILE_SHARE_READ);
  const std::jthread release([&] {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    CloseHandle(scanner);
  });
  expectSuccess({"a.hlsl", "-o", "a.glsl"});
  EXPECT_THAT(read("a.glsl"), HasSubstr("11.0"));
}

TEST_F(Windows, ReplacesNoOutputIfOneIsLockedOrReadOnly) {
  write("a.spv", "earlier");
  const llvm::ScopedFileHandle holder(hold("a.glsl", FILE_SHARE_READ));
  write("a.metal", "earlier");
  ASSERT_TRUE(SetFileAttributesW(wide(path("a.metal")).c_str(), FILE_ATTRIBUTE_READONLY));
  for (const std::string other : {"a.glsl", "a.metal"}) {
    const ProgramRun result = hlsl2x({"a.hlsl", "-o", "a.spv", "-o", other});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr("cannot write '" + other));
    EXPECT_EQ(read("a.spv"), "earlier");
  }
  EXPECT_THAT(listFiles(path(), ".tmp"), IsEmpty());
}

TEST_F(Windows, IsDxcUnderThatName) {
  write("DXC.EXE", readFile(buildPath("hlsl2x.exe")));
  EXPECT_EQ(runNativeProgram({path("DXC.EXE"), "/T", "ps_6_0", "a.hlsl", "/Fo", "a.bin"}, path()).status, 0);
  EXPECT_THAT(read("a.bin"), StartsWith("DXBC"));
}

TEST_F(Windows, ExpandsWildcardsAsTheShellDoesNot) {
  write("many/a.hlsl", "float f() { return first; }");
  write("many/b.hlsl", "float f() { return second; }");
  EXPECT_THAT(hlsl2x({"check", "many\\*.hlsl"}).errors, AllOf(HasSubstr("first"), HasSubstr("second")));
}

TEST_F(Windows, WritesDrivesInADepfileAsItsToolsReadThem) {
  expectSuccess({withDrive() + "\\a.hlsl", "-o", "a.glsl", "--depfile", "a.d"});
  const std::string folder = llvm::sys::path::convert_to_slash(withDrive());
  EXPECT_THAT(read("a.d"), HasSubstr("  " + folder + "/a.hlsl \\\n  " + folder + "/tint.h\n"));
}

TEST_F(Windows, WatchesUntilItIsInterrupted) {
  write("shaders.json", R"({"version": 1, "targets": "glsl", "shaders": [{"source": "a.hlsl"}]})");
  succeed(R"(set -m; hlsl2x build --watch > log &
             await() { for try in $(seq 600); do grep -qs "$1" out/a.glsl && return; sleep .1; done; exit 1; }
             trap 'kill -KILL $! 2> /dev/null' EXIT
             await '11[.]0'; sed -i s/11/12/ tint.h; await '12[.]0'
             kill -INT $!; ! wait $!)");
  EXPECT_THAT(listFiles(path(), ".tmp"), IsEmpty());
}

TEST_F(Windows, NeedsOnlyTheSystemsOwnDlls) {
  for (const char* name : {"hlsl2x.exe", "hlsl2x.dll"}) {
    const std::string imports = succeed("llvm-readobj-22 --coff-imports " + buildPath(name) + " | grep Name:");
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(imports).trim(), '\n')) {
      EXPECT_THAT(line.rsplit(' ').second.lower(), testing::AnyOf("advapi32.dll", "kernel32.dll", "msvcrt.dll",
                                                                  "ntdll.dll", "ole32.dll", "shell32.dll"));
    }
  }
}

// The client has MSVC's ABI and linker format, and no C library, since MSVC's is not here.
TEST_F(Windows, ServesTheCApiToAProgramInMsvcsFormat) {
  write("client.c", R"(#include <hlsl2x/hlsl2x.h>
    int start(void) {
      hlsl2x_request* request = hlsl2x_request_create(HLSL2X_COMPILE, "a.hlsl", NULL, 0);
      if (hlsl2x_request_set(request, "target", "dxil") || !hlsl2x_request_set(request, "target", "none")) return 1;
      size_t size = 0;
      const char* code = hlsl2x_result_output(hlsl2x_compile(hlsl2x_compiler_create(NULL, NULL), request), &size);
      return size > 4 ? code[1] : 2;
    })");
  succeed("clang-22 --target=x86_64-pc-windows-msvc -Wall -Werror -c client.c -o client.obj -I" +
          sourcePath("include") + " && lld-link-22 /entry:start /subsystem:console /nodefaultlib client.obj " +
          buildPath("hlsl2x.lib"));
  write("hlsl2x.dll", readFile(buildPath("hlsl2x.dll")));
  EXPECT_EQ(runNativeProgram({path("client.exe")}, path()).status, 'X');
}

}  // namespace
}  // namespace hlsl2x::test
