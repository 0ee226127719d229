// Vulkan's descriptors: as DXC assigns them, or by our own rule. docs/layout-and-bindings.md states both.
#include <algorithm>
#include <map>

#include <llvm/ADT/DenseMap.h>

#include "link/binding_support.h"
#include "link/bindings.h"
#include "link/layout.h"
#include "link/shared_slots.h"

namespace hlsl2x::link {
namespace {

using ir::ResourceRole;

HLSL2X_ERROR(DescriptorShared, "binding-collision", "'{0}' and '{1}' both land on binding {2} of set {3}");
HLSL2X_NOTE(SeparateThem, "shift their classes of registers apart, or give '{0}' a vk::binding attribute");
HLSL2X_ERROR(NeedsRegister, "bind-register-incomplete", "'{0}' needs a register, since -fvk-bind-register is given");
HLSL2X_ERROR(NeedsOverride, "bind-register-incomplete", "no -fvk-bind-register names the register of '{0}'");
HLSL2X_ERROR(NeedsOption, "bind-register-incomplete", "'{0}' needs {1}, since -fvk-bind-register is given");
HLSL2X_ERROR(ShiftedOutOfRange, "binding-range", "the shift moves '{0}' to binding {1}, which does not exist");

bool hasDescriptor(const ir::Variable& resource) {
  return resource.binding->role != ResourceRole::PushConstant && resource.binding->role != ResourceRole::ShaderRecord;
}

bool alwaysHasCounter(const ir::Variable& resource) {
  const ir::Access access = resource.type->withoutArrays()->object.access;
  return access == ir::Access::Append || access == ir::Access::Consume;
}

bool holdsBuffers(const Declaration& declaration) {
  return llvm::any_of(declaration.resources, [](const ir::Variable* resource) {
    return hasTypedContents(resource->type) || resource->type->withoutArrays()->is(ir::ObjectKind::ByteAddressBuffer);
  });
}

/// A sampler that is combined with a texture follows the texture's class, so that both get one binding.
char shiftClassOf(const Declaration& declaration, char registerClass) {
  return registerClass == 's' && declaration.annotations->combinedImageSampler ? 't' : registerClass;
}

/// What both conventions do alike.
class DescriptorAllocator {
 protected:
  DescriptorAllocator(ir::Module& module, const Options& options, Diagnostics& diagnostics)
      : module_(module),
        options_(options.bindings),
        diagnostics_(diagnostics),
        defaultSet_(options_.defaultSpace.value_or(0)),
        declarations_(declarationsOf(module)),
        counted_(buffersWithCounters(module)) {
    llvm::erase_if(declarations_, [](const Declaration& each) { return !hasDescriptor(*each.resources.front()); });
    for (ir::Variable* buffer : counted_) buffer->binding->counterSlot.emplace();
    for (const std::optional<DescriptorSlot>& heap :
         {options_.resourceHeap, options_.samplerHeap, options_.counterHeap})
      if (heap) taken_[heap->set].take(heap->binding, 1);
  }

  std::optional<DescriptorSlot> attributeSlot(const Declaration& declaration) const {
    std::optional<DescriptorSlot> slot = declaration.annotations->binding;
    if (slot && !declaration.annotations->bindingHasSet) slot->set = defaultSet_;
    return slot;
  }

  DescriptorSlot shifted(const ir::Variable& resource, char registerClass, uint32_t number, uint32_t set) {
    const int64_t binding = int64_t{number} + shiftOf(options_, registerClass, set);
    if (binding < 0 || binding > UINT32_MAX)
      diagnostics_.report(resource.range, ShiftedOutOfRange, resource.name, binding);
    return {set, static_cast<uint32_t>(binding)};
  }

