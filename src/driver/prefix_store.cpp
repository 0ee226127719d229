#include "driver/prefix_store.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "support/platform/heap.h"
#include "support/platform/threads.h"

namespace hlsl2x::driver {
namespace {

constexpr size_t kSeenSlots = size_t{1} << 14;
constexpr size_t kMostPrefixes = 64;
/// Kept however large they are: an editor needs one for each of its readers.
constexpr size_t kLeastPrefixes = 3;
/// Beyond those of the first unit, taken twice. Each unit clears the state of every name.
constexpr size_t kSpareNames = 16384;

}  // namespace

size_t Prefix::bytes() const {
  return parsed.tree.bytes() + parsed.scopes.tables.bytes() + parsed.scopes.state.symbols.getMemorySize() +
         analysed.locals.bytes() + analysed.symbols.bytes() + analysed.module.code.bytes() +
         analysed.module.arena.bytes();
}

PrefixStore::PrefixStore(size_t mostBytes) : mostBytes_(mostBytes), seen_(kSeenSlots) {}

const Prefix* PrefixStore::find(llvm::ArrayRef<Cut> cuts, Reader reader, const Options& options,
                                const SourceManager& sources) {
  for (;;) {
    auto best = prefixes_.end();
    for (auto at = prefixes_.begin(); at != prefixes_.end(); ++at) {
      const Prefix& prefix = **at;
      if (prefix.reader == reader && prefix.cutIndex < cuts.size() && cuts[prefix.cutIndex].digest == prefix.digest &&
          (best == prefixes_.end() || prefix.cutIndex > (*best)->cutIndex) &&
          prefix.analysed.servesOptions(options, prefix.parsed.notes.hasStageRegister))
        best = at;
    }
    if (best == prefixes_.end()) return nullptr;
    std::rotate(best, best + 1, prefixes_.end());
    if (prefixes_.back()->parsed.hasSameComments(sources)) return prefixes_.back().get();
    prefixes_.pop_back();
  }
}

size_t PrefixStore::countSeen(llvm::ArrayRef<Cut> cuts) {
  const auto slotOf = [&](const Cut& cut) -> uint64_t& { return seen_[cut.digest.high64 % kSeenSlots]; };
  size_t count = cuts.size();
  while (count != 0 && slotOf(cuts[count - 1]) != cuts[count - 1].digest.low64) --count;
  for (const Cut& cut : cuts) slotOf(cut) = cut.digest.low64;
  return count;
}

void PrefixStore::add(Prefix prefix) {
  prefixes_.push_back(std::make_unique<Prefix>(std::move(prefix)));
  size_t bytes = 0;
  for (const std::unique_ptr<Prefix>& each : prefixes_) bytes += each->bytes();
  while (prefixes_.size() > kMostPrefixes || (bytes > mostBytes_ && prefixes_.size() > kLeastPrefixes)) {
    bytes -= prefixes_.front()->bytes();
    prefixes_.erase(prefixes_.begin());
  }
}

void PrefixStore::shedOldNames() {
  const size_t count = names->identifiers.size();
  if (namesOfFirstUnit_ == 0) namesOfFirstUnit_ = count;
  if (count <= 2 * namesOfFirstUnit_ + (prefixes_.empty() ? 0 : kSpareNames)) return;
  prefixes_.clear();
  names = std::make_unique<Names>();
  namesOfFirstUnit_ = 0;
}

PrefixPool::Loan PrefixPool::borrow() {
  std::unique_ptr<PrefixStore> store;
  {
    const std::lock_guard lock(mutex_);
    if (!free_.empty()) {
      const auto own = llvm::find_if(llvm::reverse(free_),
                                     [](const auto& each) { return each->lastUser == platform::threadIdentity(); });
      const auto chosen = own == free_.rend() ? free_.end() - 1 : own.base() - 1;
      store = std::move(*chosen);
      free_.erase(chosen);
    }
    // So that giving back, in a destructor, needs no memory.
    free_.reserve(free_.size() + ++lent_);
  }
  if (!store) {
    platform::expectLargeHeap();
    store = std::make_unique<PrefixStore>(bytesOfStore_);
  }
  store->shedOldNames();
  store->lastUser = platform::threadIdentity();
  return {store.release(), {this}};
}

void PrefixPool::GiveBack::operator()(PrefixStore* store) const {
  const std::lock_guard lock(pool->mutex_);
  --pool->lent_;
  pool->free_.emplace_back(store);
}

}  // namespace hlsl2x::driver
