// Contexts, settings, targets and changes on the disk.
#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>

#include "tests/lsp/editor.h"

namespace hlsl2x::test {
namespace {

using namespace testing;

const std::string kMain = "float4 main() : SV_Target { return 0; }\n";
constexpr const char* kShowsAll = R"({"shows": ["status", "output"]})";

/// The document's next status, each choice as "name=value".
Texts choicesOf(Editor& editor, const std::string& name) {
  const json::Value choices = at(editor.waitFor("hlsl2x/status", name), "choices");
  Texts names = textsAt(choices, "name");
  for (size_t index = 0; index < names.size(); ++index) names[index] += "=" + textsAt(choices, "value")[index];
  return names;
}

std::string choose(Editor& editor, const std::string& name, const std::string& choice, const std::string& value) {
  return textAt(editor.execute("hlsl2x.choose", name, {choice, value}), "error.message");
}

TEST(Context, AHeaderIsReadInAShaderThatSuitsIt) {
  Editor editor({{"a_lacks.hlsl", "#include \"lib/outer.h\"\n" + kMain},
                 {"b_skips.hlsl", "#if 0\n#include \"lib/outer.h\"\n#endif\n" + kMain},
                 {"c_suits.hlsl", "static float gain;\n#include \"lib/outer.h\"\n" + kMain},
                 {"lib/outer.h", "#include \"inner.hlsl\"\n"},
                 {"lib/inner.hlsl", "float f() { return gain; }\n"}},
                kShowsAll);
  EXPECT_THAT(editor.open("lib/inner.hlsl"), IsEmpty());
  EXPECT_THAT(choicesOf(editor, "lib/inner.hlsl"), Contains("Included by=c_suits.hlsl"));
  EXPECT_THAT(editor.describe(editor.ask("definition", "lib/inner.hlsl", "ga|in")), ElementsAre("c_suits.hlsl:1:gain"));

  EXPECT_THAT(choose(editor, "lib/inner.hlsl", "Included by", "b_skips.hlsl"), HasSubstr("does not include"));
  EXPECT_EQ(choose(editor, "lib/inner.hlsl", "Included by", "a_lacks.hlsl"), "");
  editor.waitForDiagnostic("lib/inner.hlsl", "gain");
}

TEST(Context, TheShaderThatIsOpenComesFirstUntilItDropsTheHeader) {
  const std::string shader = "static float gain;\n#include \"h.hlsli\"\n" + kMain;
  Editor editor({{"a.hlsl", shader}, {"b.hlsl", shader}, {"h.hlsli", "float f() { return gain; }\n"}}, kShowsAll);
  editor.open("b.hlsl");
  editor.open("h.hlsli");
  EXPECT_THAT(choicesOf(editor, "h.hlsli"), Contains("Included by=b.hlsl"));
  editor.replace("b.hlsl", "#include \"h.hlsli\"", "");
  EXPECT_THAT(choicesOf(editor, "h.hlsli"), Contains("Included by=a.hlsl"));
}

TEST(Context, AHeaderFindsTheShaderThatComesToIncludeIt) {
  Editor editor({{"a.hlsl", "static float gain;\n" + kMain}, {"h.hlsli", "float f() { return gain; }\n"}});
  editor.open("a.hlsl");
  EXPECT_THAT(editor.open("h.hlsli"), SizeIs(1));
  editor.replace("a.hlsl", "gain;", "gain;\n#include \"h.hlsli\"");
  editor.waitForNoDiagnostics("h.hlsli");
}

TEST(Context, AnErrorInAHeaderShowsAtTheInclude) {
  Editor editor({{"a.hlsl", "\n#include \"h.hlsli\"\n" + kMain}, {"h.hlsli", "float f() { return 1; }\n"}});
  editor.open("a.hlsl");
  editor.open("h.hlsli");
  editor.replace("h.hlsli", "1", "one + two");
  EXPECT_THAT(editor.waitForDiagnostic("a.hlsl", "one"), ElementsAre(StartsWith("2: in h.hlsli: ")));
  editor.close("h.hlsli");
  editor.waitForNoDiagnostics("a.hlsl");
}

TEST(Context, AnIncludeInAnotherCaseReachesTheOpenDocument) {
  Editor editor({{"a.hlsl", "#include \"LIB\\common.hlsli\"\nstatic float b = gain;\n" + kMain},
                 {"lib/Common.hlsli", "static float gain;"}});
  EXPECT_THAT(editor.open("a.hlsl"), Not(Contains(HasSubstr("gain"))));
  editor.open("lib/Common.hlsli");
  editor.replace("lib/Common.hlsli", "gain", "volume");
  editor.waitForDiagnostic("a.hlsl", "gain");
}

TEST(BareFolder, FindsIncludesAndGoesOnPastAMissingOne) {
  Editor editor({{"game/a.hlsl",
                  "#include <core/near.hlsli>\n#include \"/Engine/Private/Far.ush\"\n#include "
                  "\"/Engine/Generated/Material.ush\"\n"
                  "#include \"Packages/com.x/Library/Unity.hlsl\"\nstatic float all = a + b + c + d;\n"},
                 {"game/include/core/near.hlsli", "#include \"second.h\"\nstatic float a;"},
                 {"other/include/core/near.hlsli", "#error too far\n"},
                 {"third/second.h", "static float b;"},
                 {"Engine/Shaders/Private/Far.ush", "static float c;"},
                 {"Engine/Shaders/Private/Material.ush", "#error not the generated one\n"},
                 {"cache/com.x@1.2/Library/Unity.hlsl", "static float d;"}});
  EXPECT_THAT(editor.open("game/a.hlsl"), ElementsAre(AllOf(StartsWith("3: "), HasSubstr("Material.ush"))));
  EXPECT_THAT(editor.describe(editor.ask("definition", "game/a.hlsl", "+ |d")),
              ElementsAre("cache/com.x@1.2/Library/Unity.hlsl:1:d"));
}

constexpr const char* kManifest =
    R"({"version": 1, "targets": ["spirv", "msl"], "options": {"include": ["../lib"], "define": "BASE"},
  "shaders": [{"source": "../*.hlsl", "entries": ["Vertex"]},
              {"source": "../*.hlsl", "entries": ["Pixel"], "permutations": ["SHADOWS={0,1}", "FOG={0,1}"],
               "exclude": {"SHADOWS": 0, "FOG": 1}}]})";
