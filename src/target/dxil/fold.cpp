#include "target/dxil/fold.h"

#include <llvm/ADT/APSInt.h>

#include "ir/fold.h"
#include "target/dxil/instructions.h"
#include "target/dxil/operations.h"

namespace hlsl2x::dxil {
namespace {

using ir::Intrinsic;
using ir::ScalarKind;

// clang-format off
/// The intrinsic of the tree that means the same, so that one folder serves both.
std::optional<Intrinsic> intrinsicOf(Op op) {
  switch (op) {
#define SAME(name) case Op::name: return Intrinsic::name;
    SAME(Saturate) SAME(IsNan) SAME(IsInf) SAME(IsFinite) SAME(Cos) SAME(Sin) SAME(Tan) SAME(Acos) SAME(Asin)
    SAME(Atan) SAME(Exp2) SAME(Frac) SAME(Log2) SAME(Sqrt) SAME(Rsqrt) SAME(Round) SAME(Floor) SAME(Ceil) SAME(Trunc)
    SAME(Sinh) SAME(Cosh) SAME(Tanh) SAME(ReverseBits) SAME(CountBits) SAME(FirstBitLow)
#undef SAME
    case Op::FAbs: return Intrinsic::Abs;
    case Op::FMax: case Op::IMax: case Op::UMax: return Intrinsic::Max;
    case Op::FMin: case Op::IMin: case Op::UMin: return Intrinsic::Min;
    case Op::FMad: case Op::IMad: case Op::UMad: return Intrinsic::Mad;
    default: return std::nullopt;
  }
}
// clang-format on

const ir::Type* treeType(const llvm::Type* type, bool isSigned) {
  if (type->isIntegerTy(1)) return ir::boolType();
  if (type->isIntegerTy()) return ir::scalarType(ir::integerKind(type->getIntegerBitWidth(), isSigned));
  return ir::scalarType(type->isHalfTy()    ? ScalarKind::Half
                        : type->isFloatTy() ? ScalarKind::Float
                                            : ScalarKind::Double);
}

llvm::Constant* foldOperation(const llvm::CallInst& call) {
  const Op op = operationOf(&call);
  // The validator refuses the derivative of a constant that is infinite.
  if (roleOf(op) == Role::Derivative && llvm::isa<llvm::ConstantFP>(operandOf(call, 0)))
    return llvm::Constant::getNullValue(call.getType());
  if (const auto* bits = op == Op::LeadingZeros ? llvm::dyn_cast<llvm::ConstantInt>(operandOf(call, 0)) : nullptr)
    return llvm::ConstantInt::get(call.getType(), bits->isZero() ? UINT32_MAX : bits->getValue().countl_zero());
  const std::optional<Intrinsic> intrinsic = intrinsicOf(op);
  if (!intrinsic) return nullptr;
  const llvm::SmallVector<llvm::Value*, 3> operands(llvm::drop_begin(call.args()));
  return foldIntrinsic(*intrinsic, operands, call.getType(), op == Op::IMax || op == Op::IMin || op == Op::IMad);
}

bool isZero(const llvm::Value* value) {
  return llvm::isa<llvm::ConstantFP, llvm::ConstantInt>(value) && llvm::cast<llvm::Constant>(value)->isZeroValue();
}

/// `b` for `a + (b - a)`, which is what `lerp(a, b, 1)` comes to; otherwise null.
llvm::Value* undoneDifference(const llvm::Value* a, const llvm::Value* difference) {
  const auto* subtraction = llvm::dyn_cast<llvm::BinaryOperator>(difference);
  const bool matches = subtraction && subtraction->getOpcode() == llvm::Instruction::FSub &&
                       subtraction->getOperand(1) == a && !subtraction->getMetadata(kPreciseMetadata);
  return matches ? subtraction->getOperand(0) : nullptr;
}

}  // namespace

llvm::Constant* foldIntrinsic(Intrinsic intrinsic, llvm::ArrayRef<llvm::Value*> operands, llvm::Type* type,
                              bool isSigned) {
  if (!llvm::all_of(operands, llvm::IsaPred<llvm::Constant>)) return nullptr;
  std::array<ir::Expr, 3> literals;
  std::array<ir::Expr*, 3> uses = {};
  const size_t count = operands.size();
  for (unsigned i = 0; i < count; ++i) {
    const llvm::Value* operand = operands[i];
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(operand))
      literals[i].value = ir::Scalar::ofFloat(real->getValue().convertToDouble());
    else if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(operand))
      literals[i].value = isSigned ? ir::Scalar::ofInt(integer->getSExtValue()) : ir::Scalar{integer->getZExtValue()};
    else
      return nullptr;
    literals[i].kind = ir::ExprKind::Literal;
    literals[i].type = treeType(operand->getType(), isSigned);
    uses[i] = &literals[i];
  }
  ir::Expr use;
  use.kind = ir::ExprKind::Intrinsic;
  use.intrinsic = intrinsic;
  use.type = treeType(type, isSigned);
  use.operands = {uses.data(), count};
  const std::optional<ir::Constant> result = ir::evaluate(&use);
  if (!result) return nullptr;
  if (type->isFloatingPointTy()) return llvm::ConstantFP::get(type, result->front().asFloat());
  return llvm::ConstantInt::get(type, llvm::APInt(64, result->front().bits).trunc(type->getIntegerBitWidth()));
}

