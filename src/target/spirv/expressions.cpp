// The part of FunctionWriter that computes operators, conversions and calls.

#include "ir/queries.h"
#include "ir/speculation.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"
#include "target/spirv/function_writer.h"
#include "target/spirv/intrinsics.h"

namespace hlsl2x::spirv {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::ScalarKind;
using ir::Type;
using ir::UnaryOp;

struct Opcodes {
  SpvOp floats, signedInts, unsignedInts, bools = SpvOpNop;
};

Opcodes opcodesOf(BinaryOp op) {
  switch (op) {
    case BinaryOp::Add: return {SpvOpFAdd, SpvOpIAdd, SpvOpIAdd};
    case BinaryOp::Subtract: return {SpvOpFSub, SpvOpISub, SpvOpISub};
    case BinaryOp::Multiply: return {SpvOpFMul, SpvOpIMul, SpvOpIMul};
    case BinaryOp::Divide: return {SpvOpFDiv, SpvOpSDiv, SpvOpUDiv};
    case BinaryOp::Remainder: return {SpvOpFRem, SpvOpSRem, SpvOpUMod};
    case BinaryOp::ShiftLeft: return {SpvOpNop, SpvOpShiftLeftLogical, SpvOpShiftLeftLogical};
    case BinaryOp::ShiftRight: return {SpvOpNop, SpvOpShiftRightArithmetic, SpvOpShiftRightLogical};
    case BinaryOp::LogicalAnd:
    case BinaryOp::And: return {SpvOpNop, SpvOpBitwiseAnd, SpvOpBitwiseAnd, SpvOpLogicalAnd};
    case BinaryOp::LogicalOr:
    case BinaryOp::Or: return {SpvOpNop, SpvOpBitwiseOr, SpvOpBitwiseOr, SpvOpLogicalOr};
    case BinaryOp::Xor: return {SpvOpNop, SpvOpBitwiseXor, SpvOpBitwiseXor, SpvOpLogicalNotEqual};
    case BinaryOp::Less: return {SpvOpFOrdLessThan, SpvOpSLessThan, SpvOpULessThan};
    case BinaryOp::LessEqual: return {SpvOpFOrdLessThanEqual, SpvOpSLessThanEqual, SpvOpULessThanEqual};
    case BinaryOp::Greater: return {SpvOpFOrdGreaterThan, SpvOpSGreaterThan, SpvOpUGreaterThan};
    case BinaryOp::GreaterEqual: return {SpvOpFOrdGreaterThanEqual, SpvOpSGreaterThanEqual, SpvOpUGreaterThanEqual};
    case BinaryOp::Equal: return {SpvOpFOrdEqual, SpvOpIEqual, SpvOpIEqual, SpvOpLogicalEqual};
    // A NaN differs from everything, itself included.
    case BinaryOp::NotEqual: return {SpvOpFUnordNotEqual, SpvOpINotEqual, SpvOpINotEqual, SpvOpLogicalNotEqual};
    case BinaryOp::None:
    case BinaryOp::Comma: break;
  }
  return {SpvOpNop, SpvOpNop, SpvOpNop};
}

/// The scalar that a matrix is scaled by, or else the operand itself.
const Expr* withoutMatrixSplat(const Expr* operand) {
  return operand->is(ExprKind::Splat) && operand->type->isMatrix() ? operand->operand(0) : operand;
}

/// Whether all the instructions that the node needs compute in its own precision.
bool isArithmetic(const Expr& expr) {
  return expr.is(ExprKind::Unary) || expr.is(ExprKind::Binary) || expr.is(ir::Family::Math | ir::Family::Geometric);
}

}  // namespace

Id FunctionWriter::value(const Expr* expr) {
  HLSL2X_ENSURE_STACK(value(expr));
  const llvm::SaveAndRestore where(features.where, expr->range.begin ? expr->range : features.where);
  const llvm::SaveAndRestore precise(precise_, options.language.strictIeee || state.precise.contains(expr));
  const llvm::SaveAndRestore relaxed(relaxed_, expr->minPrecision && !precise_ && isArithmetic(*expr));
  return compute(*expr);
}

