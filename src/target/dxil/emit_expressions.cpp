// Operators, conversions and constructors.
#include "ir/queries.h"
#include "support/internal_error.h"
#include "target/dxil/emitter.h"
#include "target/dxil/fold.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::BinaryOp;
using ir::ExprKind;
using ir::ScalarKind;
using ir::UnaryOp;
using llvm::CmpInst;
using llvm::Instruction;
using llvm::Value;

/// Whether an arm is harmless to evaluate when it is not chosen, and shorter than a branch around it.
bool isCheap(const ir::Expr* expr, int& budget) {
  if (--budget < 0) return false;
  switch (expr->kind) {
    case ExprKind::Literal:
    case ExprKind::Zero: return true;
    case ExprKind::Variable: return expr->variable->storage != ir::Storage::Groupshared;
    case ExprKind::Unary:
      if (ir::isIncrement(expr)) return false;
      break;
    case ExprKind::Index:
      if (!expr->operand(1)->is(ExprKind::Literal) || expr->operand(0)->type->isObject()) return false;
      break;
    case ExprKind::Intrinsic:
      if (!expr->is(ir::Family::Math) || ir::hasSideEffects(expr)) return false;
      break;
    case ExprKind::Binary:
    case ExprKind::Member:
    case ExprKind::Contents:
    case ExprKind::Swizzle:
    case ExprKind::Conditional:
    case ExprKind::Convert:
    case ExprKind::Splat:
    case ExprKind::Construct: break;
    default: return false;
  }
  return llvm::all_of(expr->operands, [&](const ir::Expr* operand) { return isCheap(operand, budget); });
}

CmpInst::Predicate predicateOf(BinaryOp op, ScalarKind kind) {
  switch (op) {
    case BinaryOp::Less: return byKind(kind, CmpInst::FCMP_OLT, CmpInst::ICMP_SLT, CmpInst::ICMP_ULT);
    case BinaryOp::LessEqual: return byKind(kind, CmpInst::FCMP_OLE, CmpInst::ICMP_SLE, CmpInst::ICMP_ULE);
    case BinaryOp::Greater: return byKind(kind, CmpInst::FCMP_OGT, CmpInst::ICMP_SGT, CmpInst::ICMP_UGT);
    case BinaryOp::GreaterEqual: return byKind(kind, CmpInst::FCMP_OGE, CmpInst::ICMP_SGE, CmpInst::ICMP_UGE);
    case BinaryOp::Equal: return ir::isFloat(kind) ? CmpInst::FCMP_OEQ : CmpInst::ICMP_EQ;
    default: return ir::isFloat(kind) ? CmpInst::FCMP_UNE : CmpInst::ICMP_NE;
  }
}

Instruction::BinaryOps opcodeOf(BinaryOp op, ScalarKind kind) {
  const bool isFloat = ir::isFloat(kind);
  switch (op) {
    case BinaryOp::Add: return isFloat ? Instruction::FAdd : Instruction::Add;
    case BinaryOp::Subtract: return isFloat ? Instruction::FSub : Instruction::Sub;
    case BinaryOp::Multiply: return isFloat ? Instruction::FMul : Instruction::Mul;
    case BinaryOp::Divide: return byKind(kind, Instruction::FDiv, Instruction::SDiv, Instruction::UDiv);
    case BinaryOp::Remainder: return byKind(kind, Instruction::FRem, Instruction::SRem, Instruction::URem);
    case BinaryOp::ShiftLeft: return Instruction::Shl;
    case BinaryOp::ShiftRight: return ir::isSigned(kind) ? Instruction::AShr : Instruction::LShr;
    case BinaryOp::And: return Instruction::And;
    case BinaryOp::Or: return Instruction::Or;
    case BinaryOp::Xor: return Instruction::Xor;
    default: internalError("not an arithmetic operator");
  }
}

}  // namespace

llvm::Type* Emitter::typeOf(ScalarKind kind) {
  switch (kind) {
    case ScalarKind::Bool: return builder_.getInt1Ty();
    case ScalarKind::Half: return builder_.getHalfTy();
    case ScalarKind::Float: return builder_.getFloatTy();
    case ScalarKind::Double: return builder_.getDoubleTy();
    default: return builder_.getIntNTy(ir::bitWidth(kind));
  }
}

