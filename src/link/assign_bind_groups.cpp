#include "link/assign_bind_groups.h"

#include <llvm/ADT/StringSet.h>

#include "link/binding_support.h"
#include "link/shared_slots.h"

namespace hlsl2x::link {
namespace {

HLSL2X_ERROR(GroupIsFull, "binding-range", "group {0} has no binding left for '{1}'; WebGPU promises {2}");

constexpr uint32_t kGroupCount = 4, kBindingCount = 1000;
constexpr uint32_t kFirstSpare = 500;  ///< After the bands of the registers below 100.
constexpr DescriptorSlot kDrawParameters = {0, kBindingCount - 1};

/// A resource or a counter.
struct Claim {
  ir::Variable* resource;
  bool isCounter;
  std::optional<DescriptorSlot> chosen;  ///< By an attribute or an option.
  std::string identity;                  ///< In a program.
  bool isPlaced = false;

  const ir::Binding& binding() const { return *resource->binding; }
  bool isNeeded() const { return isCounter || binding().used; }
  uint32_t group() const { return (chosen ? chosen->set : binding().space) % kGroupCount; }
};

class BindGroupAllocator {
 public:
  BindGroupAllocator(ir::Module& module, const BindingOptions& options)
      : module_(module), options_(options), shared_(sharedSlotsOf(module)), taken_(shared_ ? shared_->taken : own_) {}

  void run(Diagnostics& diagnostics, llvm::function_ref<std::string(const ir::Variable&)> declarationOf) {
    collect();
    if (shared_) share(declarationOf);
    for (Claim& claim : claims_)
      if (claim.chosen) offer(claim, claim.chosen->set, claim.chosen->binding);
    for (Claim& claim : claims_)
      if (const ir::Binding& at = claim.binding(); !options_.shifts.empty() && at.registerClass && !claim.isCounter)
        offer(claim, at.space, int64_t{at.registerNumber} + shiftOf(options_, at.registerClass, at.space));
    for (Claim& claim : claims_)
      if (const ir::Binding& at = claim.binding(); at.registerClass)
        offer(claim, claim.group(),
              bandedBinding(claim.isCounter ? 'c' : at.registerClass, at.registerNumber) +
                  (at.space < kGroupCount ? 0 : kFirstSpare));
    for (Claim& claim : claims_) {
      for (const uint32_t lowest : {kFirstSpare, 0U})
        offer(claim, claim.group(), taken_[claim.group()].findFree(1, lowest));
      if (!claim.isPlaced && claim.isNeeded())
        diagnostics.fatal(claim.resource->range, GroupIsFull, claim.group(), claim.resource->name, kBindingCount);
    }
  }

 private:
  /// Alone, a stage also places what it does not use, so that all the stages of one source agree.
  void collect() {
    for (const Declaration& declaration : declarationsOf(module_)) {
      std::optional<DescriptorSlot> next = declaration.annotations->binding;
      if (next && !declaration.annotations->bindingHasSet) next->set = options_.defaultSpace.value_or(0);
      for (ir::Variable* resource : declaration.resources) {
        const ir::Binding& binding = *resource->binding;
        const bool isGlobals = binding.role == ir::ResourceRole::Globals && options_.globals;
        const std::optional<DescriptorSlot> byOption = isGlobals ? options_.globals : overrideOf(options_, binding);
        const std::optional<DescriptorSlot> chosen = byOption ? byOption : next;
        if (next) ++next->binding;
        if (!shared_ || binding.used || options_.keepUnused) claims_.push_back({resource, false, chosen});
        if (!binding.counterSlot) continue;
        claims_.push_back({resource, true});
        if (const std::optional<uint32_t> written = resource->annotations->counterBinding)
          claims_.back().chosen = {chosen ? chosen->set : binding.space, *written};
      }
    }
    for (ir::Variable* resource : module_.resources)
      if (resource->binding->role == ir::ResourceRole::DrawParameters)
        claims_.push_back({resource, false, kDrawParameters});
  }

  void share(llvm::function_ref<std::string(const ir::Variable&)> declarationOf) {
    llvm::StringSet<> seen;
    for (Claim& claim : claims_) {
      claim.identity = shared_->identities.of(*claim.resource) + " " +
                       (claim.isCounter ? "counter" : declarationOf(*claim.resource));
      // Two cbuffers of one stage may have the same name.
      while (!seen.insert(claim.identity).second) claim.identity += '+';
      if (const auto known = shared_->byIdentity.find(claim.identity); known != shared_->byIdentity.end())
        place(claim, known->second);
    }
  }

  void offer(Claim& claim, uint32_t group, uint64_t binding) {
    if (claim.isPlaced || group >= kGroupCount || binding >= kBindingCount || !taken_[group].isFree(binding, 1)) return;
    const DescriptorSlot slot = {group, static_cast<uint32_t>(binding)};
    taken_[group].take(binding, 1);
    if (shared_) shared_->byIdentity.try_emplace(claim.identity, slot);
    place(claim, slot);
  }

  static void place(Claim& claim, DescriptorSlot slot) {
    claim.isPlaced = true;
    if (claim.isCounter)
      claim.resource->binding->counterSlot = slot;
    else
      setSlot(*claim.resource->binding, slot);
  }

  ir::Module& module_;
  const BindingOptions& options_;
  SharedSlots* const shared_;
  std::map<uint32_t, TakenNumbers> own_;
  std::map<uint32_t, TakenNumbers>& taken_;  ///< By group.
  std::vector<Claim> claims_;
};

}  // namespace

void assignBindGroups(ir::Module& module, const Options& options, Diagnostics& diagnostics,
                      llvm::function_ref<std::string(const ir::Variable&)> declarationOf) {
  BindGroupAllocator(module, options.bindings).run(diagnostics, declarationOf);
}

}  // namespace hlsl2x::link
