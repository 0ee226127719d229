// Each feature once, through the protocol. tests/editor has the cases of the analysis itself.
#include <gmock/gmock.h>

#include "tests/lsp/editor.h"
#include "tools/hlsl2x/lsp/kinds.h"

namespace hlsl2x::test {
namespace {

using namespace testing;

constexpr const char* kHeader = R"(// One lamp.
struct Light {
  float3 colour;
  float power;
};
float3 shade(Light light, float cosine) { return light.colour * cosine; }
)";

constexpr const char* kShader = R"(#include "lib/light.hlsli"
cbuffer Frame {
  float time;
  Light sun;
};
float4 main() : SV_Target {
#ifdef NIGHT
  return 0;
#endif
  return float4(shade(sun, time < 1 ? sun.power : 0), 1);
}
)";

struct Features : Test {
  Features() { EXPECT_THAT(editor.open("a.hlsl"), IsEmpty()); }

  Texts complete(const std::string& place, const std::string& trigger = "") {
    json::Object more;
    if (!trigger.empty()) more["context"] = json::Object{{"triggerKind", 2}, {"triggerCharacter", trigger}};
    return textsAt(at(editor.ask("completion", "a.hlsl", place, more), "items"), "label");
  }
  json::Object whole() {
    return json::Object{{"range", json::Object{{"start", editor.positionOf("a.hlsl", "|#include")},
                                               {"end", editor.positionOf("a.hlsl", "1);\n}|")}}}};
  }

  Editor editor{{{"a.hlsl", kShader}, {"lib/light.hlsli", kHeader}},
                "{}",
                R"({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}})"};
};

TEST_F(Features, DiagnosticsFollowEditsAndFixesMendThem) {
  EXPECT_THAT(editor.replace("a.hlsl", "sun.power", "sun.powr"),
              ElementsAre(AllOf(StartsWith("10: "), HasSubstr("powr"))));
  const json::Value actions = editor.ask("codeAction", "a.hlsl", "", whole());
  EXPECT_EQ(textAt(actions, "0.kind"), "quickfix");
  EXPECT_EQ(editor.textIn("a.hlsl", at(actions, "0.diagnostics.0.range")), "powr");
  editor.apply(at(actions, "0.edit"));
  EXPECT_EQ(editor.texts["a.hlsl"], kShader);
  editor.close("a.hlsl");
  editor.waitForNoDiagnostics("a.hlsl");
}

TEST_F(Features, Completion) {
  EXPECT_THAT(complete("sun.|power", "."), UnorderedElementsAre("colour", "power"));
  EXPECT_THAT(complete("float4(sha|de"), Contains("shade"));
  EXPECT_THAT(complete("lib/|light", "/"), ElementsAre("light.hlsli"));
  editor.replace("a.hlsl", ": SV_Target", ":SV_Target");
  EXPECT_THAT(complete(":|SV_Target", ":"), Contains("SV_Target"));
  EXPECT_THAT(complete("power :| 0", ":"), IsEmpty());
  EXPECT_THAT(complete("time <| 1", "<"), IsEmpty());
}

TEST_F(Features, CompletionSeesAnEditAtOnce) {
  editor.open("lib/light.hlsli");
  editor.replace("lib/light.hlsli", "float power;", "float power, range;");
  EXPECT_THAT(complete("sun.|power"), Contains("range"));
}

TEST_F(Features, SignatureHelp) {
  const json::Value help = editor.ask("signatureHelp", "a.hlsl", "shade(sun, |");
  EXPECT_EQ(at(help, "activeParameter"), 1);
  const int64_t begin = at(help, "signatures.0.parameters.1.label.0").getAsInteger().value_or(0);
  EXPECT_THAT(textAt(help, "signatures.0.label").substr(begin), StartsWith("float cosine"));
}

TEST_F(Features, HoverDefinitionAndLinks) {
  const json::Value hover = editor.ask("hover", "a.hlsl", "Li|ght sun");
  EXPECT_THAT(textAt(hover, "contents.value"), HasSubstr("One lamp."));
  EXPECT_EQ(editor.textIn("a.hlsl", at(hover, "range")), "Light");
  EXPECT_THAT(editor.describe(editor.ask("definition", "a.hlsl", "sha|de")), ElementsAre("lib/light.hlsli:6:shade"));
  EXPECT_THAT(textsAt(editor.ask("documentLink", "a.hlsl"), "target"), ElementsAre(editor.uriOf("lib/light.hlsli")));
  EXPECT_EQ(editor.textIn("a.hlsl", at(editor.ask("documentHighlight", "a.hlsl", "s|un;"), "2.range")), "sun");
}

TEST_F(Features, SymbolsFoldsAndHints) {
  const json::Value symbols = editor.ask("documentSymbol", "a.hlsl");
  EXPECT_THAT(textsAt(symbols, "name"), ElementsAre("Frame", "main"));
  EXPECT_THAT(textsAt(at(symbols, "0.children"), "name"), ElementsAre("time", "sun"));
  EXPECT_EQ(at(editor.ask("foldingRange", "a.hlsl"), "0.startLine"), 1);
  const json::Value hints = editor.ask("inlayHint", "a.hlsl", "", whole());
  EXPECT_EQ(at(hints, "1.position.line"), 3);
  EXPECT_THAT(textAt(hints, "1.label"), HasSubstr("16"));
}

TEST_F(Features, SemanticTokensShowSkippedLinesAsComments) {
  std::vector<int> data;
  json::Path::Root root;
  ASSERT_TRUE(fromJSON(at(editor.ask("semanticTokens/full", "a.hlsl"), "data"), data, root));
  std::map<std::string, int> types;
  int line = 0, character = 0;
  for (size_t index = 0; index + 4 < data.size(); index += 5) {
    character = data[index + 1] + (data[index] == 0 ? character : 0);
    line += data[index];
    const json::Value range =
        json::Object{{"start", json::Object{{"line", line}, {"character", character}}},
                     {"end", json::Object{{"line", line}, {"character", character + data[index + 2]}}}};
    types[editor.textIn("a.hlsl", range)] = data[index + 3];
  }
  const auto typeOf = [&](const std::string& text) {
    return types.contains(text) ? lsp::kTokenTypes.at(types[text]).str() : "";
  };
  EXPECT_EQ(typeOf("Light"), "struct");
  EXPECT_EQ(typeOf("shade"), "function");
  EXPECT_EQ(typeOf("power"), "property");
  EXPECT_EQ(typeOf("  return 0;"), "comment");
}

TEST(InactiveRegions, AreSentToAnEditorThatDimsThem) {
  Editor editor({{"a.hlsl", kShader}, {"lib/light.hlsli", kHeader}}, R"({"shows": ["inactiveRegions"]})");
  editor.open("a.hlsl");
  EXPECT_THAT(editor.textIn("a.hlsl", at(editor.waitFor("hlsl2x/inactiveRegions", "a.hlsl"), "regions.0")),
              StartsWith("  return 0;"));
}

TEST(Unsaved, ADocumentWithoutAFileWorks) {
  Editor editor({{"lib/light.hlsli", kHeader}});
  EXPECT_THAT(editor.open("untitled:Untitled-1", kShader), IsEmpty());
  EXPECT_THAT(editor.describe(editor.ask("definition", "untitled:Untitled-1", "ti|me <")),
              ElementsAre("untitled:Untitled-1:3:time"));
}

}  // namespace
}  // namespace hlsl2x::test
