// Edits our own shaders as a person would, and asks every question on the way.
#include <random>

#include "driver/workers.h"
#include "tests/editor/editing.h"
#include "tests/support/changing_engine.h"

namespace hlsl2x::test {
namespace {

class Typing : public Editing {
 protected:
  /// Small ones, so that an unoptimised build gets through many steps.
  static std::vector<std::string> ourShaders() {
    std::vector<std::string> paths;
    for (const char* root : {"golden", "examples", "tests/execution/cases"})
      for (const std::string& name : listFiles(sourcePath(root), ".hlsl"))
        if (const std::string whole = sourcePath(root) + "/" + name; readFile(whole).size() < 3000)
          paths.push_back(whole);
    return paths;
  }

  void askEverything(const std::string& file, const std::string& text, uint32_t cursor) {
    files.overlay(file, text);
    editor::Analysis analysis(files, {file});
    const auto expectInside = [&](editor::Span span) {
      EXPECT_TRUE(span.begin <= span.end && span.end <= text.size()) << text;
    };
    expectInside(analysis.complete(file, cursor).replaced);
    analysis.signatureHelp(file, cursor);
    analysis.definition(file, cursor);
    if (const std::optional<editor::Hover> hover = analysis.hover(file, cursor)) expectInside(hover->span);
    if (const std::optional<editor::SymbolAt> symbol = analysis.symbolAt(file, cursor))
      EXPECT_FALSE(analysis.occurrences(symbol->identity).empty()) << text;
    uint32_t end = 0;
    for (const editor::SemanticToken& token : analysis.semanticTokens(file))
      EXPECT_LE(std::exchange(end, token.span.end), token.span.begin) << text;
    for (const editor::DocumentSymbol& symbol : analysis.documentSymbols(file)) expectInside(symbol.whole);
    for (const editor::Fold& fold : analysis.folds(file)) expectInside(fold.span);
    for (const editor::Span region : analysis.inactiveRegions(file)) expectInside(region);
    analysis.inlayHints(file);
    analysis.entryPoints();
    for (const editor::Problem& problem : analysis.problems()) {
      EXPECT_NE(problem.name, "internal") << problem.message << " at " << cursor << " of\n" << text;
      if (problem.place.path == file) expectInside(problem.place.span);
    }
  }
};

TEST_F(Typing, RetypingAPartOfAShaderNeverStopsTheAnalysis) {
  const std::vector<std::string> shaders = ourShaders();
  ASSERT_GT(shaders.size(), 20);
  std::mt19937 random(20);
  driver::runOnWorker([&] {
    for (int round = 0; round < 30 && !HasFailure(); ++round) {
      const std::string& file = shaders[random() % shaders.size()];
      const std::string text = readFile(file);
      const size_t start = random() % text.size();
      const size_t end = std::min(text.size(), start + 1 + random() % 120);
      for (size_t cursor = start; cursor <= std::min(end, start + 16); ++cursor)
        askEverything(file, text.substr(0, cursor) + text.substr(end), cursor);
    }
  });
}

/// All that an analysis says of a shader and its headers, with the completions at one place.
std::string answersOf(editor::Files& files, const editor::Shader& shader, uint32_t cursor) {
  editor::Analysis analysis(files, shader);
  std::string text;
  const auto add = [&](const editor::Place& place, const std::string& what) {
    text +=
        place.path + ":" + std::to_string(place.span.begin) + "-" + std::to_string(place.span.end) + " " + what + "\n";
  };
  for (const editor::Completion& item : analysis.complete(shader.path, cursor).items)
    text += item.label + " " + item.detail + " " + item.documentation + "\n";
  for (const editor::Problem& problem : analysis.problems()) add(problem.place, problem.message);
  for (const std::string& path : analysis.paths())
    for (const editor::SemanticToken& token : analysis.semanticTokens(path))
      add({path, token.span}, std::to_string(static_cast<int>(token.kind)));
  return text;
}

TEST_F(Typing, WhatEarlierAnalysesHaveLeftChangesNoAnswer) {
  ChangingEngine engine(20);
  std::mt19937 random(20);
  driver::runOnWorker([&] {
    for (int round = 0; round < 15 && !HasFailure(); ++round) {
      const Request request = engine.next();
      const editor::Shader typed{path(request.path), request.options};
      const std::string whole = engine.files[request.path];
      const size_t start = whole.size() - 1 - random() % 280;
      for (size_t cursor = start; cursor < start + 4 && cursor < whole.size(); ++cursor) {
        editor::Files fresh;
        for (editor::Files* each : {&files, &fresh}) {
          for (const auto& [name, text] : engine.files) each->overlay(path(name), text);
          each->overlay(typed.path, whole.substr(0, cursor) + whole.substr(std::min(start + 3, whole.size())));
        }
        EXPECT_EQ(answersOf(files, typed, cursor), answersOf(fresh, typed, cursor)) << "round " << round;
      }
    }
  });
}

TEST_F(Typing, AWholeShaderGetsTheCompilersOwnMessages) {
  const std::string root = sourcePath("tests/diagnostics");
  const std::vector<std::string> names = listFiles(root, ".hlsl");
  std::mt19937 random(20);
  driver::runOnWorker([&] {
    for (int round = 0; round < 60; ++round) {
      const std::string file = root + "/" + names[random() % names.size()];
      const Result compiled = Compiler().compile({.path = file, .task = Task::Check});
      Names expected, found;
      for (const Diagnostic& diagnostic : compiled.diagnostics) expected.push_back(diagnostic.message);
      for (const editor::Problem& problem : editor::Analysis(files, {file}).problems())
        found.push_back(problem.message);
      // A compile ends at a syntax error, and an editor goes on.
      const bool reachedSema =
          llvm::any_of(compiled.phases, [](const PhaseTime& phase) { return phase.name == "analyse"; });
      if (reachedSema)
        EXPECT_EQ(found, expected) << file;
      else
        EXPECT_FALSE(found.empty()) << file;
    }
  });
}

}  // namespace
}  // namespace hlsl2x::test