llvm::Constant* Emitter::constant(ScalarKind kind, ir::Scalar value) {
  llvm::Type* type = typeOf(kind);
  // LLVM would round the double in software, which shows in large tables.
  if (kind == ScalarKind::Float)
    return llvm::ConstantFP::get(program_.llvmContext, llvm::APFloat(static_cast<float>(value.asFloat())));
  if (ir::isFloat(kind)) return llvm::ConstantFP::get(type, value.asFloat());
  return llvm::ConstantInt::get(type, llvm::APInt(64, value.bits).trunc(type->getIntegerBitWidth()));
}

Value* Emitter::folded(Instruction* instruction) {
  llvm::Constant* known = foldAsDirect3D(*instruction);
  if (!known) return instruction;
  instruction->eraseFromParent();
  return known;
}

Value* Emitter::operation(Op op, ScalarList operands, llvm::Type* overload) {
  llvm::CallInst* result = program_.operations.call(builder_, op, operands, overload);
  waveCount_ += isWaveOperation(op) ? 1 : 0;
  // The codes in between are arithmetic, which `check` never refuses.
  if (op >= Op::CreateHandle || op <= Op::StoreOutput) program_.sources[result] = range_;
  return folded(result);
}

Scalars Emitter::extract(Value* aggregate, unsigned count) {
  Scalars result;
  for (unsigned i = 0; i < count; ++i) result.push_back(builder_.CreateExtractValue(aggregate, i));
  return result;
}

Scalars Emitter::value(const ir::Expr* expr) {
  charge(expr->type->components());
  Scalars result;
  switch (expr->kind) {
    case ExprKind::Literal: return {constant(expr->type->scalar, expr->value)};
    case ExprKind::Absent: return {};
    case ExprKind::Zero: return zeros(expr->type);
    case ExprKind::Variable:
    case ExprKind::Member:
    case ExprKind::Index:
    case ExprKind::Contents:
    case ExprKind::Swizzle:
    case ExprKind::Call:
    case ExprKind::Sequence: return load(place(expr));
    case ExprKind::Unary: return unary(*expr);
    case ExprKind::Binary: return binary(*expr);
    case ExprKind::Assign: return assign(*expr);
    case ExprKind::Conditional: return choose(expr->operand(0), expr->operand(1), expr->operand(2), false);
    case ExprKind::Convert:
      result = value(expr->operand(0));
      for (Value*& component : result)
        component = convert(component, expr->operand(0)->type->scalar, expr->type->scalar);
      return result;
    case ExprKind::Splat: return Scalars(expr->type->components(), scalar(expr->operand(0)));
    case ExprKind::Construct:
      for (const auto [index, operand] : llvm::enumerate(expr->operands)) {
        const Scalars part = value(operand);
        if (expr->type->isStruct() && expr->type->record->fields[index].annotations->precise)
          for (Value* component : part)
            if (component->getType()->isFloatingPointTy()) operation(Op::Precise, {component});
        result.append(part);
      }
      return result;
    case ExprKind::Intrinsic: return intrinsic(*expr);
    case ExprKind::String: refuse(diag::Unsupported, "strings");
    case ExprKind::Error:
    case ExprKind::BitField:
    case ExprKind::Texel:
    case ExprKind::MatrixSwizzle:
    case ExprKind::Flatten: break;
  }
  internalError("an expression that the common passes remove reached DXIL");
}

Value* Emitter::index(const ir::Expr* expr) { return convert(scalar(expr), expr->type->scalar, ScalarKind::UInt); }

Scalars Emitter::assign(const ir::Expr& expr) {
  Scalars values = value(expr.operand(1));
  const Place destination = place(expr.operand(0));
  if (expr.binary != BinaryOp::None) values = updated(expr, load(destination), values);
  store(destination, values);
  return values;
}

/// What an assignment or an increment stores.
Scalars Emitter::updated(const ir::Expr& update, ScalarList old, ScalarList operand) {
  const BinaryOp op = ir::operationOfUpdate(&update);
  if (op == BinaryOp::None) return Scalars(operand);
  const bool isAssignment = update.is(ExprKind::Assign);
  const ScalarKind kind = update.type->scalar;
  Value* one = constant(kind, ir::isFloat(kind) ? ir::Scalar::ofFloat(1) : ir::Scalar::ofInt(1));
  Scalars result;
  for (unsigned i = 0; i < old.size(); ++i)
    result.push_back(arithmetic(op, kind, old[i], isAssignment ? operand[i] : one));
  return result;
}

