#include "ir/elementary_functions.h"

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include <gtest/gtest.h>

namespace hlsl2x::ir {
namespace {

using Unary = double (*)(double);
using Binary = double (*)(double, double);

#define PAIR(name) {elementary::name, std::name}
const std::pair<Unary, Unary> kUnary[] = {PAIR(acos), PAIR(asin), PAIR(atan), PAIR(cos),   PAIR(cosh),
                                          PAIR(exp),  PAIR(exp2), PAIR(log),  PAIR(log10), PAIR(log2),
                                          PAIR(sin),  PAIR(sinh), PAIR(tan),  PAIR(tanh)};
const std::pair<Binary, Binary> kBinary[] = {PAIR(atan2), PAIR(pow)};
#undef PAIR

/// Floats of either sign, from 2^-16 to 2^12, and the edges of each domain.
std::vector<double> arguments() {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<double> all = {0, -0.0, 1, -1, 2, -3, 0.5, 1e-300, kInfinity, -kInfinity, std::nan("")};
  std::mt19937 random(1);
  while (all.size() < 300) {
    const uint32_t signAndFraction = random() & 0x807FFFFF, exponent = 127 - 16 + random() % 28;
    all.push_back(std::bit_cast<float>(signAndFraction | exponent << 23));
  }
  return all;
}

void expectClose(double ours, double theirs, double x, double y = 0) {
  if (std::isnan(theirs))
    EXPECT_TRUE(std::isnan(ours)) << x << ", " << y;
  else if (std::isinf(theirs))
    EXPECT_EQ(ours, theirs) << x << ", " << y;
  else
    EXPECT_NEAR(ours, theirs, std::abs(theirs) * 1e-12 + 1e-320) << x << ", " << y;
}

TEST(ElementaryFunctions, AgreeWithTheCLibrary) {
  const std::vector<double> all = arguments();
  for (const double x : all) {
    for (const auto& [ours, theirs] : kUnary) expectClose(ours(x), theirs(x), x);
    for (const auto& [ours, theirs] : kBinary) {
      for (size_t index = 0; index < 30; ++index)
        expectClose(ours(x, all[index]), theirs(x, all[index]), x, all[index]);
    }
  }
}

TEST(ElementaryFunctions, AreExactWhereTheResultIs) {
  EXPECT_EQ(elementary::log10(1000), 3);
  EXPECT_EQ(elementary::log2(0x1p-40), -40);
  EXPECT_EQ(elementary::pow(10, 15), 1e15);
  EXPECT_EQ(elementary::pow(-3, 5), -243);
  EXPECT_EQ(elementary::pow(6.25, 0.5), 2.5);
  EXPECT_EQ(elementary::exp2(64), 0x1p64);
}

// The same tests run under wine and qemu.
TEST(ElementaryFunctions, GiveTheSameBitsOnEverySystem) {
  uint64_t digest = 0;
  const auto add = [&](double x) { digest = digest * 1000003 + (std::isnan(x) ? 0 : std::bit_cast<uint64_t>(x)); };
  for (const double x : arguments()) {
    for (const auto& function : kUnary) add(function.first(x));
    for (const auto& function : kBinary) add(function.first(x, 2.2));
  }
  EXPECT_EQ(digest, 5942859057684429375U);
}

}  // namespace
}  // namespace hlsl2x::ir
