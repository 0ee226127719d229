#include <array>
#include <map>
#include <optional>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "link/binding_support.h"
#include "link/bindings.h"
#include "support/containers.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::Binding;
using ir::Variable;
using Indices = MetalOptions::Indices;

HLSL2X_ERROR(kIndexTooLarge, "metal-index-range", "'{0}' needs {1} index {2}, and a Metal function has only {3}");
HLSL2X_NOTE(kLeaveOutChecks, "bounds checks need this table of sizes; --metal-bounds-checks=false leaves them out");
HLSL2X_ERROR(kIndexTaken, "metal-index-taken", "'{0}' and '{1}' both get {2} index {3}");
HLSL2X_NOTE(kShiftRegisters, "give one of them another register, or shift its register class");

constexpr std::array<uint32_t, 3> kTableSizes = {31, 128, 16};

uint32_t indexCount(const ir::Type* type) { return isDescriptorTable(type) ? 1 : link::descriptorCount(type); }

/// Push constants come first. Heaps and what the compiler adds come last, so that they move nothing else.
std::array<uint32_t, 4> rankOf(const Variable* resource) {
  const Binding& binding = *resource->binding;
  if (binding.role == ir::ResourceRole::PushConstant) return {};
  if (binding.role == ir::ResourceRole::BufferSizes) return {4};
  if (binding.registerClass == 0) return {binding.role == ir::ResourceRole::Heap ? 2U : 3U};
  const auto classOrder = static_cast<uint32_t>(llvm::StringRef("btus").find(binding.registerClass));
  return {1, binding.space, classOrder, binding.registerNumber};
}

/// SDL numbers t and u registers with textures first, and wants Metal's tables in the order b, t, u.
class SdlGpuRule {
 public:
  explicit SdlGpuRule(llvm::ArrayRef<Variable*> declared) {
    for (const Variable* resource : declared) {
      uint32_t& end = ends_[{resource->binding->registerClass, tableOf(resource->type)}];
      end = std::max(end, resource->binding->registerNumber + indexCount(resource->type));
    }
  }

  uint32_t indexOf(const Binding& binding, Table table) {
    const char registerClass = binding.registerClass;
    if (table == kTextures && registerClass == 'u') return ends_[{'t', kTextures}] + binding.registerNumber;
    if (table != kBuffers || registerClass == 'b') return binding.registerNumber;
    const uint32_t readOnly = registerClass == 'u' ? afterTextures('t', ends_[{'t', kBuffers}]) : 0;
    return ends_[{'b', kBuffers}] + readOnly + afterTextures(registerClass, binding.registerNumber);
  }

 private:
  uint32_t afterTextures(char registerClass, uint32_t number) {
    return number - std::min(number, ends_[{registerClass, kTextures}]);
  }

  std::map<std::pair<char, Table>, uint32_t> ends_;
};

/// One attempt to give every resource a slot. It changes nothing until `apply`.
class Placement {
 public:
  struct Failure {
    const Variable* resource;
    Table table;
    uint64_t index;
    const Variable* holder;  ///< Of the index; null if it is out of range.
  };

  /// With `directBuffers`, a resource that gets no index goes to an argument buffer, and so does a buffer that would
  /// get an index from that number on.
  Placement(const Program& program, SdlGpuRule& sdl, std::optional<uint32_t> directBuffers)
      : program_(program), options_(program.context.options), sdl_(sdl), directBuffers_(directBuffers) {
    for (const Companion& companion : program.companions) {
      if (companion.kind == Companion::Kind::Sizes) {
        if (link::descriptorCount(companion.owner->type) == 0) sizesOfArrays_.insert(companion.variable);
        continue;
      }
      owners_[companion.variable] = companion.owner;
      companionKinds_[companion.owner] = companion.kind;
    }
    if (options_.metal.argumentBuffers) fillArgumentBuffers();
    for (const Variable* resource : program.bound)
      if (!isPlaced(*resource)) placeIfFixed(*resource);
    // What the compiler adds differs from shader to shader, so it comes after the overflow's indices.
    for (const Variable* resource : program.bound)
      if (resource->binding->registerClass != 0 || isPushConstant(*resource)) placeInFirstFree(*resource);
    for (Overflow& overflow : overflows_) claimIndex(overflow);
    for (const Variable* resource : program.bound) placeInFirstFree(*resource);
    for (Overflow& overflow : overflows_) claimIndex(overflow);
  }