void FunctionWriter::run(const Expr* expr) {
  HLSL2X_ENSURE_STACK(run(expr));
  if (expr->is(BinaryOp::Comma)) {
    run(expr->operand(0));
    if (block_ != 0) run(expr->operand(1));
  } else if (ir::isAccess(expr) || expr->is(ExprKind::Variable)) {
    if (ir::hasSideEffects(expr)) place(expr);
  } else if (!expr->is(ExprKind::String)) {
    value(expr);
  }
}

WordList FunctionWriter::operandValues(const Expr& expr, unsigned first) {
  WordList values;
  for (const Expr* operand : expr.operands.drop_front(first)) values.push_back(value(operand));
  return values;
}

Id FunctionWriter::compute(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Literal: return types.scalar(expr.type->scalar, expr.value);
    case ExprKind::Zero: return expr.type->isVoid() ? 0 : types.zero(expr.type);
    case ExprKind::Variable:
    case ExprKind::Member:
    case ExprKind::Index:
    case ExprKind::Contents:
    case ExprKind::Swizzle: return load(place(&expr));
    case ExprKind::Unary: return unary(expr);
    case ExprKind::Binary: return binary(expr);
    case ExprKind::Assign: return assign(expr);
    case ExprKind::Conditional: return conditional(expr);
    case ExprKind::Convert: return convert(value(expr.operand(0)), expr.operand(0)->type, expr.type->scalar);
    case ExprKind::Splat: return splat(value(expr.operand(0)), expr.type);
    case ExprKind::Construct:
      if (!expr.type->isStruct())
        if (const auto leaves = ir::evaluate(&expr)) return types.constant(expr.type, *leaves);
      return construct(expr.type, operandValues(expr));
    case ExprKind::Call: return call(expr);
    case ExprKind::Intrinsic: return writeIntrinsic(*this, expr);
    case ExprKind::String: refuse("a string outside printf");
    case ExprKind::Error:
    case ExprKind::Absent:
    case ExprKind::BitField:
    case ExprKind::Texel:
    case ExprKind::MatrixSwizzle:
    case ExprKind::Flatten:
    case ExprKind::Sequence: break;
  }
  internalError("an expression was not lowered for SPIR-V");
}

Id FunctionWriter::construct(const Type* type, Words parts) {
  if (type->isScalar()) return parts.front();
  if (parts.empty()) return types.zero(type);
  const auto isConstant = [&](Id id) { return assembler.isConstant(id); };
  if (parts.size() == ir::partCount(type) && llvm::all_of(parts, isConstant))
    return assembler.constant(SpvOpConstantComposite, types.of(type), parts);
  if (type->isVector() && parts.size() == 1) return parts.front();
  return op(SpvOpCompositeConstruct, type, parts);
}

Id FunctionWriter::constructEach(const Type* type, llvm::function_ref<Id(unsigned)> makePart) {
  WordList parts;
  for (unsigned i = 0; i < (type->isScalar() ? 1 : ir::partCount(type)); ++i) parts.push_back(makePart(i));
  return construct(type, parts);
}

Id FunctionWriter::part(Id composite, const Type* type, unsigned index) {
  return type->isScalar() ? composite : op(SpvOpCompositeExtract, ir::partType(type, index), {composite, index});
}

Id FunctionWriter::splat(Id scalar, const Type* type) {
  const Id each = type->isMatrix() ? splat(scalar, ir::partType(type)) : scalar;
  return constructEach(type, [&](unsigned) { return each; });
}

