// The slots that the stages of a program share. Each stage adds to them as it is compiled.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include "ir/module.h"
#include "link/binding_support.h"

namespace hlsl2x::link {

/// Tells which resources of different stages are one: those with the same name, registers, type and members.
class ResourceIdentities {
 public:
  std::string of(const ir::Variable& resource);

 private:
  size_t hashOf(const ir::Type* type);

  llvm::DenseMap<const ir::Type*, size_t> hashes_;
};

struct SharedSlots {
  ResourceIdentities identities;
  llvm::StringMap<DescriptorSlot> byIdentity;
  std::map<uint32_t, TakenNumbers> taken;  ///< By Vulkan's descriptor set, or by OpenGL's kind of unit.
  uint32_t firstFreeSet = 0;               ///< After all that any stage declares.
};

/// Null for a stage that is compiled alone.
SharedSlots* sharedSlotsOf(const ir::Module& module);

/// Before any stage is compiled for Vulkan: keeps the descriptors that a stage's attributes and options name from the
/// resources of the others.
void reserveDescriptors(const ir::Module& module, const Options& options, SharedSlots& shared);

/// Moves a stage's descriptors to where the stages before it in turn have the same resources, and away from where they
/// have others. Those that an attribute or an option places stay, and so do unbounded arrays, which are views of one
/// table. A resource that the stage does not use is left without a slot.
void shareDescriptors(ir::Module& module, const Options& options, SharedSlots& shared);

}  // namespace hlsl2x::link