constexpr const char* kPermuted = R"(#include "h.hlsli"
float4 Vertex(float4 p : P) : SV_Position { return p * BASE; }
float4 Pixel(float4 p : P) : SV_Target {
#if FOG
  fog;
#endif
  return p * 2;
}
)";

struct Manifest : Test {
  Editor editor{{{"build/shaders.json", kManifest}, {"a.hlsl", kPermuted}, {"lib/h.hlsli", ""}}, kShowsAll};
};

TEST_F(Manifest, GivesOptionsAndPermutations) {
  EXPECT_THAT(editor.open("a.hlsl"), IsEmpty());
  EXPECT_THAT(choicesOf(editor, "a.hlsl"), ElementsAre("Entry point=Pixel", "SHADOWS=0", "FOG=0", "Main target=spirv"));
  EXPECT_EQ(choose(editor, "a.hlsl", "FOG", "1"), "");
  editor.waitForDiagnostic("a.hlsl", "fog");
  EXPECT_THAT(choicesOf(editor, "a.hlsl"), IsSupersetOf({"SHADOWS=1", "FOG=1"}));
  EXPECT_EQ(choose(editor, "a.hlsl", "SHADOWS", "0"), "");
  EXPECT_THAT(choicesOf(editor, "a.hlsl"), IsSupersetOf({"SHADOWS=0", "FOG=0"}));
  EXPECT_THAT(choose(editor, "a.hlsl", "FOG", "2"), HasSubstr("no choice"));
}

TEST_F(Manifest, WhatATargetLacksIsMarkedWithItAndFollowsEdits) {
  editor.open("a.hlsl");
  editor.replace("a.hlsl", "return p * BASE;", "double d = p.x; return float(d * d);");
  EXPECT_THAT(editor.waitForDiagnostic("a.hlsl", "double"), Each(AllOf(StartsWith("2: "), HasSubstr("[msl]"))));
  EXPECT_THAT(editor.replace("a.hlsl", "float4 Vertex", "\nfloat4 Vertex"), Contains(StartsWith("3: ")));
  editor.replace("a.hlsl", "double", "float");
  editor.waitForNoDiagnostics("a.hlsl");
}

