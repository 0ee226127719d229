// Sources far larger than anyone writes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hlsl2x::test {

/// Copies of the text for 1 to `count`, in which `@` is that number and `$` the one before.
inline std::string numbered(std::string_view text, size_t count) {
  std::string all;
  for (size_t number = 1; number <= count; ++number)
    for (const char next : text)
      all += next == '@' || next == '$' ? std::to_string(number - (next == '$' ? 1 : 0)) : std::string(1, next);
  return all;
}

/// A compute shader in which `body` may use `x` and the buffer `data`.
inline std::string shader(const std::string& body, const std::string& before = "") {
  return "RWStructuredBuffer<int> data;\n" + before + "\n[numthreads(1, 1, 1)] void main() {\nint x = data[0];\n" +
         body + "\ndata[0] = x;\n}";
}

}  // namespace hlsl2x::test
