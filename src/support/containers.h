// What LLVM's containers have only in versions later than the oldest that the core takes.
#pragma once

#include <iterator>

#include <llvm/ADT/ArrayRef.h>

namespace hlsl2x {

/// Drops the first item from the list, which must have one.
template <typename T>
const T& takeFirst(llvm::ArrayRef<T>& list) {
  const T& first = list.front();
  list = list.drop_front();
  return first;
}

template <typename Set, typename Range>
void insertAll(Set& set, const Range& items) {
  set.insert(std::begin(items), std::end(items));
}

template <typename Map>
typename Map::mapped_type lookupOr(const Map& map, const typename Map::key_type& key,
                                   typename Map::mapped_type fallback) {
  const auto found = map.find(key);
  return found == map.end() ? fallback : found->second;
}

}  // namespace hlsl2x
