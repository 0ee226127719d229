#pragma once

#include <string>
#include <string_view>

#include <llvm/Support/Endian.h>

namespace hlsl2x::test {

/// The bytes of a part of a DXIL container; empty if it has no such part.
inline std::string partOf(const std::string& container, std::string_view name) {
  constexpr size_t kCountOffset = 28;
  const auto word = [&](size_t offset) { return size_t{llvm::support::endian::read32le(&container.at(offset))}; };
  for (size_t i = 1; i <= word(kCountOffset); ++i) {
    const size_t start = word(kCountOffset + 4 * i);
    if (container.substr(start, 4) == name) return container.substr(start + 8, word(start + 4));
  }
  return {};
}

}  // namespace hlsl2x::test