  void apply(Program& program) const {
    for (Variable* resource : program.bound) {
      Slot slot = slots_.lookup(resource->binding);
      if (slot.overflow != nullptr) slot.numbers.set = *slot.overflow->index;
      link::setSlot(*resource->binding, slot.numbers);
      resource->binding->inArgumentBuffer = slot.inArgumentBuffer;
    }
    program.overflowBuffer = overflows_.front().index;
  }

  std::optional<Failure> failure;  ///< The first.

 private:
  /// An argument buffer for the resources that have no index.
  struct Overflow {
    const Variable* first = nullptr;
    uint32_t idCount = 0;
    std::optional<uint32_t> index;
  };

  struct Slot {
    DescriptorSlot numbers;
    bool inArgumentBuffer = false;
    const Overflow* overflow = nullptr;  ///< Gives `numbers.set`.
  };

  static bool isPushConstant(const Variable& resource) {
    return resource.binding->role == ir::ResourceRole::PushConstant;
  }

  /// All the views of a heap share the slot of the first.
  bool isPlaced(const Variable& resource) {
    const Variable* heap =
        resource.binding->role == ir::ResourceRole::Heap ? heaps_[isSampler(resource.type)] : nullptr;
    if (heap != nullptr) slots_[resource.binding] = slots_.lookup(heap->binding);
    return slots_.contains(resource.binding);
  }

  /// One for each register space that is used, in order. A companion goes in its owner's.
  void fillArgumentBuffers() {
    std::map<uint32_t, DescriptorSlot> nextInSpace;
    for (const Variable* resource : program_.bound) {
      const Binding& source = *lookupOr(owners_, resource, resource)->binding;
      if (source.registerClass == 0 || isDescriptorTable(resource->type)) continue;
      if (!nextInSpace.contains(source.space)) {
        const uint32_t index = firstFree(kBuffers, 1);
        if (directBuffers_ && index >= *directBuffers_) {
          putInOverflow(*resource);
          continue;
        }
        claim(*resource, kBuffers, nextInSpace[source.space].set = index, 1);
      }
      DescriptorSlot& next = nextInSpace[source.space];
      slots_[resource->binding] = {next, true};
      next.binding += indexCount(resource->type);
    }
  }

  std::optional<uint32_t> overriddenIndexOf(const Variable& resource) const {
    // A DXC command line has these for Vulkan's sets, which do not apply under the default rule.
    if (options_.convention == Convention::Dxc && options_.metal.indices == Indices::Default) return std::nullopt;
    const Binding& binding = *resource.binding;
    const BindingOptions& chosen = options_.bindings;
    std::optional<DescriptorSlot> slot;
    if (binding.role == ir::ResourceRole::Globals) slot = chosen.globals;
    if (binding.role == ir::ResourceRole::Heap)
      slot = isSampler(resource.type) ? chosen.samplerHeap : chosen.resourceHeap;
    if (!slot) slot = link::overrideOf(chosen, binding);
    return slot ? std::optional(slot->binding) : std::nullopt;
  }

