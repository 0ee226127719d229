#include <map>

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>

#include "tests/pipeline/project.h"

namespace hlsl2x::test {
namespace {

namespace fs = llvm::sys::fs;
using testing::HasSubstr;

constexpr const char* kPermuted = R"({"source": "a.hlsl", "permutations": ["A={0,1,2,3,4}", "B={0,1,2,3}"]})";

std::map<std::string, std::string> outputsOf(const Project& project) {
  std::map<std::string, std::string> outputs;
  for (const std::string& name : listFiles(project.path("out"))) outputs[name] = project.read("out/" + name);
  return outputs;
}

fs::UniqueID identityOf(const std::string& path) {
  fs::UniqueID identity{};
  EXPECT_FALSE(fs::getUniqueID(path, identity));
  return identity;
}

class Incremental : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(project.build(), "2 0 0 2") << project.messages(); }

  Project project;
};

TEST_F(Incremental, LeavesEverythingAloneWhenNothingChanged) { EXPECT_EQ(project.build(), "0 2 0 0"); }

TEST_F(Incremental, RebuildsOnlyWhatAHeaderAffects) {
  project.write("lib/tint.hlsli", "static const float tint = 22;\n");
  EXPECT_EQ(project.build(), "1 1 0 1");
  EXPECT_THAT(project.read("out/a.glsl"), HasSubstr("22"));
}

TEST_F(Incremental, KeepsAnOutputThatAnEditDoesNotChange) {
  const fs::UniqueID before = identityOf(project.path("out/a.glsl"));
  project.write("lib/tint.hlsli", "static const float tint =    11;\n");
  EXPECT_EQ(project.build(), "1 1 0 0");
  EXPECT_EQ(identityOf(project.path("out/a.glsl")), before);
}

TEST_F(Incremental, NoticesAnIncludeThatNowResolvesElsewhere) {
  project.write("tint.hlsli", "static const float tint = 33;\n");
  EXPECT_EQ(project.build(), "1 1 0 1");
  EXPECT_THAT(project.read("out/a.glsl"), HasSubstr("33"));
  ASSERT_FALSE(fs::remove(project.path("tint.hlsli")));
  EXPECT_EQ(project.build(), "1 1 0 1");
  EXPECT_THAT(project.read("out/a.glsl"), HasSubstr("11"));
}

TEST_F(Incremental, NoticesThatForAnIncludeInAnotherLetterCaseToo) {
  project.write("a.hlsl", "#include \"TINT.hlsli\"\nfloat4 main() : SV_Target { return tint; }\n");
  EXPECT_EQ(project.build(), "1 1 0 0");
  project.write("Tint.hlsli", "static const float tint = 44;\n");
  EXPECT_EQ(project.build(), "1 1 0 1");
  EXPECT_THAT(project.read("out/a.glsl"), HasSubstr("44"));
}

TEST_F(Incremental, NoticesAnOption) {
  project.setShaders(R"({"source": "*.hlsl", "options": {"glsl-version": 330}})");
  EXPECT_EQ(project.build(), "2 0 0 2");
}

TEST_F(Incremental, RestoresAnOutputThatWasEditedOrRemoved) {
  const auto good = outputsOf(project);
  project.write("out/a.glsl", std::string(good.at("a.glsl").size(), 'x'));
  ASSERT_FALSE(fs::remove(project.path("out/b.glsl")));
  EXPECT_EQ(project.build(), "0 2 0 2");
  EXPECT_EQ(outputsOf(project), good);
}

TEST_F(Incremental, TakesACorruptCacheEntryAsAMiss) {
  const auto good = outputsOf(project);
  using Damage = std::string (*)(std::string);
  for (const Damage damage :
       {+[](std::string) { return std::string(); }, +[](std::string s) { return s.substr(0, s.size() / 2); },
        +[](std::string s) { return s.empty() ? s : s.replace(s.size() - 5, 1, "#"); }}) {
    for (const std::string& name : listFiles(project.path(".hlsl2x-cache")))
      project.write(".hlsl2x-cache/" + name, damage(project.read(".hlsl2x-cache/" + name)));
    EXPECT_EQ(project.build(), "2 0 0 0");
    EXPECT_EQ(outputsOf(project), good);
  }
}

