// What the property tests share: each runs a generated case for every seed on every device.
#pragma once

#include <cstdio>
#include <string>
#include <tuple>

#include <gtest/gtest.h>

#include "tests/execution/harness.h"

namespace hlsl2x::execution {

class PropertyTest : public testing::TestWithParam<std::tuple<unsigned, std::string>> {
 public:
  static auto runs(unsigned usualSeeds) {
    return testing::Combine(testing::ValuesIn(propertySeeds(usualSeeds)), testing::ValuesIn(deviceNames()));
  }
  static std::string nameOf(const testing::TestParamInfo<ParamType>& run) {
    return std::to_string(std::get<0>(run.param)) + "_" + std::get<1>(run.param);
  }

 protected:
  static unsigned seed() { return std::get<0>(GetParam()); }
  static const std::string& deviceName() { return std::get<1>(GetParam()); }

  /// Prints the case if it fails.
  static void check(const Case& generated) {
    checkCase(generated, deviceName());
    if (HasFailure()) std::printf("// args: %s\n%s", generated.arguments.c_str(), generated.source.c_str());
  }
};

}  // namespace hlsl2x::execution
