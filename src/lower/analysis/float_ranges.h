#pragma once

#include <optional>

#include <llvm/ADT/DenseMap.h>

#include "ir/tree.h"

namespace hlsl2x::lower {

/// Holds every component of a value, none of which is a NaN.
struct FloatRange {
  double least = 0, most = 0;
};

/// Bounds on floats that follow from one expression alone, as in `saturate(x) * 255 + 0.5`. Answers are remembered by
/// node, so a node must keep its value.
class FloatRanges {
 public:
  /// Nothing if the value may be a NaN or an infinity.
  std::optional<FloatRange> of(const ir::Expr* expr);
  /// Gives a node the range of the one that it replaces.
  void set(const ir::Expr* expr, std::optional<FloatRange> range) { known_[expr] = range; }

 private:
  std::optional<FloatRange> compute(const ir::Expr* expr);
  std::optional<FloatRange> ofArithmetic(const ir::Expr* expr);
  std::optional<FloatRange> ofIntrinsic(const ir::Expr* use);

  llvm::DenseMap<const ir::Expr*, std::optional<FloatRange>> known_;
};

}  // namespace hlsl2x::lower
