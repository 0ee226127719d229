#include "link/shared_slots.h"

#include <algorithm>
#include <vector>

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

#include "link/bindings.h"
#include "link/stage_links.h"

namespace hlsl2x::link {
namespace {

using ir::ResourceRole;

const ir::Annotations& annotationsOf(const ir::Variable& resource) {
  return *(resource.binding->aggregate ? resource.binding->aggregate : &resource)->annotations;
}

/// A resource or a counter.
struct Descriptor {
  DescriptorSlot* slot;
  std::string identity;
  bool stays;
};

/// Those of one slot move together: they are views of one register, or a texture and its combined sampler.
using DescriptorsBySlot = std::map<std::pair<uint32_t, uint32_t>, std::vector<Descriptor>>;

DescriptorsBySlot collectDescriptors(ir::Module& module, const BindingOptions& options, SharedSlots& shared) {
  DescriptorsBySlot descriptors;
  const auto add = [&](DescriptorSlot& slot, std::string identity, bool stays) {
    descriptors[{slot.set, slot.binding}].push_back({&slot, std::move(identity), stays});
  };
  for (const ir::Variable* resource : module.resources) {
    ir::Binding& binding = *resource->binding;
    binding.hasSlot &= binding.used || options.keepUnused;
    if (!binding.hasSlot) continue;
    if (binding.role == ResourceRole::Heap) {
      const bool samplers = registerClassOf(resource->type) == 's';
      add(binding.slot, samplers ? "samplers" : "resources",
          (samplers ? options.samplerHeap : options.resourceHeap).has_value());
      if (binding.counterSlot) add(*binding.counterSlot, "counters", options.counterHeap.has_value());
      continue;
    }
    const std::string identity = shared.identities.of(*resource);
    add(binding.slot, identity,
        annotationsOf(*resource).binding || overrideOf(options, binding) || descriptorCount(resource->type) == 0 ||
            (binding.role == ResourceRole::Globals && options.globals));
    if (binding.counterSlot)
      add(*binding.counterSlot, identity + " counter", resource->annotations->counterBinding.has_value());
  }
  return descriptors;
}

}  // namespace

std::string ResourceIdentities::of(const ir::Variable& resource) {
  const ir::Variable& declared = resource.declared ? *resource.declared : resource;
  const ir::Annotations& annotations = annotationsOf(resource);
  std::string identity = declared.name.str() + " " + std::to_string(hashOf(declared.type));
  for (const ir::Register& written : annotations.registers)
    if (written.number || written.space)
      identity +=
          " " + std::to_string(written.number.value_or(UINT32_MAX)) + ":" + std::to_string(written.space.value_or(0));
  if (annotations.binding)
    identity += " " + std::to_string(annotations.binding->set) + "=" + std::to_string(annotations.binding->binding);
  return identity;
}

size_t ResourceIdentities::hashOf(const ir::Type* type) {
  if (const auto known = hashes_.find(type); known != hashes_.end()) return known->second;
  llvm::hash_code hash = llvm::hash_combine(describe(type), type->element ? hashOf(type->element) : 0);
  if (type->isStruct())
    for (const ir::Field& field : type->record->fields)
      hash = llvm::hash_combine(hash, field.name, field.offset, field.rowMajor, hashOf(field.type));
  return hashes_[type] = hash;
}

SharedSlots* sharedSlotsOf(const ir::Module& module) {
  const StageLinks* links = module.entryPoints.empty() ? nullptr : module.entryPoints.front()->links;
  return links ? links->slots : nullptr;
}

void reserveDescriptors(const ir::Module& module, const Options& options, SharedSlots& shared) {
  const BindingOptions& bindings = options.bindings;
  const uint32_t defaultSet = bindings.defaultSpace.value_or(0);
  const auto declareSet = [&](uint32_t set) { shared.firstFreeSet = std::max(shared.firstFreeSet, set + 1); };
  for (const BindingOverride& chosen : bindings.overrides) {
    shared.taken[chosen.slot.set].take(chosen.slot.binding, 1);
    declareSet(chosen.slot.set);
  }
  for (const Declaration& declaration : declarationsOf(module)) {
    const ir::Annotations& annotations = *declaration.annotations;
    uint32_t set = annotations.registers.empty() ? defaultSet : annotations.registers.front().space.value_or(0);
    if (annotations.binding) {
      set = annotations.bindingHasSet ? annotations.binding->set : defaultSet;
      shared.taken[set].take(annotations.binding->binding, declaration.resources.size());
    }
    if (annotations.counterBinding) shared.taken[set].take(*annotations.counterBinding, 1);
    declareSet(set);
  }
}

void shareDescriptors(ir::Module& module, const Options& options, SharedSlots& shared) {
  const DescriptorsBySlot descriptors = collectDescriptors(module, options.bindings, shared);
  for (const auto& [own, group] : descriptors) {
    DescriptorSlot slot{own.first, own.second};
    const auto known =
        llvm::find_if(group, [&](const Descriptor& each) { return shared.byIdentity.contains(each.identity); });
    if (llvm::any_of(group, [](const Descriptor& each) { return each.stays; })) {
      // Whoever shares its slot is meant to.
    } else if (known != group.end()) {
      slot = shared.byIdentity.at(known->identity);
    } else {
      while (!shared.taken[slot.set].isFree(slot.binding, 1) ||
             (slot.binding != own.second && descriptors.contains({slot.set, slot.binding})))
        ++slot.binding;
    }
    shared.taken[slot.set].take(slot.binding, 1);
    for (const Descriptor& each : group) {
      *each.slot = slot;
      shared.byIdentity.try_emplace(each.identity, slot);
    }
  }
}

}  // namespace hlsl2x::link
