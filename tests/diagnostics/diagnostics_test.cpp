// Compiles each .hlsl file here, and compares its diagnostics with the comments in it. A missing one fails the test,
// and so does an extra one.
//
//   // args: -T ps_6_0          See makeRequest; -T lib_6_8 by default. Only with --target does a back end run.
//   x = y;  // error[name]: text // note: text
//   // warning@+1[name]: text   For the next line. @0 is for a diagnostic that has no line.
//   //--- -T cs_6_0             Starts another shader, with these arguments.
//
// The text may be any part of the message. A diagnostic in an included file counts as on the #include's line.
#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "tests/support/compile.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

struct Expectation {
  unsigned line = 0;
  Severity severity = Severity::Error;
  std::string name, text;
};

struct Case {
  std::string arguments;
  std::string source;  ///< Padded with empty lines, so that its lines have the file's numbers.
  std::vector<Expectation> expectations;
};

void readExpectations(llvm::StringRef line, unsigned number, std::vector<Expectation>& expectations) {
  const llvm::Regex pattern(R"(^(error|warning|note)(@[-+]?[0-9]+)?(\[([^]]+)\])?(: *(.*))?$)");
  for (const llvm::StringRef comment : llvm::drop_begin(llvm::split(line, "// "))) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!pattern.match(comment.trim(), &parts)) continue;
    const Severity severity = parts[1] == "error"  ? Severity::Error
                              : parts[1] == "note" ? Severity::Note
                                                   : Severity::Warning;
    const int offset = parts[2].empty() ? 0 : std::stoi(parts[2].substr(1).str());
    expectations.push_back({parts[2] == "@0" ? 0 : number + offset, severity, parts[4].str(), parts[6].str()});
  }
}

std::vector<Case> readCases(const std::string& text) {
  std::vector<Case> cases = {{directive(text, "args")}};
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("//---")) cases.push_back({line.substr(5).trim().str(), std::string(number, '\n')});
    cases.back().source += line.str() + "\n";
    readExpectations(line, ++number, cases.back().expectations);
  }
  return cases;
}

bool takeExpectation(const Diagnostic& diagnostic, std::vector<Expectation>& expectations) {
  const unsigned line = (diagnostic.includedFrom.empty() ? diagnostic.place : diagnostic.includedFrom.front()).line;
  const auto found = llvm::find_if(expectations, [&](const Expectation& expected) {
    return expected.line == line && expected.severity == diagnostic.severity &&
           (expected.name.empty() || expected.name == diagnostic.name) &&
           llvm::StringRef(diagnostic.message).contains(expected.text);
  });
  if (found == expectations.end()) return false;
  expectations.erase(found);
  return true;
}

void check(const std::string& path, Case shader) {
  Request request = makeRequest(shader.source, shader.arguments.empty() ? "-T lib_6_8" : shader.arguments);
  request.path = path;
  if (shader.arguments.find("--target") == std::string::npos) request.task = Task::Check;
  const Result result = Compiler().compile(request);

  const auto account = [&](Diagnostic diagnostic) {
    diagnostic.notes.clear();
    if (!takeExpectation(diagnostic, shader.expectations) && !diagnostic.message.starts_with("expanded from macro"))
      ADD_FAILURE() << "unexpected [" << diagnostic.name << "] " << formatDiagnostics({&diagnostic, 1});
  };
  for (const Diagnostic& diagnostic : result.diagnostics) {
    account(diagnostic);
    llvm::for_each(diagnostic.notes, account);
  }
  for (const Expectation& missing : shader.expectations)
    ADD_FAILURE() << path << ":" << missing.line << ": missing [" << missing.name << "] " << missing.text;
}

class Diagnosed : public testing::TestWithParam<std::string> {};

TEST_P(Diagnosed, AsItsCommentsSay) {
  const std::string path = sourcePath("tests/diagnostics/" + GetParam());
  for (const Case& shader : readCases(readFile(path))) check(path, shader);
}

INSTANTIATE_TEST_SUITE_P(, Diagnosed, testing::ValuesIn(listFiles(sourcePath("tests/diagnostics"), ".hlsl")),
                         [](const auto& file) { return testName(file.param); });

}  // namespace
}  // namespace hlsl2x::test
