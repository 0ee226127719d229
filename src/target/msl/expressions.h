// Questions and rewrites that several of Metal's passes and its printer share.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/builder.h"

namespace hlsl2x::msl {

/// Whether skipping the expression could show, if only to other lanes.
bool mustBeEvaluated(const ir::Expr* expr);

/// Whether it converts doubles to floats. A double is kept as its bits, and nothing else can be computed from it.
inline bool narrowsDouble(const ir::Expr& expr) {
  return expr.is(ir::ExprKind::Convert) && expr.operand(0)->type->scalar == ir::ScalarKind::Double &&
         expr.type->scalar == ir::ScalarKind::Float;
}

/// Has a call or an intrinsic write to locals in place of the chosen operands, and stores them afterwards.
ir::Expr* copyOutputs(ir::Builder& build, ir::Expr* use, llvm::function_ref<bool(const ir::Expr*)> isChosen);

}  // namespace hlsl2x::msl