  void placeIfFixed(const Variable& resource) {
    if (const std::optional<uint32_t> index = overriddenIndexOf(resource)) return placeAt(resource, *index);
    const Binding& binding = *resource.binding;
    if (binding.registerClass == 0 || options_.metal.indices == Indices::Default) return;
    if (options_.metal.indices == Indices::SdlGpu)
      return placeAt(resource, sdl_.indexOf(binding, tableOf(resource.type)));
    const uint32_t shifted =
        binding.registerNumber + link::shiftOf(options_.bindings, binding.registerClass, binding.space);
    placeOrOverflow(resource, resource.annotations->binding ? resource.annotations->binding->binding : shifted);
  }

  void placeInFirstFree(const Variable& resource) {
    if (isPlaced(resource)) return;
    // Reflection says once where a resource and its counter or sampler are.
    if (const Variable* owner = owners_.lookup(&resource); owner && slots_.lookup(owner->binding).overflow)
      return putInOverflow(resource);
    placeOrOverflow(resource, firstFree(tableOf(resource.type), indexCount(resource.type)));
  }

  void placeOrOverflow(const Variable& resource, uint32_t index) {
    const auto companion = companionKinds_.find(&resource);
    const bool hasCompanion = companion != companionKinds_.end();
    const bool hasSamplers = hasCompanion && companion->second == Companion::Kind::Sampler;
    const bool canMove =
        directBuffers_ && (resource.binding->registerClass != 0 || sizesOfArrays_.contains(&resource)) &&
        link::descriptorCount(resource.type) != 0 && !(hasSamplers && isDescriptorTable(resource.type));
    if (!canMove) return placeAt(resource, index);
    const Table table = tableOf(resource.type);
    const uint32_t end = table == kBuffers ? *directBuffers_ : kTableSizes[table];
    // In the last attempt, no companion is left to need an index.
    if (uint64_t{index} + indexCount(resource.type) > end || (hasCompanion && *directBuffers_ == 0))
      return putInOverflow(resource);
    placeAt(resource, index);
  }

  void putInOverflow(const Variable& resource) {
    Overflow& overflow = isDescriptorTable(resource.type) ? overflows_.back() : overflows_.front();
    if (overflow.first == nullptr) overflow.first = &resource;
    slots_[resource.binding] = {{0, overflow.idCount}, true, &overflow};
    overflow.idCount += link::descriptorCount(resource.type);
  }

  void claimIndex(Overflow& overflow) {
    if (overflow.first == nullptr || overflow.index) return;
    overflow.index = firstFree(kBuffers, 1);
    claim(*overflow.first, kBuffers, *overflow.index, 1);
  }

  /// Attributes are fetched from buffers too, so the last index is left for them.
  bool leavesLastBuffer() const {
    const auto isAttribute = [](const Variable* input) {
      return input->storage == ir::Storage::Input && input->varying->systemValue == ir::SystemValue::None;
    };
    return program_.entry.stage != Stage::Pixel && llvm::any_of(program_.entry.interface, isAttribute);
  }

  uint32_t firstFree(Table table, uint32_t count) const {
    uint32_t first = 0;
    for (uint32_t index = 0; index < kTableSizes[table] && index < first + count; ++index)
      if (users_[table][index] != nullptr) first = index + 1;
    const bool isLast = table == kBuffers && first == kTableSizes[kBuffers] - 1;
    return isLast && leavesLastBuffer() ? first + 1 : first;
  }

  void claim(const Variable& resource, Table table, uint32_t first, uint32_t count) {
    const uint64_t last = uint64_t{first} + count - 1;
    if (!failure && last >= kTableSizes[table]) failure = {&resource, table, last, nullptr};
    for (uint32_t index = first; !failure && index <= last; ++index)
      if (const Variable* other = std::exchange(users_[table][index], &resource))
        failure = {&resource, table, index, other};
  }

  /// A descriptor table is an argument buffer that holds nothing else.
  void placeAt(const Variable& resource, uint32_t index) {
    claim(resource, tableOf(resource.type), index, indexCount(resource.type));
    const bool isTable = isDescriptorTable(resource.type);
    slots_[resource.binding] = {isTable ? DescriptorSlot{index, 0} : DescriptorSlot{0, index}, isTable};
    if (resource.binding->role == ir::ResourceRole::Heap) heaps_[isSampler(resource.type)] = &resource;
  }

