#include "link/binding_support.h"

#include <algorithm>

namespace hlsl2x::link {

void TakenNumbers::take(uint64_t first, uint64_t count) {
  uint64_t end = first + count;
  auto run = runs_.upper_bound(first);
  if (run != runs_.begin() && std::prev(run)->second >= first) --run;
  while (run != runs_.end() && run->first <= end) {
    first = std::min(first, run->first);
    end = std::max(end, run->second);
    run = runs_.erase(run);
  }
  runs_.emplace(first, end);
}

uint64_t TakenNumbers::findFree(uint64_t count, uint64_t lowest) const {
  auto run = runs_.upper_bound(lowest);
  if (run != runs_.begin()) lowest = std::max(lowest, std::prev(run)->second);
  for (; run != runs_.end() && run->first < lowest + count; ++run) lowest = run->second;
  return lowest;
}

uint32_t TakenNumbers::takeFree(uint64_t count, uint64_t lowest) {
  const uint64_t first = findFree(count, lowest);
  take(first, count);
  return static_cast<uint32_t>(first);
}

const ir::Register* Declaration::registerFor(char registerClass) const {
  const ir::Register* spaceOnly = nullptr;
  for (const ir::Register& candidate : annotations->registers) {
    if (candidate.registerClass == registerClass) return &candidate;
    if (candidate.registerClass == 0) spaceOnly = &candidate;
  }
  return spaceOnly;
}

std::vector<Declaration> declarationsOf(const ir::Module& module) {
  std::vector<Declaration> declarations;
  for (llvm::ArrayRef<ir::Variable*> rest = module.resources; !rest.empty();) {
    const ir::Binding& binding = *rest.front()->binding;
    size_t count = 1;
    while (binding.aggregate && count < rest.size() && rest[count]->binding->aggregate == binding.aggregate) ++count;
    const bool added =
        binding.pairedTexture || isOneOf(binding.role, ir::ResourceRole::Heap, ir::ResourceRole::BufferSizes,
                                         ir::ResourceRole::ArgumentBuffer, ir::ResourceRole::DrawParameters);
    if (!added)
      declarations.push_back(
          {(binding.aggregate ? binding.aggregate : rest.front())->annotations, rest.take_front(count)});
    rest = rest.drop_front(count);
  }
  return declarations;
}

int32_t shiftOf(const BindingOptions& options, char registerClass, uint32_t space) {
  std::optional<int32_t> ofSpace;
  int32_t ofAll = 0;
  for (const BindingShift& shift : options.shifts) {
    if (shift.registerClass != registerClass) continue;
    if (!shift.space) ofAll = shift.amount;
    if (shift.space == space) ofSpace = shift.amount;
  }
  return ofSpace.value_or(ofAll);
}

uint64_t bandedBinding(char band, uint32_t number) {
  constexpr llvm::StringLiteral kBands = "btsuc";
  constexpr uint32_t kBandWidth = 100;
  return (uint64_t{number} / kBandWidth * kBands.size() + kBands.find(band)) * kBandWidth + number % kBandWidth;
}

std::optional<DescriptorSlot> overrideOf(const BindingOptions& options, const ir::Binding& binding) {
  for (const BindingOverride& entry : llvm::reverse(options.overrides))
    if (entry.registerClass == binding.registerClass && entry.number == binding.registerNumber &&
        entry.space == binding.space)
      return entry.slot;
  return std::nullopt;
}

}  // namespace hlsl2x::link
