#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "driver/prefix_store.h"
#include "syntax/parse.h"

namespace hlsl2x::driver {

/// Runs one unit's parser and sema, going on from the longest prefix that a store has, and leaving it a longer one.
/// The tree and the reports are just those of a run from the start, which is what it does without a pool.
///
/// The preprocessor always runs whole. Its tokens are compared, so macros, files and edits matter only as far as they
/// change them.
class PrefixReuse {
 public:
  explicit PrefixReuse(PrefixPool* pool) : store_(pool ? pool->borrow() : nullptr) {}

  /// It must not outlive this object.
  std::unique_ptr<syntax::Unit> makeUnit();
  /// Before `parse`. Gives their digest if there is a pool.
  std::optional<Digest> takeTokens(std::vector<syntax::Token> tokens);
  void parse(const syntax::Reading& reading, Reader reader);
  void analyse(sema::Context& cx);

  /// How many the parser has skipped.
  size_t reusedTokens() const { return reusedTokens_; }

 private:
  std::vector<uint32_t> chooseStops();

  PrefixPool::Loan store_;
  std::vector<syntax::Token> tokens_;
  std::vector<Cut> cuts_;
  Reader reader_ = Reader::Compile;
  const Prefix* start_ = nullptr;  ///< Until the store is given another.
  uint32_t reusedTokens_ = 0;
  std::vector<syntax::ParsedPrefix> parsed_;  ///< Until sema has come as far.
};

}  // namespace hlsl2x::driver
