#include "driver/result_memo.h"

#include <llvm/ADT/iterator_range.h>

#include "hlsl2x/reflection.h"

namespace hlsl2x::driver {
namespace {

constexpr size_t kMostMemoBytes = size_t{32} << 20;
/// Guesses at what a request takes, and a report or a reflected thing with its texts.
constexpr size_t kBytesOfRequest = 4096, kBytesOfItem = 256;

size_t estimateBytes(const ResultMemo::Entry& entry) {
  size_t items = entry.frontReports.size() + entry.laterReports.size();
  if (const std::shared_ptr<const Reflection>& reflection = entry.result.reflection) {
    items += reflection->resources.size() + reflection->constants.size();
    for (const ReflectedStruct& each : reflection->structs) items += 1 + each.members.size();
  }
  const DxilParts& parts = entry.result.dxilParts;
  return kBytesOfRequest + items * kBytesOfItem + entry.result.output.size() + parts.reflection.size() +
         parts.tables.size() + parts.listing.size();
}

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
  const size_t bytes = estimateBytes(entry);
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
