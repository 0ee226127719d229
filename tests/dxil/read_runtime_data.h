#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hlsl2x::test {

/// A library's RDAT part.
struct RuntimeData {
  struct Function {
    std::string name, plainName;
    std::vector<std::string> resources, callees;
    uint32_t kind = 0, payloadBytes = 0, attributeBytes = 0;
    uint64_t features = 0;
    uint32_t stages = 0;
    unsigned shaderModel = 0;
  };

  /// Each as "scene t0 space1", with "?" for a number that is left to a linker.
  std::vector<std::string> resources;
  std::vector<Function> functions;
  /// Each as its number, its name and its values. A root signature's value is its flags.
  std::vector<std::string> subobjects;

  std::vector<std::string> plainNames() const;
  /// Throws if there is none.
  const Function& operator[](std::string_view plainName) const;
};

RuntimeData readRuntimeData(std::string_view part);

}  // namespace hlsl2x::test
