// Constant evaluation, with Direct3D's arithmetic.
#pragma once

#include <optional>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include "ir/tree.h"
#include "support/arena.h"

namespace hlsl2x::ir {

/// The scalars of a value in order: a matrix row by row, and a unit of bit-fields as one integer.
using Constant = llvm::SmallVector<Scalar, 4>;

/// The value of an expression made of literals, operators, pure intrinsics and const variables that have such
/// initialisers. Specialisation constants, calls and integer division by zero give none.
std::optional<Constant> evaluate(const Expr* expr);
/// The values of nodes, or that they have none. With it, a caller can give values to calls, writes and reads of
/// variables that are not const.
using KnownValues = llvm::DenseMap<const Expr*, std::optional<Constant>>;
std::optional<Constant> evaluate(const Expr* expr, const KnownValues& known);
/// The same for a scalar or enum, converted to a 64-bit integer.
std::optional<int64_t> evaluateInteger(const Expr* expr);

/// Whether a comparison holds for any component, if both operands are constants.
std::optional<bool> holdsForAny(const Expr* left, BinaryOp comparison, const Expr* right);
/// Whether it is `pow(x, 2)`. Direct3D's compilers multiply, so shaders rely on it to take a negative base.
bool isSquare(const Expr* expr);

/// Evaluates a const variable's finished initialiser once, so that its uses need not.
void rememberValue(Arena& arena, Variable& variable);

Scalar convertScalar(Scalar value, ScalarKind from, ScalarKind to);
/// The value as it is stored in `bitWidth(kind)` bits.
uint64_t storedBits(Scalar value, ScalarKind kind);
Scalar fromStoredBits(uint64_t bits, ScalarKind kind);
std::optional<Scalar> foldBinary(BinaryOp op, ScalarKind kind, Scalar left, Scalar right);
/// A use of an intrinsic, given the values of its operands.
std::optional<Constant> foldIntrinsic(const Expr& use, llvm::ArrayRef<Constant> operands);

}  // namespace hlsl2x::ir
