#include <gmock/gmock.h>

#include "tests/pipeline/project.h"
#include "tests/support/tools.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The error in a manifest, as "line:column message".
std::string refusal(const std::string& manifest) {
  Project project;
  project.write("shaders.json", manifest);
  project.build();
  if (project.last.status != Status::ShaderError || project.has("out")) return "accepted";
  const Diagnostic& error = project.last.diagnostics.at(0);
  return std::to_string(error.place.line) + ":" + std::to_string(error.place.column) + " " + error.message;
}

std::string shaderRefusal(const std::string& members) {
  return refusal("{\"version\": 1, \"targets\": [\"msl\"], \"shaders\": [{\"source\": \"b.hlsl\",\n" + members + "}]}");
}

TEST(Manifest, NamesThePlaceOfEachMistake) {
  EXPECT_EQ(shaderRefusal(R"("entrys": [])"), "2:1 unknown key 'entrys'; did you mean 'entries'?");
  EXPECT_EQ(shaderRefusal(R"("define": "A")"), "2:1 unknown key 'define'; it belongs in \"options\"");
  EXPECT_EQ(shaderRefusal(R"("options": [1])"), "2:12 'options' must be an object, not a list");
  EXPECT_EQ(shaderRefusal(R"("options": {"flipy": true})"), "2:13 unknown option 'flipy'; did you mean 'flip-y'?");
  EXPECT_THAT(shaderRefusal(R"("targets": ["cuda"])"), HasSubstr("2:13 'cuda' is not a value of 'target'"));
  EXPECT_THAT(shaderRefusal(R"("permutations": ["A=0,1"])"), HasSubstr("2:18 a permutation is a macro and its values"));
  EXPECT_THAT(shaderRefusal(R"("permutations": "A={0,1}", "exclude": {"A": 2})"), HasSubstr("2:45 'A' is never 2"));
  EXPECT_THAT(shaderRefusal(R"("output": "{nmae}")"), HasSubstr("2:11 unknown placeholder {nmae}"));
  EXPECT_THAT(shaderRefusal(R"("permutations": "A={0,1}", "output": "x")"), HasSubstr("two compiles would write 'x'"));
  EXPECT_THAT(shaderRefusal(R"("output": "{name}.hlsl")"), HasSubstr("would replace a source"));
  EXPECT_EQ(shaderRefusal(R"("source": "c.hlsl")"), "2:1 the key 'source' is given twice");
  EXPECT_THAT(shaderRefusal(R"("entries": ["a" "b"])"), HasSubstr("2:17 invalid JSON"));
  EXPECT_THAT(refusal(R"({"version": 2, "novelty": 1})"), HasSubstr("1:13 this hlsl2x reads only version 1"));
  EXPECT_THAT(refusal(R"({"version": 1, "targets": "msl", "shaders": [{"source": "*.fx"}]})"),
              HasSubstr("1:57 no file matches '*.fx'"));
  for (const char* broken : {"", "{", "[]", "{\"version\": 1,", "{\"version\": 1, \"shaders\": []} x", "\"\\q\""})
    EXPECT_NE(refusal(broken), "accepted") << broken;
}

TEST(Manifest, NamesWhatIsNotJson) {
  EXPECT_EQ(refusal("// none\n"), "1:1 the manifest is empty");
  EXPECT_EQ(shaderRefusal("/* none"), "2:1 this comment is not closed");
  EXPECT_THAT(shaderRefusal("/* a\nb */ \"entrys\": 1"), HasSubstr("3:6 unknown key"));
  EXPECT_THAT(shaderRefusal("\"output\": \u201Ca\u201D"), HasSubstr("2:11 invalid JSON: a string needs plain"));
  EXPECT_THAT(shaderRefusal(R"("output": "out\a.metal")"), HasSubstr("2:11 invalid JSON: in a string, write a back"));
  EXPECT_THAT(shaderRefusal(R"("output": "a\u0000b")"), HasSubstr("may not hold a NUL"));
  EXPECT_THAT(shaderRefusal("\"output\": \"caf\xE9\""), HasSubstr("UTF-8"));
  EXPECT_THAT(refusal(std::string("{\0}\0", 4)), HasSubstr("needs a byte-order mark"));
}

TEST(Manifest, TakesCommentsAndLeavesOutNulls) {
  Project project;
  project.setShaders(R"({"source": ['b.hlsl', null],  # only this one
                         "header": null, "output": "out/null"})");
  ASSERT_EQ(project.build(), "1 0 0 1") << project.messages();
  EXPECT_THAT(listFiles(project.path("out")), ElementsAre("null"));
}

