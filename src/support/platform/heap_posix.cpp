#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "support/platform/heap.h"
#include "support/platform/process.h"

#if defined(__GLIBC__) && defined(__linux__) && !defined(HLSL2X_SANITIZED)
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace hlsl2x::platform {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
/// How far the heap grows at a time. Only what is touched takes memory.
constexpr size_t kGrowth = size_t{32} << 20;

constexpr size_t kLargestBlockInHeap = kGrowth / 2;

bool keepsFreedMemory = false;

/// Never freed nor touched.
uintptr_t skipHeap(size_t bytes) {
  void* volatile block = std::malloc(bytes);
  return reinterpret_cast<uintptr_t>(block) + bytes;
}

/// Each thread's own heap reserves 64 MB, and twice that while it is made.
bool isAddressSpaceShort() {
  constexpr uint64_t kPlenty = uint64_t{1} << 30;
  return addressSpaceLimit().value_or(kPlenty) < kPlenty;
}

}  // namespace

void keepFreedMemory() {
  if (isAddressSpaceShort()) {
    mallopt(M_ARENA_MAX, 1);
    return;
  }
  mallopt(M_TOP_PAD, kGrowth);
  mallopt(M_MMAP_THRESHOLD, kLargestBlockInHeap);
  mallopt(M_TRIM_THRESHOLD, kGrowth * 4);
  keepsFreedMemory = true;
}

void expectLargeHeap() {
  if (!keepsFreedMemory) return;
  // Once freed, these blocks are where the thread's heap grows. The advice stays with their addresses.
  constexpr size_t kBlock = kLargestBlockInHeap - kHugePage / 8;
  std::array<void*, 4> blocks = {};
  for (void*& block : blocks) {
    block = std::malloc(kBlock);
    const uintptr_t pageStart = reinterpret_cast<uintptr_t>(block) / getpagesize() * getpagesize();
    if (block) madvise(reinterpret_cast<void*>(pageStart), kBlock + getpagesize(), MADV_HUGEPAGE);
  }
  for (void* block : blocks) std::free(block);
}

void useHugePages() {
  if (isAddressSpaceShort()) return;
  mallopt(M_ARENA_MAX, 1);
  // More than start-up left free, so that the heap grows; then on to where a huge page can start.
  const uintptr_t top = skipHeap(kHugePage / 8);
  const uintptr_t boundary = (top + kHugePage - 1) / kHugePage * kHugePage;
  madvise(reinterpret_cast<void*>(boundary), kGrowth - 2 * kHugePage, MADV_HUGEPAGE);
  skipHeap(boundary - top);
}

}  // namespace hlsl2x::platform
#else
void hlsl2x::platform::keepFreedMemory() {}
void hlsl2x::platform::useHugePages() {}
void hlsl2x::platform::expectLargeHeap() {}
#endif
