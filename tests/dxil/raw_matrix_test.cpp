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

/// The IR of a shader that writes a matrix, which is declared with this order, as `statement` says.
std::string store(const std::string& order, const std::string& statement, const std::string& arguments) {
  return test::compileOrThrow("typedef " + order + R"( int2x2 Matrix;
      RWByteAddressBuffer bytes;
      RWStructuredBuffer<Matrix> list;
      [numthreads(1, 1, 1)] void main() { Matrix m = int2x2(1, 2, 3, 4); )" +
                                  statement + " }",
                              arguments + " -T cs_6_5 --target llvm");
}

TEST(DxilRawMatrices, AreStoredAsDeclaredOnDxcsCommandLine) {
  EXPECT_EQ(store("row_major", "bytes.Store(0, -m);", "dxc"), store("row_major", "bytes.Store<Matrix>(0, -m);", "dxc"));
  EXPECT_NE(store("row_major", "bytes.Store(0, -m);", "dxc"), store("column_major", "bytes.Store(0, -m);", "dxc"));
}

TEST(DxilRawMatrices, AsElementsHaveTheDefaultOrderOnDxcsCommandLine) {
  EXPECT_EQ(store("row_major", "list[0] = m;", "dxc"), store("column_major", "list[0] = m;", "dxc"));
  EXPECT_NE(store("row_major", "list[0] = m;", ""), store("column_major", "list[0] = m;", ""));
}

}  // namespace
}  // namespace hlsl2x::dxil
