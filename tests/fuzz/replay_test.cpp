// Runs the fuzzers' seeds, and the inputs with which they once found a fault.
#include <gtest/gtest.h>

#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

namespace hlsl2x::fuzz {
namespace {

void replay(const std::string& name, std::string (*target)(std::string_view)) {
  const std::string folder = test::sourcePath("tests/fuzz/inputs/" + name);
  const std::vector<std::string> files = test::listFiles(folder);
  ASSERT_FALSE(files.empty());
  for (const std::string& file : files) EXPECT_EQ(target(test::readFile(folder + "/" + file)), "") << file;
}

TEST(Replay, Preprocessor) { replay("preprocessor", preprocessor); }
TEST(Replay, Compiler) { replay("compiler", compiler); }
TEST(Replay, RootSignature) { replay("root_signature", rootSignature); }
TEST(Replay, Manifest) { replay("manifest", manifest); }

}  // namespace
}  // namespace hlsl2x::fuzz