  /// Gives each heap that is used the slot that the options name, or else the first free one of `set`.
  void placeHeaps(uint32_t set) {
    const auto slotOf = [&](std::optional<DescriptorSlot>& slot) {
      if (!slot) slot = {set, taken_[set].takeFree(1)};
      return *slot;
    };
    std::optional<DescriptorSlot> resources = options_.resourceHeap, samplers = options_.samplerHeap;
    std::optional<DescriptorSlot> counters = options_.counterHeap;
    const auto views = llvm::make_filter_range(
        module_.resources, [](const ir::Variable* resource) { return resource->binding->role == ResourceRole::Heap; });
    for (ir::Variable* view : views)
      if (registerClassOf(view->type) != 's') setSlot(*view->binding, slotOf(resources));
    for (ir::Variable* view : views)
      if (registerClassOf(view->type) == 's') setSlot(*view->binding, slotOf(samplers));
    for (ir::Variable* view : views)
      if (view->binding->counterSlot) view->binding->counterSlot = slotOf(counters);
  }

  ir::Module& module_;
  const BindingOptions& options_;
  Diagnostics& diagnostics_;
  const uint32_t defaultSet_;
  std::vector<Declaration> declarations_;
  const std::vector<ir::Variable*> counted_;  ///< In the order of first use.
  std::map<uint32_t, TakenNumbers> taken_;    ///< By set.
};

/// Attributes, then registers with their shifts, then all else in the first free bindings. Nothing is checked.
class DxcAllocator : DescriptorAllocator {
 public:
  DxcAllocator(ir::Module& module, const Options& options, Diagnostics& diagnostics)
      : DescriptorAllocator(module, options, diagnostics),
        arraysTakeRuns_(
            llvm::any_of(module.resources, [](const ir::Variable* each) { return each->binding->aggregate; })) {}

  void run() {
    // DXC gives no binding to a cbuffer that holds only resources.
    llvm::erase_if(declarations_, [&](const Declaration& each) {
      const ir::Variable& first = *each.resources.front();
      return first.binding->role == ResourceRole::Block && first.type->element->record->fields.empty() &&
             !options_.keepUnused;
    });
    if (options_.overrides.empty()) {
      for (const Declaration& declaration : declarations_) placeExplicit(declaration);
      for (const Declaration& declaration : declarations_) placeRest(declaration);
    } else {
      for (const Declaration& declaration : declarations_) placeByOverride(declaration);
      requireHeapOptions();
    }
    // The counter of an RWStructuredBuffer gets its binding where it is first used.
    for (ir::Variable* buffer : counted_)
      if (buffer->binding->role != ResourceRole::Heap && (!alwaysHasCounter(*buffer) || !options_.overrides.empty()))
        placeCounter(*buffer);
    placeHeaps(0);
  }

 private:
  uint32_t widthOf(const ir::Variable& resource) const {
    return arraysTakeRuns_ ? std::max(descriptorCount(resource.type), 1u) : 1;
  }

  void place(const Declaration& declaration, DescriptorSlot slot) {
    for (ir::Variable* resource : declaration.resources) {
      setSlot(*resource->binding, slot);
      taken_[slot.set].take(slot.binding, widthOf(*resource));
      if (resource->annotations->counterBinding && (resource->binding->counterSlot || alwaysHasCounter(*resource)))
        taken_[slot.set].take(*resource->annotations->counterBinding, 1);
      slot.binding += widthOf(*resource);
    }
  }

  uint32_t setOf(const Declaration& declaration) const {
    const llvm::ArrayRef<ir::Register> registers = declaration.annotations->registers;
    return registers.empty() ? defaultSet_ : registers.front().space.value_or(defaultSet_);
  }

