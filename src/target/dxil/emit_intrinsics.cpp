// Mathematics, bits and waves.
#include <numbers>

#include <llvm/Support/SaveAndRestore.h>

#include "target/dxil/emitter.h"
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

}  // namespace

Scalars Emitter::intrinsic(const ir::Expr& use) {
  const llvm::SaveAndRestore outer(range_, use.range.begin ? use.range : range_);
  if (ir::takesTexOperands(use.intrinsic)) return textureIntrinsic(use);
  if (ir::isAtomic(use.intrinsic)) return {atomic(use)};
  switch (use.intrinsic) {
    case Intrinsic::TextureSize:
    case Intrinsic::TextureLevels:
    case Intrinsic::TextureSamples:
    case Intrinsic::SamplePosition: return textureQuery(use);
    case Intrinsic::BufferLength:
    case Intrinsic::BufferStride:
    case Intrinsic::RawLoad:
    case Intrinsic::RawStore:
    case Intrinsic::StructuredLoad:
    case Intrinsic::IncrementCounter:
    case Intrinsic::DecrementCounter: return bufferIntrinsic(use);
    case Intrinsic::Printf:
    case Intrinsic::ReadClock:
    case Intrinsic::PointerCast:
    case Intrinsic::ExecutionMode:
    case Intrinsic::ExecutionModeId: refuse(diag::Unsupported, ir::infoOf(use.intrinsic).name);
    default: break;
  }
  if (std::optional<Scalars> result = stageIntrinsic(use)) return *result;

  llvm::SmallVector<Scalars, 3> operands;
  for (const ir::Expr* operand : use.operands) operands.push_back(value(operand));
  for (auto family : {&Emitter::geometric, &Emitter::packed, &Emitter::ballot})
    if (std::optional<Scalars> result = (this->*family)(use, operands)) return *result;

  Scalars result;
  const bool isAcrossLanes = laneOperation(use.intrinsic).op != Op::None;
  for (unsigned i = 0; i < use.type->components(); ++i) {
    if (isAcrossLanes) {
      result.push_back(acrossLanes(use, operands[0][i], operands.size() > 1 ? operands[1] : Scalars()));
      continue;
    }
    Scalars components;
    for (const Scalars& operand : operands) components.push_back(operand[i]);
    result.push_back(componentwise(use, components));
  }
  return result;
}

Value* Emitter::componentwise(const ir::Expr& use, ScalarList operands) {
  const ScalarKind kind = operandKind(use);
  if (const Op op = directOperation(use.intrinsic, kind); op != Op::None) return operation(op, operands);
  Value* a = operands.front();
  // Before shader model 6.9 these tests take no halves.
  const auto classify = [&](Op op) { return operation(op, {convert(a, kind, ScalarKind::Float)}); };
  switch (use.intrinsic) {
    case Intrinsic::IsNan: return classify(Op::IsNan);
    case Intrinsic::IsInf: return classify(Op::IsInf);
    case Intrinsic::IsFinite: return classify(Op::IsFinite);
    case Intrinsic::IsNormal: return classify(Op::IsNormal);
    case Intrinsic::NonUniformIndex: return a;
    case Intrinsic::FullyMapped: return builder_.CreateIsNotNull(a);
    case Intrinsic::Select: return select(a, operands[1], operands[2]);
    case Intrinsic::Bitcast: return builder_.CreateBitCast(a, typeOf(use.type->scalar));
    case Intrinsic::MakeDouble: return joinWords(a, operands[1], builder_.getDoubleTy());
    case Intrinsic::Fmod: return arithmetic(BinaryOp::Remainder, kind, a, operands[1]);
    case Intrinsic::Abs: return ir::isSigned(kind) ? operation(Op::IMax, {a, negate(a)}) : a;
    case Intrinsic::Clamp: {
      Value* raised = operation(directOperation(Intrinsic::Max, kind), {a, operands[1]});
      return operation(directOperation(Intrinsic::Min, kind), {raised, operands[2]});
    }
    case Intrinsic::Sign: {
      const auto compared = [&](BinaryOp op) {
        return builder_.CreateZExt(arithmetic(op, kind, a, constant(kind, {})), builder_.getInt32Ty());
      };
      Value* positive = compared(BinaryOp::Greater);
      return builder_.CreateSub(positive, compared(BinaryOp::Less));
    }
    case Intrinsic::FirstBitHigh: {
      // The operation counts from the top.
      Value* count = operation(ir::isSigned(kind) ? Op::LeadingSignBits : Op::LeadingZeros, {a});
      Value* isNone = builder_.CreateICmpEQ(count, i32(UINT32_MAX));
      return select(isNone, i32(UINT32_MAX), builder_.CreateSub(i32(ir::bitWidth(kind) - 1), count));
    }
    default: return formula(use, operands);
  }
}

