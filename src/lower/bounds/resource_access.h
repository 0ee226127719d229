// The half of checkBounds that knows resources: which accesses may be out of range, and how to test them.
#pragma once

#include <optional>

#include <llvm/ADT/SmallVector.h>

#include "ir/builder.h"
#include "lower/bounds/check_bounds.h"

namespace hlsl2x::lower {

/// An access that may be out of range.
struct ResourceAccess {
  enum class Role : uint8_t {
    Resource,  ///< An index into an array of resources.
    Tested,    ///< An index, coordinate, level or sample that may be out of range.
    Other,
  };
  struct Operand {
    ir::Expr** slot;
    Role role;
    const char* name;
  };

  ir::Expr* resource = nullptr;
  llvm::SmallVector<ir::Expr*, 2> tested;  ///< Index nodes, or else one Texel or operation on a texture.
  llvm::SmallVector<Operand, 4> operands;  ///< All that says where the access is, in the order of evaluation.
};

/// Says whether an index is certainly from 0 to `count` - 1.
using IndexTest = llvm::function_ref<bool(const ir::Expr* index, uint32_t count)>;

/// For a whole chain of accesses that starts at a buffer.
std::optional<ResourceAccess> accessOfPlace(ir::Expr* place, const BoundsOptions& options, IndexTest isPlainlyBelow);
/// For a TexelLoad, a TexelStore, a TextureSize, or the Texel of an atomic operation.
std::optional<ResourceAccess> accessOfTexture(ir::Expr* use, const BoundsOptions& options);

/// Whether the access is in range. Its operands are evaluated again, but for those of Role::Other.
ir::Expr* testOf(ir::Builder& b, const ResourceAccess& access, const BoundsOptions& options);

}  // namespace hlsl2x::lower
