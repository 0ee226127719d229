// Atomic operations, on resources and on groupshared memory.
#include "target/dxil/emit/intrinsics.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::ExprKind;
using ir::Intrinsic;
using llvm::AtomicRMWInst;
using llvm::Value;

struct AtomicForm {
  uint32_t code;  ///< For a resource.
  AtomicRMWInst::BinOp instruction;
};

AtomicForm formOf(Intrinsic intrinsic, bool isSigned) {
  switch (intrinsic) {
    case Intrinsic::AtomicAdd: return {0, AtomicRMWInst::Add};
    case Intrinsic::AtomicAnd: return {1, AtomicRMWInst::And};
    case Intrinsic::AtomicOr: return {2, AtomicRMWInst::Or};
    case Intrinsic::AtomicXor: return {3, AtomicRMWInst::Xor};
    case Intrinsic::AtomicMin: return isSigned ? AtomicForm{4, AtomicRMWInst::Min} : AtomicForm{6, AtomicRMWInst::UMin};
    case Intrinsic::AtomicMax: return isSigned ? AtomicForm{5, AtomicRMWInst::Max} : AtomicForm{7, AtomicRMWInst::UMax};
    default: return {8, AtomicRMWInst::Xchg};
  }
}

Value* resourceAtomic(CodeBuilder& code, const ir::Expr& use, const Handle& target, Scalars address,
                      ScalarList operands) {
  const bool compares = use.is(Intrinsic::AtomicCompareExchange);
  Scalars all = {target.value};
  if (!compares) all.push_back(code.i32(formOf(use.intrinsic, ir::isSigned(use.type->scalar)).code));
  code.appendPadded(all, address, 3, code.getInt32Ty());
  llvm::append_range(all, operands);
  Value* found = code.operation(compares ? Op::AtomicCompareExchange : Op::Atomic, all, operands.front()->getType());
  return code.represent(found, code.typeOf(use.type->scalar));
}

}  // namespace

Value* atomic(const IntrinsicContext& cx, const ir::Expr& use) {
  CodeBuilder& code = cx.code;
  const ir::Expr* destination = use.operand(0);
  const unsigned width = ir::bitWidth(use.type->scalar);
  if (width == 64) code.requireModel(kShaderModel6_6, "a 64-bit atomic operation");
  const auto integerOperands = [&] {
    Scalars operands;
    for (const ir::Expr* operand : use.operands.drop_front())
      operands.push_back(code.represent(cx.expressions.scalar(operand), code.getIntNTy(width)));
    return operands;
  };
  if (destination->is(ExprKind::Texel)) {
    if (destination->operand(0)->type->object.multisampled)
      code.refuse(diag::Unsupported, "an atomic operation on a multisampled texture");
    const Handle texture = cx.expressions.handle(destination->operand(0));
    const Scalars coordinates = cx.expressions.value(destination->operand(1));
    return resourceAtomic(code, use, texture, coordinates, integerOperands());
  }
  const Place target = cx.expressions.place(destination);
  const uint32_t position = target.positions().front();
  const Scalars operands = integerOperands();
  if (target.kind == Place::Kind::Buffer)
    return resourceAtomic(code, use, target.handle, Scalars(ScalarList(bufferAddress(code, target, position))),
                          operands);

  const bool isShared = (target.kind == Place::Kind::Memory || target.kind == Place::Kind::Record) &&
                        target.slots.front()->getType()->getPointerAddressSpace() == kGroupSharedSpace;
  if (!isShared)
    code.refuse(diag::Unsupported, "an atomic operation outside groupshared memory and writable resources");
  const auto [pointer, stored] = address(code, target, position);
  if (!stored->isIntegerTy()) code.refuse(diag::Unsupported, "an atomic operation on a float in a payload");
  constexpr llvm::AtomicOrdering kOrder = llvm::AtomicOrdering::SequentiallyConsistent;
  Value* found =
      use.is(Intrinsic::AtomicCompareExchange)
          ? code.extract(code.CreateAtomicCmpXchg(pointer, operands[0], operands[1], {}, kOrder, kOrder), 1).front()
          : code.CreateAtomicRMW(formOf(use.intrinsic, ir::isSigned(use.type->scalar)).instruction, pointer,
                                 operands[0], {}, kOrder);
  return code.represent(found, code.typeOf(use.type->scalar));
}

}  // namespace hlsl2x::dxil