/// The functions of floats that are made of a few operations.
Value* Emitter::formula(const ir::Expr& use, ScalarList operands) {
  Value* a = operands.front();
  const auto number = [&](double value) { return llvm::ConstantFP::get(a->getType(), value); };
  const auto scaled = [&](Value* operand, double factor) { return builder_.CreateFMul(operand, number(factor)); };
  switch (use.intrinsic) {
    case Intrinsic::Degrees: return scaled(a, 180 / std::numbers::pi);
    case Intrinsic::Radians: return scaled(a, std::numbers::pi / 180);
    case Intrinsic::Exp: return operation(Op::Exp2, {scaled(a, std::numbers::log2e)});
    case Intrinsic::Log: return scaled(operation(Op::Log2, {a}), std::numbers::ln2);
    case Intrinsic::Pow:
      if (operands[1] == number(2)) return builder_.CreateFMul(a, a);
      return operation(Op::Exp2, {builder_.CreateFMul(operation(Op::Log2, {a}), operands[1])});
    case Intrinsic::Lerp:
      return builder_.CreateFAdd(a, builder_.CreateFMul(operands[2], builder_.CreateFSub(operands[1], a)));
    case Intrinsic::Step: return select(builder_.CreateFCmpOLT(operands[1], a), number(0), number(1));
    case Intrinsic::SmoothStep: {
      Value* range = builder_.CreateFSub(operands[1], a);
      Value* t = operation(Op::Saturate, {builder_.CreateFDiv(builder_.CreateFSub(operands[2], a), range)});
      Value* falloff = builder_.CreateFSub(number(3), scaled(t, 2));
      return builder_.CreateFMul(builder_.CreateFMul(t, t), falloff);
    }
    case Intrinsic::Fwidth: {
      Value* across = operation(Op::FAbs, {operation(Op::DdxCoarse, {a})});
      return builder_.CreateFAdd(across, operation(Op::FAbs, {operation(Op::DdyCoarse, {a})}));
    }
    default: refuse(diag::Unsupported, ir::infoOf(use.intrinsic).name);
  }
}

Value* Emitter::acrossLanes(const ir::Expr& use, Value* operand, ScalarList rest) {
  const auto [op, selector] = laneOperation(use.intrinsic);
  const ScalarKind kind = operandKind(use);
  const bool widensBool = op == Op::QuadReadAcross && kind == ScalarKind::Bool;
  Scalars operands = {widensBool ? represent(operand, builder_.getInt32Ty()) : operand};
  llvm::append_range(operands, rest);
  if (selector >= 0) operands.push_back(i8(selector));
  if (op == Op::WaveReduce || op == Op::WavePrefix || op == Op::WaveMultiPrefix)
    operands.push_back(i8(ir::isInteger(kind) && !ir::isSigned(kind) ? 1 : 0));
  return represent(operation(op, operands), typeOf(use.type->scalar));
}

std::optional<Scalars> Emitter::ballot(const ir::Expr& use, llvm::ArrayRef<Scalars> operands) {
  if (use.is(Intrinsic::WaveBallot)) return extract(operation(Op::WaveBallot, operands[0]), 4);
  if (!use.is(Intrinsic::WaveMatch)) return std::nullopt;
  Scalars lanes(4, i32(UINT32_MAX));
  for (Value* component : operands[0]) {
    const Scalars matching = extract(operation(Op::WaveMatch, {component}), 4);
    for (unsigned i = 0; i < 4; ++i) lanes[i] = builder_.CreateAnd(matching[i], lanes[i]);
  }
  return lanes;
}

Value* Emitter::sumOfProducts(ScalarKind kind, ScalarList left, ScalarList right) {
  Value* sum = arithmetic(BinaryOp::Multiply, kind, left[0], right[0]);
  for (unsigned i = 1; i < left.size(); ++i)
    sum = operation(directOperation(Intrinsic::Mad, kind), {left[i], right[i], sum});
  return sum;
}

Value* Emitter::dot(ScalarKind kind, ScalarList left, ScalarList right) {
  Scalars operands(left);
  llvm::append_range(operands, right);
  const bool hasOperation = left.size() > 1 && (kind == ScalarKind::Float || kind == ScalarKind::Half);
  if (!hasOperation || llvm::all_of(operands, llvm::IsaPred<llvm::Constant>)) return sumOfProducts(kind, left, right);
  return operation(left.size() == 2 ? Op::Dot2 : left.size() == 3 ? Op::Dot3 : Op::Dot4, operands);
}

/// A vector is a row on the left, and a column on the right.
Scalars Emitter::multiply(const ir::Expr& use, ScalarList left, ScalarList right) {
  const unsigned inner = use.operand(0)->type->columns;
  const unsigned columns = right.size() / inner;
  Scalars result, column(inner);
  for (unsigned row = 0; row < left.size() / inner; ++row) {
    for (unsigned i = 0; i < columns; ++i) {
      for (unsigned k = 0; k < inner; ++k) column[k] = right[k * columns + i];
      result.push_back(sumOfProducts(use.type->scalar, left.slice(row * inner, inner), column));
    }
  }
  return result;
}

