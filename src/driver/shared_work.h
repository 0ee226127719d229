#pragma once

#include "driver/prefix_store.h"
#include "driver/result_memo.h"

namespace hlsl2x::driver {

/// What many compiles, on any number of threads, do only once. It changes no result.
struct SharedWork {
  static constexpr size_t kPrefixBytesOfThread = size_t{32} << 20;

  PrefixPool prefixes{kPrefixBytesOfThread};
  ResultMemo results;
};

}  // namespace hlsl2x::driver
