#include <llvm/ADT/STLExtras.h>

#include "link/assign_bind_groups.h"
#include "link/binding_support.h"
#include "link/layout.h"
#include "target/wgsl/passes.h"
#include "target/wgsl/spellings.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

/// As GPUShaderStage has it.
uint32_t visibilityOf(Stage stage) { return stage == Stage::Vertex ? 1 : stage == Stage::Pixel ? 2 : 4; }

std::string viewDimensionOf(const Object& texture) {
  return dimensionOf(texture).str() + (texture.arrayed ? "-array" : "");
}

const char* sampleTypeOf(const Type* texture, const ResourceUse& use) {
  if (texture->object.depth) return "depth";
  const ScalarKind kind = texelKind(texture);
  // That of a texture which is not filtered takes every format that "float" does.
  if (isFloat(kind)) return use.filtered ? "float" : "unfilterable-float";
  return isSigned(kind) ? "sint" : "uint";
}

/// What holds a buffer's declared type, with one element of an array of no length.
uint32_t minBindingSizeOf(const Variable& buffer, link::Layouts& layouts) {
  if (buffer.type->is(ObjectKind::ByteAddressBuffer)) return sizeof(uint32_t);
  const link::Layout& layout = layouts.contentsOf(buffer.type, buffer.binding->rule);
  return buffer.type->is(ObjectKind::StructuredBuffer) ? layout.stride : layout.size;
}

ReflectedBindGroupEntry entryOf(const Variable& resource, const Program& program, link::Layouts& layouts) {
  const Object& object = resource.type->object;
  const ResourceUse use = program.uses.lookup(&resource);
  ReflectedBindGroupEntry entry = {.binding = resource.binding->slot.binding,
                                   .visibility = visibilityOf(program.entry.stage),
                                   .resource = (resource.declared ? resource.declared : &resource)->name.str()};
  if (object.kind == ObjectKind::ComparisonSampler) {
    entry.sampler = {"comparison"};
  } else if (object.kind == ObjectKind::Sampler) {
    entry.sampler = {use.unfiltered ? "non-filtering" : "filtering"};
  } else if (object.kind != ObjectKind::Texture) {
    const char* type = object.kind == ObjectKind::ConstantBuffer ? "uniform"
                       : object.writable()                       ? "storage"
                                                                 : "read-only-storage";
    entry.buffer = {type, minBindingSizeOf(resource, layouts)};
  } else if (object.writable()) {
    const char* access = use.read && use.written               ? "read-write"
                         : use.isReadOnly(program.entry.stage) ? "read-only"
                                                               : "write-only";
    entry.storageTexture = {access, use.format, viewDimensionOf(object)};
  } else {
    entry.texture = {sampleTypeOf(resource.type, use), viewDimensionOf(object), object.multisampled};
  }
  return entry;
}

/// What one stage may declare otherwise than another, although the source declares it alike.
std::string declarationOf(const Variable& resource, const Program& program) {
  const Object& object = resource.type->withoutArrays()->object;
  const ResourceUse use = program.uses.lookup(&resource);
  if (!use.format.empty())
    return use.format + (use.isReadOnly(program.entry.stage) ? " read" : use.read ? " both" : "");
  return object.depth ? "depth" : object.writable() ? "writable" : "";
}

}  // namespace

void layOutBindGroups(lower::Context& context, Program& program) {
  link::assignBindGroups(context.module, context.options, context.diagnostics,
                         [&](const Variable& resource) { return declarationOf(resource, program); });
  llvm::DenseMap<const Variable*, const Variable*> owners;
  for (const auto& [buffer, counter] : program.counters) {
    link::setSlot(*counter->binding, *buffer->binding->counterSlot);
    owners[counter] = buffer;
  }
  // A resource that is only kept may have found no room.
  std::erase_if(context.module.globals,
                [](const Variable* global) { return global->binding && !global->binding->hasSlot; });

  link::Layouts layouts;
  for (const Variable* global : context.module.globals) {
    if (global->binding == nullptr) continue;
    ReflectedBindGroupEntry entry = entryOf(*global, program, layouts);
    if (const Variable* owner = owners.lookup(global)) {
      entry.resource = owner->declared->name;
      entry.counter = true;
    }
    const uint32_t group = global->binding->slot.set;
    program.layouts.resize(std::max<size_t>(program.layouts.size(), group + 1));
    program.layouts[group].entries.push_back(std::move(entry));
  }
  for (ReflectedBindGroupLayout& layout : program.layouts)
    std::ranges::sort(layout.entries, {}, &ReflectedBindGroupEntry::binding);
}

}  // namespace hlsl2x::wgsl
