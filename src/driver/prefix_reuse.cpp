#include "driver/prefix_reuse.h"

#include <llvm/ADT/STLExtras.h>

#include "sema/sema.h"

namespace hlsl2x::driver {
namespace {

/// Saving a prefix copies all its symbols, which takes about as long as reading this share of its tokens.
constexpr uint32_t kShareWorthSaving = 16;
constexpr uint32_t kLeastTokensWorthSaving = 256;
constexpr uint32_t kLeastTokensWorthGuessing = 2048;
constexpr size_t kMostTokensExpected = 200'000;
/// A longer prefix would fill the store alone.
constexpr uint32_t kMostTokensSaved = 500'000;

}  // namespace

std::unique_ptr<syntax::Unit> PrefixReuse::makeUnit() {
  if (!store_) return std::make_unique<syntax::Unit>();
  auto unit = std::make_unique<syntax::Unit>(store_->names->identifiers);
  unit->expectedTokens = store_->mostTokens;
  return unit;
}

std::optional<Digest> PrefixReuse::takeTokens(std::vector<syntax::Token> tokens) {
  tokens_ = std::move(tokens);
  if (!store_) return std::nullopt;
  store_->mostTokens = std::max(store_->mostTokens, std::min(tokens_.size(), kMostTokensExpected));
  TokenDigests digests = store_->names->digester.digest(tokens_, store_->names->identifiers);
  cuts_ = std::move(digests.cuts);
  return digests.whole;
}

void PrefixReuse::parse(const syntax::Reading& reading, Reader reader) {
  if (!store_) return syntax::parse(reading, std::move(tokens_));
  reader_ = reader;
  start_ = store_->find(cuts_, reader, reading.options, reading.sources);
  reusedTokens_ = start_ ? start_->parsed.tokenCount : 0;
  const syntax::Resumption resumption{
      .start = start_ ? &start_->parsed : nullptr, .stops = chooseStops(), .saved = &parsed_};
  syntax::parse(reading, std::move(tokens_), resumption);
}

std::vector<uint32_t> PrefixReuse::chooseStops() {
  std::vector<uint32_t> stops;
  uint32_t last = reusedTokens_;
  const llvm::ArrayRef<Cut> cuts =
      llvm::ArrayRef(cuts_).take_while([](const Cut& cut) { return cut.tokenCount <= kMostTokensSaved; });
  // A prefix that two units have had is likely to come a third time.
  if (const size_t seen = store_->countSeen(cuts); seen != 0) {
    const uint32_t shared = cuts[seen - 1].tokenCount;
    if (shared >= last + std::max(kLeastTokensWorthSaving, last / kShareWorthSaving)) stops.push_back(last = shared);
  }
  // Where the next shader will differ is not known. With a stop at each doubling, it can skip half of what it shares.
  if (reader_ != Reader::Compile) return stops;
  for (const Cut& cut : cuts)
    if (cut.tokenCount >= last + std::max(kLeastTokensWorthGuessing, last)) stops.push_back(last = cut.tokenCount);
  return stops;
}

void PrefixReuse::analyse(sema::Context& cx) {
  const size_t firstReport = cx.diagnostics.reports().size();
  // After an error, sema leaves out some warnings.
  if (start_ && !cx.diagnostics.hasErrors())
    sema::goOnFrom(cx, start_->analysed);
  else
    sema::begin(cx);
  for (syntax::ParsedPrefix& parsed : parsed_) {
    sema::analyseUpTo(cx, parsed.declarations.size());
    std::optional<sema::AnalysedPrefix> analysed = sema::savePrefix(cx, firstReport);
    if (!analysed) break;
    const auto cut = llvm::find_if(cuts_, [&](const Cut& each) { return each.tokenCount == parsed.tokenCount; });
    store_->add(
        {reader_, static_cast<size_t>(cut - cuts_.begin()), cut->digest, std::move(parsed), std::move(*analysed)});
  }
  sema::finish(cx);
}

}  // namespace hlsl2x::driver
