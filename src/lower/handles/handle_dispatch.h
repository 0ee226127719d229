#pragma once

#include <llvm/ADT/DenseMap.h>

#include "lower/handles/handle_codes.h"

namespace hlsl2x::lower {

/// Puts roots in the place of handles where they are used, repeating the use for each root that a handle can be.
class HandleDispatch {
 public:
  HandleDispatch(HandleCodes& codes, Diagnostics& diagnostics)
      : codes_(codes), b_(codes.b), diagnostics_(diagnostics) {}

  /// The handle's root, or a placeholder if that takes more than an expression.
  ir::Expr* name(Handle handle, const ir::Expr* source);
  /// Replaces the placeholders that an access, a write or an intrinsic uses.
  ir::Expr* finishUse(ir::Expr* use);

 private:
  void pinOperand(ir::Block& setup, ir::Expr*& operand, bool written, bool ordered);
  ir::Expr* expand(ir::Expr* use, llvm::ArrayRef<ir::Expr*> placeholders, ir::Block* eagerly);

  HandleCodes& codes_;
  ir::Builder& b_;
  Diagnostics& diagnostics_;
  llvm::DenseMap<const ir::Expr*, Handle> placeholders_;
};

}  // namespace hlsl2x::lower
