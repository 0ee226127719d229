// The ways to ask for a PDB, as builds really spell them.
#include <gmock/gmock.h>

#include "tests/command/shell.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::StartsWith;

using Pdb = Command;

TEST_F(Pdb, GoesIntoAFolderUnderItsHashButNotIntoTheDepfile) {
  succeed("hlsl2x dxc -nologo -T cs_6_5 -E main -O3 -Zi -Zsb -Fd PDB/ -Fo blur.dxil -MD blur.hlsl");
  const std::vector<std::string> names = listFiles(path("PDB"));
  ASSERT_THAT(names, ElementsAre(MatchesRegex(R"(\w*\.pdb)")));
  EXPECT_THAT(readFile(path("blur.dxil")), HasSubstr(names.front()));
  EXPECT_THAT(readFile(path("PDB/" + names.front())), StartsWith("Microsoft C/C++ MSF 7.00"));
  EXPECT_THAT(readFile(path("blur.d")), Not(HasSubstr(".pdb")));
}

TEST_F(Pdb, TakesWindowsSpellings) {
  succeed(R"(hlsl2x dxc /T cs_6_0 /Zi /Fd 'Symbols\blur.pdb' /Fo blur.dxil blur.hlsl)");
  EXPECT_TRUE(fileExists(path("Symbols/blur.pdb")));
}

TEST_F(Pdb, IsNotWrittenForSpirv) {
  const ProgramRun result = run("hlsl2x dxc -spirv -T cs_6_0 -Zi -Fd blur.pdb -Fo blur.spv blur.hlsl");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.errors, HasSubstr("-Fd writes nothing"));
  EXPECT_FALSE(fileExists(path("blur.pdb")));
  EXPECT_THAT(fail(2, "hlsl2x blur.hlsl -o blur.spv --pdb blur.pdb"), HasSubstr("goes with a DXIL output"));
}

TEST_F(Pdb, NeverReplacesTheSource) {
  const std::string source = readFile(path("blur.hlsl"));
  EXPECT_THAT(fail(1, "hlsl2x blur.hlsl -o blur.dxil --pdb ./blur.hlsl"), HasSubstr("it is also an input"));
  EXPECT_EQ(readFile(path("blur.hlsl")), source);
}

TEST_F(Pdb, OfEachStageOfAProgramIsNamedInItsContainer) {
  write("pair.hlsl", "float4 vertex() : SV_Position { return 0; } float4 pixel() : SV_Target { return 1; }");
  succeed("hlsl2x link pair.hlsl:vertex:vertex pair.hlsl:pixel:pixel -o '{stage}.dxil' --pdb '{stage}.pdb'");
  EXPECT_THAT(readFile(path("pixel.dxil")), HasSubstr("pixel.pdb"));
  EXPECT_TRUE(fileExists(path("vertex.pdb")));
}

TEST_F(Pdb, OfEachPermutationInAManifestHasItsOwnName) {
  write("debug.json", R"({"version": 1, "targets": ["dxil", "spirv"], "pdb": "symbols/",
                          "shaders": [{"source": "blur.hlsl", "permutations": "UNUSED={0,1}"}]})");
  succeed("hlsl2x build debug.json");
  const std::vector<std::string> names = listFiles(path("symbols"));
  EXPECT_EQ(names.size(), 2U);
  succeed("rm -r symbols && hlsl2x build debug.json");
  EXPECT_EQ(listFiles(path("symbols")), names);
}

}  // namespace
}  // namespace hlsl2x::test
