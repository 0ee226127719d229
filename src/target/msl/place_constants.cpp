#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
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

ir::VariableSet findWrittenStatics(const ir::Module& module) {
  ir::VariableSet written;
  const auto mayBeWritten = [](const ir::Variable* global) {
    return global->storage == ir::Storage::Static && !global->isConst;
  };
  if (llvm::none_of(module.globals, mayBeWritten)) return written;
  for (const ir::Function* function : module.functions) written.insert_range(ir::writtenVariables(function->body));
  return written;
}

}  // namespace

void placeConstants(lower::Context& context) {
  ir::Module& module = context.module;
  const ir::VariableSet written = findWrittenStatics(module);
  for (ir::Variable* global : module.globals) {
    if (global->storage == ir::Storage::Static)
      global->isConst = global->initialiser != nullptr && !written.contains(global);
    if (global->initialiser == nullptr || foldsInMetal(global->initialiser)) continue;
    if (const std::optional<ir::Constant> value = ir::evaluate(global->initialiser))
      global->initialiser = ir::Builder(module, global->range).constant(global->type, *value);
  }
}

}  // namespace hlsl2x::msl
