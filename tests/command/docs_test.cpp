// Runs the examples in README.md and docs/, each page in its own copy of examples/.
//
// In a `console` block, a line after "$ " is a command. It must succeed unless it prints an error, and what follows it
// is what it prints, where "..." stands for any text. Any block after <!-- file: PATH --> is part of that file;
// after <!-- write: NAME --> it is saved under that name for the commands below it.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "hlsl2x/settings.h"
#include "tests/command/shell.h"

namespace hlsl2x::test {
namespace {

bool matches(llvm::StringRef text, llvm::StringRef pattern) {
  llvm::SmallVector<llvm::StringRef> pieces;
  pattern.trim().split(pieces, "...");
  text = text.trim();
  if (!text.consume_front(pieces.front().rtrim('\n'))) return false;
  for (const llvm::StringRef piece : llvm::drop_begin(pieces)) {
    const size_t at = text.find(piece.trim('\n'));
    if (at == llvm::StringRef::npos) return false;
    text = text.substr(at + piece.trim('\n').size());
  }
  return text.empty() || pieces.back().empty();
}

void runSession(const Shell& shell, llvm::StringRef block) {
  const std::string lines = "\n" + block.str();
  for (const llvm::StringRef exchange : llvm::drop_begin(llvm::split(lines, "\n$ "))) {
    const auto [command, expected] = exchange.split('\n');
    const ProgramRun run = shell.run("exec 2>&1\n" + command.str());
    EXPECT_EQ(run.status != 0, expected.contains("error")) << command.str() << "\n" << run.output;
    EXPECT_TRUE(matches(run.output, expected)) << command.str() << "\nprinted:\n" << run.output;
  }
}

std::string marker(llvm::StringRef prose, const std::string& key) {
  llvm::StringRef line = prose.rtrim().rsplit('\n').second;
  return line.consume_front("<!-- " + key + ":") && line.consume_back("-->") ? line.trim().str() : "";
}

std::vector<std::string> pages() {
  std::vector<std::string> all = {"README.md"};
  for (const std::string& name : listFiles(sourcePath("docs"), ".md")) all.push_back("docs/" + name);
  return all;
}

class Page : public testing::TestWithParam<std::string> {};

TEST_P(Page, HasTrueExamples) {
  const Shell shell;
  const std::string text = readFile(sourcePath(GetParam()));
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(text).split(parts, "```");
  ASSERT_EQ(parts.size() % 2, 1U) << "a block is not closed";
  for (size_t index = 1; index < parts.size(); index += 2) {
    const auto [language, block] = parts[index].split('\n');
    if (const std::string file = marker(parts[index - 1], "file"); !file.empty()) {
      EXPECT_THAT(readFile(sourcePath(file)), testing::HasSubstr(block.str()));
    }
    if (const std::string name = marker(parts[index - 1], "write"); !name.empty()) shell.write(name, block);
    if (language == "console") runSession(shell, block);
  }
}

TEST_P(Page, LinksOnlyToFilesThatExist) {
  const std::string text = readFile(sourcePath(GetParam()));
  const std::string folder = GetParam().substr(0, GetParam().rfind('/') + 1);
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(text).split(parts, '`');
  for (size_t index = 0; index < parts.size(); index += 2) {
    for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(parts[index], "]("))) {
      const std::string link = rest.substr(0, rest.find_first_of("#)")).str();
      EXPECT_TRUE(link.starts_with("http") || fileExists(sourcePath(folder + link))) << link;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, Page, testing::ValuesIn(pages()), [](const auto& page) { return testName(page.param); });

TEST(Docs, ListEverySetting) {
  const std::string page = readFile(sourcePath("docs/command-line.md"));
  for (const Setting& setting : settings())
    EXPECT_NE(page.find("--" + std::string(setting.name)), std::string::npos) << setting.name;
}

}  // namespace
}  // namespace hlsl2x::test
