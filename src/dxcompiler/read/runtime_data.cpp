#include "dxcompiler/read/runtime_data.h"

#include <map>

#include "dxcompiler/read/bytes.h"

namespace hlsl2x::dxcompiler {
namespace {

enum Section : uint8_t { kStrings = 1, kIndexLists = 2, kResources = 3, kFunctions = 4 };
constexpr uint32_t kNoList = UINT32_MAX;
/// Functions may share their lists of resources.
constexpr unsigned kMaxItemsPerByte = 64;

// Later versions add fields at the ends of these.
struct ResourceRow {
  uint32_t resourceClass, shape, id;
};
struct FunctionRow {
  uint32_t name, plainName, resources, dependencies, kind, payloadSize, attributeSize, lowFeatures, highFeatures;
};

/// A table starts with the number of its rows and the size of each.
template <typename Row>
Row rowAt(llvm::StringRef table, uint32_t index) {
  expectIntact(index < readAt<uint32_t>(table, 0));
  const auto stride = readAt<uint32_t>(table, 4);
  return readAt<Row>(bytesAt(table, 8 + uint64_t{index} * stride, stride), 0);
}

}  // namespace

std::vector<RuntimeFunction> readRuntimeFunctions(llvm::StringRef part) {
  std::map<uint32_t, llvm::StringRef> sections;
  for (uint64_t i = 0; i < readAt<uint32_t>(part, 4); ++i) {
    const uint64_t at = readAt<uint32_t>(part, 8 + i * 4);
    sections[readAt<uint32_t>(part, at)] = bytesAt(part, at + 8, readAt<uint32_t>(part, at + 4));
  }
  if (!sections.contains(kFunctions)) return {};

  Budget budget(part.size(), kMaxItemsPerByte);
  const auto listed = [&](uint64_t position) { return readAt<uint32_t>(sections[kIndexLists], position * 4); };
  std::vector<RuntimeFunction> functions;
  for (uint32_t index = 0; index < readAt<uint32_t>(sections[kFunctions], 0); ++index) {
    const auto row = rowAt<FunctionRow>(sections[kFunctions], index);
    RuntimeFunction& function = functions.emplace_back(RuntimeFunction{
        stringAt(sections[kStrings], row.name).str(), row.kind, uint64_t{row.highFeatures} << 32 | row.lowFeatures});
    const uint64_t count = row.resources == kNoList ? 0 : listed(row.resources);
    budget.spend(function.name.size() + count);
    for (uint64_t i = 1; i <= count; ++i) {
      const auto resource = rowAt<ResourceRow>(sections[kResources], listed(row.resources + i));
      function.resources.emplace_back(resource.resourceClass, resource.id);
    }
  }
  return functions;
}

}  // namespace hlsl2x::dxcompiler
