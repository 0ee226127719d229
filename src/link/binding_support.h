// What the allocators of registers, descriptors and units share.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "hlsl2x/options.h"
#include "ir/module.h"

namespace hlsl2x::link {

/// The numbers that are taken, of one register space, descriptor set or kind of unit.
class TakenNumbers {
 public:
  void take(uint64_t first, uint64_t count);
  bool isFree(uint64_t first, uint64_t count) const { return findFree(count, first) == first; }
  /// The start of the first free run of this length, from `lowest` on.
  uint64_t findFree(uint64_t count, uint64_t lowest = 0) const;
  uint32_t takeFree(uint64_t count, uint64_t lowest = 0);

 private:
  std::map<uint64_t, uint64_t> runs_;  ///< From first to end. Runs that touch are merged, which keeps searches short.
};

/// One declaration of the source: a resource, or those that were split out of one struct or array.
struct Declaration {
  const ir::Annotations* annotations = nullptr;
  llvm::ArrayRef<ir::Variable*> resources;

  /// The `register(...)` that holds for resources of this class, or null.
  const ir::Register* registerFor(char registerClass) const;
};

/// In order, and without what passes add: heaps, pairs and tables. They point into `module.resources`.
std::vector<Declaration> declarationsOf(const ir::Module& module);

/// What the options add to the numbers of a class of registers in a space.
int32_t shiftOf(const BindingOptions& options, char registerClass, uint32_t space);
/// b7 is 7, t7 is 107, s7 207, u7 307 and its counter, `c`, 407. From b100 on, the bands repeat.
uint64_t bandedBinding(char band, uint32_t number);

/// The slot that the options give to the resource's register, if they do.
std::optional<DescriptorSlot> overrideOf(const BindingOptions& options, const ir::Binding& binding);

inline void setSlot(ir::Binding& binding, DescriptorSlot slot) {
  binding.slot = slot;
  binding.hasSlot = true;
}

}  // namespace hlsl2x::link
