// References and rename across the workspace.
#include <gmock/gmock.h>

#include "tests/lsp/editor.h"

namespace hlsl2x::test {
namespace {

using namespace testing;
using Files = std::map<std::string, std::string>;

const std::string kInclude = "#include \"h.hlsli\"\n";

/// In `files`, each `@` stands for `name`, and must be renamed; nothing else may change. The cursor is at the first of
/// those in a.hlsl.
std::string renameMarked(const Files& files, const std::string& name, const std::string& newName) {
  const auto filled = [&](const std::string& word) {
    Files result = files;
    for (auto& [file, text] : result)
      for (size_t at = 0; (at = text.find('@', at)) != std::string::npos;) text.replace(at, 1, word);
    return result;
  };
  Editor editor(filled(name));
  editor.open("a.hlsl");
  const std::string& text = files.at("a.hlsl");
  const std::string refusal = editor.rename("a.hlsl", text.substr(0, text.find('@')) + "|", newName);
  EXPECT_EQ(editor.texts, filled(refusal.empty() ? newName : name));
  return refusal;
}

TEST(References, SpanShadersAndLeaveOutNamesakes) {
  Editor editor(
      {{"h.hlsli", "struct S { float gain; };\nstatic float gain;\n"},
       {"a.hlsl", kInclude + "float f(S s) { return gain + s.gain; }"},
       {"b.hlsl", kInclude + "float f(float gain) { return gain; }\n#if FAST\nfloat g() { return gain; }\n#endif\n"},
       {"c.hlsl", "static float gain;"}});
  editor.open("a.hlsl");
  EXPECT_THAT(editor.describe(editor.ask("references", "a.hlsl", "return |gain")),
              ElementsAre("a.hlsl:2:gain", "b.hlsl:4:gain", "h.hlsli:2:gain"));
  const json::Object withoutDeclaration{{"context", json::Object{{"includeDeclaration", false}}}};
  EXPECT_THAT(editor.describe(editor.ask("references", "a.hlsl", "s.|gain", withoutDeclaration)),
              ElementsAre("a.hlsl:2:gain"));
}

TEST(Rename, ReachesOtherShadersMacrosAndSkippedBranches) {
  EXPECT_EQ(renameMarked(
                {{"h.hlsli",
                  "#ifndef H\n#define H\nstruct S { float @; };\n#define GET(s) s.@\n#define ID(gain) gain\n#endif\n"},
                 {"a.hlsl", kInclude + "float f(S s) { float gain = s.@; return ID(gain) + GET(s); } // gain\n"},
                 {"b.hlsl", kInclude + kInclude +
                                "#define MODE 1\n#ifdef EXTRA\nstatic S extra;\n#endif\nfloat f(S s) {\n"
                                "#if MODE == 1\nreturn 0;\n#elif MODE == 2\nreturn s.@;\n#else\n"
                                "#ifdef EXTRA\nreturn extra.@;\n#endif\n#endif\n#if 0\ns.gain\n#endif\n}\n"},
                 {"c.hlsl", "struct S { float gain; };"}},
                "gain", "amplification"),
            "");
}

TEST(Rename, JoinsDeclarationsThatOneUseCanMean) {
  EXPECT_EQ(renameMarked({{"h.hlsli", "float f() { return @; }"},
                          {"a.hlsl", "static float @;\n" + kInclude},
                          {"b.hlsl", "static int @;\n" + kInclude}},
                         "gain", "g"),
            "");
  EXPECT_EQ(renameMarked({{"a.hlsl",
                           "float f() {\n#ifndef A\nfloat @ = 1;\n#else\nfloat @ = 2;\n#endif\nreturn @; }\n"
                           "float g() {\n#if A\nreturn gain;\n#endif\nreturn 0; }"}},
                         "gain", "level"),
            "");
}

TEST(Rename, TakesAMacroWhereverItIsSpelled) {
  EXPECT_EQ(renameMarked({{"h.hlsli", "#ifdef @\nstatic int a = @;\n#endif\n"},
                          {"a.hlsl", "#define @ 1\n" + kInclude + "#undef @\n"},
                          {"b.hlsl", "#if X\n#define @ 2\n#endif\n" + kInclude}},
                         "FAST", "QUICK"),
            "");
}

TEST(Rename, RefusesANameThatWouldChangeTheMeaning) {
  const Files files = {{"h.hlsli", "static float @;\n#define SCALE(k) (k * @)\n"},
                       {"a.hlsl", kInclude + "float f() { return @ + SCALE(2); }"},
                       {"b.hlsl", kInclude + "float f(float inner) { return @ * inner; }"},
                       {"c.hlsl", kInclude + "static float other;\n"},
                       {"d.hlsl", "#define MACRO 1\n" + kInclude}};
  for (const char* name : {"inner", "other", "MACRO", "k", "float4", "return", "2x", "a b", ""})
    EXPECT_NE(renameMarked(files, "gain", name), "") << name;
}

TEST(Rename, RefusesWhatItCannotDoWhole) {
  const auto refusal = [](Files files) {
    files.try_emplace("h.hlsli", "float @() { return 1; }\n");
    files.try_emplace("a.hlsl", kInclude + "static float a = @();\n");
    return renameMarked(files, "gain", "level");
  };
  EXPECT_EQ(refusal({}), "");
  EXPECT_THAT(refusal({{"b.hlsl", kInclude + "#define JOIN(a, b) a##b\nstatic float b = JOIN(ga, in)() + gain();"}}),
              HasSubstr("macro"));
  EXPECT_THAT(refusal({{"b.hlsl", kInclude + "#define UNUSED gain()\n"}}), HasSubstr("b.hlsl:2"));
  EXPECT_THAT(refusal({{"b.hlsl", kInclude + "// caf\xE9\nstatic float b = gain();"}}), HasSubstr("UTF-8"));
  EXPECT_THAT(refusal({{"shadertoolsconfig.json", R"({"hlsl.entryPoint": "gain"})"}}),
              HasSubstr("shadertoolsconfig.json"));
  EXPECT_THAT(
      refusal({{"h.hlsli", "#include \"s.h\"\n"}, {"s.h", "#ifdef __cplusplus\n#endif\nfloat @() { return 1; }"}}),
      HasSubstr("C++"));
  EXPECT_THAT(renameMarked({{"h.hlsli", "#define TWICE (gain * 2)\n"},
                            {"a.hlsl", kInclude + "float f(float @) { return TWICE; }"}},
                           "gain", "level"),
              HasSubstr("TWICE"));
  EXPECT_THAT(renameMarked({{"a.hlsl", "static float a = @(1.0);"}}, "saturate", "level"), HasSubstr("cannot rename"));
}

TEST(Rename, SeesTheDiskAsItIsNowAndGivesVersions) {
  Editor editor({{"h.hlsli", "static float gain;"}, {"a.hlsl", kInclude + "static float a = gain;"}}, "{}",
                R"({"workspace": {"workspaceEdit": {"documentChanges": true}}})");
  editor.open("a.hlsl");
  EXPECT_EQ(editor.textIn("a.hlsl", editor.ask("prepareRename", "a.hlsl", "ga|in")), "gain");
  editor.folder.write("h.hlsli", "\nstatic float gain;");
  editor.folder.write("b.hlsl", kInclude + "static float b = gain;");
  const json::Value changes =
      at(editor.ask("rename", "a.hlsl", "ga|in", json::Object{{"newName", "level"}}), "documentChanges");
  EXPECT_THAT(textsAt(changes, "textDocument.uri"),
              ElementsAre(editor.uriOf("a.hlsl"), editor.uriOf("b.hlsl"), editor.uriOf("h.hlsli")));
  EXPECT_NE(at(changes, "0.textDocument.version"), nullptr);
  EXPECT_EQ(at(changes, "2.textDocument.version"), nullptr);
  EXPECT_EQ(at(changes, "2.edits.0.range.start.line"), 1);
}

}  // namespace
}  // namespace hlsl2x::test
