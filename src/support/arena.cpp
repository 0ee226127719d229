#include "support/arena.h"

#include <cstring>

#include <llvm/Support/MemAlloc.h>
#include <llvm/Support/xxhash.h>

#include "support/internal_error.h"

namespace hlsl2x {
namespace {

#ifdef NDEBUG
constexpr bool kChecksSettledNodes = false;
#else
constexpr bool kChecksSettledNodes = true;
#endif

}  // namespace

void* Arena::Slabs::Allocate(size_t size, size_t alignment) {
  all.emplace_back();
  all.back() = {static_cast<char*>(llvm::allocate_buffer(size, alignment)), size};
  return all.back().data();
}

void Arena::Slabs::Deallocate(const void* slab, size_t size, size_t alignment) {
  llvm::deallocate_buffer(const_cast<void*>(slab), size, alignment);
}

Arena::Layer::~Layer() {
  for (const Owner& owner : owners) owner.handling->destroy(owner.object);
}

Arena::Snapshot Arena::seal() {
  Snapshot snapshot;
  snapshot.bytes_ = top_->plain.getTotalMemory() + top_->owning.getTotalMemory();
  // Slabs are read whole, with the gaps that LLVM's allocator leaves for AddressSanitizer.
  for ([[maybe_unused]] const llvm::ArrayRef<char> slab : top_->plainSlabs.all) {
    __asan_unpoison_memory_region(slab.data(), slab.size());
  }
  sealed_.push_back(std::exchange(top_, std::make_unique<Layer>()));
  snapshot.layers_ = sealed_;
  return snapshot;
}

uint64_t Arena::checksum() const {
  uint64_t sum = 0;
  for (const std::shared_ptr<Layer>& layer : sealed_)
    for (const llvm::ArrayRef<char> slab : layer->plainSlabs.all)
      sum += llvm::xxh3_64bits(llvm::StringRef(slab.data(), slab.size()));
  return sum;
}

Arena::Snapshot Arena::snapshotOfSettled() {
  Snapshot snapshot = seal();
  if (kChecksSettledNodes) snapshot.checksum_ = checksum();
  return snapshot;
}

Arena::Snapshot Arena::snapshot() {
  Snapshot snapshot = seal();
  size_t plainBytes = 0;
  for (const std::shared_ptr<Layer>& layer : sealed_) plainBytes += layer->plain.getTotalMemory();
  snapshot.plainValues_.reserve(plainBytes);
  snapshot.ownerValues_ = std::make_shared<Arena>();
  for (const std::shared_ptr<Layer>& layer : sealed_) {
    for (const llvm::ArrayRef<char> slab : layer->plainSlabs.all)
      snapshot.plainValues_.insert(snapshot.plainValues_.end(), slab.begin(), slab.end());
    for (const auto& [object, handling] : layer->owners) {
      require(handling->copyInto != nullptr, "a snapshot holds a node that cannot be copied");
      handling->copyInto(*snapshot.ownerValues_, object);
    }
  }
  snapshot.bytes_ += plainBytes + snapshot.ownerValues_->top_->owning.getTotalMemory();
  return snapshot;
}

void Arena::goOnFrom(const Snapshot& snapshot) {
  require(sealed_.empty() && top_->plainSlabs.all.empty() && top_->owners.empty(), "an arena is not empty");
  sealed_ = snapshot.layers_;
  if (!snapshot.ownerValues_)
    return require(!kChecksSettledNodes || checksum() == snapshot.checksum_, "a settled node has changed");

  const char* bytes = snapshot.plainValues_.data();
  const Layer::Owner* value = snapshot.ownerValues_->top_->owners.data();
  for (const std::shared_ptr<Layer>& layer : sealed_) {
    for (const llvm::MutableArrayRef<char> slab : layer->plainSlabs.all) {
      std::memcpy(slab.data(), bytes, slab.size());
      bytes += slab.size();
    }
    for (const auto& [object, handling] : layer->owners) handling->assign(object, (value++)->object);
  }
}

}  // namespace hlsl2x
