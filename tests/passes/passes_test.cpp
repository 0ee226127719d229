// Each pass NAME has a shader cases/NAME.hlsl. A comment at its end lists the lines of the tree that the pass takes out
// (-) and puts in (+), or the errors that it reports. With HLSL2X_REFRESH set, that comment is written instead.
//
//   // args: -T ps_6_0 --target glsl      See makeRequest.
#include <cstdlib>
#include <map>

#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "support/parts.h"
#include "tests/support/compile.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

constexpr llvm::StringLiteral kOpening = "\n/* The pass:\n";

std::string caseFile(const std::string& pass) { return sourcePath("tests/passes/cases/" + pass + ".hlsl"); }

/// Those that declare a contract, and the one that makes the module.
std::vector<std::string> allPasses() {
  std::vector<std::string> passes = {"extractEntry"};
  const llvm::Regex declaration("Contract ([a-jl-z][A-Za-z0-9]*|k[a-z][A-Za-z0-9]*)Contract =");
  for (const std::string& header : listFiles(sourcePath("src"), ".h")) {
    const std::string text = readFile(sourcePath("src/" + header));
    llvm::SmallVector<llvm::StringRef> parts;
    for (const llvm::StringRef line : llvm::split(text, '\n'))
      if (line.contains("Contract") && declaration.match(line, &parts)) passes.push_back(parts[1].str());
  }
  return passes;
}

/// The name under which the tree is dumped after the pass that ran before the last.
std::string passBeforeLast(const Result& result) {
  std::map<std::string, unsigned> runs;
  std::string previous, last;
  for (const PhaseTime& phase : result.phases) {
    if (phase.name == "verify") continue;
    const unsigned run = ++runs[phase.name];
    previous = std::exchange(last, phase.name + (run > 1 ? "." + std::to_string(run) : ""));
  }
  return previous == "selectEntryPoints" ? "" : previous;
}

/// Leaves out the numbers of the compiler's own variables, which move whenever another pass adds one.
std::vector<std::string> linesOf(llvm::StringRef dump) {
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(dump, '\n')) {
    if (line.empty()) continue;
    std::string& kept = lines.emplace_back();
    for (const char letter : line)
      if (!kept.ends_with('#') || !llvm::isDigit(letter)) kept += letter;
  }
  return lines;
}

std::string difference(const std::vector<std::string>& before, const std::vector<std::string>& after) {
  const auto match = [&](size_t i, size_t j) {
    return llvm::StringRef(before[i]).ltrim() == llvm::StringRef(after[j]).ltrim();
  };
  // The length of the longest common subsequence of each pair of tails.
  std::vector common(before.size() + 1, std::vector<size_t>(after.size() + 1));
  for (size_t i = before.size(); i-- > 0;)
    for (size_t j = after.size(); j-- > 0;)
      common[i][j] = match(i, j) ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
  std::string text;
  for (size_t i = 0, j = 0; i < before.size() || j < after.size();) {
    if (i < before.size() && j < after.size() && match(i, j)) {
      ++i;
      ++j;
    } else if (j == after.size() || (i < before.size() && common[i + 1][j] >= common[i][j + 1])) {
      text += "- " + before[i++] + "\n";
    } else {
      text += "+ " + after[j++] + "\n";
    }
  }
  return text;
}

class Passes : public testing::TestWithParam<std::string> {};

TEST_P(Passes, ChangeTheTreeAsTheirCasesSay) {
  const std::string text = readFile(caseFile(GetParam()));
  const std::string source = llvm::StringRef(text).split(kOpening).first.str();
  Request request = makeRequest(source, directive(source, "args"));
  if (!kHasDxil && isDirect3D(request.options.target)) GTEST_SKIP() << "this build leaves DXIL out";
  // A whole compile checks the forms after each pass, and that what this one leaves can be printed.
  const Result whole = Compiler().compile(request);
  ASSERT_NE(whole.status, Status::InternalError) << formatDiagnostics(whole.diagnostics);

  request.task = Task::DumpTree;
  request.dumpAfter = GetParam();
  const Result after = Compiler().compile(request);
  std::string change;
  if (after) {
    ASSERT_TRUE(whole) << formatDiagnostics(whole.diagnostics);
    request.dumpAfter = passBeforeLast(after);
    change = difference(linesOf(Compiler().compile(request).output), linesOf(after.output));
  } else {
    ASSERT_TRUE(GetParam().starts_with("check")) << formatDiagnostics(after.diagnostics);
    ASSERT_FALSE(whole) << "the pass did not run";
    for (const Diagnostic& error : after.diagnostics)
      change += "line " + std::to_string(error.place.line) + ": " + error.message + "\n";
  }
  ASSERT_NE(change, "") << "the case gives the pass nothing to do";

  const std::string expected = source + kOpening.str() + change + "*/\n";
  if (std::getenv("HLSL2X_REFRESH")) writeFile(caseFile(GetParam()), expected);
  EXPECT_EQ(readFile(caseFile(GetParam())), expected) << "if the change is meant, build the target refresh-goldens";
}

INSTANTIATE_TEST_SUITE_P(, Passes, testing::ValuesIn(allPasses()), [](const auto& pass) { return pass.param; });

TEST(PassCases, EachBelongsToAPass) {
  const std::vector<std::string> passes = allPasses();
  for (const std::string& file : listFiles(sourcePath("tests/passes/cases")))
    EXPECT_TRUE(llvm::is_contained(passes, llvm::StringRef(file).rsplit('.').first)) << file;
}

}  // namespace
}  // namespace hlsl2x::test
