// Questions about single expressions and statements.
#pragma once

#include <optional>

#include "ir/tree.h"

namespace hlsl2x::ir {

/// Whether the node selects a part of its operand 0: a Member, BitField, Index, Texel, Contents or swizzle.
inline bool isAccess(const Expr* expr) {
  return isOneOf(expr->kind, ExprKind::Member, ExprKind::BitField, ExprKind::Index, ExprKind::Texel, ExprKind::Contents,
                 ExprKind::Swizzle, ExprKind::MatrixSwizzle);
}
/// What a chain of accesses starts from.
Expr* accessRoot(Expr* expr);
const Expr* accessRoot(const Expr* expr);
/// The variable that a chain of accesses starts from, or null.
Variable* rootVariable(const Expr* expr);
/// Whether the expression names a place: in a variable, or in the memory behind a resource or pointer.
bool isPlace(const Expr* expr);
/// Whether nothing can change a place: it is in a const variable, or in a resource that is not writable.
bool isReadOnly(const Expr* place);
/// Whether two places in one variable are certainly different fields, elements or components.
bool areDisjoint(const Expr* first, const Expr* second);

enum class AddressSpace : uint8_t { Thread, Groupshared, Constant, Device, Texture, Interface, TaskPayload };
/// Where a place is. A value that is no place counts as Thread.
AddressSpace addressSpaceOf(const Expr* expr);
/// The innermost operand of a chain of accesses that is a resource or a buffer pointer, or null.
Expr* accessedBuffer(const Expr* expr);

/// Whether indexing a copy of such a value at run time would put more in scratch memory than fits in registers.
bool isTable(const Type* type);

/// Or a decrement.
inline bool isIncrement(const Expr* expr) {
  return expr->is(ExprKind::Unary) && isOneOf(expr->unary, UnaryOp::PreIncrement, UnaryOp::PreDecrement,
                                              UnaryOp::PostIncrement, UnaryOp::PostDecrement);
}
/// What an increment, a decrement or an Assign does to its destination: None for a plain assignment.
BinaryOp operationOfUpdate(const Expr* update);
/// Whether the node is an increment or decrement that gives the old value.
bool isPostfix(const Expr* expr);
/// Whether the node is EvaluateAttribute* or GetAttributeAtVertex.
bool readsInterpolant(const Expr* expr);
bool isArithmetic(BinaryOp op);
bool isShift(BinaryOp op);
/// And, Or or Xor.
bool isBitwise(BinaryOp op);
bool isComparison(BinaryOp op);
inline bool isLogic(const Expr* expr) { return expr->is(BinaryOp::LogicalAnd) || expr->is(BinaryOp::LogicalOr); }
/// An assignment, increment, decrement or atomic operation.
bool isWrite(const Expr* expr);
/// Whether the node may change its operand, which is then an l-value.
bool writesOperand(const Expr* expr, unsigned index);
/// Any call of a user's function counts.
bool hasSideEffects(const Expr* expr);
/// A literal, or a chain of accesses with such indices from a variable: cheap to repeat.
bool isSimple(const Expr* expr);
/// The value of a Literal, or of a Splat of one.
std::optional<Scalar> literalValue(const Expr* expr);

/// The If that is the whole of this one's `otherwise`, or null.
Stmt* elseIf(const Stmt& stmt);
/// Whether the block has a Break or Continue that belongs to the statement around it.
bool hasJump(const Block& block, StmtKind jump);
/// Whether control can reach the end of the statements.
bool fallsThrough(llvm::ArrayRef<Stmt*> statements);

}  // namespace hlsl2x::ir