Id FunctionWriter::convert(Id operand, const Type* from, ScalarKind to) {
  const ScalarKind kind = from->scalar;
  if (kind == to) return operand;
  const Type* type = ir::withScalar(from, to);
  if (to == ScalarKind::Bool) return binary(BinaryOp::NotEqual, from, operand, types.zero(from));
  if (kind == ScalarKind::Bool) return op(SpvOpSelect, type, {operand, types.number(type, 1), types.zero(type)});
  if (ir::isFloat(kind))
    return op(ir::isFloat(to)    ? SpvOpFConvert
              : ir::isSigned(to) ? SpvOpConvertFToS
                                 : SpvOpConvertFToU,
              type, {operand});
  if (ir::isFloat(to)) return op(ir::isSigned(kind) ? SpvOpConvertSToF : SpvOpConvertUToF, type, {operand});
  if (ir::bitWidth(kind) == ir::bitWidth(to)) return op(SpvOpBitcast, type, {operand});
  if (ir::isSigned(kind)) return op(SpvOpSConvert, type, {operand});
  const Type* resized = ir::withScalar(from, ir::integerKind(ir::bitWidth(to), false));
  return convert(op(SpvOpUConvert, resized, {operand}), resized, to);
}

Id FunctionWriter::unary(const Expr& expr) {
  const Type* type = expr.type;
  const Expr* operand = expr.operand(0);
  if (expr.unary == UnaryOp::Not) return op(SpvOpLogicalNot, type, {value(operand)});
  if (expr.unary == UnaryOp::Complement) return op(SpvOpNot, type, {value(operand)});
  if (expr.unary == UnaryOp::Negate) {
    if (operand->is(ExprKind::Literal)) return types.constant(type, types.evaluate(&expr));
    return op(ir::isFloat(type->scalar) ? SpvOpFNegate : SpvOpSNegate, type, {value(operand)});
  }

  const Place target = place(operand);
  const Id before = load(target);
  const Id after = binary(ir::operationOfUpdate(&expr), type, before, types.number(type, 1));
  store(target, after);
  return ir::isPostfix(&expr) ? before : after;
}

Id FunctionWriter::binary(BinaryOp which, const Type* type, Id left, Id right) {
  const Opcodes opcodes = opcodesOf(which);
  const ScalarKind kind = type->scalar;
  const SpvOp opcode = kind == ScalarKind::Bool ? opcodes.bools
                       : ir::isFloat(kind)      ? opcodes.floats
                       : ir::isSigned(kind)     ? opcodes.signedInts
                                                : opcodes.unsignedInts;
  require(opcode != SpvOpNop, "an operator was not legalised for SPIR-V");
  return op(opcode, ir::isComparison(which) ? ir::withScalar(type, ScalarKind::Bool) : type, {left, right});
}

Id FunctionWriter::binary(const Expr& expr) {
  const Expr* left = expr.operand(0);
  const Expr* right = expr.operand(1);
  if (expr.binary == BinaryOp::Comma) {
    run(left);
    return value(right);
  }
  if (ir::isLogic(&expr)) return shortCircuit(expr);
  if (expr.binary == BinaryOp::Multiply && expr.type->isVector() && ir::isFloat(expr.type->scalar)) {
    if (left->is(ExprKind::Splat)) std::swap(left, right);
    if (right->is(ExprKind::Splat))
      return op(SpvOpVectorTimesScalar, expr.type, {value(left), value(right->operand(0))});
  }
  const Id leftValue = value(left);
  return arithmetic(expr.binary, left->type, leftValue, value(withoutMatrixSplat(right)));
}

/// As `binary`, for matrices too. A matrix is multiplied only by a scalar.
Id FunctionWriter::arithmetic(BinaryOp which, const Type* type, Id left, Id right) {
  if (!type->isMatrix()) return binary(which, type, left, right);
  if (which == BinaryOp::Multiply) return op(SpvOpMatrixTimesScalar, type, {left, right});
  return constructEach(type, [&](unsigned row) {
    const Id leftRow = part(left, type, row);
    return binary(which, ir::partType(type), leftRow, part(right, type, row));
  });
}

