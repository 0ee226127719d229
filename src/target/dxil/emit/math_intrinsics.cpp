// Mathematics, bits and waves.
#include <bit>
#include <cmath>
#include <numbers>

#include "target/dxil/emit/intrinsics.h"
#include "target/dxil/fold.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::BinaryOp;
using ir::Intrinsic;
using ir::ScalarKind;
using llvm::Value;

// clang-format off
/// The operation that is an intrinsic on one component, with the same operands.
Op directOperation(Intrinsic intrinsic, ScalarKind kind) {
  switch (intrinsic) {
#define SAME(name) case Intrinsic::name: return Op::name;
    SAME(Acos) SAME(Asin) SAME(Atan) SAME(Ceil) SAME(Cos) SAME(Cosh) SAME(Exp2) SAME(Floor) SAME(Fma) SAME(Frac)
    SAME(Log2) SAME(Round) SAME(Rsqrt) SAME(Saturate) SAME(Sin) SAME(Sinh) SAME(Sqrt) SAME(Tan) SAME(Tanh) SAME(Trunc)
    SAME(F16ToF32) SAME(F32ToF16) SAME(CountBits) SAME(FirstBitLow) SAME(ReverseBits)
    SAME(DdxCoarse) SAME(DdxFine) SAME(DdyCoarse) SAME(DdyFine)
    SAME(WaveIsFirstLane) SAME(WaveLaneIndex) SAME(WaveLaneCount) SAME(WaveAnyTrue) SAME(WaveAllTrue)
    SAME(WaveCountBits) SAME(WavePrefixCountBits) SAME(WaveAllEqual) SAME(WaveReadLaneFirst)
#undef SAME
    case Intrinsic::Ddx: return Op::DdxCoarse;
    case Intrinsic::Ddy: return Op::DdyCoarse;
    case Intrinsic::Abs: return byKind(kind, Op::FAbs, Op::None, Op::None);
    case Intrinsic::Max: return byKind(kind, Op::FMax, Op::IMax, Op::UMax);
    case Intrinsic::Min: return byKind(kind, Op::FMin, Op::IMin, Op::UMin);
    case Intrinsic::Mad: return byKind(kind, Op::FMad, Op::IMad, Op::UMad);
    default: return Op::None;
  }
}
// clang-format on

/// An operation across lanes, and the number that tells it what to do.
struct LaneOperation {
  Op op = Op::None;
  int selector = -1;
};

LaneOperation laneOperation(Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::WaveReadLaneAt: return {Op::WaveReadLaneAt};
    case Intrinsic::WaveSum: return {Op::WaveReduce, 0};
    case Intrinsic::WaveProduct: return {Op::WaveReduce, 1};
    case Intrinsic::WaveMin: return {Op::WaveReduce, 2};
    case Intrinsic::WaveMax: return {Op::WaveReduce, 3};
    case Intrinsic::WaveBitAnd: return {Op::WaveReduceBits, 0};
    case Intrinsic::WaveBitOr: return {Op::WaveReduceBits, 1};
    case Intrinsic::WaveBitXor: return {Op::WaveReduceBits, 2};
    case Intrinsic::WavePrefixSum: return {Op::WavePrefix, 0};
    case Intrinsic::WavePrefixProduct: return {Op::WavePrefix, 1};
    case Intrinsic::WaveMultiPrefixSum: return {Op::WaveMultiPrefix, 0};
    case Intrinsic::WaveMultiPrefixBitAnd: return {Op::WaveMultiPrefix, 1};
    case Intrinsic::WaveMultiPrefixBitOr: return {Op::WaveMultiPrefix, 2};
    case Intrinsic::WaveMultiPrefixBitXor: return {Op::WaveMultiPrefix, 3};
    case Intrinsic::WaveMultiPrefixProduct: return {Op::WaveMultiPrefix, 4};
    case Intrinsic::WaveMultiPrefixCountBits: return {Op::WaveMultiPrefixCountBits};
    case Intrinsic::QuadReadLaneAt: return {Op::QuadReadLaneAt};
    case Intrinsic::QuadReadAcrossX: return {Op::QuadReadAcross, 0};
    case Intrinsic::QuadReadAcrossY: return {Op::QuadReadAcross, 1};
    case Intrinsic::QuadReadAcrossDiagonal: return {Op::QuadReadAcross, 2};
    case Intrinsic::QuadAny: return {Op::QuadVote, 0};
    case Intrinsic::QuadAll: return {Op::QuadVote, 1};
    default: return {};
  }
}

ScalarKind operandKind(const ir::Expr& use) { return (use.operands.empty() ? &use : use.operand(0))->type->scalar; }

