#include "target/dxil/emit/expressions.h"

#include <array>

#include "ir/queries.h"
#include "ir/speculation.h"
#include "link/bindings.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"
#include "target/dxil/emit/debug_info.h"
#include "target/dxil/emit/functions.h"
#include "target/dxil/emit/intrinsics.h"
#include "target/dxil/emit/source_point.h"
#include "target/dxil/emit/statements.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::BinaryOp;
using ir::ExprKind;
using ir::Intrinsic;
using ir::ScalarKind;
using ir::UnaryOp;
using llvm::Value;

}  // namespace

Scalars Expressions::value(const ir::Expr* expr) {
  HLSL2X_ENSURE_STACK(value(expr));
  const SourcePoint point(code_.debug, expr->range);
  Scalars result = compute(expr);
  if (code_.debug) code_.debug->noteValue(*expr, result);
  if (expr->minPrecision) llvm::append_range(code_.program.minPrecisionValues, result);
  return result;
}

Scalars Expressions::compute(const ir::Expr* expr) {
  code_.charge(expr->type->components());
  Scalars result;
  switch (expr->kind) {
    case ExprKind::Literal: return {code_.constant(expr->type->scalar, expr->value)};
    case ExprKind::Absent: return {};
    case ExprKind::Zero: return types_.zeros(expr->type);
    case ExprKind::Variable:
    case ExprKind::Member:
    case ExprKind::Index:
    case ExprKind::Contents:
    case ExprKind::Swizzle:
    case ExprKind::Call:
    case ExprKind::Sequence: return places_.load(place(expr));
    case ExprKind::Unary: return unary(*expr);
    case ExprKind::Binary: return binary(*expr);
    case ExprKind::Assign: return assign(*expr);
    case ExprKind::Conditional: return choose(expr->operand(0), expr->operand(1), expr->operand(2), false);
    case ExprKind::Convert:
      result = value(expr->operand(0));
      for (Value*& component : result)
        component = code_.convert(component, expr->operand(0)->type->scalar, expr->type->scalar);
      return result;
    case ExprKind::Splat: return Scalars(expr->type->components(), scalar(expr->operand(0)));
    case ExprKind::Construct:
      for (const auto [index, operand] : llvm::enumerate(expr->operands)) {
        const Scalars part = value(operand);
        if (expr->type->isStruct() && expr->type->record->fields[index].annotations->precise)
          for (Value* component : part)
            if (component->getType()->isFloatingPointTy()) code_.operation(Op::Precise, {component});
        result.append(part);
      }
      return result;
    case ExprKind::Intrinsic: return intrinsic({code_, places_, stage_, *this}, *expr);
    case ExprKind::String: code_.refuse(diag::Unsupported, "strings");
    case ExprKind::Error:
    case ExprKind::BitField:
    case ExprKind::Texel:
    case ExprKind::MatrixSwizzle:
    case ExprKind::Flatten: break;
  }
  internalError("an expression that the common passes remove reached DXIL");
}

Value* Expressions::index(const ir::Expr* expr) {
  return code_.convert(scalar(expr), expr->type->scalar, ScalarKind::UInt);
}

Place Expressions::place(const ir::Expr* expr) {
  HLSL2X_ENSURE_STACK(place(expr));
  code_.charge(1);
  switch (expr->kind) {
    case ExprKind::Variable: return variables_.variablePlace(*expr->variable);
    case ExprKind::Member: return places_.member(place(expr->operand(0)), expr->field);
    case ExprKind::Contents: return bufferPlace(expr->operand(0), expr->type);
    case ExprKind::Index: {
      const ir::Expr* base = expr->operand(0);
      if (!base->type->isObject()) {
        const Place whole = place(base);
        return base->type->isArray() ? places_.element(whole, index(expr->operand(1)))
                                     : places_.component(whole, index(expr->operand(1)));
      }
      if (base->type->is(ir::ObjectKind::StructuredBuffer)) return bufferPlace(base, expr->type, expr->operand(1));
      Place result = bufferPlace(base, expr->type);
      result.offset = code_.advance({}, index(expr->operand(1)), ir::bitWidth(expr->type->scalar) / 8);
      return result;
    }
    case ExprKind::Swizzle: {
      Place result = place(expr->operand(0));
      const std::array<uint8_t, 4> outer = result.components;
      for (unsigned i = 0; i < expr->type->columns; ++i) result.components[i] = outer[expr->components[i]];
      result.type = expr->type;
      return result;
    }
    case ExprKind::Call: {
      const SourcePoint point(code_.debug, expr->range);
      return functions_.call(*expr);
    }
    case ExprKind::Sequence:
      for (const ir::Stmt* stmt : *expr->statements) statements_.statement(*stmt);
      return expr->operands.empty() ? places_.placeOf(expr->type, {}) : place(expr->operand(0));
    case ExprKind::Zero: return places_.zero(expr->type);
    case ExprKind::Assign:
      if (types_.infoOf(expr->type).hasArray && !ir::hasSideEffects(expr->operand(0))) {
        const Place source = place(expr->operand(1));
        const Place destination = place(expr->operand(0));
        places_.copy(destination, source);
        return source.isImmutable ? source : destination;
      }
      break;
    default: break;
  }
  return places_.placeOf(expr->type, value(expr));
}

