// Intrinsics that compute a value from values.
#include "target/spirv/intrinsics.h"

namespace hlsl2x::spirv {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::Intrinsic;
using ir::ScalarKind;
using ir::Type;

/// The extended instruction that has the intrinsic's operands and Direct3D's result.
GLSLstd450 sameInstruction(Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::Acos: return GLSLstd450Acos;
    case Intrinsic::Asin: return GLSLstd450Asin;
    case Intrinsic::Atan: return GLSLstd450Atan;
    case Intrinsic::Atan2: return GLSLstd450Atan2;
    case Intrinsic::Ceil: return GLSLstd450Ceil;
    case Intrinsic::Cos: return GLSLstd450Cos;
    case Intrinsic::Cosh: return GLSLstd450Cosh;
    case Intrinsic::Cross: return GLSLstd450Cross;
    case Intrinsic::Degrees: return GLSLstd450Degrees;
    case Intrinsic::Determinant: return GLSLstd450Determinant;
    case Intrinsic::Distance: return GLSLstd450Distance;
    case Intrinsic::Exp: return GLSLstd450Exp;
    case Intrinsic::Exp2: return GLSLstd450Exp2;
    case Intrinsic::FaceForward: return GLSLstd450FaceForward;
    case Intrinsic::Floor: return GLSLstd450Floor;
    case Intrinsic::Fma: return GLSLstd450Fma;
    case Intrinsic::Frac: return GLSLstd450Fract;
    case Intrinsic::Length: return GLSLstd450Length;
    case Intrinsic::Log: return GLSLstd450Log;
    case Intrinsic::Log2: return GLSLstd450Log2;
    case Intrinsic::Normalize: return GLSLstd450Normalize;
    case Intrinsic::Pow: return GLSLstd450Pow;
    case Intrinsic::Radians: return GLSLstd450Radians;
    case Intrinsic::Reflect: return GLSLstd450Reflect;
    case Intrinsic::Refract: return GLSLstd450Refract;
    case Intrinsic::Round: return GLSLstd450RoundEven;
    case Intrinsic::Rsqrt: return GLSLstd450InverseSqrt;
    case Intrinsic::Sin: return GLSLstd450Sin;
    case Intrinsic::Sinh: return GLSLstd450Sinh;
    case Intrinsic::Sqrt: return GLSLstd450Sqrt;
    case Intrinsic::Step: return GLSLstd450Step;
    case Intrinsic::Tan: return GLSLstd450Tan;
    case Intrinsic::Tanh: return GLSLstd450Tanh;
    case Intrinsic::Trunc: return GLSLstd450Trunc;
    default: return GLSLstd450Bad;
  }
}

/// The formulas of one use, whose operands are `a`, `b` and `c`.
class Math {
 public:
  Math(FunctionWriter& writer, const Expr& use) : w(writer), result_(use.type), type_(use.operand(0)->type) {
    WordList operands = w.operandValues(use);
    operands.resize(3);
    a = operands[0], b = operands[1], c = operands[2];
  }

  Id abs() {
    if (isFloat()) return w.glsl(GLSLstd450FAbs, type_, {a});
    return isSigned() ? w.glsl(GLSLstd450SAbs, type_, {a}) : a;
  }
  Id min() { return lesser(a, b); }
  Id max() { return greater(a, b); }
  Id clamp() {
    return w.glsl(isFloat() ? GLSLstd450NClamp : isSigned() ? GLSLstd450SClamp : GLSLstd450UClamp, type_, {a, b, c});
  }
  Id saturate() { return w.glsl(GLSLstd450NClamp, type_, {a, w.types.zero(type_), w.types.number(type_, 1)}); }
  Id mad() { return apply(BinaryOp::Add, apply(BinaryOp::Multiply, a, b), c); }

  Id sign() {
    const Id zero = w.types.zero(type_);
    const Id above = w.convert(apply(BinaryOp::Greater, a, zero), bools(), result_->scalar);
    if (!isFloat() && !isSigned()) return above;
    return w.op(SpvOpSelect, result_, {apply(BinaryOp::Less, a, zero), w.types.number(result_, -1), above});
  }

  Id isFinite() {
    const Id special = w.op(SpvOpLogicalOr, result_, {w.op(SpvOpIsNan, result_, {a}), w.op(SpvOpIsInf, result_, {a})});
    return w.op(SpvOpLogicalNot, result_, {special});
  }

  Id dot() {
    if (isFloat()) return w.op(SpvOpDot, result_, {a, b});
    const Id products = apply(BinaryOp::Multiply, a, b);
    Id sum = w.part(products, type_, 0);
    for (unsigned i = 1; i < type_->columns; ++i) sum = w.op(SpvOpIAdd, result_, {sum, w.part(products, type_, i)});
    return sum;
  }

  /// Rows are columns here, so the operands change places.
  Id mul() {
    const SpvOp opcode = !type_->isMatrix()    ? SpvOpMatrixTimesVector
                         : result_->isMatrix() ? SpvOpMatrixTimesMatrix
                                               : SpvOpVectorTimesMatrix;
    return w.op(opcode, result_, {b, a});
  }

