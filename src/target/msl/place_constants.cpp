#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::Expr;
using ir::ExprKind;

/// Whether Metal's compiler folds this itself. It does not run its library's functions, or a matrix's operators.
bool foldsInMetal(const Expr* expr) {
  if (expr->type->isNumeric() && expr->type->scalar == ir::ScalarKind::Double) return false;
  const bool isOperator = expr->is(ExprKind::Unary) || expr->is(ExprKind::Convert) || expr->is(ExprKind::Splat) ||
                          (expr->is(ExprKind::Binary) && expr->binary != ir::BinaryOp::Remainder);
  const bool isPlain = expr->is(ExprKind::Literal) || expr->is(ExprKind::Zero) || expr->is(ExprKind::Construct);
  const bool isNamed = expr->is(ExprKind::Variable) && isProgramConstant(*expr->variable) && expr->type->isScalar();
  return (isPlain || isNamed || (isOperator && !expr->type->isMatrix())) && llvm::all_of(expr->operands, foldsInMetal);
}

/// By each variable's id.
std::vector<bool> findWrittenStatics(ir::Module& module) {
  std::vector<bool> isWritten(module.variableCount());
  const auto mayBeWritten = [](const ir::Variable* global) {
    return global->storage == ir::Storage::Static && !global->isConst;
  };
  if (llvm::none_of(module.globals, mayBeWritten)) return isWritten;
  ir::forEachExpr(module, [&](Expr*& expr) {
    for (const auto [index, operand] : llvm::enumerate(expr->operands))
      if (const ir::Variable* root = ir::writesOperand(expr, index) ? ir::rootVariable(operand) : nullptr)
        isWritten[root->id] = true;
  });
  return isWritten;
}

}  // namespace

void placeConstants(lower::Context& context) {
  ir::Module& module = context.module;
  const std::vector<bool> isWritten = findWrittenStatics(module);
  for (ir::Variable* global : module.globals) {
    if (global->storage == ir::Storage::Static)
      global->isConst = global->initialiser != nullptr && !isWritten[global->id];
    if (global->initialiser == nullptr || foldsInMetal(global->initialiser)) continue;
    if (const std::optional<ir::Constant> value = ir::evaluate(global->initialiser))
      global->initialiser = ir::Builder(module, global->range).constant(global->type, *value);
  }
}

}  // namespace hlsl2x::msl
