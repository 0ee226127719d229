// Wave and quad operations, as Vulkan's subgroup operations.
#include "target/spirv/intrinsics.h"

namespace hlsl2x::spirv {
namespace {

using ir::Expr;
using ir::Intrinsic;
using ir::Type;

enum QuadDirection : uint32_t { kHorizontal, kVertical, kDiagonal };

Id subgroup(FunctionWriter& w, SpvOp opcode, const Type* type, Words operands = {}) {
  WordList all{w.types.u32(SpvScopeSubgroup)};
  llvm::append_range(all, operands);
  return w.op(opcode, type, all);
}

Id ballot(FunctionWriter& w, const Expr& use) {
  const Type* mask = ir::vectorType(ir::ScalarKind::UInt, 4);
  return subgroup(w, SpvOpGroupNonUniformBallot, mask, w.operandValues(use));
}

Id countBits(FunctionWriter& w, const Expr& use, SpvGroupOperation operation) {
  return subgroup(w, SpvOpGroupNonUniformBallotBitCount, use.type, {operation, ballot(w, use)});
}

/// The instruction gives one answer for a whole vector.
Id allEqual(FunctionWriter& w, const Expr& use) {
  const Id operand = w.value(use.operand(0));
  return w.constructEach(use.type, [&](unsigned i) {
    return subgroup(w, SpvOpGroupNonUniformAllEqual, ir::boolType(), {w.part(operand, use.operand(0)->type, i)});
  });
}

Id combine(FunctionWriter& w, const Expr& use, SpvGroupOperation operation, SpvOp floats, SpvOp signedInts,
           SpvOp unsignedInts) {
  const ir::ScalarKind kind = use.type->scalar;
  const SpvOp opcode = ir::isFloat(kind) ? floats : ir::isSigned(kind) ? signedInts : unsignedInts;
  return subgroup(w, opcode, use.type, {operation, w.value(use.operand(0))});
}

Id quadSwap(FunctionWriter& w, const Type* type, Id value, QuadDirection direction) {
  return subgroup(w, SpvOpGroupNonUniformQuadSwap, type, {value, w.types.u32(direction)});
}

/// The broadcast needs the same index in all lanes, which Direct3D does not.
Id quadReadLane(FunctionWriter& w, const Expr& use) {
  const Id value = w.value(use.operand(0));
  const Id index = w.value(use.operand(1));
  if (w.assembler.isConstant(index)) return subgroup(w, SpvOpGroupNonUniformQuadBroadcast, use.type, {value, index});
  const Id own = w.readBuiltIn(SpvBuiltInSubgroupLocalInvocationId, ir::uintType());
  const Id lane = w.op(SpvOpBitFieldInsert, ir::uintType(), {own, index, w.types.u32(0), w.types.u32(2)});
  return subgroup(w, SpvOpGroupNonUniformShuffle, use.type, {value, lane});
}

Id quadVote(FunctionWriter& w, const Expr& use, SpvOp logic) {
  Id result = w.value(use.operand(0));
  for (const QuadDirection direction : {kHorizontal, kVertical})
    result = w.op(logic, use.type, {result, quadSwap(w, use.type, result, direction)});
  return result;
}

}  // namespace

std::optional<Id> writeWaveOperation(FunctionWriter& w, const Expr& use) {
  const auto plain = [&](SpvOp opcode) { return subgroup(w, opcode, use.type, w.operandValues(use)); };
  const auto reduceBits = [&](SpvOp opcode) {
    return combine(w, use, SpvGroupOperationReduce, opcode, opcode, opcode);
  };
  const auto sum = [&](SpvGroupOperation operation) {
    return combine(w, use, operation, SpvOpGroupNonUniformFAdd, SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformIAdd);
  };
  const auto product = [&](SpvGroupOperation operation) {
    return combine(w, use, operation, SpvOpGroupNonUniformFMul, SpvOpGroupNonUniformIMul, SpvOpGroupNonUniformIMul);
  };

  switch (use.intrinsic) {
    case Intrinsic::WaveIsFirstLane: return plain(SpvOpGroupNonUniformElect);
    case Intrinsic::WaveLaneIndex: return w.readBuiltIn(SpvBuiltInSubgroupLocalInvocationId, ir::uintType());
    case Intrinsic::WaveLaneCount: return w.readBuiltIn(SpvBuiltInSubgroupSize, ir::uintType());
    case Intrinsic::WaveAnyTrue: return plain(SpvOpGroupNonUniformAny);
    case Intrinsic::WaveAllTrue: return plain(SpvOpGroupNonUniformAll);
    case Intrinsic::WaveAllEqual: return allEqual(w, use);
    case Intrinsic::WaveBallot: return ballot(w, use);
    case Intrinsic::WaveCountBits: return countBits(w, use, SpvGroupOperationReduce);
    case Intrinsic::WavePrefixCountBits: return countBits(w, use, SpvGroupOperationExclusiveScan);
    case Intrinsic::WaveReadLaneAt: return plain(SpvOpGroupNonUniformShuffle);
    case Intrinsic::WaveReadLaneFirst: return plain(SpvOpGroupNonUniformBroadcastFirst);
    case Intrinsic::WaveSum: return sum(SpvGroupOperationReduce);
    case Intrinsic::WaveProduct: return product(SpvGroupOperationReduce);
    case Intrinsic::WavePrefixSum: return sum(SpvGroupOperationExclusiveScan);
    case Intrinsic::WavePrefixProduct: return product(SpvGroupOperationExclusiveScan);
    case Intrinsic::WaveMin:
      return combine(w, use, SpvGroupOperationReduce, SpvOpGroupNonUniformFMin, SpvOpGroupNonUniformSMin,
                     SpvOpGroupNonUniformUMin);
    case Intrinsic::WaveMax:
      return combine(w, use, SpvGroupOperationReduce, SpvOpGroupNonUniformFMax, SpvOpGroupNonUniformSMax,
                     SpvOpGroupNonUniformUMax);
    case Intrinsic::WaveBitAnd: return reduceBits(SpvOpGroupNonUniformBitwiseAnd);
    case Intrinsic::WaveBitOr: return reduceBits(SpvOpGroupNonUniformBitwiseOr);
    case Intrinsic::WaveBitXor: return reduceBits(SpvOpGroupNonUniformBitwiseXor);
    case Intrinsic::QuadReadLaneAt: return quadReadLane(w, use);
    case Intrinsic::QuadReadAcrossX: return quadSwap(w, use.type, w.value(use.operand(0)), kHorizontal);
    case Intrinsic::QuadReadAcrossY: return quadSwap(w, use.type, w.value(use.operand(0)), kVertical);
    case Intrinsic::QuadReadAcrossDiagonal: return quadSwap(w, use.type, w.value(use.operand(0)), kDiagonal);
    case Intrinsic::QuadAny: return quadVote(w, use, SpvOpLogicalOr);
    case Intrinsic::QuadAll: return quadVote(w, use, SpvOpLogicalAnd);
    default: return std::nullopt;
  }
}

}  // namespace hlsl2x::spirv