/// A power by squaring, where Direct3D's compilers do so, which lets the base be negative. Otherwise null.
Value* wholePower(CodeBuilder& code, const ir::Expr& use, Value* base, Value* exponent) {
  const auto* known = llvm::dyn_cast<llvm::ConstantFP>(exponent);
  if (!known || !known->getValue().isInteger()) return nullptr;
  const double power = known->getValue().convertToDouble();
  if (power == 2) return code.CreateFMul(base, base);
  // FXC multiplied whenever that took no more instructions, and HLSL 2016 follows it.
  if (code.program.context.options.language.version > kHlsl2016 || std::abs(power) > INT32_MAX) return nullptr;
  const auto bits = static_cast<uint32_t>(std::abs(power));
  const int products = std::bit_width(bits) + std::popcount(bits) - 2;
  if (products > static_cast<int>(use.type->components()) * (power < 0 ? 1 : 2) + 1) return nullptr;
  Value* one = llvm::ConstantFP::get(base->getType(), 1);
  Value* result = one;
  for (uint32_t rest = bits; rest != 0; rest >>= 1, base = code.CreateFMul(base, base))
    if (rest & 1) result = code.CreateFMul(result, base);
  return power < 0 ? code.CreateFDiv(one, result) : result;
}

/// The functions of floats that are made of a few operations.
Value* formula(CodeBuilder& code, const ir::Expr& use, ScalarList operands) {
  Value* a = operands.front();
  // The parts would each round, and would turn a negative base into NaN.
  if (Value* whole = foldIntrinsic(use.intrinsic, operands, a->getType(), false)) return whole;
  const auto number = [&](double value) { return llvm::ConstantFP::get(a->getType(), value); };
  const auto scaled = [&](Value* operand, double factor) { return code.CreateFMul(operand, number(factor)); };
  switch (use.intrinsic) {
    case Intrinsic::Degrees: return scaled(a, 180 / std::numbers::pi);
    case Intrinsic::Radians: return scaled(a, std::numbers::pi / 180);
    case Intrinsic::Exp: return code.operation(Op::Exp2, {scaled(a, std::numbers::log2e)});
    case Intrinsic::Log: return scaled(code.operation(Op::Log2, {a}), std::numbers::ln2);
    case Intrinsic::Pow:
      if (Value* product = wholePower(code, use, a, operands[1])) return product;
      return code.operation(Op::Exp2, {code.CreateFMul(code.operation(Op::Log2, {a}), operands[1])});
    case Intrinsic::Step: return code.select(code.CreateFCmpOLT(operands[1], a), number(0), number(1));
    case Intrinsic::Fwidth: {
      Value* across = code.operation(Op::FAbs, {code.operation(Op::DdxCoarse, {a})});
      return code.CreateFAdd(across, code.operation(Op::FAbs, {code.operation(Op::DdyCoarse, {a})}));
    }
    default: code.refuse(diag::Unsupported, ir::infoOf(use.intrinsic).name);
  }
}

Value* componentwise(CodeBuilder& code, const ir::Expr& use, ScalarList operands) {
  const ScalarKind kind = operandKind(use);
  if (const Op op = directOperation(use.intrinsic, kind); op != Op::None) return code.operation(op, operands);
  Value* a = operands.front();
  // Before shader model 6.9 these tests take no halves.
  const auto classify = [&](Op op) {
    return code.operation(op,
                          {code.program.shaderModel >= kShaderModel6_9 ? a : code.convert(a, kind, ScalarKind::Float)});
  };
  switch (use.intrinsic) {
    case Intrinsic::IsNan: return classify(Op::IsNan);
    case Intrinsic::IsInf: return classify(Op::IsInf);
    case Intrinsic::IsFinite: return classify(Op::IsFinite);
    case Intrinsic::IsNormal: return classify(Op::IsNormal);
    case Intrinsic::NonUniformIndex: return a;
    case Intrinsic::FullyMapped: return code.CreateIsNotNull(a);
    case Intrinsic::Select: return code.select(a, operands[1], operands[2]);
    case Intrinsic::Bitcast: return code.CreateBitCast(a, code.typeOf(use.type->scalar));
    case Intrinsic::MakeDouble: return code.joinWords(a, operands[1], code.getDoubleTy());
    case Intrinsic::Fmod: return code.arithmetic(BinaryOp::Remainder, kind, a, operands[1]);
    case Intrinsic::Abs: return ir::isSigned(kind) ? code.operation(Op::IMax, {a, code.negate(a)}) : a;
    case Intrinsic::Clamp: {
      Value* raised = code.operation(directOperation(Intrinsic::Max, kind), {a, operands[1]});
      return code.operation(directOperation(Intrinsic::Min, kind), {raised, operands[2]});
    }
    case Intrinsic::Sign: {
      const auto compared = [&](BinaryOp op) {
        return code.CreateZExt(code.arithmetic(op, kind, a, code.constant(kind, {})), code.getInt32Ty());
      };
      Value* positive = compared(BinaryOp::Greater);
      return code.CreateSub(positive, compared(BinaryOp::Less));
    }
    case Intrinsic::FirstBitHigh: {
      // The operation counts from the top.
      Value* count = code.operation(ir::isSigned(kind) ? Op::LeadingSignBits : Op::LeadingZeros, {a});
      Value* isNone = code.CreateICmpEQ(count, code.i32(UINT32_MAX));
      return code.select(isNone, code.i32(UINT32_MAX), code.CreateSub(code.i32(ir::bitWidth(kind) - 1), count));
    }
    default: return formula(code, use, operands);
  }
}

