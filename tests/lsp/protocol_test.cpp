// The protocol itself: framing, positions, cancellation, and input that is wrong.
#include <random>

#include <gmock/gmock.h>
#include <llvm/Support/Process.h>

#include "support/platform/files.h"
#include "tests/lsp/editor.h"
#include "tests/support/tools.h"
#include "tools/hlsl2x/lsp/lane.h"
#include "tools/hlsl2x/lsp/positions.h"

namespace hlsl2x::test {
namespace {

using namespace testing;

std::string framed(const std::string& body) {
  return "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

std::string call(int id, const std::string& method, const std::string& params = "{}") {
  return framed(R"({"jsonrpc":"2.0","id":)" + std::to_string(id) + R"(,"method":")" + method + R"(","params":)" +
                params + "}");
}

std::string notice(const std::string& method, const std::string& params = "{}") {
  return framed(R"({"jsonrpc":"2.0","method":")" + method + R"(","params":)" + params + "}");
}

/// Each response as "id:code", where the code of a result is 0.
Texts responsesIn(std::string output) {
  Texts responses;
  for (const json::Value& message : takeMessages(output)) {
    if (at(message, "method") != nullptr) continue;
    responses.push_back(std::to_string(at(message, "id").getAsInteger().value_or(0)) + ":" +
                        std::to_string(at(message, "error.code").getAsInteger().value_or(0)));
  }
  EXPECT_EQ(output, "");
  return responses;
}

ProgramRun serve(const std::string& input) { return runProgram({commandFolder() + "/hlsl2x", "lsp"}, "", input); }

TEST(Program, FollowsTheLifeCycle) {
  const ProgramRun run =
      serve(call(1, "shutdown") + call(2, "initialize") + call(3, "initialize") + call(4, "nonsense") +
            call(5, "shutdown") + call(6, "workspace/symbol") + notice("exit"));
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(responsesIn(run.output),
              UnorderedElementsAre("1:-32002", "2:0", "3:-32600", "4:-32601", "5:0", "6:-32600"));
  EXPECT_EQ(serve(call(1, "initialize") + notice("exit")).status, 1);
  EXPECT_EQ(serve(call(1, "initialize") + "Content-Length: 99\r\n\r\n{").status, 1);
}

TEST(Program, OutlivesMalformedMessages) {
  const std::string malformed[] = {framed("{"),
                                   framed("[1]"),
                                   framed("{}"),
                                   framed(std::string(100000, '[')),
                                   framed(R"({"id":9,"result":null})"),
                                   "Content-Length: 3\r\n\r\n{\"longer\":\"than it says\"}",
                                   "Content-Length: 99999999999999999999\r\n\r\n",
                                   "Content-Length: 0\r\n\r\n",
                                   std::string("\0\xFF\r\n\r\n", 6),
                                   notice("textDocument/didOpen", R"({"textDocument":{"uri":7}})"),
                                   notice("textDocument/didChange", "[]"),
                                   notice("$/cancelRequest", "null")};
  std::string input = call(1, "initialize", R"({"rootUri":5,"capabilities":[]})");
  Texts expected;
  for (const std::string& each : malformed) {
    const int id = 100 + static_cast<int>(expected.size());
    input += each + call(id, "workspace/symbol", R"({"query":""})");
    expected.push_back(std::to_string(id) + ":0");
  }
  const ProgramRun run = serve(input + call(2, "textDocument/hover", "3") + call(3, "shutdown") + notice("exit"));
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(responsesIn(run.output),
              AllOf(IsSupersetOf(expected), IsSupersetOf({"0:-32700", "0:-32600", "2:-32602"})));
}

TEST(Program, TakesATextThatIsNotUtf8AndDoesNotIncludeItsOwnInput) {
  const std::string document = R"({"textDocument":{"uri":"untitled:a","version":1,"text":")"
                               "// caf\xE9\\n#include \\\"/dev/stdin\\\"\\nfloat x;\"}}";
  ProgramRun run = serve(call(1, "initialize") + notice("textDocument/didOpen", document) +
                         call(2, "textDocument/documentSymbol", document));
  EXPECT_THAT(run.output, HasSubstr(R"("name":"x")"));
}

TEST(Positions, CountUtf16Units) {
  const std::string text = "a\xC3\xA9\xF0\x9F\x98\x80z\r\n\xE9q\rr\n";
  lsp::Lines lines(text);
  const std::pair<uint32_t, lsp::Position> pairs[] = {{1, {0, 1}},  {3, {0, 2}},  {7, {0, 4}},  {8, {0, 5}},
                                                      {11, {1, 1}}, {13, {2, 0}}, {15, {3, 0}}, {0, {0, 0}}};
  for (const auto& [offset, position] : pairs) {
    EXPECT_EQ(lines.offsetOf(position), offset);
    EXPECT_TRUE(lines.positionOf(offset) == position) << offset;
  }
  EXPECT_EQ(lines.offsetOf({0, 3}), 3U);
  EXPECT_EQ(lines.offsetOf({0, 99}), 8U);
  EXPECT_EQ(lines.offsetOf({99, 0}), 15U);
  EXPECT_EQ(lines.offsetOf({-1, -1}), 0U);
}

TEST(Positions, OneFileHasOnePath) {
  EXPECT_EQ(lsp::pathOfUri("file:///a%20b/x/../%C3%A9.hlsl"), "/a b/\xC3\xA9.hlsl");
  EXPECT_NE(lsp::pathOfUri("untitled:a.b"), lsp::pathOfUri("untitled:a_b"));
  if (!platform::kHasWindowsRoots) return;
  EXPECT_EQ(lsp::pathOfUri("file:///c%3A/Game/a.hlsl"), "C:/Game/a.hlsl");
  EXPECT_EQ(lsp::pathOfUri("file:///C:/Game/a.hlsl"), "C:/Game/a.hlsl");
  EXPECT_EQ(lsp::pathOfUri("file://server/share/a.hlsl"), "//server/share/a.hlsl");
}

TEST(Positions, EditsAndAnswersAgreeAfterWideCharacters) {
  for (const std::string mark : {"", "\xEF\xBB\xBF"}) {
    Editor editor({{"\xC3\xA9 #%.hlsl", mark + "/* \xF0\x9F\x98\x80 */ static float a; static float b = a;\r\n"}});
    const std::string name = editor.texts.begin()->first;
    editor.open(name);
    EXPECT_THAT(editor.replace(name, "= a", "= /* \xE4\xB8\xAD */ a + a"), IsEmpty());
    EXPECT_THAT(editor.describe(editor.ask("references", name, "+ |a")),
                ElementsAre(name + ":1:a", name + ":1:a", name + ":1:a"));
  }
}

TEST(Positions, AreRightInFilesOnDiskOfEveryEncoding) {
  const std::string header = "// \xC3\xA9\r\n/* \xC3\xA9 */ static float gain;\r\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("// \xE9\r\n/* \xE9 */ static float gain;\r\n")) (utf16 += c) += '\0';
  for (const std::string& bytes :
       {header, "\xEF\xBB\xBF" + header, utf16, std::string("// \xE9\r/* \xE9 */ static float gain;\r")}) {
    Editor editor({{"a.hlsl", "#include \"h.hlsli\"\nstatic float b = gain;\n"}, {"h.hlsli", bytes}});
    editor.texts["h.hlsli"] = header;
    EXPECT_THAT(editor.open("a.hlsl"), IsEmpty());
    EXPECT_THAT(editor.describe(editor.ask("definition", "a.hlsl", "= g|ain")), ElementsAre("h.hlsli:2:gain"));
  }
}

constexpr const char* kProtocolShader = R"(struct Light { float3 colour; float power; };
cbuffer Frame { Light sun; };
#define TWICE(x) ((x) * 2)
[numthreads(8, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
#if 1
  float3 lit = TWICE(sun.colour.xyz) * saturate(sun.power); // "text"
#endif
}
)";

TEST(Robustness, EveryRequestIsAnsweredWhateverTheTextAndPosition) {
  Editor editor({{"a.hlsl", kProtocolShader}});
  editor.open("a.hlsl");
  std::mt19937 random(1);
  const auto position = [&] {
    const int line = static_cast<int>(random() % 12) - 1;
    return json::Object{{"line", line}, {"character", random() % 8 == 0 ? INT32_MAX : static_cast<int>(random() % 40)}};
  };
  const std::string pieces[] = {
      "", ".", "(", "}", "#", "\"", "/*", "\n", "\r", "sun.", "\xF0\x9F\x98\x80", kProtocolShader};
  const json::Object document{{"uri", editor.uriOf("a.hlsl")}};
  for (int round = 0; round < 40; ++round) {
    const json::Object range{{"start", position()}, {"end", position()}};
    const json::Object change{{"range", json::Object(range)}, {"text", pieces[random() % std::size(pieces)]}};
    editor.notify("textDocument/didChange", json::Object{{"textDocument", json::Object(document)},
                                                         {"contentChanges", json::Array{json::Object(change)}}});
    for (const char* method :
         {"completion", "signatureHelp", "hover", "definition", "references", "documentHighlight", "documentSymbol",
          "documentLink", "semanticTokens/full", "foldingRange", "inlayHint", "codeAction"})
      editor.ask(method, "a.hlsl", "", json::Object{{"position", position()}, {"range", json::Object(range)}});
  }
  EXPECT_THAT(editor.open("a.hlsl", kProtocolShader), IsEmpty());
}

TEST(Robustness, MemoryStaysFlat) {
  NOT_EMULATED("minutes under an emulator");
#ifdef HLSL2X_SANITIZED
  constexpr int kEdits = 200;  // The leak checker does the measuring.
#else
  constexpr int kEdits = 10'000;
#endif
  Editor editor({{"a.hlsl", "#include \"h.hlsli\"\n#include \"n0\"\nfloat f(float n0) { return h().x; }\n"},
                 {"h.hlsli", "float2 h() { return 1; }"}});
  editor.open("a.hlsl");
  size_t early = 0, late = SIZE_MAX;
  for (int edit = 0; edit < kEdits; ++edit) {
    // Each edit brings a name that has not been seen, of a parameter or of a file.
    const std::string start = edit % 2 == 0 ? "float n" : "\"n";
    editor.replace("a.hlsl", start + std::to_string(edit / 2), start + std::to_string(edit / 2 + 1));
    ASSERT_NE(at(editor.ask("completion", "a.hlsl", "h().|x"), "items.0"), nullptr);
    if (edit == kEdits / 10) early = llvm::sys::Process::GetMallocUsage();
    // The least of several, since another thread may be in the middle of an analysis.
    if (edit >= kEdits - 50) late = std::min(late, llvm::sys::Process::GetMallocUsage());
  }
  RecordProperty("bytes", std::to_string(early) + " to " + std::to_string(late));
  EXPECT_LT(late, early + 300'000);
}

/// A lane whose tasks are all posted before it runs.
struct LaneTest : Test {
  void post(int id, const std::string& subject, uint64_t textVersion, std::function<void()> work = [] {}) {
    lane.post({[work] { return work(), json::Value(true); }, id, subject, textVersion});
  }
  Texts run() {
    lane.finish();
    lane.run();
    return responsesIn(output);
  }

  std::string output;
  llvm::raw_string_ostream stream{output};
  lsp::Connection connection{lsp::inputFrom(stdin), stream};
  lsp::Lane lane{connection};
};

TEST_F(LaneTest, CancelsWhatWaitsAndWhatRuns) {
  post(1, "a", 0, [this] {
    lane.cancel(1);
    lane.checkpoint();
    ADD_FAILURE();
  });
  post(2, "b", 0, [] { ADD_FAILURE(); });
  post(3, "c", 0, [this] { lane.checkpoint(); });
  lane.cancel(2);
  lane.cancel(99);
  EXPECT_THAT(run(), ElementsAre("2:-32800", "1:-32800", "3:0"));
}

TEST_F(LaneTest, DropsOnlyWhatIsAskedAgainOfALaterText) {
  post(1, "completion", 1);
  post(2, "hover", 1);
  post(3, "completion", 2);
  post(4, "completion", 2);
  EXPECT_THAT(run(), ElementsAre("1:-32801", "2:0", "3:0", "4:0"));
}

TEST_F(LaneTest, GoesOnAfterAnInternalError) {
  post(1, "", 0, [] { throw std::logic_error("a fault"); });
  post(2, "", 0, [] { throw 7; });
  post(3, "", 0);
  EXPECT_THAT(run(), ElementsAre("1:-32603", "2:-32603", "3:0"));
}

}  // namespace
}  // namespace hlsl2x::test