TEST_F(Manifest, AMistakeIsShownInItAndItsLastSoundVersionStands) {
  editor.open("a.hlsl");
  editor.folder.write("build/shaders.json", "\n" + std::string(kManifest).replace(2, 7, "versio"));
  EXPECT_THAT(editor.waitForDiagnostic("build/shaders.json", "version"), ElementsAre(StartsWith("2: ")));
  EXPECT_THAT(editor.replace("a.hlsl", "* 2", "* 3"), IsEmpty());
  editor.folder.write("build/shaders.json", kManifest);
  editor.waitForNoDiagnostics("build/shaders.json");
}

TEST_F(Manifest, AnOutputIsKeptCurrent) {
  const auto next = [&] { return textAt(editor.waitFor("hlsl2x/output", "a.hlsl"), "text"); };
  editor.open("a.hlsl");
  editor.execute("hlsl2x.watchOutput", "a.hlsl", {"msl"});
  EXPECT_THAT(next(), AllOf(HasSubstr("fragment"), HasSubstr("* 2")));
  editor.replace("a.hlsl", "* 2", "* 37");
  EXPECT_THAT(next(), HasSubstr("* 37"));
  editor.replace("a.hlsl", "* 37", "* wrong");
  EXPECT_THAT(next(), AllOf(StartsWith("// a.hlsl:7: error: "), HasSubstr("* 37")));

  editor.execute("hlsl2x.unwatchOutput", "a.hlsl", {"msl"});
  editor.replace("a.hlsl", "wrong", "2");
  for (const auto& [target, sign] :
       {std::pair("spirv", "OpEntryPoint Fragment"), {"dxil", "@dx.op."}, {"essl", "#version 310 es"}}) {
    editor.execute("hlsl2x.watchOutput", "a.hlsl", {target});
    EXPECT_THAT(next(), HasSubstr(sign));
  }
  EXPECT_THAT(textAt(editor.execute("hlsl2x.watchOutput", "a.hlsl", {"cobol"}), "error.message"),
              HasSubstr("no target 'cobol'"));
}

TEST(Settings, TheEditorMayNameManifestsAndTargets) {
  Editor editor(
      {{"other.json",
        R"({"version": 1, "targets": "glsl", "shaders": [{"source": "a.hlsl", "options": {"define": "A"}}]})"},
       {"a.hlsl", "static int a = A;\n" + kMain},
       {"b.hlsl", "float4 main(float x : X) : SV_Target { double d = x; return float(d * d); }"}},
      R"({"manifests": ["other.json"]})");
  EXPECT_THAT(editor.open("a.hlsl"), IsEmpty());
  EXPECT_THAT(editor.open("b.hlsl"), IsEmpty());
  editor.notify("workspace/didChangeConfiguration",
                parseJson(R"({"settings": {"hlsl2x": {"targets": ["msl", "spirv", "x"]}}})"));
  editor.waitForDiagnostic("b.hlsl", "[msl]");
}

TEST(Settings, ChoicesAreActionsWhereThereIsNoStatusItem) {
  Editor editor({{"build/shaders.json", kManifest}, {"a.hlsl", kPermuted}, {"lib/h.hlsli", ""}});
  editor.open("a.hlsl");
  const json::Value start = editor.positionOf("a.hlsl", "|#");
  const json::Value actions =
      editor.ask("codeAction", "a.hlsl", "", json::Object{{"range", json::Object{{"start", start}, {"end", start}}}});
  ASSERT_EQ(textAt(actions, "2.title"), "FOG: 1 (now 0)");
  editor.request("workspace/executeCommand", at(actions, "2.command"));
  editor.waitForDiagnostic("a.hlsl", "fog");
}

