// Questions and rewrites that several of Metal's passes and its printer share.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/builder.h"

namespace hlsl2x::msl {

/// Whether it converts doubles to floats. A double is kept as its bits, and nothing else can be computed from it.
inline bool narrowsDouble(const ir::Expr& expr) {
  return expr.is(ir::ExprKind::Convert) && expr.operand(0)->type->scalar == ir::ScalarKind::Double &&
         expr.type->scalar == ir::ScalarKind::Float;
}

/// Whether it converts floats to integers, which must stop at the ends of their range.
inline bool truncatesFloat(const ir::Expr& expr) {
  return expr.is(ir::ExprKind::Convert) && ir::isFloat(expr.operand(0)->type->scalar) &&
         ir::isInteger(expr.type->scalar);
}

/// The operator of a Binary or Assign node on 32-bit integers, and None for any other node.
inline ir::BinaryOp operationOnWords(const ir::Expr& expr) {
  if (!expr.is(ir::ExprKind::Binary) && !expr.is(ir::ExprKind::Assign)) return ir::BinaryOp::None;
  const bool onWords =
      expr.type->isNumeric() && ir::isInteger(expr.type->scalar) && ir::bitWidth(expr.type->scalar) == 32;
  return onWords ? expr.binary : ir::BinaryOp::None;
}

/// Whether it is `/` or `%` on 32-bit integers, in any of their forms.
inline bool dividesWords(const ir::Expr& expr) {
  if (expr.is(ir::Intrinsic::Fmod)) return expr.type->scalar == ir::ScalarKind::Int;
  const ir::BinaryOp op = operationOnWords(expr);
  return op == ir::BinaryOp::Divide || op == ir::BinaryOp::Remainder || expr.is(ir::Family::Division);
}

/// C++ does arithmetic on these as ints. On vectors it does not.
inline bool isPromoted(const ir::Type* type) {
  return type->isScalar() && ir::isInteger(type->scalar) && ir::bitWidth(type->scalar) == 16;
}

/// Whether the operation can be undefined in MSL, where Direct3D wraps around.
bool canOverflow(ir::BinaryOp op, const ir::Type* type);

/// The same bits as unsigned integers. It drops casts that this undoes, and converts the parts of a constructor, which
/// are often unsigned already.
ir::Expr* toUnsigned(ir::Builder& build, ir::Expr* value);

/// Whether the node selects from a vector that other threads can write too.
bool isPartOfSharedVector(const ir::Expr* expr, Stage stage);

/// The variables and fields whose arrays are used whole somewhere, so that the type of their elements cannot change.
llvm::DenseSet<const void*> findCopiedArrays(ir::Module& module);

/// Has a call or an intrinsic write to locals in place of the chosen operands, and stores them afterwards.
ir::Expr* copyOutputs(ir::Builder& build, ir::Expr* use, llvm::function_ref<bool(const ir::Expr*)> isChosen);

}  // namespace hlsl2x::msl