Id FunctionWriter::assign(const Expr& expr) {
  const bool compound = expr.binary != BinaryOp::None;
  Id result = value(compound ? withoutMatrixSplat(expr.operand(1)) : expr.operand(1));
  const Place target = place(expr.operand(0));
  if (compound) result = arithmetic(expr.binary, expr.operand(0)->type, load(target), result);
  store(target, result);
  return result;
}

Id FunctionWriter::shortCircuit(const Expr& expr) {
  const bool isAnd = expr.binary == BinaryOp::LogicalAnd;
  const Id left = value(expr.operand(0));
  if (assembler.isConstant(left)) return left == types.number(expr.type, isAnd ? 1 : 0) ? value(expr.operand(1)) : left;
  if (ir::isCheapAndHarmless(expr.operand(1))) return binary(expr.binary, expr.type, left, value(expr.operand(1)));

  const auto nested = nest();
  const Id before = block_;
  const Id rest = assembler.newId();
  const Id merge = assembler.newId();
  fork(left, isAnd ? rest : merge, isAnd ? merge : rest, merge);
  startBlock(rest);
  const WordList incoming{left, before, value(expr.operand(1)), block_};
  jump(merge);
  startBlock(merge);
  return op(SpvOpPhi, expr.type, incoming);
}

Id FunctionWriter::conditional(const Expr& expr) {
  const Id condition = value(expr.operand(0));
  if (assembler.isConstant(condition)) return value(expr.operand(condition == types.zero(ir::boolType()) ? 2 : 1));
  if ((expr.type->isScalar() || expr.type->isVector()) && ir::isCheapAndHarmless(expr.operand(1)) &&
      ir::isCheapAndHarmless(expr.operand(2))) {
    const Id each = splat(condition, ir::withScalar(expr.type, ScalarKind::Bool));
    return op(SpvOpSelect, expr.type, {each, value(expr.operand(1)), value(expr.operand(2))});
  }

  const auto nested = nest();
  const std::array arms{assembler.newId(), assembler.newId()};
  const Id merge = assembler.newId();
  fork(condition, arms[0], arms[1], merge);
  WordList incoming;
  for (unsigned i = 0; i < arms.size(); ++i) {
    startBlock(arms[i]);
    incoming.append({value(expr.operand(i + 1)), block_});
    jump(merge);
  }
  startBlock(merge);
  return op(SpvOpPhi, expr.type, incoming);
}

Id FunctionWriter::call(const Expr& expr) {
  const ir::Function& callee = *expr.function;
  if (callee.annotations->spirv && callee.annotations->spirv->opcode) return writeInlineInstruction(*this, expr);

  // Only a whole variable can be passed as a pointer, so a part of one goes through a copy.
  llvm::SmallVector<std::pair<Place, Id>, 0> copies;
  WordList operands{state.idOf(callee)};
  for (const auto& [parameter, argument] : llvm::zip(callee.parameters, expr.operands)) {
    if (parameter->direction == ir::Direction::In) {
      operands.push_back(value(argument));
      continue;
    }
    Place target = place(argument);
    if (target.storage == SpvStorageClassFunction && target.path.empty() && target.swizzle.empty()) {
      operands.push_back(target.base);
      continue;
    }
    operands.push_back(newLocal(parameter->type));
    types.declareAliasing(parameter->type, ir::kNoAnnotations, operands.back());
    // Even for `out`: what the callee leaves unwritten then stays as it was, as it does for a whole variable.
    effect(SpvOpStore, {operands.back(), load(target)});
    copies.emplace_back(std::move(target), operands.back());
  }
  written.callees.insert(&callee);
  const Id result = op(SpvOpFunctionCall, expr.type, operands);
  for (const auto& [target, copy] : copies) store(target, op(SpvOpLoad, target.type, {copy}));
  return result;
}

}  // namespace hlsl2x::spirv