Scalars Emitter::unary(const ir::Expr& expr) {
  if (ir::isIncrement(&expr)) {
    const Place destination = place(expr.operand(0));
    const Scalars old = load(destination);
    const Scalars next = updated(expr, old, {});
    store(destination, next);
    return ir::isPostfix(&expr) ? old : next;
  }
  Scalars result = value(expr.operand(0));
  for (Value*& component : result)
    component = expr.unary == UnaryOp::Negate ? negate(component) : builder_.CreateNot(component);
  return result;
}

/// LLVM 3.7 has no `fneg`.
Value* Emitter::negate(Value* operand) {
  if (operand->getType()->isIntegerTy()) return builder_.CreateNeg(operand);
  return builder_.CreateFSub(llvm::ConstantFP::getNegativeZero(operand->getType()), operand);
}

Scalars Emitter::binary(const ir::Expr& expr) {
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
    component = arithmetic(expr.binary, left->type->scalar, component, other);
  return result;
}

Value* Emitter::arithmetic(BinaryOp op, ScalarKind kind, Value* left, Value* right) {
  if (ir::isComparison(op)) return builder_.CreateCmp(predicateOf(op, kind), left, right);
  const Instruction::BinaryOps opcode = opcodeOf(op, kind);
  if (Instruction::isShift(opcode)) right = builder_.CreateAnd(right, ir::bitWidth(kind) - 1);
  const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(right);
  if (Instruction::isIntDivRem(opcode) && divisor && (divisor->isZero() || divisor->isMinusOne()))
    return folded(builder_.Insert(llvm::BinaryOperator::Create(opcode, left, right)));
  return builder_.CreateBinOp(opcode, left, right);
}

Value* Emitter::select(Value* condition, Value* then, Value* otherwise) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) return known->isOne() ? then : otherwise;
  if (then == builder_.getTrue()) return builder_.CreateOr(condition, otherwise);
  if (otherwise == builder_.getFalse()) return builder_.CreateAnd(condition, then);
  return builder_.CreateSelect(condition, then, otherwise);
}

/// An arm that is null has the value `missingArm`.
Scalars Emitter::choose(const ir::Expr* condition, const ir::Expr* then, const ir::Expr* otherwise, bool missingArm) {
  const auto valueOf = [&](const ir::Expr* arm) { return arm ? value(arm) : Scalars{builder_.getInt1(missingArm)}; };
  Value* test = scalar(condition);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(test)) return valueOf(known->isOne() ? then : otherwise);

  int budget = 24;
  if ((!then || isCheap(then, budget)) && (!otherwise || isCheap(otherwise, budget))) {
    Scalars result = valueOf(then);
    const Scalars others = valueOf(otherwise);
    for (auto [component, other] : llvm::zip(result, others)) component = select(test, component, other);
    return result;
  }

  const std::array<const ir::Expr*, 2> arms = {then, otherwise};
  std::array<Scalars, 2> values;
  std::array<llvm::BasicBlock*, 2> ends = {builder_.GetInsertBlock(), builder_.GetInsertBlock()};
  llvm::BasicBlock* after = newBlock("chosen");
  const std::array<llvm::BasicBlock*, 2> starts = {then ? newBlock("then") : after,
                                                   otherwise ? newBlock("else") : after};
  builder_.CreateCondBr(test, starts[0], starts[1]);
  for (unsigned i = 0; i < 2; ++i) {
    if (arms[i]) startBlock(starts[i]);
    values[i] = valueOf(arms[i]);
    if (!arms[i]) continue;
    ends[i] = builder_.GetInsertBlock();
    builder_.CreateBr(after);
  }
  startBlock(after);
  for (auto [component, other] : llvm::zip(values[0], values[1])) {
    llvm::PHINode* merged = builder_.CreatePHI(component->getType(), 2);
    merged->addIncoming(component, ends[0]);
    merged->addIncoming(other, ends[1]);
    component = merged;
  }
  return values[0];
}

Value* Emitter::convert(Value* operand, ScalarKind from, ScalarKind to) {
  llvm::Type* type = typeOf(to);
  if (operand->getType() == type) return operand;
  if (to == ScalarKind::Bool)
    return arithmetic(BinaryOp::NotEqual, from, operand, llvm::Constant::getNullValue(operand->getType()));
  const Instruction::CastOps opcode =
      llvm::CastInst::getCastOpcode(operand, ir::isSigned(from), type, ir::isSigned(to));
  if (ir::isFloat(from) && !ir::isFloat(to))
    return folded(builder_.Insert(llvm::CastInst::Create(opcode, operand, type)));
  return builder_.CreateCast(opcode, operand, type);
}

}  // namespace hlsl2x::dxil
