#include "driver/result_memo.h"

#include <llvm/ADT/iterator_range.h>

namespace hlsl2x::driver {
namespace {

constexpr size_t kMostMemoBytes = size_t{32} << 20;
/// A guess at what the request, the reflection and the reports take.
constexpr size_t kBytesBesideOutput = 8192;

Request withoutSource(Request request) {
  request.options.language.macros.clear();
  request.text.reset();
  return request;
}

}  // namespace

bool ResultMemo::takes(const Request& request) {
  const Options& options = request.options;
  const bool describesSource = options.debugInfo || options.debug.hashSource;
  return request.task == Task::Compile && !options.language.macros.empty() && !describesSource;
}

std::shared_ptr<const ResultMemo::Entry> ResultMemo::find(Digest input, const Request& request) {
  const std::lock_guard lock(mutex_);
  const auto candidates = llvm::make_range(kept_.equal_range(input.low64));
  if (candidates.empty()) return nullptr;
  const Request wanted = withoutSource(request);
  for (const auto& [half, kept] : candidates)
    if (kept.input == input && kept.entry->request == wanted &&
        kept.entry->request.options.shaderModel.origin == wanted.options.shaderModel.origin)
      return kept.entry;
  return nullptr;
}

void ResultMemo::add(Digest input, Entry entry) {
  entry.request = withoutSource(std::move(entry.request));
  const DxilParts& parts = entry.result.dxilParts;
  const size_t bytes = kBytesBesideOutput + entry.result.output.size() + parts.reflection.size() + parts.listing.size();
  Kept kept{input, std::make_shared<const Entry>(std::move(entry))};
  const std::lock_guard lock(mutex_);
  bytes_ += bytes;
  if (bytes_ > kMostMemoBytes) {
    kept_.clear();
    bytes_ = bytes;
  }
  kept_.emplace(input.low64, std::move(kept));
}

}  // namespace hlsl2x::driver
