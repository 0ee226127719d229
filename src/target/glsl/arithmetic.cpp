#include "target/glsl/arithmetic.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "lower/rewrites.h"

namespace hlsl2x::glsl {
namespace {

using namespace ir;

bool isOfKind(const Expr* expr, ScalarKind kind) { return expr->type->isNumeric() && expr->type->scalar == kind; }

bool isSignedRemainder(const Expr* expr) {
  return (expr->is(ExprKind::Binary) || expr->is(ExprKind::Assign)) && expr->binary == BinaryOp::Remainder &&
         isSigned(expr->type->scalar);
}

bool isLiteralOrNamesOne(const Expr* constant) {
  if (constant->is(ExprKind::Variable) && constant->variable->initialiser) constant = constant->variable->initialiser;
  return literalValue(constant).has_value();
}

/// Whether the last bit of a float operand can decide the whole result.
bool isDiscontinuous(const Expr* operation) {
  for (const Intrinsic steps :
       {Intrinsic::Floor, Intrinsic::Ceil, Intrinsic::Trunc, Intrinsic::Round, Intrinsic::Frac, Intrinsic::Step})
    if (operation->is(steps)) return true;
  return !isOfKind(operation, ScalarKind::Float);
}

/// glslang folds all floats as doubles, from their digits, and at the end truncates those that are halves.
bool foldsDifferently(const Expr* constant) {
  if (!constant->is(ExprKind::Binary) && !constant->is(ExprKind::Convert) && !constant->is(ExprKind::Intrinsic))
    return false;
  if (isOfKind(constant, ScalarKind::Half)) return true;
  if (!isOfKind(constant->operand(0), ScalarKind::Float)) return false;
  return isOfKind(constant, ScalarKind::Double) ||
         (isDiscontinuous(constant) && !llvm::all_of(constant->operands, isLiteralOrNamesOne));
}

void define(Builder& b, Function& function, Expr* result) {
  function.defined = true;
  function.body = {b.statement(StmtKind::Return, result)};
}

}  // namespace

bool ArithmeticLegaliser::legalise(Expr*& expr, bool used, bool operandsAreConstant) {
  if (expr->is(ExprKind::Variable)) return expr->variable->value && !expr->variable->value->empty();
  if (expr->operands.empty()) return expr->is(ExprKind::Literal) || expr->is(ExprKind::Zero);

  bool constant = operandsAreConstant && !expr->is(ExprKind::Call) && !expr->is(ExprKind::Sequence);
  if (constant && (isSignedRemainder(expr) || foldsDifferently(expr))) {
    if (fold(expr)) return true;
    constant = false;
    if (isOfKind(expr, ScalarKind::Half)) keepFromFolding(expr->operand(0));
  }
  if (isSignedRemainder(expr)) {
    expr = expr->is(ExprKind::Assign)
               ? lower::expandUpdate(b_, expr, used, [&](Expr*& operation) { operation = remainder(operation); })
               : remainder(expr);
  }
  return constant;
}

bool ArithmeticLegaliser::fold(Expr*& expr) {
  const std::optional<Constant> value = evaluate(expr);
  if (value) expr = b_.at(expr).constant(expr->type, *value);
  return value.has_value();
}

void ArithmeticLegaliser::keepFromFolding(Expr*& operand) {
  Block setup;
  Variable* copy = b_.at(operand).local(setup, suggestName(operand), operand->type, operand);
  operand = b_.sequence(std::move(setup), b_.use(copy));
}

Expr* ArithmeticLegaliser::remainder(Expr* operation) {
  const Type* type = operation->type;
  b_.at(operation);
  Function*& function = remainders_[type];
  if (!function) {
    function = b_.module.addFunction("hlsl_rem", type, b_.range);
    Variable* a = b_.addParameter(function, "a", type);
    Variable* b = b_.addParameter(function, "b", type);
    Expr* whole = b_.binary(BinaryOp::Multiply, b_.binary(BinaryOp::Divide, b_.use(a), b_.use(b)), b_.use(b));
    define(b_, *function, b_.binary(BinaryOp::Subtract, b_.use(a), whole));
  }
  return b_.call(function, operation->operands);
}

}  // namespace hlsl2x::glsl
