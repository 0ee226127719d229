#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace hlsl2x::spirv {

inline constexpr size_t kHeaderWords = 5;

inline llvm::StringRef bytesOf(llvm::ArrayRef<uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
}

inline std::vector<uint32_t> wordsOf(llvm::StringRef bytes) {
  std::vector<uint32_t> words(bytes.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * 4);
  return words;
}

}  // namespace hlsl2x::spirv
