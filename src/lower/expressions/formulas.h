#pragma once

#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include <llvm/ADT/DenseSet.h>

#include "ir/builder.h"
#include "ir/walk.h"
#include "lower/analysis/float_ranges.h"
#include "lower/expressions/legalise_operators.h"

namespace hlsl2x::lower {

/// Direct3D's formulas for the intrinsics that other APIs have too, but define on fewer operands or round differently.
///
///     lerp(a, b, t)         a + t * (b - a), for any t, which gives `a` where the ends are equal
///     smoothstep(a, b, x)   also for edges that fall
///     clamp(x, a, b)        min(max(x, a), b), unless the bounds are constants that do not cross
///     pow(x, 2)             x * x, which takes a negative base
///
/// Without `OperatorSupport::nanOperands`, min, max, clamp and saturate get formulas that pass over a NaN.
/// Without `saturatingConversions`, so does a conversion to an integer, which gives the nearest value, or 0 for a NaN.
class Formulas {
 public:
  /// `finish` is applied to each intrinsic that a formula uses.
  Formulas(ir::Module& module, const OperatorSupport& support, ir::ExprVisitor finish)
      : b_(module), support_(support), finish_(finish) {}

  /// What replaces a use of an intrinsic, or null if the target's own will do.
  ir::Expr* restate(ir::Expr* use);
  /// The same for a Convert node.
  ir::Expr* restateConversion(ir::Expr* conversion);

 private:
  bool needsFormula(const ir::Expr* use) const;
  bool mayBeNan(const ir::Expr* value) const;
  ir::Expr* callFunction(ir::Expr* use);
  /// Each operand may be evaluated many times.
  ir::Expr* formula(ir::Intrinsic intrinsic, llvm::ArrayRef<ir::Expr*> operands, ir::Block& setup);
  ir::Expr* saturatingConversion(ir::Expr* value, const ir::Type* result);
  ir::Expr* apply(ir::Intrinsic intrinsic, const ir::Type* result, llvm::ArrayRef<ir::Expr*> operands);
  ir::Expr* choose(ir::Expr* condition, ir::Expr* then, ir::Expr* otherwise);

  ir::Builder b_;
  const OperatorSupport& support_;
  const ir::ExprVisitor finish_;
  std::map<std::tuple<ir::Intrinsic, bool, std::vector<const ir::Type*>>, ir::Function*> functions_;
  std::map<std::pair<const ir::Type*, const ir::Type*>, ir::Function*> conversions_;
  FloatRanges ranges_;
  bool minPrecision_ = false;                ///< Of the use that is being restated.
  llvm::DenseSet<const ir::Expr*> numbers_;  ///< Replacements that are never a NaN.
};

}  // namespace hlsl2x::lower