TEST(Manifest, TakesASchemaAndSlashedCommentsButNotInStrings) {
  NOT_ON_WINDOWS("a quotation mark in a path");
  Project project;
  project.write("shaders.json", R"(// It's the "first" line.
      {"$schema": "file:///a/*b.json", "version": 1.0// one
      , /* "targets": "msl", */ "targets":/**/"glsl", "shaders": [{"source": ./*b.hlsl, "embed": false/**/,
      "output": "out//#\"/*{name}"}]} // The last has no line end.)");
  ASSERT_EQ(project.build(), "1 0 0 1") << project.messages();
  EXPECT_THAT(listFiles(project.path("out")), ElementsAre("#\"/*b"));
}

TEST(Manifest, RefusesWindowsPathsThatItCannotFollow) {
  EXPECT_THAT(shaderRefusal(R"("output": "out\blur.metal")"), HasSubstr(R"(2:11 in JSON, \b is a control character)"));
  EXPECT_THAT(shaderRefusal(R"("options": {"include": "a\tools"})"), HasSubstr(R"(\t is a control character)"));
  if (kOnWindows) return;
  EXPECT_THAT(shaderRefusal(R"("header": "C:\\out\\a.h")"), HasSubstr("starts at a Windows drive"));
  EXPECT_THAT(shaderRefusal(R"("output": "\\\\builds\\out\\a")"), HasSubstr("starts at a Windows server"));
}

TEST(Manifest, TakesEveryEscapeAndBackslashesBetweenFolders) {
  NOT_ON_WINDOWS("a quotation mark in a path");
  Project project;
  project.setShaders(R"({"source" : "b.hlsl", "output"
                         : "out\\\u00e9\ud83d\ude00\/\"{name}\".glsl",},)");
  ASSERT_EQ(project.build(), "1 0 0 1") << project.messages();
  EXPECT_THAT(listFiles(project.path("out")), ElementsAre("\u00E9\U0001F600/\"b\".glsl"));
}

TEST(Manifest, NeverWritesOverItselfOrAnInclude) {
  Project project;
  for (const std::string key : {R"("reflection": "shaders.json")", R"("header": "lib/tint.hlsli")"}) {
    project.setShaders(R"({"source": "a.hlsl", )" + key + "}");
    EXPECT_EQ(project.build(), "0 0 1 0");
    EXPECT_THAT(project.messages(), HasSubstr("it is also an input"));
  }
}

TEST(Manifest, RefusesWhatIsPastItsLimits) {
  std::string axes = "\"A={0,1}\"";
  for (int axis = 0; axis < 70; ++axis) axes += ", \"A" + std::to_string(axis) + "={0,1}\"";
  EXPECT_THAT(shaderRefusal("\"permutations\": [" + axes + "]"), HasSubstr("limit of 1000000 compiles"));
  EXPECT_THAT(refusal(std::string(100000, '[')), HasSubstr("limit of 16"));
  std::string pattern;
  for (int choice = 0; choice < 9; ++choice) pattern += "{a,b}";
  EXPECT_THAT(refusal(R"({"version": 1, "targets": "msl", "shaders": [{"source": ")" + pattern + "\"}]}"),
              HasSubstr("the limit is 256"));
}

TEST(Manifest, ExpandsEntriesPermutationsAndTargets) {
  Project project;
  project.write("c.hlsl", "#ifndef B\n#define B 7\n#endif\nfloat4 one() : SV_Target { return A + B; }\n");
  project.setShaders(R"({"source": "c.hlsl", "entries": [{"entry": "one", "profile": "ps_6_0"}],
      "targets": ["msl", {"target": "essl", "glsl-version": 300}],
      "permutations": ["A={1, 2}", "B={-,30}"], "exclude": [{"A": 1, "B": [30]}]})");
  ASSERT_EQ(project.build(), "6 0 0 6") << project.messages();
  EXPECT_THAT(listFiles(project.path("out"), ".essl"),
              ElementsAre("c.one.A_1.essl", "c.one.A_2.B_30.essl", "c.one.A_2.essl"));
  EXPECT_THAT(project.read("out/c.one.A_2.B_30.essl"), AllOf(HasSubstr("#version 300 es"), HasSubstr("32")));
  EXPECT_THAT(project.read("out/c.one.A_2.metal"), HasSubstr("9"));
}

TEST(Manifest, MatchesPatternsAtAnyDepth) {
  Project project;
  for (const char* name : {"src/x.hlsl", "src/p q/\xC3\xA9/y.hlsl", "src/.hidden/z.hlsl", "src/w.hlsli", "src/v.fx"})
    project.write(name, project.read("b.hlsl"));
  project.setShaders(R"({"source": "src/**/*.{hlsl,fx}", "reflection": "json/{name}.json", "header": "h/{name}.h"})");
  ASSERT_EQ(project.build(), "3 0 0 9") << project.messages();
  EXPECT_THAT(listFiles(project.path("out")), ElementsAre("p q/\xC3\xA9/y.glsl", "v.glsl", "x.glsl"));
  EXPECT_THAT(project.read("h/x.h"), HasSubstr("namespace x"));
}

TEST(Manifest, IsReadAsPeopleSaveIt) {
  const std::string text =
      "{\r\n\t\"version\":1,\r\n\t\"targets\":\t\"glsl\",\r\n\t\"shaders\":[{\"source\":\"b.hlsl\"}]\r\n}";
  std::string utf16 = "\xFF\xFE";
  for (const char c : text) utf16 += {c, '\0'};
  for (const std::string& bytes : {"\xEF\xBB\xBF" + text, utf16}) {
    Project project;
    project.write("shaders.json", bytes);
    EXPECT_EQ(project.build(), "1 0 0 1") << project.messages();
  }
}

}  // namespace
}  // namespace hlsl2x::test