TEST_F(Incremental, KeepsTheEarlierOutputOfABrokenShaderAndBuildsTheRest) {
  const std::string good = project.read("out/a.glsl");
  project.write("lib/tint.hlsli", "static const float tint = ;\n");
  project.write("b.hlsl", "float4 main() : SV_Target { return 0.75; }\n");
  EXPECT_EQ(project.build(), "1 0 1 1");
  EXPECT_EQ(project.last.status, Status::ShaderError);
  EXPECT_EQ(project.read("out/a.glsl"), good);
  EXPECT_EQ(project.build(), "0 1 1 0");
}

TEST_F(Incremental, RepeatsAWarningFromTheCache) {
  project.write("b.hlsl", "float2 main(float4 v : V) : SV_Target { return v; }\n");
  project.build();
  const std::string first = project.messages();
  EXPECT_THAT(first, HasSubstr(project.path("b.hlsl:1:48: warning")));
  EXPECT_EQ(project.build(), "0 2 0 0");
  EXPECT_EQ(project.messages(), first);
}

TEST_F(Incremental, TellsAnErrorThatPermutationsShareOnce) {
  project.setShaders(kPermuted);
  project.write("lib/tint.hlsli", "static const float tint = A +\n#if B == 3\nmissing +\n#endif\n1;\n");
  EXPECT_EQ(project.build(), "15 0 5 15");
  ASSERT_EQ(project.last.diagnostics.size(), 1U);
  EXPECT_THAT(project.messages(), HasSubstr("in a.hlsl (A=0, B=3) for glsl, and in 4 other compiles"));
}

TEST_F(Incremental, KeepsTheCacheWithinItsBound) {
  project.setShaders(kPermuted);
  project.options.cacheBytes = 2000;
  EXPECT_EQ(project.build(), "20 0 0 20");
  size_t bytes = 0;
  for (const std::string& name : listFiles(project.path(".hlsl2x-cache")))
    bytes += project.read(".hlsl2x-cache/" + name).size();
  EXPECT_GT(bytes, 0U);
  EXPECT_LE(bytes, 2000U);
}

TEST_F(Incremental, DropsTheEntriesThatWereUsedLeastRecently) {
  // Both are old, and the one that is about to be used is the older.
  const char* age = "cat * | wc -c; a=$(grep -l a.hlsl *); touch -d '2 days ago' *; touch -d '3 days ago' $a";
  const size_t bytes = std::stoul(runProgram({"sh", "-c", age}, project.path(".hlsl2x-cache")).output);
  project.write("c.hlsl", project.read("b.hlsl"));
  project.setShaders(R"({"source": ["a.hlsl", "c.hlsl"]})");
  project.options.cacheBytes = bytes;
  EXPECT_EQ(project.build(), "1 1 0 1");
  EXPECT_EQ(project.build(), "0 2 0 0");
}

TEST_F(Incremental, BuildsWithoutACacheThatCannotBeWritten) {
  project.options.cacheFolder = project.path("a.hlsl/cache");
  EXPECT_EQ(project.build(), "2 0 0 0");
  ASSERT_EQ(project.last.diagnostics.size(), 1U);
  EXPECT_THAT(project.messages(), HasSubstr("warning: cannot add to the cache"));
}

// The slower of two builds, which read the old header, writes its outputs after the faster one has written the new.
TEST_F(Incremental, LeavesNothingStaleWhenTwoBuildsOverlap) {
  project.setShaders(kPermuted);
  BuildOptions slower = project.options;
  slower.threads = 1;
  bool overtaken = false;
  slower.progress = [&](size_t, size_t) {
    if (std::exchange(overtaken, true)) return;
    project.write("lib/tint.hlsli", "static const float tint = 55;\n");
    project.build();
  };
  EXPECT_EQ(build(slower).status, Status::Success);
  for (int a = 0; a < 5; ++a) EXPECT_THAT(project.read("out/a.A_" + std::to_string(a) + ".B_3.glsl"), HasSubstr("55"));
  EXPECT_EQ(project.build(), "0 20 0 0");
}

