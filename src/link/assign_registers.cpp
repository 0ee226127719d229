#include <algorithm>
#include <map>
#include <tuple>

#include "link/binding_support.h"
#include "link/bindings.h"
#include "link/layout.h"

namespace hlsl2x::link {
namespace {

HLSL2X_ERROR(RegistersOverlap, "register-overlap", "'{0}' at register {1}{2} overlaps '{3}' at {1}{4}, in space {5}");
HLSL2X_NOTE(OtherResource, "'{0}' is declared here");
HLSL2X_NOTE(TakesTheRest, "'{0}' is unbounded, so it takes all later registers of its space");
HLSL2X_ERROR(NoFreeRegisters, "registers-exhausted",
             "space {1} has no {2} registers left for '{0}'; give it another space with 'register(spaceN)'");

constexpr uint64_t kRegisterCount = uint64_t{1} << 32;

/// When DXC finds a register for a resource that names none.
enum class Turn : uint8_t { First, InOrder, InStruct, Last };

Turn turnOf(const ir::Variable& resource) {
  if (resource.binding->role == ir::ResourceRole::Globals) return Turn::First;
  if (resource.binding->aggregate) return Turn::InStruct;
  return resource.type->withoutArrays()->is(ir::ObjectKind::TextureBuffer) ? Turn::Last : Turn::InOrder;
}

class RegisterAllocator {
 public:
  RegisterAllocator(const Options& options, Diagnostics& diagnostics, RegisterUse use)
      : defaultSpace_(options.bindings.defaultSpace.value_or(0)),
        strict_(use == RegisterUse::Direct3D),
        keepUnused_(!strict_ || options.bindings.keepUnused),
        diagnostics_(diagnostics) {}

  void run(const ir::Module& module) {
    for (const Declaration& declaration : declarationsOf(module)) placeExplicit(declaration);
    if (strict_) checkOverlap();
    for (const Turn turn : {Turn::First, Turn::InOrder, Turn::InStruct, Turn::Last})
      for (ir::Variable* resource : unplaced_)
        if (turnOf(*resource) == turn) placeInFirstFree(*resource);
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

  /// The resources of one struct take consecutive registers of their classes, whether they are used or not.
  void placeExplicit(const Declaration& declaration) {
    std::map<char, uint64_t> earlier;
    for (ir::Variable* resource : declaration.resources) {
      const char registerClass = registerClassOf(resource->type);
      const uint64_t position =
          std::exchange(earlier[registerClass], earlier[registerClass] + descriptorCount(resource->type));
      ir::Binding& binding = *resource->binding;
      if (!binding.used && !keepUnused_) continue;

      const ir::Register* written = declaration.registerFor(registerClass);
      const bool numbered = written && written->number;
      binding.registerClass = registerClass;
      binding.space = written && written->space ? *written->space : numbered ? 0 : defaultSpace_;
      if (numbered) place(*resource, *written->number + position);
      (numbered ? explicit_ : unplaced_).push_back(resource);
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

  const uint32_t defaultSpace_;
  const bool strict_;
  const bool keepUnused_;
  Diagnostics& diagnostics_;
  std::map<std::pair<char, uint32_t>, TakenNumbers> taken_;
  std::vector<ir::Variable*> explicit_, unplaced_;
};

}  // namespace

void assignRegisters(ir::Module& module, const Options& options, Diagnostics& diagnostics, RegisterUse use) {
  RegisterAllocator(options, diagnostics, use).run(module);
  if (use != RegisterUse::Direct3D) return;
  Layouts layouts;
  for (const ir::Variable* resource : module.resources)
    if (resource->binding->used) checkDirect3DLimits(*resource, layouts, diagnostics);
}

}  // namespace hlsl2x::link