  Id bitcast() { return type_ == result_ ? a : w.op(SpvOpBitcast, result_, {a}); }
  Id firstBitHigh() { return w.glsl(isSigned() ? GLSLstd450FindSMsb : GLSLstd450FindUMsb, result_, {a}); }

  Id makeDouble() {
    return w.constructEach(result_, [&](unsigned i) {
      const Id halves = w.construct(ir::vectorType(type_->scalar, 2), {w.part(a, type_, i), w.part(b, type_, i)});
      return w.op(SpvOpBitcast, ir::scalarType(ScalarKind::Double), {halves});
    });
  }

  Id halfToFloat() {
    const Type* float2 = ir::vectorType(ScalarKind::Float, 2);
    return w.constructEach(result_, [&](unsigned i) {
      return w.part(w.glsl(GLSLstd450UnpackHalf2x16, float2, {w.part(a, type_, i)}), float2, 0);
    });
  }

  Id floatToHalf() {
    const Type* float2 = ir::vectorType(ScalarKind::Float, 2);
    return w.constructEach(result_, [&](unsigned i) {
      const Id pair = w.construct(float2, {w.part(a, type_, i), w.types.zero(ir::floatType())});
      return w.glsl(GLSLstd450PackHalf2x16, ir::uintType(), {pair});
    });
  }

 private:
  bool isFloat() const { return ir::isFloat(type_->scalar); }
  bool isSigned() const { return ir::isSigned(type_->scalar); }
  const Type* bools() const { return ir::withScalar(type_, ScalarKind::Bool); }
  Id apply(BinaryOp op, Id left, Id right) { return w.binary(op, type_, left, right); }

  // The N forms give the other operand for a NaN, as Direct3D does.
  Id lesser(Id left, Id right) {
    return w.glsl(isFloat() ? GLSLstd450NMin : isSigned() ? GLSLstd450SMin : GLSLstd450UMin, type_, {left, right});
  }
  Id greater(Id left, Id right) {
    return w.glsl(isFloat() ? GLSLstd450NMax : isSigned() ? GLSLstd450SMax : GLSLstd450UMax, type_, {left, right});
  }

  FunctionWriter& w;
  const Type* result_;
  const Type* type_;  ///< Of `a`.
  Id a = 0, b = 0, c = 0;
};

Id splitDouble(FunctionWriter& w, const Expr& use) {
  const Type* type = use.operand(0)->type;
  const Type* uint2 = ir::vectorType(ScalarKind::UInt, 2);
  const Id doubles = w.value(use.operand(0));
  WordList pairs;
  for (unsigned i = 0; i < type->columns; ++i) pairs.push_back(w.op(SpvOpBitcast, uint2, {w.part(doubles, type, i)}));
  for (unsigned half = 0; half < 2; ++half) {
    const Expr* output = use.operand(half + 1);
    const Id words = w.constructEach(output->type, [&](unsigned i) { return w.part(pairs[i], uint2, half); });
    w.store(w.place(output), words);
  }
  return 0;
}

}  // namespace

std::optional<Id> writeMath(FunctionWriter& w, const Expr& use) {
  if (const GLSLstd450 instruction = sameInstruction(use.intrinsic))
    return w.glsl(instruction, use.type, w.operandValues(use));
  const auto plain = [&](SpvOp opcode) { return w.op(opcode, use.type, w.operandValues(use)); };
  switch (use.intrinsic) {
    case Intrinsic::IsInf: return plain(SpvOpIsInf);
    case Intrinsic::IsNan: return plain(SpvOpIsNan);
    case Intrinsic::All: return plain(SpvOpAll);
    case Intrinsic::Any: return plain(SpvOpAny);
    case Intrinsic::Select: return plain(SpvOpSelect);
    case Intrinsic::Transpose: return plain(SpvOpTranspose);
    case Intrinsic::CountBits: return plain(SpvOpBitCount);
    case Intrinsic::ReverseBits: return plain(SpvOpBitReverse);
    case Intrinsic::FirstBitLow: return w.glsl(GLSLstd450FindILsb, use.type, w.operandValues(use));
    case Intrinsic::FirstBitHigh: return Math(w, use).firstBitHigh();
    case Intrinsic::Abs: return Math(w, use).abs();
    case Intrinsic::Min: return Math(w, use).min();
    case Intrinsic::Max: return Math(w, use).max();
    case Intrinsic::Clamp: return Math(w, use).clamp();
    case Intrinsic::Saturate: return Math(w, use).saturate();
    case Intrinsic::Mad: return Math(w, use).mad();
    case Intrinsic::Sign: return Math(w, use).sign();
    case Intrinsic::IsFinite: return Math(w, use).isFinite();
    case Intrinsic::Dot: return Math(w, use).dot();
    case Intrinsic::Mul: return Math(w, use).mul();
    case Intrinsic::Bitcast: return Math(w, use).bitcast();
    case Intrinsic::MakeDouble: return Math(w, use).makeDouble();
    case Intrinsic::SplitDouble: return splitDouble(w, use);
    case Intrinsic::F16ToF32: return Math(w, use).halfToFloat();
    case Intrinsic::F32ToF16: return Math(w, use).floatToHalf();
    default: return std::nullopt;
  }
}

}  // namespace hlsl2x::spirv