Value* acrossLanes(CodeBuilder& code, const ir::Expr& use, Value* operand, ScalarList rest) {
  const auto [op, selector] = laneOperation(use.intrinsic);
  const ScalarKind kind = operandKind(use);
  const bool widensBool = op == Op::QuadReadAcross && kind == ScalarKind::Bool;
  Scalars operands = {widensBool ? code.represent(operand, code.getInt32Ty()) : operand};
  llvm::append_range(operands, rest);
  if (selector >= 0) operands.push_back(code.i8(selector));
  if (op == Op::WaveReduce || op == Op::WavePrefix || op == Op::WaveMultiPrefix)
    operands.push_back(code.i8(ir::isInteger(kind) && !ir::isSigned(kind) ? 1 : 0));
  return code.represent(code.operation(op, operands), code.typeOf(use.type->scalar));
}

std::optional<Scalars> ballot(CodeBuilder& code, const ir::Expr& use, llvm::ArrayRef<Scalars> operands) {
  if (use.is(Intrinsic::WaveBallot)) return code.extract(code.operation(Op::WaveBallot, operands[0]), 4);
  if (!use.is(Intrinsic::WaveMatch)) return std::nullopt;
  Scalars lanes(4, code.i32(UINT32_MAX));
  for (Value* component : operands[0]) {
    const Scalars matching = code.extract(code.operation(Op::WaveMatch, {component}), 4);
    for (unsigned i = 0; i < 4; ++i) lanes[i] = code.CreateAnd(matching[i], lanes[i]);
  }
  return lanes;
}

Value* sumOfProducts(CodeBuilder& code, ScalarKind kind, ScalarList left, ScalarList right) {
  Value* sum = code.arithmetic(BinaryOp::Multiply, kind, left[0], right[0]);
  for (unsigned i = 1; i < left.size(); ++i)
    sum = code.operation(directOperation(Intrinsic::Mad, kind), {left[i], right[i], sum});
  return sum;
}

Value* dot(CodeBuilder& code, ScalarKind kind, ScalarList left, ScalarList right) {
  Scalars operands(left);
  llvm::append_range(operands, right);
  const bool hasOperation = left.size() > 1 && (kind == ScalarKind::Float || kind == ScalarKind::Half);
  if (!hasOperation || llvm::all_of(operands, llvm::IsaPred<llvm::Constant>))
    return sumOfProducts(code, kind, left, right);
  return code.operation(left.size() == 2 ? Op::Dot2 : left.size() == 3 ? Op::Dot3 : Op::Dot4, operands);
}

/// A vector is a row on the left, and a column on the right.
Scalars multiply(CodeBuilder& code, const ir::Expr& use, ScalarList left, ScalarList right) {
  const unsigned inner = use.operand(0)->type->columns;
  const unsigned columns = right.size() / inner;
  Scalars result, column(inner);
  for (unsigned row = 0; row < left.size() / inner; ++row) {
    for (unsigned i = 0; i < columns; ++i) {
      for (unsigned k = 0; k < inner; ++k) column[k] = right[k * columns + i];
      result.push_back(sumOfProducts(code, use.type->scalar, left.slice(row * inner, inner), column));
    }
  }
  return result;
}

