#pragma once

#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Allocator.h>

namespace hlsl2x {

/// Owns the nodes of a tree, which all live exactly as long as the tree does.
///
/// A snapshot keeps the nodes made so far, and any number of later arenas can go on from it, one at a time. The nodes
/// stay at their addresses, so all pointers among them hold.
class Arena {
  struct Layer;

 public:
  class Snapshot {
   public:
    /// What keeping it costs, beyond the snapshot that its arena went on from.
    size_t bytes() const { return bytes_; }

   private:
    friend Arena;

    std::vector<std::shared_ptr<Layer>> layers_;
    std::vector<char> plainValues_;
    std::shared_ptr<Arena> ownerValues_;  ///< A copy of each node that has a destructor. Null if no node may change.
    uint64_t checksum_ = 0;               ///< Of nodes that must not change, in a build with assertions.
    size_t bytes_ = 0;
  };

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    if constexpr (std::is_trivially_destructible_v<T>) {
      return new (top_->plain.Allocate<T>()) T{std::forward<Arguments>(arguments)...};
    } else {
      T* object = new (top_->owning.Allocate<T>()) T{std::forward<Arguments>(arguments)...};
      top_->owners.push_back({object, &kHandling<T>});
      return object;
    }
  }

  template <typename T>
  llvm::MutableArrayRef<T> copy(llvm::ArrayRef<T> items) {
    static_assert(std::is_trivially_destructible_v<T>);
    if (items.empty()) return {};
    T* first = top_->plain.Allocate<T>(items.size());
    // Most lists have one or two items, for which a call of memmove costs more than the copy.
    if (items.size() > 2) {
      std::uninitialized_copy(items.begin(), items.end(), first);
    } else {
      new (first) T(items.front());
      new (first + items.size() - 1) T(items.back());
    }
    return {first, items.size()};
  }

  llvm::StringRef save(const llvm::Twine& text) {
    llvm::SmallString<64> buffer;
    return text.toStringRef(buffer).copy(top_->plain);
  }

  /// Also copies the nodes' values, which `goOnFrom` puts back.
  Snapshot snapshot();
  /// For nodes that never change again. It copies nothing.
  Snapshot snapshotOfSettled();
  /// Only for an empty arena. No other arena that has these nodes may be used afterwards.
  void goOnFrom(const Snapshot& snapshot);

 private:
  /// For a type that has a destructor. The last two are null if it cannot be copied.
  struct Handling {
    void (*destroy)(void* object);
    void (*copyInto)(Arena& arena, const void* object);
    void (*assign)(void* object, const void* value);
  };

  template <typename T>
  static constexpr Handling handlingOf() {
    Handling handling{[](void* object) { static_cast<T*>(object)->~T(); }};
    if constexpr (std::is_copy_constructible_v<T> && std::is_copy_assignable_v<T>) {
      handling.copyInto = [](Arena& arena, const void* object) { arena.make<T>(*static_cast<const T*>(object)); };
      handling.assign = [](void* object, const void* value) {
        *static_cast<T*>(object) = *static_cast<const T*>(value);
      };
    }
    return handling;
  }
  template <typename T>
  static constexpr Handling kHandling = handlingOf<T>();

  /// Lists the memory that it hands out.
  struct Slabs {
    void* Allocate(size_t size, size_t alignment);  // NOLINT(readability-identifier-naming): LLVM calls these two.
    static void Deallocate(const void* slab, size_t size, size_t alignment);  // NOLINT(readability-identifier-naming)

    std::vector<llvm::MutableArrayRef<char>> all;
  };

  /// The nodes made between two snapshots.
  struct Layer {
    struct Owner {
      void* object;
      const Handling* handling;
    };

    ~Layer();

    Slabs plainSlabs;
    llvm::BumpPtrAllocatorImpl<Slabs&, 32768> plain{plainSlabs};
    llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 8192> owning;
    std::vector<Owner> owners;
  };

  Snapshot seal();
  uint64_t checksum() const;

  std::vector<std::shared_ptr<Layer>> sealed_;
  std::unique_ptr<Layer> top_ = std::make_unique<Layer>();
};

}  // namespace hlsl2x
