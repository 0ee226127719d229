// Blobs come from clients and may be damaged. All that reads one checks each step, and throws a Failure.
#pragma once

#include <cstdint>
#include <cstring>

#include <llvm/ADT/StringRef.h>

#include "dxcompiler/failure.h"

namespace hlsl2x::dxcompiler {

inline void expectIntact(bool holds) { expect(holds, Outcome::BadContainer, "the data is damaged, or is not DXIL"); }

inline llvm::StringRef bytesAt(llvm::StringRef bytes, uint64_t offset, uint64_t size) {
  expectIntact(offset <= bytes.size() && size <= bytes.size() - offset);
  return bytes.substr(static_cast<size_t>(offset), static_cast<size_t>(size));
}

template <typename T>
T readAt(llvm::StringRef bytes, uint64_t offset) {
  T value;
  std::memcpy(&value, bytesAt(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

/// Without its NUL.
inline llvm::StringRef stringAt(llvm::StringRef bytes, uint32_t offset) {
  return bytesAt(bytes, offset, bytes.find('\0', offset) - uint64_t{offset});
}

/// Bounds the work done for a blob by its size. Without this, one that refers to the same list many times could take
/// all memory.
class Budget {
 public:
  Budget(size_t blobSize, unsigned perByte) : left_((uint64_t{blobSize} + kSmallBlob) * perByte) {}

  void spend(uint64_t amount) {
    expectIntact(amount <= left_);
    left_ -= amount;
  }

 private:
  static constexpr uint64_t kSmallBlob = 1 << 16;
  uint64_t left_;
};

}  // namespace hlsl2x::dxcompiler