std::optional<Scalars> Emitter::geometric(const ir::Expr& use, llvm::ArrayRef<Scalars> operands) {
  if (operands.empty()) return std::nullopt;
  const ScalarKind kind = operandKind(use);
  const Scalars& b = operands.back();
  Scalars a = operands.front();
  switch (use.intrinsic) {
    case Intrinsic::All: return Scalars{builder_.CreateAnd(a)};
    case Intrinsic::Any: return Scalars{builder_.CreateOr(a)};
    case Intrinsic::Dot: return Scalars{dot(kind, a, b)};
    case Intrinsic::Mul: return multiply(use, a, b);
    case Intrinsic::Transpose:
      for (unsigned i = 0; i < a.size(); ++i) a[i] = b[i % use.type->columns * use.type->rows + i / use.type->columns];
      return a;
    case Intrinsic::Distance:
      for (unsigned i = 0; i < a.size(); ++i) a[i] = builder_.CreateFSub(a[i], b[i]);
      [[fallthrough]];
    case Intrinsic::Length:
      return Scalars{a.size() == 1 ? operation(Op::FAbs, a) : operation(Op::Sqrt, {dot(kind, a, a)})};
    case Intrinsic::Normalize: {
      Value* factor = operation(Op::Rsqrt, {dot(kind, a, a)});
      for (Value*& component : a) component = builder_.CreateFMul(component, factor);
      return a;
    }
    case Intrinsic::Reflect: {
      Value* factor = builder_.CreateFMul(dot(kind, a, b), constant(kind, ir::Scalar::ofFloat(2)));
      for (unsigned i = 0; i < a.size(); ++i) a[i] = builder_.CreateFSub(a[i], builder_.CreateFMul(b[i], factor));
      return a;
    }
    case Intrinsic::Cross:
      for (unsigned i = 0; i < 3; ++i) {
        Value* first = builder_.CreateFMul(operands[0][(i + 1) % 3], b[(i + 2) % 3]);
        a[i] = builder_.CreateFSub(first, builder_.CreateFMul(operands[0][(i + 2) % 3], b[(i + 1) % 3]));
      }
      return a;
    default: return std::nullopt;
  }
}

/// The intrinsics that see several numbers in one word, or one number in several.
std::optional<Scalars> Emitter::packed(const ir::Expr& use, llvm::ArrayRef<Scalars> operands) {
  Scalars result;
  const auto pack = [&](uint32_t mode) {
    const Scalars& bytes = operands[0];
    return Scalars{operation(Op::Pack, {i8(mode), bytes[0], bytes[1], bytes[2], bytes[3]}, bytes[0]->getType())};
  };
  switch (use.intrinsic) {
    case Intrinsic::Pack8: return pack(0);
    case Intrinsic::PackClampU8: return pack(1);
    case Intrinsic::PackClampS8: return pack(2);
    case Intrinsic::Unpack8:
      return extract(
          operation(Op::Unpack, {i8(ir::isSigned(use.type->scalar) ? 1 : 0), operands[0][0]}, typeOf(use.type->scalar)),
          4);
    case Intrinsic::Dot4AddU8:
    case Intrinsic::Dot4AddI8:
      return Scalars{operation(use.is(Intrinsic::Dot4AddU8) ? Op::Dot4AddU8 : Op::Dot4AddI8,
                               {operands[2][0], operands[0][0], operands[1][0]})};
    case Intrinsic::Dot2Add:
      result = operands[2];
      for (unsigned i = 0; i < 2; ++i)
        for (Value* component : operands[i]) result.push_back(convert(component, operandKind(use), ScalarKind::Half));
      return Scalars{operation(Op::Dot2Add, result)};
    case Intrinsic::Msad4:
      for (unsigned i = 0; i < 4; ++i) {
        Value* window = builder_.CreateLShr(operands[1][0], 8 * i);
        if (i > 0) window = builder_.CreateOr(window, builder_.CreateShl(operands[1][1], 32 - 8 * i));
        result.push_back(operation(Op::Msad, {operands[0][0], window, operands[2][i]}));
      }
      return result;
    case Intrinsic::SplitDouble: {
      std::array<Scalars, 2> words;
      for (Value* component : operands[0])
        for (auto [word, list] : llvm::zip(splitWords(component), words)) list.push_back(word);
      for (unsigned i = 0; i < 2; ++i) store(place(use.operand(1 + i)), words[i]);
      return result;
    }
    default: return std::nullopt;
  }
}

}  // namespace hlsl2x::dxil
