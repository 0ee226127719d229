#pragma once

#include <llvm/ADT/DenseMap.h>

#include "ir/builder.h"

namespace hlsl2x::glsl {

/// Gives Direct3D's result where GLSL leaves it open, or where glslang would fold constants to another.
///
///     i % n            =>  hlsl_rem(i, n), for signed integers
///     int(0.29 * 100)  =>  29, where glslang's doubles would give 28
class ArithmeticLegaliser {
 public:
  explicit ArithmeticLegaliser(ir::Module& module) : b_(module) {}

  /// Restates one node whose operands are finished. Returns whether it is then made of constants.
  bool legalise(ir::Expr*& expr, bool used, bool operandsAreConstant);

 private:
  bool fold(ir::Expr*& expr);
  void keepFromFolding(ir::Expr*& operand);
  ir::Expr* remainder(ir::Expr* operation);

  ir::Builder b_;
  llvm::DenseMap<const ir::Type*, ir::Function*> remainders_;
};

}  // namespace hlsl2x::glsl
