#include <array>
#include <map>

#include <llvm/ADT/STLExtras.h>

#include "link/binding_support.h"
#include "link/bindings.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::Binding;
using ir::Variable;
using Indices = MetalOptions::Indices;

HLSL2X_ERROR(kIndexTooLarge, "metal-index-range", "'{0}' needs {1} index {2}, and a Metal function has only {3}");
HLSL2X_NOTE(kUseArgumentBuffers, "--metal-argument-buffers binds a whole register space with one index");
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

class IndexAssigner {
 public:
  explicit IndexAssigner(Program& program)
      : program_(program),
        module_(program.context.module),
        options_(program.context.options),
        sdl_(module_.resources) {}

  void run() {
    std::vector<Variable*>& bound = program_.bound;
    for (Variable* global : module_.globals) {
      if (global->storage != ir::Storage::Resource) continue;
      if (global->type->withoutArrays()->object.dimension != ir::Dimension::Subpass) bound.push_back(global);
      if (isDescriptorTable(global->type)) checkTable(*global);
    }
    llvm::sort(bound, [](const Variable* a, const Variable* b) {
      return std::pair(rankOf(a), a->id) < std::pair(rankOf(b), b->id);
    });

    if (options_.metal.argumentBuffers) fillArgumentBuffers();
    for (Variable* resource : bound) {
      if (isPlaced(*resource)) continue;
      if (const std::optional<uint32_t> index = fixedIndexOf(*resource)) place(*resource, *index);
    }
    for (Variable* resource : bound)
      if (!isPlaced(*resource)) place(*resource, firstFree(tableOf(resource->type), indexCount(resource->type)));

    for (const auto& [kind, owner, variable] : program_.companions) {
      const Binding* binding = variable->binding;
      if (kind == Companion::Kind::Counter) owner->binding->counterSlot = binding->slot;
      if (kind == Companion::Kind::Sampler)
        owner->binding->samplerIndex = isDescriptorTable(variable->type) ? binding->slot.set : binding->slot.binding;
    }
  }

 private:
  void checkTable(const Variable& table) {
    program_.needVersion(30, table.range, "descriptor heaps, arrays of buffers and large arrays of resources");
    if (table.type->element->object.access == ir::Access::RasterizerOrdered)
      program_.refuse(table.range, "such array of rasterizer-ordered views");
  }

  /// All the views of a heap share the slot of the first.
  bool isPlaced(const Variable& resource) {
    Binding& binding = *resource.binding;
    const Binding* heap = binding.role == ir::ResourceRole::Heap ? heaps_[isSampler(resource.type)] : nullptr;
    if (heap != nullptr) setSlot(binding, heap->slot, true);
    return binding.hasSlot;
  }

  static void setSlot(Binding& binding, DescriptorSlot slot, bool inArgumentBuffer) {
    link::setSlot(binding, slot);
    binding.inArgumentBuffer = inArgumentBuffer;
  }

  /// One for each register space that is used, in order. A companion joins its owner.
  void fillArgumentBuffers() {
    llvm::DenseMap<const Variable*, const Variable*> owners;
    for (const Companion& companion : program_.companions) owners[companion.variable] = companion.owner;
    std::map<uint32_t, DescriptorSlot> nextInSpace;
    for (Variable* resource : program_.bound) {
      const Binding& source = *owners.lookup_or(resource, resource)->binding;
      if (source.registerClass == 0 || resource->binding->role == ir::ResourceRole::BufferSizes) continue;
      if (isDescriptorTable(resource->type) || resource->binding->hasSlot) continue;
      const auto [next, isNew] = nextInSpace.try_emplace(source.space);
      if (isNew) claim(*resource, kBuffers, next->second.set = firstFree(kBuffers, 1), 1);
      setSlot(*resource->binding, next->second, true);
      next->second.binding += indexCount(resource->type);
    }
  }

  std::optional<uint32_t> overriddenIndexOf(const Variable& resource) const {
    // A DXC command line has these for Vulkan's sets, which the default rule knows nothing of.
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

  std::optional<uint32_t> fixedIndexOf(const Variable& resource) {
    if (const std::optional<uint32_t> index = overriddenIndexOf(resource)) return index;
    const Binding& binding = *resource.binding;
    if (binding.registerClass == 0 || options_.metal.indices == Indices::Default) return std::nullopt;
    if (options_.metal.indices == Indices::SdlGpu) return sdl_.indexOf(binding, tableOf(resource.type));
    if (resource.annotations->binding) return resource.annotations->binding->binding;
    return binding.registerNumber + link::shiftOf(options_.bindings, binding.registerClass, binding.space);
  }

  uint32_t firstFree(Table table, uint32_t count) const {
    uint32_t first = 0;
    for (uint32_t index = 0; index < kTableSizes[table] && index < first + count; ++index)
      if (users_[table][index] != nullptr) first = index + 1;
    return first;
  }

  void claim(const Variable& resource, Table table, uint32_t first, uint32_t count) {
    Diagnostics& diagnostics = program_.context.diagnostics;
    if (const uint64_t last = uint64_t{first} + count - 1; last >= kTableSizes[table]) {
      Report& report = diagnostics.report(resource.range, kIndexTooLarge, resource.name, kTableNames[table], last,
                                          kTableSizes[table]);
      if (resource.binding->role == ir::ResourceRole::BufferSizes && !program_.checkedBuffers.empty())
        report.note({}, kLeaveOutChecks);
      if (!options_.metal.argumentBuffers) report.note({}, kUseArgumentBuffers);
      throw CompilationStopped{};
    }
    for (uint32_t index = first; index < first + count; ++index) {
      const Variable* other = std::exchange(users_[table][index], &resource);
      if (other == nullptr) continue;
      diagnostics.report(resource.range, kIndexTaken, other->name, resource.name, kTableNames[table], index)
          .note(other->range, kShiftRegisters);
      return;
    }
  }

  /// A descriptor table is an argument buffer that holds nothing else.
  void place(const Variable& resource, uint32_t index) {
    claim(resource, tableOf(resource.type), index, indexCount(resource.type));
    const bool isTable = isDescriptorTable(resource.type);
    setSlot(*resource.binding, isTable ? DescriptorSlot{index, 0} : DescriptorSlot{0, index}, isTable);
    if (resource.binding->role == ir::ResourceRole::Heap) heaps_[isSampler(resource.type)] = resource.binding;
  }

  Program& program_;
  ir::Module& module_;
  const Options& options_;
  SdlGpuRule sdl_;
  std::array<std::array<const Variable*, kTableSizes[kTextures]>, 3> users_ = {};
  std::array<const Binding*, 2> heaps_ = {};  ///< Of resources, and of samplers.
};

}  // namespace

void assignIndices(lower::Context&, Program& program) { IndexAssigner(program).run(); }

}  // namespace hlsl2x::msl
