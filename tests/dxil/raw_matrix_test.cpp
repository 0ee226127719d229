#include <string>

#include <gtest/gtest.h>

#include "tests/support/compile.h"

namespace hlsl2x::dxil {
namespace {

/// The IR of a shader that loads one element of a matrix from a byte-address buffer.
std::string loadElement(const std::string& arguments) {
  return test::compileOrThrow(R"(
      RWByteAddressBuffer bytes;
      [numthreads(1, 1, 1)] void main() { bytes.Store(0, bytes.Load<int2x2>(16)[0][1]); })",
                              arguments + " -T cs_6_5 --target llvm");
}

TEST(DxilRawMatrices, FollowTheirOrientation) { EXPECT_NE(loadElement("-Zpc"), loadElement("-Zpr")); }

TEST(DxilRawMatrices, AreLoadedByRowsOnDxcsCommandLine) { EXPECT_EQ(loadElement("dxc -Zpc"), loadElement("dxc -Zpr")); }

}  // namespace
}  // namespace hlsl2x::dxil
