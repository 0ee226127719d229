// dx::HitObject, which is one value of the type dx.types.HitObject, and the reordering of threads.
#include "support/internal_error.h"
#include "target/dxil/emit/intrinsics.h"

namespace hlsl2x::dxil {
namespace {

using ir::Intrinsic;
using llvm::Value;

Op operationFor(const ir::Expr& use) {
  switch (use.intrinsic) {
#define SAME(name) \
  case Intrinsic::HitObject##name: return Op::HitObject##name;
    // clang-format off
    SAME(MakeNop) SAME(MakeMiss) SAME(TraceRay) SAME(Invoke) SAME(SetTableIndex) SAME(Attributes) SAME(RootConstant)
    SAME(IsMiss) SAME(IsHit) SAME(IsNop) SAME(RayFlags) SAME(RayTMin) SAME(RayTCurrent) SAME(WorldRayOrigin)
    SAME(WorldRayDirection) SAME(ObjectRayOrigin) SAME(ObjectRayDirection) SAME(ObjectToWorld) SAME(WorldToObject)
    SAME(GeometryIndex) SAME(InstanceIndex) SAME(InstanceId) SAME(PrimitiveIndex) SAME(HitKind) SAME(TableIndex)
    // clang-format on
#undef SAME
                  case Intrinsic::HitObjectFromQuery:
    return use.given(2U) ? Op::HitObjectFromQueryWithAttributes : Op::HitObjectFromQuery;
    default : internalError("not an operation of a hit object");
  }
}

/// DXIL has one form, which takes a nop for no object, and no bits for no hint.
void reorder(const IntrinsicContext& cx, const ir::Expr& use) {
  CodeBuilder& code = cx.code;
  Scalars operands = {use.given(0U) ? cx.expressions.scalar(use.operand(0)) : code.operation(Op::HitObjectMakeNop, {})};
  for (const unsigned index : {1U, 2U})
    operands.push_back(use.given(index) ? cx.expressions.scalar(use.operand(index)) : code.i32(0));
  code.operation(Op::ReorderThread, operands);
}

/// One that leaves a new value in operand 0.
void replace(const IntrinsicContext& cx, const ir::Expr& use) {
  const Place hit = cx.expressions.place(use.operand(0));
  Scalars operands = use.is(Intrinsic::HitObjectSetTableIndex) ? cx.places.load(hit) : Scalars();
  llvm::Type* record = appendRayOperands(cx, use.operands.drop_front(), operands);
  cx.places.store(hit, cx.code.operation(operationFor(use), operands, record));
}

}  // namespace

Scalars hitObjectIntrinsic(const IntrinsicContext& cx, const ir::Expr& use) {
  if (use.is(Intrinsic::ReorderThread)) {
    reorder(cx, use);
    return {};
  }
  if (ir::writesOperand(use.intrinsic, 0)) {
    replace(cx, use);
    return {};
  }
  Scalars operands;
  llvm::Type* record = appendRayOperands(cx, use.operands, operands);
  return rayResult(cx.code, operationFor(use), operands, record, use.type, cx.code.getInt32Ty());
}

}  // namespace hlsl2x::dxil