TEST_F(Incremental, WatchesHeadersNewFilesAndTheManifest) {
  const std::vector<std::function<void()>> edits = {
      [&] { project.write("lib/tint.hlsli", "#include \"more.hlsli\"\n"); },
      [&] { project.write("lib/more.hlsli", "static const float tint = 66;\n"); },
      [&] { project.write("c.hlsl", project.read("b.hlsl")); },
      [&] { project.write("shaders.json", "{"); },
      [&] { project.setShaders(R"({"source": "c.hlsl"})"); },
  };
  std::vector<std::string> builds;
  size_t looks = 0;
  const auto editAfter = [&](const BuildSummary& summary) {
    if (builds.size() < edits.size()) edits[builds.size()]();
    builds.push_back(Project::counts(summary));
  };
  watch(project.options, editAfter, [&] { return ++looks <= edits.size() + 1; });
  EXPECT_THAT(builds, testing::ElementsAre("0 2 0 0", "0 1 1 0", "1 1 0 1", "1 2 0 1", "0 0 0 0", "0 1 0 0"));
}

TEST(Watch, TriesAFailedWriteAgainAndTellsOnlyWhatChanges) {
  Project project;
  project.write("out", "a file in the folder's way");
  std::vector<std::string> builds;
  // Each look takes a tenth of a second or more, so the write has failed a second time by the fifteenth.
  size_t looks = 0;
  const auto keepWatching = [&] {
    if (++looks == 15) EXPECT_FALSE(fs::remove(project.path("out")));
    return builds.size() < 2 && looks < 200;
  };
  watch(
      project.options, [&](const BuildSummary& summary) { builds.push_back(Project::counts(summary)); }, keepWatching);
  EXPECT_THAT(builds, testing::ElementsAre("0 0 2 0", "0 2 0 2"));
}

TEST(GeneratedManifest, TakesSourcesFromAnotherFolderAndListsTheInputsThatItLeaves) {
  const TemporaryFolder folder;
  folder.write("made/shaders.json", R"({"version": 1, "targets": "spirv", "shaders": [{"source": "a.hlsl"}]})");
  folder.write("source/a.hlsl", "#include \"lib/../used.hlsli\"\nfloat4 main() : SV_Target { return kOne; }");
  folder.write("source/used.hlsli", "static const float kOne = 1;");
  folder.write("source/lib/spare.hlsli", "");
  const std::string spare = folder.path("source/lib/spare.hlsli");
  folder.write("offered", folder.path("source/used.hlsli") + "\r\n" + spare + "\r\n");
  const BuildOptions options{.manifest = folder.path("made/shaders.json"),
                             .sourceFolder = folder.path("source"),
                             .offeredInputs = folder.path("offered"),
                             .unusedInputs = folder.path("unused")};
  for (const size_t cached : {0, 1}) {
    const BuildSummary summary = build(options);
    EXPECT_EQ(formatDiagnostics(summary.diagnostics), "");
    EXPECT_EQ(summary.cached, cached);
    EXPECT_EQ(readFile(folder.path("unused")), spare + "\n");
  }
  EXPECT_NE(readFile(folder.path("made/out/a.spv")), "");
}

TEST(Reproducible, WhateverTheFolderThreadsOrShards) {
  const std::string shaders = R"({"source": "a.hlsl", "permutations": "A={0,1,2,3,4,5}",
      "targets": ["spirv", "msl", "dxil"], "options": {"debug": true, "line-directives": true}})";
  Project whole, sharded;
  whole.setShaders(shaders);
  whole.options.threads = 1;
  ASSERT_EQ(whole.build(), "18 0 0 18") << whole.messages();

  sharded.setShaders(shaders);
  sharded.options.threads = 4;
  sharded.options.shards = 3;
  size_t compiled = 0;
  for (sharded.options.shard = 1; sharded.options.shard <= 3; ++sharded.options.shard) {
    sharded.build();
    EXPECT_EQ(sharded.last.cached, 0U);
    EXPECT_LT(sharded.last.compiled, 18U);
    compiled += sharded.last.compiled;
  }
  EXPECT_EQ(compiled, 18U);
  sharded.build();
  EXPECT_THAT(sharded.messages(), HasSubstr("the shard must be from 1"));
  EXPECT_EQ(outputsOf(sharded), outputsOf(whole));
}

}  // namespace
}  // namespace hlsl2x::test
