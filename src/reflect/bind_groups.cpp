#include "reflect/bind_groups.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "hlsl2x/reflection.h"

namespace hlsl2x::reflect {
namespace {

/// Stages share a binding only if they declare it alike, so they can differ only in what they filter.
void addEntry(std::vector<ReflectedBindGroupEntry>& entries, const ReflectedBindGroupEntry& added) {
  const auto place = std::ranges::lower_bound(entries, added.binding, {}, &ReflectedBindGroupEntry::binding);
  if (place == entries.end() || place->binding != added.binding) {
    entries.insert(place, added);
    return;
  }
  place->visibility |= added.visibility;
  if (added.texture && added.texture->sampleType == "float") place->texture = added.texture;
  if (added.sampler && added.sampler->type == "non-filtering") place->sampler = added.sampler;
}

}  // namespace

void shareBindGroups(std::span<Result> stages) {
  auto reflected = llvm::make_filter_range(stages, [](const Result& stage) { return stage.reflection != nullptr; });
  std::vector<ReflectedBindGroupLayout> shared;
  for (const Result& stage : reflected) {
    const std::vector<ReflectedBindGroupLayout>& own = stage.reflection->bindGroupLayouts;
    shared.resize(std::max(shared.size(), own.size()));
    for (const auto [layout, whole] : llvm::zip(own, shared))
      for (const ReflectedBindGroupEntry& entry : layout.entries) addEntry(whole.entries, entry);
  }
  if (shared.empty()) return;
  for (Result& stage : reflected) {
    auto reflection = std::make_shared<Reflection>(*stage.reflection);
    reflection->bindGroupLayouts = shared;
    stage.reflection = std::move(reflection);
  }
}

}  // namespace hlsl2x::reflect
