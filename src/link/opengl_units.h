// OpenGL's texture units, image units and block bindings, of which all the stages of a program share one set.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include "ir/module.h"
#include "support/diagnostics.h"

namespace hlsl2x::link {

/// Each is numbered apart.
enum class UnitKind : uint8_t { UniformBlock, StorageBlock, Image, Texture };

/// Something that needs a run of units.
struct UnitClaim {
  const ir::Variable* resource = nullptr;  ///< For messages.
  DescriptorSlot* slot = nullptr;          ///< Where the first unit goes.
  uint32_t width = 1;
  std::string identity;                  ///< In a program, equal for the stages that claim one thing.
  std::optional<uint32_t> chosen;        ///< By an option, which nothing overrules.
  llvm::SmallVector<int64_t, 3> wishes;  ///< Counted from the stage's first unit. The first that the stage has counts.
};

/// A claim for a resource with what its register, its attribute and the options ask for.
UnitClaim claimFor(const ir::Module& module, const ir::Variable& resource, const Options& options);

/// A stage alone takes its units from a range that is its own, so that any stages can be linked. The stages of a
/// program take the lowest, and share those of equal claims. Earlier claims have the first pick.
void placeUnits(const ir::Module& module, UnitKind kind, llvm::ArrayRef<UnitClaim> claims, const Options& options,
                Diagnostics& diagnostics);

}  // namespace hlsl2x::link
