#include "target/dxil/emit/intrinsics.h"

#include <array>

#include <llvm/Support/SaveAndRestore.h>

#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::Intrinsic;
using llvm::Value;

Scalars bufferIntrinsic(const IntrinsicContext& cx, const ir::Expr& use) {
  const ir::Expr* buffer = use.operand(0);
  switch (use.intrinsic) {
    case Intrinsic::BufferLength:
      return cx.code.extract(cx.code.operation(Op::GetDimensions, {cx.expressions.handle(buffer).value,
                                                                   cx.code.absent(cx.code.getInt32Ty())}),
                             1);
    case Intrinsic::BufferStride: return {cx.code.i32(cx.expressions.handle(buffer).resource->size)};
    case Intrinsic::IncrementCounter:
    case Intrinsic::DecrementCounter:
      return {cx.code.operation(Op::UpdateCounter, {cx.expressions.handle(buffer).value,
                                                    cx.code.i8(use.is(Intrinsic::IncrementCounter) ? 1 : 0xFF)})};
    case Intrinsic::RawStore: {
      const Place destination = cx.expressions.bufferPlace(buffer, use.operand(2)->type, use.operand(1), use.rowMajor);
      cx.places.store(destination, cx.expressions.value(use.operand(2)));
      return {};
    }
    default: {
      Place source = cx.expressions.bufferPlace(buffer, use.type, use.operand(1), use.rowMajor);
      Value* status = cx.code.i32(0);
      const ir::Expr* statusVariable = use.given(2U);
      source.status = statusVariable ? &status : nullptr;
      Scalars values = cx.places.load(source);
      if (statusVariable) cx.places.store(cx.expressions.place(statusVariable), status);
      return values;
    }
  }
}

void splitDouble(const IntrinsicContext& cx, const ir::Expr& use) {
  std::array<Scalars, 2> words;
  for (Value* component : cx.expressions.value(use.operand(0)))
    for (auto [word, list] : llvm::zip(cx.code.splitWords(component), words)) list.push_back(word);
  for (unsigned i = 0; i < 2; ++i) cx.places.store(cx.expressions.place(use.operand(1 + i)), words[i]);
}

}  // namespace

Scalars intrinsic(const IntrinsicContext& cx, const ir::Expr& use) {
  const llvm::SaveAndRestore outer(cx.code.range, use.range.begin ? use.range : cx.code.range);
  if (ir::takesTexOperands(use.intrinsic)) return textureIntrinsic(cx, use);
  if (ir::isAtomic(use.intrinsic)) return {atomic(cx, use)};
  switch (use.intrinsic) {
    case Intrinsic::TextureSize:
    case Intrinsic::TextureLevels:
    case Intrinsic::TextureSamples:
    case Intrinsic::SamplePosition: return textureQuery(cx, use);
    case Intrinsic::BufferLength:
    case Intrinsic::BufferStride:
    case Intrinsic::RawLoad:
    case Intrinsic::RawStore:
    case Intrinsic::StructuredLoad:
    case Intrinsic::IncrementCounter:
    case Intrinsic::DecrementCounter: return bufferIntrinsic(cx, use);
    case Intrinsic::SplitDouble: splitDouble(cx, use); return {};
    case Intrinsic::Printf:
    case Intrinsic::ReadClock:
    case Intrinsic::PointerCast:
    case Intrinsic::ExecutionMode:
    case Intrinsic::ExecutionModeId: cx.code.refuse(diag::Unsupported, ir::infoOf(use.intrinsic).name);
    default: break;
  }
  if (std::optional<Scalars> result = stageIntrinsic(cx, use)) return *result;

  llvm::SmallVector<Scalars, 3> operands;
  for (const ir::Expr* operand : use.operands) operands.push_back(cx.expressions.value(operand));
  return mathIntrinsic(cx.code, use, operands);
}

}  // namespace hlsl2x::dxil
