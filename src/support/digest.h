#pragma once

#include <cstdint>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/xxhash.h>

namespace hlsl2x {

/// Stands for bytes in a comparison.
using Digest = llvm::XXH128_hash_t;

inline Digest digestOf(llvm::StringRef bytes) { return llvm::xxh3_128bits({bytes.bytes_begin(), bytes.size()}); }

/// It depends on the machine's byte order.
inline Digest digestOf(llvm::ArrayRef<uint64_t> words) {
  return llvm::xxh3_128bits({reinterpret_cast<const uint8_t*>(words.data()), words.size() * sizeof(uint64_t)});
}

/// Of one thing followed by another.
inline Digest chain(Digest first, Digest second) {
  return digestOf({first.low64, first.high64, second.low64, second.high64});
}

}  // namespace hlsl2x