TEST(ToolConfig, FilesAreMergedUpToTheRoot) {
  Editor editor(
      {{"shadertoolsconfig.json", R"({"hlsl.preprocessorDefinitions": {"ABOVE": 1}})"},
       {"p/shadertoolsconfig.json", R"({"root": true, // A comment.
                     "hlsl.preprocessorDefinitions": {"A": 1, "B": true}, "hlsl.additionalIncludeDirectories": ["outer"],
                     "hlsl.virtualDirectoryMappings": {"/Engine": "..\\ue"}, "hlsl.additionalArguments": ["-enable-16bit-types"],
                     "hlsl.fileGroups": [{"files": ["a.*"], "hlsl.preprocessorDefinitions": {"GROUP": 1}},
                                         {"files": ["b.*"], "hlsl.preprocessorDefinitions": {"ABOVE": 1}}],
                     "hlsl.variants": [{"name": "Base", "inherits": "Debug", "hlsl.preprocessorDefinitions": {"BASE": 1}},
                                       {"name": "Debug", "inherits": "Base"}]})"},
       {"p/s/shadertoolsconfig.json", R"({"hlsl.preprocessorDefinitions": {"A": "2"}, "hlsl.languageVersion": "2018",
                     "hlsl.additionalIncludeDirectories": ["inner"], "hlsl.targetProfile": "wrong"})"},
       {"p/outer/h.hlsli", "#error the outer folder\n"},
       {"p/s/inner/h.hlsli", ""},
       {"ue/e.ush", "static float16_t e;"},
       {"p/s/a.hlsl",
        "#include \"h.hlsli\"\n#include \"/Engine/e.ush\"\n"
        "#if A != 2 || !B || !GROUP || defined(ABOVE) || __HLSL_VERSION != 2018\n#error macros\n#endif\n"
        "#if BASE\n#error inherited\n#endif\n"}});
  EXPECT_THAT(editor.open("p/s/a.hlsl"), IsEmpty());
  EXPECT_THAT(editor.waitForDiagnostic("p/s/shadertoolsconfig.json", "not a profile"), ElementsAre(StartsWith("2: ")));
  EXPECT_EQ(choose(editor, "p/s/a.hlsl", "Named variant", "Debug"), "");
  editor.waitForDiagnostic("p/s/a.hlsl", "inherited");
}

TEST(Disk, ChangesAreSeenWithOrWithoutTheEditorsWord) {
  Editor editor({{"a.hlsl", "#include \"new/h.hlsli\"\nstatic float b = s.gain;\n"}});
  EXPECT_THAT(editor.open("a.hlsl"), Contains(HasSubstr("h.hlsli")));
  editor.folder.write("new/h.hlsli", "struct S { float gain; }; static S s;");
  editor.waitForNoDiagnostics("a.hlsl");
  const auto members = [&] { return textsAt(at(editor.ask("completion", "a.hlsl", "s.|gain"), "items"), "label"); };
  EXPECT_THAT(members(), ElementsAre("gain"));

  editor.folder.write("new/h.hlsli", "struct S { float loss; }; static S s;");
  editor.notify(
      "workspace/didChangeWatchedFiles",
      json::Object{{"changes", json::Array{json::Object{{"uri", editor.uriOf("new/h.hlsli")}, {"type", 2}}}}});
  EXPECT_THAT(members(), ElementsAre("loss"));
  editor.waitForDiagnostic("a.hlsl", "gain");

  test::removeFolder(editor.folder.path("new"));
  editor.waitForDiagnostic("a.hlsl", "h.hlsli");
}

TEST(WorkspaceSymbols, ComeFromEveryFileAndBranch) {
  Editor editor({{"a.hlsl", R"(#define LIGHTS 4
namespace n { template <class LightType> struct LightList : Base { float3 lightAt[LIGHTS]; void light(int lightIndex) { int lightLocal; } }; }
#if A
[numthreads(1, 1, 1)] void lightA() {
#else
void lightB() {
#endif
  float lightInBody;
}
DECLARE(lightArgument)
cbuffer Lights : register(b0) { float lightOne, lightTwo = lightOne; }
StructuredBuffer<vector<Light, 2>> allLights : register(t0);
enum class LightKind : uint { LightSpot = LightNone, LightSun };
typedef float3 Lighting;
)"},
                 {"glsl.frag", "#version 450\nfloat lightGlsl;"}});
  const auto find = [&](const char* query) {
    return at(editor.request("workspace/symbol", json::Object{{"query", query}}), "result");
  };
  EXPECT_THAT(textsAt(find("light"), "name"),
              UnorderedElementsAre("LIGHTS", "LightList", "lightAt", "light", "lightA", "lightB", "Lights", "lightOne",
                                   "lightTwo", "allLights", "LightKind", "LightSpot", "LightSun", "Lighting"));
  EXPECT_EQ(textAt(find("light"), "0.containerName"), "LightList");
  EXPECT_THAT(editor.describe(json::Array{at(find("kind::sun"), "0.location")}), ElementsAre("a.hlsl:13:LightSun"));
}

}  // namespace
}  // namespace hlsl2x::test
