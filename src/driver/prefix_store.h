// Most shaders of an engine start with the same headers. A store keeps what the parser and sema made of them, so that a
// later shader that starts with the same tokens goes on from there.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "driver/token_digests.h"
#include "sema/analysed_prefix.h"
#include "syntax/parsed_prefix.h"

namespace hlsl2x::driver {

/// Prefixes are kept apart by who reads them.
enum class Reader : uint8_t { Compile, Editor, Cursor, CursorWithoutBodies };

struct Prefix {
  Reader reader;
  size_t cutIndex;
  Digest digest;
  syntax::ParsedPrefix parsed;
  sema::AnalysedPrefix analysed;

  size_t bytes() const;
};

/// The nodes of its prefixes belong to the one front end that has borrowed it from a PrefixPool.
class PrefixStore {
 public:
  explicit PrefixStore(size_t mostBytes);

  struct Names {
    syntax::IdentifierTable identifiers;
    TokenDigester digester;
  };
  std::unique_ptr<Names> names = std::make_unique<Names>();
  size_t mostTokens = 0;  ///< Of its units so far.
  uintptr_t lastUser = 0;

  /// The longest that the unit with these cuts can go on from, or null.
  const Prefix* find(llvm::ArrayRef<Cut> cuts, Reader reader, const Options& options, const SourceManager& sources);
  /// How many of the cuts an earlier unit has had too. It may say too few. From now on it has seen them all.
  size_t countSeen(llvm::ArrayRef<Cut> cuts);
  /// Drops those that have gone unused for longest, to stay within its bytes.
  void add(Prefix prefix);
  /// Starts again with no names and no prefixes, if the names of long-gone units have piled up.
  void shedOldNames();

 private:
  size_t mostBytes_;
  std::vector<std::unique_ptr<Prefix>> prefixes_;  ///< The last one used is last.
  std::vector<uint64_t> seen_;                     ///< Halves of digests, of which a new one may replace any other.
  size_t namesOfFirstUnit_ = 0;
};

/// As many stores as there are front ends at one time. Any number of threads may use it.
class PrefixPool {
  struct GiveBack {
    PrefixPool* pool;
    void operator()(PrefixStore* store) const;
  };

 public:
  using Loan = std::unique_ptr<PrefixStore, GiveBack>;

  explicit PrefixPool(size_t bytesOfStore) : bytesOfStore_(bytesOfStore) {}

  /// The store that this thread gave back last, or else that any did. The pool must outlive the loan.
  Loan borrow();

 private:
  size_t bytesOfStore_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<PrefixStore>> free_;
  size_t lent_ = 0;
};

}  // namespace hlsl2x::driver
