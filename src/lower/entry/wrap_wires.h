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

  PositionChange() = default;
  /// A stage that is compiled alone cannot know whether it is the last before the rasteriser, so it always changes it.
  PositionChange(const Options& options, const ir::EntryPoint& entry);
  /// What the stage before has done to the positions that a hull or geometry shader reads.
  static PositionChange before(const Options& options, const ir::EntryPoint& entry);

  bool appliesTo(const ir::Wire& wire) const;
  /// One component of the changed position, from the old components that `component` gives.
  ir::Expr* apply(ir::Builder& b, unsigned index, llvm::function_ref<ir::Expr*(unsigned)> component) const;
  /// The position that the source wrote, from a changed one that may be cloned.
  ir::Expr* undo(ir::Builder& b, const ir::Expr* changed) const;
};

/// Stores a value, converted and with the position changed, at the wire's end.
void storeWire(ir::Builder& b, ir::Block& block, const ir::Wire& wire, const ir::Expr* vertex, ir::Expr* value,
               const PositionChange& change);

/// Gives the point size that wrapEntry added, if it did, Direct3D's value.
void storePointSize(ir::Builder& b, ir::Block& block, const ir::EntryPoint& entry);

}  // namespace hlsl2x::lower
