#include <tuple>

#include <llvm/ADT/STLExtras.h>

#include "link/binding_support.h"
#include "link/bindings.h"
#include "link/opengl_units.h"

namespace hlsl2x::link {
namespace {

std::optional<UnitKind> unitKindOf(const ir::Type* type) {
  type = type->withoutArrays();
  if (type->is(ir::ObjectKind::ConstantBuffer)) return UnitKind::UniformBlock;
  if (type->is(ir::ObjectKind::TextureBuffer) || type->is(ir::ObjectKind::StructuredBuffer) ||
      type->is(ir::ObjectKind::ByteAddressBuffer))
    return UnitKind::StorageBlock;
  if (type->is(ir::ObjectKind::Texture) && type->object.writable()) return UnitKind::Image;
  return std::nullopt;
}

/// OpenGL has few units and no spaces, so some resources cannot have the number they ask for. Lower ranks choose first.
auto rankOf(const ir::Variable* resource) {
  const ir::Binding& binding = *resource->binding;
  return std::tuple(!binding.used, binding.space, binding.registerClass == 't', resource->id);
}

}  // namespace

void assignOpenGlUnits(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
  assignRegisters(module, options, diagnostics, RegisterUse::Declared);
  std::vector<ir::Variable*> resources;
  for (const Declaration& declaration : declarationsOf(module))
    for (ir::Variable* resource : declaration.resources)
      if (resource->binding->used || options.bindings.keepUnused) resources.push_back(resource);
  llvm::sort(resources, [](const ir::Variable* a, const ir::Variable* b) { return rankOf(a) < rankOf(b); });
  for (ir::Variable* buffer : buffersWithCounters(module)) buffer->binding->counterSlot.emplace();

  for (const UnitKind kind : {UnitKind::UniformBlock, UnitKind::StorageBlock, UnitKind::Image}) {
    std::vector<UnitClaim> claims, counters;
    for (const ir::Variable* resource : resources) {
      if (unitKindOf(resource->type) != kind) continue;
      ir::Binding& binding = *resource->binding;
      binding.hasSlot = true;
      const UnitClaim& claim = claims.emplace_back(claimFor(module, *resource, options));
      if (!binding.counterSlot) continue;
      counters.push_back({resource, &*binding.counterSlot, claim.width, claim.identity + " counter"});
      if (resource->annotations->counterBinding) counters.back().wishes = {*resource->annotations->counterBinding};
    }
    llvm::append_range(claims, counters);
    placeUnits(module, kind, claims, options, diagnostics);
  }
}

}  // namespace hlsl2x::link
