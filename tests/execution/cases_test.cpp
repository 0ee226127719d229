#include <gtest/gtest.h>

#include "tests/execution/harness.h"
#include "tests/support/files.h"

namespace hlsl2x::execution {
namespace {

std::string casesFolder() { return test::sourcePath("tests/execution/cases"); }

using Cases = testing::TestWithParam<std::tuple<std::string, std::string>>;

TEST_P(Cases, GiveTheExpectedBytes) {
  const auto& [file, device] = GetParam();
  checkCase(parseCase(test::readFile(casesFolder() + "/" + file)), device);
}

INSTANTIATE_TEST_SUITE_P(, Cases,
                         testing::Combine(testing::ValuesIn(test::listFiles(casesFolder(), ".hlsl")),
                                          testing::ValuesIn(deviceNames())),
                         [](const auto& run) {
                           return test::testName(std::get<0>(run.param)) + "_" + std::get<1>(run.param);
                         });

using DescribedCases = testing::TestWithParam<std::string>;

TEST_P(DescribedCases, GiveTheSameBytes) {
  Case described = parseCase(test::readFile(casesFolder() + "/" + GetParam()));
  described.arguments += " --debug-variables";
  checkCase(std::move(described), "vulkan");
}

INSTANTIATE_TEST_SUITE_P(, DescribedCases, testing::ValuesIn(test::listFiles(casesFolder(), ".hlsl")),
                         [](const auto& run) { return test::testName(run.param); });

TEST(CaseComments, SpellValuesOfEverySize) {
  Case parsed = parseCase("// buffer data[1]: 1..2 -1s 1.0h 0.5*2\n// buffer data[1]: 1l\n// expect result: 1.0d _");
  const Bytes expected = {1, 0,    0, 0, 2, 0,    0, 0, 0xFF, 0xFF, 0, 0x3C, 0, 0,
                          0, 0x3F, 0, 0, 0, 0x3F, 1, 0, 0,    0,    0, 0,    0, 0};
  EXPECT_EQ(parsed.job.resource("data", 1).bytes, expected);
  EXPECT_EQ(parsed.job.resource("result").bytes, Bytes(12, 0xCD));
  EXPECT_THROW(parseCase("// buffer data: 1"), std::runtime_error);
  EXPECT_THROW(parseCase("// expect data: 1x"), std::runtime_error);
}

}  // namespace
}  // namespace hlsl2x::execution