Handle Expressions::handle(const ir::Expr* expr) {
  HLSL2X_ENSURE_STACK(handle(expr));
  if (expr->is(ExprKind::Sequence)) {
    for (const ir::Stmt* stmt : *expr->statements) statements_.statement(*stmt);
    return handle(expr->operand(0));
  }
  if (!expr->type->isResource()) code_.refuse(diag::Unsupported, "'" + describe(expr->type) + "'");
  llvm::SmallVector<const ir::Expr*, 2> subscripts;
  for (; expr->is(ExprKind::Index); expr = expr->operand(0)) subscripts.push_back(expr);
  require(expr->is(ExprKind::Variable), "a handle is not a global");
  if (subscripts.empty()) return handles_.of(*expr->variable);
  Offset offset;
  bool isNonUniform = false;
  for (const ir::Expr* subscript : llvm::reverse(subscripts)) {
    isNonUniform |= subscript->operand(1)->is(Intrinsic::NonUniformIndex);
    offset = code_.advance(offset, index(subscript->operand(1)), link::descriptorCount(subscript->type));
  }
  return handles_.ofElement(*expr->variable, code_.materialise(offset), isNonUniform);
}

/// `position` is a structured buffer's element, or a byte-address buffer's offset.
Place Expressions::bufferPlace(const ir::Expr* buffer, const ir::Type* type, const ir::Expr* position, bool rowMajor) {
  Place result;
  result.kind = Place::Kind::Buffer;
  result.handle = handle(buffer);
  result.isImmutable = !result.handle.resource->isUav();
  const bool isRaw = buffer->type->is(ir::ObjectKind::ByteAddressBuffer);
  result.layout = &handles_.layoutIn(buffer->type, type, isRaw ? rowMajor : buffer->type->object.rowMajor);
  if (position && isRaw) result.offset = code_.advance({}, index(position), 1);
  if (position && !isRaw) result.outer = index(position);
  places_.enter(result, type);
  return result;
}

Scalars Expressions::assign(const ir::Expr& expr) {
  Scalars values = value(expr.operand(1));
  const Place destination = place(expr.operand(0));
  if (expr.binary != BinaryOp::None) values = updated(expr, places_.load(destination), values);
  places_.store(destination, values);
  return values;
}

/// What an assignment or an increment stores.
Scalars Expressions::updated(const ir::Expr& update, ScalarList old, ScalarList operand) {
  const BinaryOp op = ir::operationOfUpdate(&update);
  if (op == BinaryOp::None) return Scalars(operand);
  const bool isAssignment = update.is(ExprKind::Assign);
  const ScalarKind kind = update.type->scalar;
  Value* one = code_.constant(kind, ir::isFloat(kind) ? ir::Scalar::ofFloat(1) : ir::Scalar::ofInt(1));
  Scalars result;
  for (unsigned i = 0; i < old.size(); ++i)
    result.push_back(code_.arithmetic(op, kind, old[i], isAssignment ? operand[i] : one));
  return result;
}

Scalars Expressions::unary(const ir::Expr& expr) {
  if (ir::isIncrement(&expr)) {
    const Place destination = place(expr.operand(0));
    const Scalars old = places_.load(destination);
    const Scalars next = updated(expr, old, {});
    places_.store(destination, next);
    return ir::isPostfix(&expr) ? old : next;
  }
  Scalars result = value(expr.operand(0));
  for (Value*& component : result)
    component = expr.unary == UnaryOp::Negate ? code_.negate(component) : code_.CreateNot(component);
  return result;
}

Scalars Expressions::binary(const ir::Expr& expr) {
  const ir::Expr* left = expr.operand(0);
  const ir::Expr* right = expr.operand(1);
  switch (expr.binary) {
    case BinaryOp::LogicalAnd: return choose(left, right, nullptr, false);
    case BinaryOp::LogicalOr: return choose(left, nullptr, right, true);
    case BinaryOp::Comma: place(left); return value(right);
    default: break;
  }
  Scalars result = value(left);
  const Scalars others = value(right);
  for (auto [component, other] : llvm::zip(result, others))
    component = code_.arithmetic(expr.binary, left->type->scalar, component, other);
  return result;
}

/// An arm that is null has the value `missingArm`.
Scalars Expressions::choose(const ir::Expr* condition, const ir::Expr* then, const ir::Expr* otherwise,
                            bool missingArm) {
  const auto valueOf = [&](const ir::Expr* arm) { return arm ? value(arm) : Scalars{code_.getInt1(missingArm)}; };
  Value* test = scalar(condition);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(test)) return valueOf(known->isOne() ? then : otherwise);

  if ((!then || ir::isCheapAndHarmless(then)) && (!otherwise || ir::isCheapAndHarmless(otherwise))) {
    Scalars result = valueOf(then);
    const Scalars others = valueOf(otherwise);
    for (auto [component, other] : llvm::zip(result, others)) component = code_.select(test, component, other);
    return result;
  }

  const std::array<const ir::Expr*, 2> arms = {then, otherwise};
  std::array<Scalars, 2> values;
  std::array<llvm::BasicBlock*, 2> ends = {code_.GetInsertBlock(), code_.GetInsertBlock()};
  llvm::BasicBlock* after = code_.newBlock("chosen");
  const std::array<llvm::BasicBlock*, 2> starts = {then ? code_.newBlock("then") : after,
                                                   otherwise ? code_.newBlock("else") : after};
  code_.CreateCondBr(test, starts[0], starts[1]);
  for (unsigned i = 0; i < 2; ++i) {
    if (arms[i]) code_.startBlock(starts[i]);
    values[i] = valueOf(arms[i]);
    if (!arms[i]) continue;
    ends[i] = code_.GetInsertBlock();
    code_.CreateBr(after);
  }
  code_.startBlock(after);
  for (auto [component, other] : llvm::zip(values[0], values[1])) {
    llvm::PHINode* merged = code_.CreatePHI(component->getType(), 2);
    merged->addIncoming(component, ends[0]);
    merged->addIncoming(other, ends[1]);
    component = merged;
  }
  return values[0];
}

}  // namespace hlsl2x::dxil
