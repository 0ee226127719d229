// Moving values along an ir::Wire: what wrapEntry and lowerStageOperations share.
#pragma once

#include "ir/builder.h"
#include "lower/context.h"

namespace hlsl2x::lower {

ir::Expr* partAt(ir::Builder& b, ir::Expr* whole, llvm::ArrayRef<uint32_t> path);
/// The wire's end in its variable. `vertex` is cloned to index an array of vertices or primitives, and else is null.
ir::Expr* slotOf(ir::Builder& b, const ir::Wire& wire, const ir::Expr* vertex);

/// What the options ask of the position that a stage writes.
struct PositionChange {
  bool flipY = false;
  bool remapDepth = false;

  PositionChange(const Options& options, const ir::EntryPoint& entry);
  bool appliesTo(const ir::Wire& wire) const;
  /// One component of the changed position, from the old components that `component` gives.
  ir::Expr* apply(ir::Builder& b, unsigned index, llvm::function_ref<ir::Expr*(unsigned)> component) const;
};

/// Stores a value, converted and with the position changed, at the wire's end.
void storeWire(ir::Builder& b, ir::Block& block, const ir::Wire& wire, const ir::Expr* vertex, ir::Expr* value,
               const PositionChange& change);

}  // namespace hlsl2x::lower
