#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "hlsl2x/compiler.h"
#include "support/diagnostics.h"
#include "support/digest.h"

namespace hlsl2x::driver {

/// The compiles that have succeeded, for permutations whose macros come to the same tokens. Any number of threads may
/// use it.
class ResultMemo {
 public:
  struct Entry {
    Request request;  ///< Without its macros and its text.
    Result result;    ///< Without its diagnostics, dependencies and phases.
    /// Those of the parser and sema, and the later ones. How they are shown depends on the macros that they mention.
    std::vector<Report> frontReports, laterReports;
  };

  /// Whether the request has macros, and its result can depend on them only through the tokens.
  static bool takes(const Request& request);

  /// `input` is the digest of the tokens and of the files that they came from. Null if there is no such compile.
  std::shared_ptr<const Entry> find(Digest input, const Request& request);
  /// When it is full, it starts again empty.
  void add(Digest input, Entry entry);

 private:
  struct Kept {
    Digest input;
    std::shared_ptr<const Entry> entry;
  };

  std::mutex mutex_;
  std::unordered_multimap<uint64_t, Kept> kept_;  ///< By half of the digest.
  size_t bytes_ = 0;
};

}  // namespace hlsl2x::driver