  const Program& program_;
  const Options& options_;
  SdlGpuRule& sdl_;
  const std::optional<uint32_t> directBuffers_;
  llvm::SmallDenseMap<const Variable*, const Variable*> owners_;
  llvm::SmallDenseMap<const Variable*, Companion::Kind> companionKinds_;  ///< By owner.
  llvm::SmallPtrSet<const Variable*, 4> sizesOfArrays_;  ///< The tables that belong to unbounded arrays.
  llvm::SmallDenseMap<const Binding*, Slot, 32> slots_;  ///< An array and its view as depth textures share one.
  std::array<Overflow, 2> overflows_;  ///< For single resources and small arrays, and for descriptor tables.
  std::array<std::array<const Variable*, kTableSizes[kTextures]>, 3> users_ = {};
  std::array<const Variable*, 2> heaps_ = {};  ///< Of resources, and of samplers.
};

/// Tries with ever fewer buffers bound directly. 16 leaves the application room for its vertex buffers.
std::optional<Placement::Failure> placeAll(Program& program) {
  static constexpr std::optional<uint32_t> kDirectBuffers[] = {std::nullopt, kTableSizes[kBuffers], 16, 0};
  SdlGpuRule sdl(program.context.module.resources);
  std::optional<Placement::Failure> failure;
  for (const std::optional<uint32_t> directBuffers : kDirectBuffers) {
    const Placement placement(program, sdl, directBuffers);
    failure = placement.failure;
    if (!failure) placement.apply(program);
    // SDL binds no argument buffer, and one would only hide that two resources were given one index.
    if (!failure || failure->holder != nullptr || program.context.options.metal.indices == Indices::SdlGpu) break;
  }
  return failure;
}

void report(const Program& program, const Placement::Failure& failure) {
  const auto& [resource, table, index, holder] = failure;
  Diagnostics& diagnostics = program.context.diagnostics;
  if (holder != nullptr) {
    diagnostics.report(resource->range, kIndexTaken, holder->name, resource->name, kTableNames[table], index)
        .note(holder->range, kShiftRegisters);
    return;
  }
  Report& tooLarge = diagnostics.report(resource->range, kIndexTooLarge, resource->name, kTableNames[table], index,
                                        kTableSizes[table]);
  if (resource->binding->role == ir::ResourceRole::BufferSizes && !program.checkedBuffers.empty())
    tooLarge.note({}, kLeaveOutChecks);
}

}  // namespace

void assignIndices(lower::Context& context, Program& program) {
  std::vector<Variable*>& bound = program.bound;
  for (Variable* global : context.module.globals)
    if (global->binding != nullptr && global->type->withoutArrays()->object.dimension != ir::Dimension::Subpass)
      bound.push_back(global);
  llvm::sort(bound, [](const Variable* a, const Variable* b) {
    return std::pair(rankOf(a), a->id) < std::pair(rankOf(b), b->id);
  });

  std::optional<Placement::Failure> failure = placeAll(program);
  const auto isUnused = [](const Variable* global) {
    return global->binding != nullptr && global->binding->registerClass != 0 && !global->binding->used;
  };
  if (failure && std::erase_if(bound, isUnused) != 0) {
    std::erase_if(context.module.globals, isUnused);
    failure = placeAll(program);
  }
  if (failure) return report(program, *failure);

  for (const auto& [kind, owner, variable] : program.companions) {
    const Binding* binding = variable->binding;
    if (kind == Companion::Kind::Counter) owner->binding->counterSlot = binding->slot;
    if (kind == Companion::Kind::Sampler)
      owner->binding->samplerIndex = isDescriptorTable(variable->type) ? binding->slot.set : binding->slot.binding;
  }
}

}  // namespace hlsl2x::msl
