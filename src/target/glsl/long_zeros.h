#pragma once

#include <llvm/ADT/DenseMap.h>

#include "ir/builder.h"

namespace hlsl2x::glsl {

/// GLSL has no zero but a constructor that lists every element, so that of a long array comes from a loop.
///
///     (float[99])0   =>   zero_float_99()
class LongZeros {
 public:
  explicit LongZeros(ir::Module& module) : b_(module) {}

  ir::Expr* legalise(ir::Expr* zero);
  /// If that is its initialiser, the global is filled where each entry point starts.
  void legalise(ir::Variable* global);

 private:
  void zeroInto(ir::Block& block, ir::Expr* place);
  ir::Function* zeroFunction(const ir::Type* type);

  ir::Builder b_;
  llvm::DenseMap<const ir::Type*, ir::Function*> functions_;
};

}  // namespace hlsl2x::glsl