  void placeExplicit(const Declaration& declaration) {
    const ir::Variable& first = *declaration.resources.front();
    const llvm::ArrayRef<ir::Register> registers = declaration.annotations->registers;
    if (const std::optional<DescriptorSlot> slot = attributeSlot(declaration)) {
      place(declaration, *slot);
    } else if (registers.size() > 1 && first.binding->aggregate && holdsBuffers(declaration)) {
      // DXC takes no such struct, and reads only the first register of others. Here each class follows its own.
      for (ir::Variable* const& resource : declaration.resources) {
        const ir::Binding& binding = *resource->binding;
        place({declaration.annotations, resource},
              shifted(*resource, binding.registerClass, binding.registerNumber, binding.space));
      }
    } else if (!registers.empty() && registers.front().number) {
      const char registerClass = shiftClassOf(declaration, registers.front().registerClass);
      place(declaration, shifted(first, registerClass, *registers.front().number, setOf(declaration)));
    } else if (first.annotations->counterBinding && (first.binding->counterSlot || alwaysHasCounter(first))) {
      taken_[setOf(declaration)].take(*first.annotations->counterBinding, 1);
    }
  }

  void placeRest(const Declaration& declaration) {
    ir::Variable& first = *declaration.resources.front();
    const auto lowest = [&](uint32_t set) {
      const bool shifts = options_.shiftUnregistered && !first.binding->aggregate;
      return shifts ? shifted(first, registerClassOf(first.type), 0, set).binding : 0;
    };
    if (first.binding->role == ResourceRole::Globals && options_.globals) {
      setSlot(*first.binding, {options_.globals->set, options_.globals->binding + lowest(options_.globals->set)});
    } else if (!first.binding->hasSlot) {
      uint64_t width = 0;
      for (const ir::Variable* resource : declaration.resources) width += widthOf(*resource);
      const uint32_t set = setOf(declaration);
      place(declaration, {set, static_cast<uint32_t>(taken_[set].findFree(width, lowest(set)))});
    }
    for (ir::Variable* resource : declaration.resources)
      if (alwaysHasCounter(*resource)) placeCounter(*resource);
  }

  void placeCounter(ir::Variable& buffer) {
    const uint32_t set = buffer.binding->slot.set;
    const std::optional<uint32_t> written = buffer.annotations->counterBinding;
    const DescriptorSlot slot{set, written ? *written : taken_[set].takeFree(1)};
    if (buffer.binding->counterSlot) buffer.binding->counterSlot = slot;
  }

  void placeByOverride(const Declaration& declaration) {
    const ir::Variable& first = *declaration.resources.front();
    const llvm::ArrayRef<ir::Register> registers = declaration.annotations->registers;
    std::optional<DescriptorSlot> slot;
    if (first.binding->role == ResourceRole::Globals) {
      slot = options_.globals;
      if (!slot) diagnostics_.report(first.range, NeedsOption, first.name, "-fvk-bind-globals");
    } else if (registers.empty() || !registers.front().number) {
      diagnostics_.report(first.range, NeedsRegister, first.name);
    } else {
      slot = overrideOf(options_, {.registerClass = registers.front().registerClass,
                                   .registerNumber = *registers.front().number,
                                   .space = setOf(declaration)});
      if (!slot) diagnostics_.report(first.range, NeedsOverride, first.name);
    }
    if (slot) place(declaration, *slot);
  }

  void requireHeapOptions() {
    for (const ir::Variable* view : module_.resources) {
      if (view->binding->role != ResourceRole::Heap) continue;
      const bool sampler = registerClassOf(view->type) == 's';
      if (!(sampler ? options_.samplerHeap : options_.resourceHeap))
        diagnostics_.report(view->range, NeedsOption, sampler ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap",
                            sampler ? "-fvk-bind-sampler-heap" : "-fvk-bind-resource-heap");
    }
  }

  /// Once any resource is part of a struct or of a flattened array, DXC counts the elements of every array.
  const bool arraysTakeRuns_;
};

/// A binding depends only on the resource's register, so stages agree even if they come from different files.
class NativeAllocator : DescriptorAllocator {
 public:
  NativeAllocator(ir::Module& module, const Options& options, Diagnostics& diagnostics)
      : DescriptorAllocator(module, options, diagnostics) {}

