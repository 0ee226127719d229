#include <algorithm>
#include <map>
#include <tuple>

#include <llvm/ADT/DenseSet.h>

#include "link/binding_support.h"
#include "link/bindings.h"
#include "link/layout.h"
#include "link/register_order.h"

namespace hlsl2x::link {
namespace {

HLSL2X_ERROR(RegistersOverlap, "register-overlap", "'{0}' at register {1}{2} overlaps '{3}' at {1}{4}, in space {5}");
HLSL2X_NOTE(OtherResource, "'{0}' is declared here");
HLSL2X_NOTE(TakesTheRest, "'{0}' is unbounded, so it takes all later registers of its space");
HLSL2X_ERROR(NoFreeRegisters, "registers-exhausted",
             "space {1} has no {2} registers left for '{0}'; give it another space with 'register(spaceN)'");

constexpr uint64_t kRegisterCount = uint64_t{1} << 32;

/// When DXC finds a register for a resource that names none.
enum class Turn : uint8_t { First, InOrder, InBuffer, Last };

Turn turnOf(const ir::Variable& resource, RegisterUse use = RegisterUse::Direct3D) {
  if (resource.binding->role == ir::ResourceRole::Globals) return Turn::First;
  if (resource.binding->aggregate || (resource.binding->inBuffer && use == RegisterUse::Direct3D))
    return Turn::InBuffer;
  return resource.type->withoutArrays()->is(ir::ObjectKind::TextureBuffer) ? Turn::Last : Turn::InOrder;
}

/// DXC makes the resources inside a buffer as it meets them in the code. For uses in the entry point that gives: by
/// buffer, with $Globals first; in a buffer, its structs in order and then its plain members backwards; in a struct, by
/// first use.
/// Other targets keep the order of declaration, so that all the stages of a source agree.
std::vector<ir::Variable*> inOrder(const ir::Module& module, RegisterUse use,
                                   llvm::ArrayRef<const ir::Variable*> byFirstUse) {
  llvm::DenseMap<const ir::Variable*, int64_t> firstUses;
  for (const ir::Variable* resource : byFirstUse) firstUses.try_emplace(resource, firstUses.size());
  struct Rank {
    Turn turn;
    int64_t buffer = 0;
    bool isPlainMember = false;
    int64_t declaration = 0;
    int64_t firstUse = 0;
    size_t position = 0;
    auto operator<=>(const Rank&) const = default;
  };
  std::vector<std::pair<Rank, ir::Variable*>> ranked;
  int64_t buffer = 1, declaration = 0;
  const ir::Variable* aggregate = nullptr;
  for (ir::Variable* resource : module.resources) {
    const ir::Binding& binding = *resource->binding;
    if (std::exchange(aggregate, binding.aggregate) != binding.aggregate || !aggregate) ++declaration;
    // The resources of one buffer are neighbours. One that holds nothing else is not listed, so it joins the previous.
    if (!binding.inBuffer) ++buffer;
    Rank rank{turnOf(*resource, use)};
    if (rank.turn == Turn::InBuffer && use == RegisterUse::Direct3D)
      rank = {rank.turn, binding.inBuffer ? buffer : 0, !aggregate, aggregate ? declaration : -declaration,
              firstUses.lookup(resource)};
    rank.position = ranked.size();
    ranked.emplace_back(rank, resource);
  }
  llvm::sort(ranked, llvm::less_first());
  const auto ordered = llvm::make_second_range(ranked);
  return {ordered.begin(), ordered.end()};
}

class RegisterAllocator {
 public:
  RegisterAllocator(const Options& options, Diagnostics& diagnostics, RegisterUse use)
      : leavesToLinker_(use == RegisterUse::Direct3D && options.convention == Convention::Dxc &&
                        options.stage == Stage::Library && !options.bindings.defaultSpace),
        defaultSpace_(options.bindings.defaultSpace.value_or(leavesToLinker_ ? ir::kUnassigned : 0)),
        strict_(use == RegisterUse::Direct3D),
        keepUnused_(!strict_ || options.bindings.keepUnused),
        reserveUnused_(options.dxil.reserveUnusedRegisters),
        asDxc_(strict_ && options.convention == Convention::Dxc),
        diagnostics_(diagnostics) {}

  void run(const ir::Module& module, llvm::ArrayRef<ir::Variable*> order) {
    for (const Declaration& declaration : declarationsOf(module)) placeExplicit(declaration);
    if (strict_) checkOverlap();
    for (ir::Variable* resource : order) {
      if (!unplaced_.contains(resource)) continue;
      if (leavesToLinker_)
        resource->binding->registerNumber = ir::kUnassigned;
      else
        placeInFirstFree(*resource);
    }
  }

 private:
  /// Only Direct3D needs the registers of an unbounded array's elements: elsewhere the array is one binding.
  uint64_t endOf(const ir::Variable& resource, uint64_t first) const {
    const uint32_t count = descriptorCount(resource.type);
    return count != 0 ? first + count : strict_ ? kRegisterCount : first + 1;
  }

  TakenNumbers& takenFor(const ir::Binding& binding) { return taken_[{binding.registerClass, binding.space}]; }

