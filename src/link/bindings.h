// Where each resource is bound. These fill the ir::Binding of everything in `Module::resources`.
//
// A target calls one of the `assign` functions once, after the passes that add the descriptor heaps and set
// `Binding::used`: see lower::kBindingContract.
#pragma once

#include <cstdint>
#include <vector>

#include "hlsl2x/options.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace hlsl2x::link {

/// b, t, s or u, for a resource or an array of them.
char registerClassOf(const ir::Type* type);
/// How many registers or descriptors a resource takes: the product of its arrays' lengths, and 0 if it is unbounded.
uint32_t descriptorCount(const ir::Type* type);

enum class RegisterUse : uint8_t {
  /// As DXC allocates for Direct3D: an unused resource gets none, and used ones that overlap are an error.
  Direct3D,
  /// Every declared resource has one, used or not, so that all the stages of one source agree. Overlap is no error.
  Declared,
};

/// Sets `registerClass`, `registerNumber` and `space`: those of `register(...)`, or else the first that are free.
/// Heaps, and the pairs that pairSamplers makes, get none.
void assignRegisters(ir::Module& module, const Options& options, Diagnostics& diagnostics, RegisterUse use);

/// Sets the registers, and the Vulkan `slot` of all but push constants and shader records.
///
/// `counterSlot` is set on each buffer whose counter the module uses; the target declares the counter, which is a
/// storage buffer of one uint, or an array of them if the buffer is an array. A texture and a sampler that are marked
/// vk::combinedImageSampler share a slot, and so do all the views of one descriptor heap.
void assignDescriptors(ir::Module& module, const Options& options, Diagnostics& diagnostics);

/// Sets the registers, and `slot.binding` for uniform blocks (constant buffers and push constants), storage blocks
/// (texture, structured and byte-address buffers, and counters) and image units (writable textures).
/// Each kind is numbered apart, and an array takes a run. Sampled textures and samplers are left to the target.
void assignOpenGlUnits(ir::Module& module, const Options& options, Diagnostics& diagnostics);

/// The structured buffers whose counter the module's functions use, in the order of first use, from callers down.
std::vector<ir::Variable*> buffersWithCounters(ir::Module& module);

}  // namespace hlsl2x::link