llvm::Value* foldAsFastMath(const llvm::Instruction& instruction) {
  if (llvm::Value* exact = foldAsDirect3D(instruction)) return exact;
  if (instruction.hasMetadata() && instruction.getMetadata(kPreciseMetadata)) return nullptr;
  const auto zeroIf = [&](bool holds) { return holds ? llvm::Constant::getNullValue(instruction.getType()) : nullptr; };
  if (const Op op = operationOf(&instruction); op == Op::FMad || op == Op::IMad || op == Op::UMad)
    return isZero(operandOf(instruction, 0)) || isZero(operandOf(instruction, 1)) ? operandOf(instruction, 2) : nullptr;
  // Two constants are folded by IEEE's rules, elsewhere.
  if (!instruction.isBinaryOp() || llvm::all_of(instruction.operands(), llvm::IsaPred<llvm::Constant>)) return nullptr;
  llvm::Value* left = instruction.getOperand(0);
  llvm::Value* right = instruction.getOperand(1);
  switch (instruction.getOpcode()) {
    case llvm::Instruction::FMul: return zeroIf(isZero(left) || isZero(right));
    case llvm::Instruction::FDiv: return zeroIf(isZero(left));
    case llvm::Instruction::FAdd: return isZero(left) ? right : isZero(right) ? left : undoneDifference(left, right);
    case llvm::Instruction::FSub: return isZero(right) ? left : zeroIf(left == right);
    default: return nullptr;
  }
}

llvm::Value* foldAsDirect3D(const llvm::Instruction& instruction) {
  llvm::Type* type = instruction.getType();
  switch (instruction.getOpcode()) {
    case llvm::Instruction::Call: return foldOperation(llvm::cast<llvm::CallInst>(instruction));
    case llvm::Instruction::FPToSI:
    case llvm::Instruction::FPToUI: {
      const auto* real = llvm::dyn_cast<llvm::ConstantFP>(instruction.getOperand(0));
      if (!real) return nullptr;
      llvm::APSInt saturated(type->getIntegerBitWidth(), instruction.getOpcode() == llvm::Instruction::FPToUI);
      bool isExact = false;
      real->getValue().convertToInteger(saturated, llvm::APFloat::rmTowardZero, &isExact);
      return llvm::ConstantInt::get(type, saturated);
    }
    case llvm::Instruction::UDiv:
    case llvm::Instruction::URem:
    case llvm::Instruction::SDiv:
    case llvm::Instruction::SRem: {
      const auto* dividend = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(0));
      const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
      if (divisor && divisor->isZero()) return llvm::Constant::getAllOnesValue(type);
      if (!dividend || !divisor || !divisor->isMinusOne()) return nullptr;
      if (instruction.getOpcode() == llvm::Instruction::SRem) return llvm::Constant::getNullValue(type);
      return instruction.getOpcode() == llvm::Instruction::SDiv ? llvm::ConstantInt::get(type, -dividend->getValue())
                                                                : nullptr;
    }
    default: return nullptr;
  }
}

}  // namespace hlsl2x::dxil
