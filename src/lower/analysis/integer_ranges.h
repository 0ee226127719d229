#pragma once

#include <llvm/ADT/DenseMap.h>

#include "ir/tree.h"

namespace hlsl2x::lower {

/// Holds every component of a value. The ends are doubles, so that a product of two ranges cannot overflow.
struct IntegerRange {
  double least = 0, most = 0;

  /// All that a type can hold.
  static IntegerRange of(ir::ScalarKind kind);
  /// False also where an end is too large for a double to be exact.
  bool fits(ir::ScalarKind kind) const;
};

/// Bounds on the integers of one function, from constants, masks, limits, thread ids, the counters of `for` loops and
/// the locals that are never assigned to. Answers are remembered by node, so a node must keep its value and type.
class IntegerRanges {
 public:
  explicit IntegerRanges(const ir::Function& function);

  /// For an expression of integers or bools.
  IntegerRange of(const ir::Expr* expr);
  /// What the operation would give if its type had no limits.
  IntegerRange exactResult(ir::BinaryOp op, const ir::Expr* left, const ir::Expr* right);

 private:
  void noteCounter(const ir::Stmt& loop);
  IntegerRange compute(const ir::Expr* expr);
  IntegerRange ofVariable(const ir::Expr* use);
  IntegerRange ofIntrinsic(const ir::Expr* use);
  IntegerRange ofAny(llvm::ArrayRef<ir::Expr*> values);

  llvm::DenseMap<const ir::Variable*, IntegerRange> variables_;
  llvm::DenseMap<const ir::Expr*, IntegerRange> known_;
};

}  // namespace hlsl2x::lower
