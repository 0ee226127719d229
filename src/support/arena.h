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
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    for (const auto& [object, destroy] : destructors_) destroy(object);
  }

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    T* object = new (allocator_.Allocate<T>()) T{std::forward<Arguments>(arguments)...};
    if constexpr (!std::is_trivially_destructible_v<T>)
      destructors_.emplace_back(object, [](void* erased) { static_cast<T*>(erased)->~T(); });
    return object;
  }

  template <typename T>
  llvm::MutableArrayRef<T> copy(llvm::ArrayRef<T> items) {
    static_assert(std::is_trivially_destructible_v<T>);
    if (items.empty()) return {};
    T* first = allocator_.Allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), first);
    return {first, items.size()};
  }

  llvm::StringRef save(const llvm::Twine& text) {
    llvm::SmallString<64> buffer;
    return text.toStringRef(buffer).copy(allocator_);
  }

 private:
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 32768> allocator_;
  std::vector<std::pair<void*, void (*)(void*)>> destructors_;
};

}  // namespace hlsl2x
