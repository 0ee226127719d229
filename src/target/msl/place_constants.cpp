#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/containers.h"
#include "support/platform/stack.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::Expr;
using ir::ExprKind;

/// Whether Metal's compiler folds this itself. It does not run its library's functions, or a matrix's operators.
bool foldsInMetal(const Expr* expr) {
  HLSL2X_ENSURE_STACK(foldsInMetal(expr));
  if (expr->type->isNumeric() && expr->type->scalar == ir::ScalarKind::Double) return false;
  if (truncatesFloat(*expr)) return false;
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
  for (const ir::Function* function : module.functions) insertAll(written, ir::writtenVariables(function->body));
  return written;
}

bool holdsMatrix(const ir::Variable* global) { return ir::contains(global->type, ir::isNativeMatrix); }

const ir::Type* asRows(ir::Module& module, const ir::Type* type) {
  return module.arrayType(type->isArray() ? asRows(module, type->element) : ir::partType(type), ir::partCount(type));
}

/// Makes each of these arrays of rows, from which a use builds the matrices that it needs.
void storeAsRows(ir::Module& module, const ir::VariableSet& matrices) {
  ir::Builder build(module);
  llvm::DenseSet<const Expr*> subscripted;
  ir::forEachExpr(module, [&](Expr*& expr) {
    if (expr->is(ExprKind::Index)) subscripted.insert(expr->operand(0));
  });
  ir::forEachExpr(module, [&](Expr*& expr) {
    const ir::Type* type = expr->type;
    if (!type->withoutArrays()->isMatrix() || !matrices.contains(ir::rootVariable(expr))) return;
    expr->type = asRows(module, type);
    if (subscripted.contains(expr)) return;
    ir::Block before;
    const Expr* rows = build.at(expr).pinPlace(before, expr);
    Expr* value = build.constructEach(type, [&](unsigned row) { return build.part(build.clone(rows), row); });
    expr = build.sequence(std::move(before), value);
  });
}

/// A matrix's constructor is not constexpr, and Metal cannot link a library that runs one at program scope.
void removeMatrices(ir::Module& module) {
  const auto isAffected = [](const ir::Variable* global) { return isProgramConstant(*global) && holdsMatrix(global); };
  if (llvm::none_of(module.globals, isAffected)) return;
  // An array that is used whole would be spelled out at each use.
  const llvm::DenseSet<const void*> copied = findCopiedArrays(module);
  ir::VariableSet matrices;
  for (ir::Variable* global : llvm::make_filter_range(module.globals, isAffected)) {
    const std::optional<ir::Constant> value = ir::evaluate(global->initialiser);
    global->isConst = value && global->type->withoutArrays()->isMatrix() && !copied.contains(global);
    if (!global->isConst) continue;
    global->type = asRows(module, global->type);
    global->initialiser = ir::Builder(module, global->range).constant(global->type, *value);
    matrices.insert(global);
  }
  if (!matrices.empty()) storeAsRows(module, matrices);
}

/// Intel's GPUs misread halves in an array or struct at program scope.
bool isTableOfHalves(const ir::Type* type) {
  const auto isHalves = [](const ir::Type* part) { return part->isNumeric() && part->scalar == ir::ScalarKind::Half; };
  return !type->isScalar() && !type->isVector() && ir::contains(type, isHalves);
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
  if (context.options.metal.platform != MetalOptions::Platform::Ios)
    for (ir::Variable* global : module.globals)
      if (global->storage == ir::Storage::Static && isTableOfHalves(global->type)) global->isConst = false;
  removeMatrices(module);
}

}  // namespace hlsl2x::msl
