#include <algorithm>
#include <array>
#include <tuple>

#include "link/binding_support.h"
#include "link/bindings.h"

namespace hlsl2x::link {
namespace {

enum class UnitKind : uint8_t { UniformBlock, StorageBlock, Image };

std::optional<UnitKind> unitKindOf(const ir::Type* type) {
  type = type->withoutArrays();
  if (type->is(ir::ObjectKind::ConstantBuffer)) return UnitKind::UniformBlock;
  if (type->is(ir::ObjectKind::TextureBuffer) || type->is(ir::ObjectKind::StructuredBuffer) ||
      type->is(ir::ObjectKind::ByteAddressBuffer))
    return UnitKind::StorageBlock;
  if (type->is(ir::ObjectKind::Texture) && type->object.writable()) return UnitKind::Image;
  return std::nullopt;
}

struct Claim {
  ir::Variable* resource = nullptr;
  UnitKind kind = UnitKind::UniformBlock;
  std::optional<uint32_t> wish;
  bool chosen = false;  ///< By an option, which nothing overrules.

  /// OpenGL has few units and no spaces, so not every wish can be met. Lower ranks have the first pick.
  auto rank() const {
    return std::tuple(!chosen, resource->binding->space, resource->binding->registerClass == 't', resource->id);
  }
  uint32_t width() const { return std::max(descriptorCount(resource->type), 1u); }
};

/// The first that OpenGL can have of vk::binding, the shifted register and the register. Numbers that were chosen for
/// Vulkan are often far beyond what any driver offers.
std::optional<uint32_t> wishOf(const Declaration& declaration, const Claim& claim, const BindingOptions& options) {
  const int64_t unitCount = claim.kind == UnitKind::Image ? 32 : 72;
  const auto exists = [&](int64_t unit) { return unit >= 0 && unit + claim.width() <= unitCount; };
  const std::optional<DescriptorSlot>& attribute = declaration.annotations->binding;
  if (attribute && exists(attribute->binding)) return attribute->binding;

  const ir::Binding& binding = *claim.resource->binding;
  const ir::Register* written = declaration.registerFor(binding.registerClass);
  if (!written || !written->number) return std::nullopt;
  for (const int64_t shift : {shiftOf(options, binding.registerClass, binding.space), 0})
    if (exists(binding.registerNumber + shift)) return binding.registerNumber + shift;
  return std::nullopt;
}

std::vector<Claim> collectClaims(const ir::Module& module, const BindingOptions& options) {
  std::vector<Claim> claims;
  for (const Declaration& declaration : declarationsOf(module))
    for (ir::Variable* resource : declaration.resources) {
      const std::optional<UnitKind> kind = unitKindOf(resource->type);
      if (!kind) continue;
      const ir::Binding& binding = *resource->binding;
      const bool globals = binding.role == ir::ResourceRole::Globals && options.globals;
      if (const std::optional<DescriptorSlot> slot = globals ? options.globals : overrideOf(options, binding))
        claims.push_back({resource, *kind, slot->binding, true});
      else
        claims.push_back({resource, *kind, wishOf(declaration, {resource, *kind}, options)});
    }
  llvm::sort(claims, [](const Claim& a, const Claim& b) { return a.rank() < b.rank(); });
  return claims;
}

}  // namespace

void assignOpenGlUnits(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
  assignRegisters(module, options, diagnostics, RegisterUse::Declared);
  std::array<TakenNumbers, 3> taken;
  const auto takenOf = [&](UnitKind kind) -> TakenNumbers& { return taken[static_cast<size_t>(kind)]; };

  // Unused resources take units too, so that all the stages of one source agree.
  const std::vector<Claim> claims = collectClaims(module, options.bindings);
  for (const Claim& claim : claims) {
    if (!claim.wish || !(claim.chosen || takenOf(claim.kind).isFree(*claim.wish, claim.width()))) continue;
    takenOf(claim.kind).take(*claim.wish, claim.width());
    setSlot(*claim.resource->binding, {0, *claim.wish});
  }
  for (const Claim& claim : claims)
    if (!claim.resource->binding->hasSlot)
      setSlot(*claim.resource->binding, {0, takenOf(claim.kind).takeFree(claim.width())});

  for (ir::Variable* buffer : buffersWithCounters(module)) buffer->binding->counterSlot.emplace();
  for (const Claim& claim : claims)
    if (std::optional<DescriptorSlot>& counter = claim.resource->binding->counterSlot)
      counter->binding = takenOf(UnitKind::StorageBlock)
                             .takeFree(claim.width(), claim.resource->annotations->counterBinding.value_or(0));
}

}  // namespace hlsl2x::link
