#include <llvm/ADT/STLExtras.h>

#include "ir/walk.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

bool isHalfWord(const Expr* expr) {
  return expr->is(ExprKind::Index) && expr->type->scalar == ScalarKind::UInt16 &&
         expr->operand(0)->type->is(ObjectKind::ByteAddressBuffer);
}

/// The word that holds a half, and the half's first bit in it.
std::pair<Expr*, Expr*> locate(Builder& b, const Expr& halfWord, Block& setup) {
  Expr* index = b.save(setup, halfWord.operand(1));
  Expr* word = b.index(halfWord.operand(0), b.binary(BinaryOp::Divide, b.clone(index), b.u32(2)));
  return {word, b.binary(BinaryOp::Multiply, b.binary(BinaryOp::Remainder, index, b.u32(2)), b.u32(16))};
}

Expr* load(Builder& b, const Expr& cast) {
  Block setup;
  const Expr* source = cast.operand(0);
  Expr* bits = b.constructEach(withScalar(cast.type, ScalarKind::UInt), [&](unsigned index) {
    const auto [word, shift] = locate(b, cast.type->isScalar() ? *source : *source->operand(index), setup);
    return b.binary(BinaryOp::ShiftRight, word, shift);
  });
  Expr* floats = b.intrinsic(Intrinsic::F16ToF32, withScalar(cast.type, ScalarKind::Float), bits);
  return b.sequence(std::move(setup), b.convert(floats, cast.type));
}

/// Another thread may be writing the word's other half.
Expr* store(Builder& b, const Expr& write) {
  Block steps;
  Expr* bits =
      b.save(steps, b.intrinsic(Intrinsic::F32ToF16, uintType(), b.convert(write.operand(1)->operand(0), floatType())));
  const auto [word, shift] = locate(b, *write.operand(0), steps);
  Expr* others = b.unary(UnaryOp::Complement, b.binary(BinaryOp::ShiftLeft, b.u32(UINT16_MAX), b.clone(shift)));
  steps.push_back(b.run(b.intrinsic(Intrinsic::AtomicAnd, uintType(), {b.clone(word), others})));
  steps.push_back(
      b.run(b.intrinsic(Intrinsic::AtomicOr, uintType(), {word, b.binary(BinaryOp::ShiftLeft, bits, shift)})));
  return b.sequence(std::move(steps), nullptr);
}

}  // namespace

void keepHalvesInWords(lower::Context& context) {
  if (!context.options.language.enable16BitTypes || !context.module.hasObjectType(ObjectKind::ByteAddressBuffer))
    return;
  Builder b(context.module);
  forEachExpr(context.module, [&](Expr*& expr) {
    if (expr->is(Intrinsic::Bitcast) && expr->type->scalar == ScalarKind::Half) {
      const Expr* source = expr->operand(0);
      if (source->is(ExprKind::Construct) ? llvm::all_of(source->operands, isHalfWord) : isHalfWord(source))
        expr = load(b.at(expr), *expr);
    } else if (expr->is(ExprKind::Assign) && isHalfWord(expr->operand(0)) && expr->operand(1)->is(Intrinsic::Bitcast) &&
               expr->operand(1)->operand(0)->type->scalar == ScalarKind::Half) {
      expr = store(b.at(expr), *expr);
    }
  });
}

}  // namespace hlsl2x::wgsl