std::optional<Scalars> geometric(CodeBuilder& code, const ir::Expr& use, llvm::ArrayRef<Scalars> operands) {
  if (operands.empty()) return std::nullopt;
  const ScalarKind kind = operandKind(use);
  const Scalars& b = operands.back();
  Scalars a = operands.front();
  switch (use.intrinsic) {
    case Intrinsic::All: return Scalars{code.CreateAnd(a)};
    case Intrinsic::Any: return Scalars{code.CreateOr(a)};
    case Intrinsic::Dot: return Scalars{dot(code, kind, a, b)};
    case Intrinsic::Mul: return multiply(code, use, a, b);
    case Intrinsic::Transpose:
      for (unsigned i = 0; i < a.size(); ++i) a[i] = b[i % use.type->columns * use.type->rows + i / use.type->columns];
      return a;
    case Intrinsic::Distance:
      for (unsigned i = 0; i < a.size(); ++i) a[i] = code.CreateFSub(a[i], b[i]);
      [[fallthrough]];
    case Intrinsic::Length:
      return Scalars{a.size() == 1 ? code.operation(Op::FAbs, a) : code.operation(Op::Sqrt, {dot(code, kind, a, a)})};
    case Intrinsic::Normalize: {
      Value* factor = code.operation(Op::Rsqrt, {dot(code, kind, a, a)});
      for (Value*& component : a) component = code.CreateFMul(component, factor);
      return a;
    }
    case Intrinsic::Reflect: {
      Value* factor = code.CreateFMul(dot(code, kind, a, b), code.constant(kind, ir::Scalar::ofFloat(2)));
      for (unsigned i = 0; i < a.size(); ++i) a[i] = code.CreateFSub(a[i], code.CreateFMul(b[i], factor));
      return a;
    }
    case Intrinsic::Cross:
      for (unsigned i = 0; i < 3; ++i) {
        Value* first = code.CreateFMul(operands[0][(i + 1) % 3], b[(i + 2) % 3]);
        a[i] = code.CreateFSub(first, code.CreateFMul(operands[0][(i + 2) % 3], b[(i + 1) % 3]));
      }
      return a;
    default: return std::nullopt;
  }
}

/// The intrinsics on numbers that are packed into one word.
std::optional<Scalars> packed(CodeBuilder& code, const ir::Expr& use, llvm::ArrayRef<Scalars> operands) {
  Scalars result;
  const auto pack = [&](uint32_t mode) {
    const Scalars& bytes = operands[0];
    return Scalars{
        code.operation(Op::Pack, {code.i8(mode), bytes[0], bytes[1], bytes[2], bytes[3]}, bytes[0]->getType())};
  };
  switch (use.intrinsic) {
    case Intrinsic::Pack8: return pack(0);
    case Intrinsic::PackClampU8: return pack(1);
    case Intrinsic::PackClampS8: return pack(2);
    case Intrinsic::Unpack8:
      return code.extract(code.operation(Op::Unpack, {code.i8(ir::isSigned(use.type->scalar) ? 1 : 0), operands[0][0]},
                                         code.typeOf(use.type->scalar)),
                          4);
    case Intrinsic::Dot4AddU8:
    case Intrinsic::Dot4AddI8:
      return Scalars{code.operation(use.is(Intrinsic::Dot4AddU8) ? Op::Dot4AddU8 : Op::Dot4AddI8,
                                    {operands[2][0], operands[0][0], operands[1][0]})};
    case Intrinsic::Dot2Add:
      result = operands[2];
      for (unsigned i = 0; i < 2; ++i)
        for (Value* component : operands[i])
          result.push_back(code.convert(component, operandKind(use), ScalarKind::Half));
      return Scalars{code.operation(Op::Dot2Add, result)};
    case Intrinsic::Msad4:
      for (unsigned i = 0; i < 4; ++i) {
        Value* window = code.CreateLShr(operands[1][0], 8 * i);
        if (i > 0) window = code.CreateOr(window, code.CreateShl(operands[1][1], 32 - 8 * i));
        result.push_back(code.operation(Op::Msad, {operands[0][0], window, operands[2][i]}));
      }
      return result;
    default: return std::nullopt;
  }
}

}  // namespace

Scalars mathIntrinsic(CodeBuilder& code, const ir::Expr& use, llvm::ArrayRef<Scalars> operands) {
  for (const auto family : {geometric, packed, ballot})
    if (std::optional<Scalars> result = family(code, use, operands)) return *result;

  Scalars result;
  const bool isAcrossLanes = laneOperation(use.intrinsic).op != Op::None;
  for (unsigned i = 0; i < use.type->components(); ++i) {
    if (isAcrossLanes) {
      result.push_back(acrossLanes(code, use, operands[0][i], operands.size() > 1 ? operands[1] : Scalars()));
      continue;
    }
    Scalars components;
    for (const Scalars& operand : operands) components.push_back(operand[i]);
    result.push_back(componentwise(code, use, components));
  }
  return result;
}

}  // namespace hlsl2x::dxil