  void run() {
    for (const Declaration& declaration : declarations_) placeChosen(declaration);
    for (const bool written : {true, false})
      for (const Declaration& declaration : declarations_)
        for (ir::Variable* resource : declaration.resources) {
          const ir::Register* given = declaration.registerFor(resource->binding->registerClass);
          if (!resource->binding->hasSlot && written == (given && given->number))
            placeByRegister(declaration, *resource, written);
        }
    for (ir::Variable* resource : module_.resources)
      if (resource->binding->counterSlot && resource->binding->role != ResourceRole::Heap) placeCounter(*resource);

    const SharedSlots* shared = sharedSlotsOf(module_);
    uint32_t freeSet = shared ? shared->firstFreeSet : 0;
    for (const ir::Variable* resource : module_.resources)
      if (resource->binding->hasSlot) freeSet = std::max(freeSet, resource->binding->slot.set + 1);
    placeHeaps(freeSet);
  }

 private:
  void place(ir::Variable& resource, DescriptorSlot slot) {
    setSlot(*resource.binding, slot);
    taken_[slot.set].take(slot.binding, 1);
    if (resource.binding->used) users_.try_emplace({slot.set, slot.binding}, &resource);
  }

  /// Those that an attribute or an option places. If they share a binding, that is meant.
  void placeChosen(const Declaration& declaration) {
    std::optional<DescriptorSlot> next = attributeSlot(declaration);
    for (ir::Variable* resource : declaration.resources) {
      const bool globals = resource->binding->role == ResourceRole::Globals;
      if (const auto slot = globals && options_.globals ? options_.globals : overrideOf(options_, *resource->binding))
        place(*resource, *slot);
      else if (next)
        place(*resource, *next);
      if (next) ++next->binding;
      if (const std::optional<uint32_t> counter = resource->annotations->counterBinding)
        taken_[resource->binding->hasSlot ? resource->binding->slot.set : resource->binding->space].take(*counter, 1);
    }
  }

  void placeByRegister(const Declaration& declaration, ir::Variable& resource, bool written) {
    const ir::Binding& binding = *resource.binding;
    const char band = shiftClassOf(declaration, binding.registerClass);
    DescriptorSlot slot = shifted(resource, band, binding.registerNumber, binding.space);
    if (options_.shifts.empty()) slot.binding = static_cast<uint32_t>(bandedBinding(band, binding.registerNumber));

    const ir::Variable* other = users_.lookup({slot.set, slot.binding});
    if (declaration.annotations->combinedImageSampler) {
      // The texture and sampler of a combined pair share a binding.
    } else if (!written) {
      slot.binding = static_cast<uint32_t>(taken_[slot.set].findFree(1, slot.binding));
    } else if (other && binding.used && !aliases(*other->binding, binding)) {
      diagnostics_.report(resource.range, DescriptorShared, other->name, resource.name, slot.binding, slot.set)
          .note(other->range, SeparateThem, resource.name);
    }
    place(resource, slot);
  }

  /// Two declarations of one register, as bindless code has for the types that it sees one table as.
  static bool aliases(const ir::Binding& a, const ir::Binding& b) {
    return a.registerClass == b.registerClass && a.registerNumber == b.registerNumber && a.space == b.space;
  }

  void placeCounter(ir::Variable& buffer) {
    ir::Binding& binding = *buffer.binding;
    const uint32_t set = binding.slot.set;
    const std::optional<uint32_t> written = buffer.annotations->counterBinding;
    binding.counterSlot = {set,
                           written ? *written : taken_[set].takeFree(1, bandedBinding('c', binding.registerNumber))};
  }

  llvm::DenseMap<std::pair<uint64_t, uint64_t>, const ir::Variable*> users_;  ///< By set and binding.
};

}  // namespace

void assignDescriptors(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
  assignRegisters(module, options, diagnostics, RegisterUse::Declared);
  if (options.convention == Convention::Dxc)
    DxcAllocator(module, options, diagnostics).run();
  else
    NativeAllocator(module, options, diagnostics).run();
  if (SharedSlots* shared = sharedSlotsOf(module)) shareDescriptors(module, options, *shared);
}

}  // namespace hlsl2x::link
