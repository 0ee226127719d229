#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"

namespace hlsl2x::test {

inline Reflection reflect(std::string_view source, std::string_view arguments = "") {
  const Result result = compile(source, arguments);
  if (!result) throw std::runtime_error(formatDiagnostics(result.diagnostics));
  return *result.reflection;
}

/// Each as `name`, or as `name=value`.
inline std::vector<std::string> spell(const std::vector<ReflectedSetting>& settings) {
  std::vector<std::string> words;
  for (const ReflectedSetting& setting : settings)
    words.push_back(setting.name + (setting.value.empty() ? "" : "=" + setting.value));
  return words;
}

}  // namespace hlsl2x::test