  void place(ir::Variable& resource, uint64_t first) {
    resource.binding->registerNumber = static_cast<uint32_t>(first);
    takenFor(*resource.binding).take(first, endOf(resource, first) - first);
  }

  /// What the declaration says of this resource, with the space that it gets.
  ir::Register registerOf(const Declaration& declaration, const ir::Variable& resource) const {
    const ir::Binding& binding = *resource.binding;
    ir::Register result;
    const ir::Register* own = declaration.registerFor(registerClassOf(resource.type));
    // DXC ignores the register of a cbuffer's member.
    if (own && !(asDxc_ && binding.inBuffer)) result = *own;
    // A texture or sampler may name the other's class. DXC takes the last that it names, of either class.
    if (turnOf(resource) != Turn::InBuffer && (asDxc_ || !result.number))
      for (const ir::Register& written : declaration.annotations->registers) {
        if (written.number) result.number = written.number;
        result.space = written.space;
      }
    // DXC makes these resources itself, and does not give them the default space.
    const bool isInSpaceZero = binding.role == ir::ResourceRole::Globals || turnOf(resource) == Turn::InBuffer;
    if (!result.space) result.space = result.number || (strict_ && isInSpaceZero) ? 0 : defaultSpace_;
    return result;
  }

  /// The resources of one struct take consecutive registers of their classes, whether they are used or not.
  void placeExplicit(const Declaration& declaration) {
    std::map<char, uint64_t> earlier;
    for (ir::Variable* resource : declaration.resources) {
      const char registerClass = registerClassOf(resource->type);
      const uint64_t position =
          std::exchange(earlier[registerClass], earlier[registerClass] + descriptorCount(resource->type));
      ir::Binding& binding = *resource->binding;
      const ir::Register written = registerOf(declaration, *resource);
      if (!binding.used && !keepUnused_ && !(reserveUnused_ && written.number)) continue;

      binding.registerClass = registerClass;
      binding.space = *written.space;
      if (written.number) {
        place(*resource, *written.number + position);
        explicit_.push_back(resource);
      } else {
        unplaced_.insert(resource);
      }
    }
  }

  void placeInFirstFree(ir::Variable& resource) {
    const ir::Binding& binding = *resource.binding;
    const uint64_t first = takenFor(binding).findFree(endOf(resource, 0));
    if (first + std::max(descriptorCount(resource.type), 1u) > kRegisterCount)
      diagnostics_.report(resource.range, NoFreeRegisters, resource.name, binding.space, binding.registerClass);
    else
      place(resource, first);
  }

  void checkOverlap() {
    llvm::erase_if(explicit_, [](const ir::Variable* resource) { return !resource->binding->used; });
    const auto key = [](const ir::Variable* resource) {
      return std::tie(resource->binding->registerClass, resource->binding->space, resource->binding->registerNumber,
                      resource->id);
    };
    llvm::sort(explicit_, [&](const ir::Variable* a, const ir::Variable* b) { return key(a) < key(b); });
    const ir::Variable* previous = nullptr;
    for (const ir::Variable* resource : explicit_) {
      const ir::Binding& binding = *resource->binding;
      if (previous && &takenFor(*previous->binding) == &takenFor(binding) &&
          binding.registerNumber < endOf(*previous, previous->binding->registerNumber))
        diagnostics_
            .report(resource->range, RegistersOverlap, resource->name, binding.registerClass, binding.registerNumber,
                    previous->name, previous->binding->registerNumber, binding.space)
            .note(previous->range, descriptorCount(previous->type) == 0 ? TakesTheRest : OtherResource, previous->name);
      else
        previous = resource;
    }
  }

  const bool leavesToLinker_;  ///< In a library, DXC assigns no registers unless it is given a space for them.
  const uint32_t defaultSpace_;
  const bool strict_;
  const bool keepUnused_;
  const bool reserveUnused_;
  const bool asDxc_;
  Diagnostics& diagnostics_;
  std::map<std::pair<char, uint32_t>, TakenNumbers> taken_;
  std::vector<ir::Variable*> explicit_;
  llvm::DenseSet<const ir::Variable*> unplaced_;
};

}  // namespace

std::vector<ir::Variable*> assignDirect3DRegisters(ir::Module& module, const Options& options, Diagnostics& diagnostics,
                                                   llvm::ArrayRef<const ir::Variable*> byFirstUse) {
  std::vector<ir::Variable*> order = inOrder(module, RegisterUse::Direct3D, byFirstUse);
  RegisterAllocator(options, diagnostics, RegisterUse::Direct3D).run(module, order);
  Layouts layouts;
  for (const ir::Variable* resource : module.resources)
    if (resource->binding->used) checkDirect3DLimits(*resource, layouts, diagnostics);
  return order;
}

void assignRegisters(ir::Module& module, const Options& options, Diagnostics& diagnostics, RegisterUse use) {
  if (use == RegisterUse::Direct3D)
    assignDirect3DRegisters(module, options, diagnostics, {});
  else
    RegisterAllocator(options, diagnostics, use).run(module, inOrder(module, use, {}));
}

}  // namespace hlsl2x::link
