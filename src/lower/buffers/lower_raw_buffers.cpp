#include "lower/buffers/lower_raw_buffers.h"

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/layout.h"
#include "lower/buffers/byte_access.h"

namespace hlsl2x::lower {
namespace {

using ir::Expr;
using ir::Intrinsic;

class RawLowering {
 public:
  explicit RawLowering(Context& context) : options_(context.options), b_(context.module) {}

  void visit(Expr*& expr) {
    if (!expr->is(ir::ExprKind::Intrinsic)) return;
    b_.at(expr);
    if (expr->is(Intrinsic::RawLoad) || expr->is(Intrinsic::RawStore))
      expr = lowerAccess(*expr);
    else if (expr->is(Intrinsic::StructuredLoad))
      expr = withStatus(*expr, {}, b_.index(expr->operand(0), expr->operand(1)));
    else if (expr->is(Intrinsic::BufferStride))
      expr = lowerStride(*expr);
    else if (expr->is(Intrinsic::BufferLength) && expr->operand(0)->type->is(ir::ObjectKind::ByteAddressBuffer))
      expr = b_.binary(ir::BinaryOp::Multiply, expr, b_.u32(4));
  }

 private:
  Expr* lowerAccess(const Expr& access) {
    ir::Block block;
    const bool changesState = llvm::any_of(access.operands, ir::hasSideEffects);
    Expr* buffer = b_.pinPlace(block, access.operand(0), !changesState);
    Expr* offset = changesState ? b_.save(block, access.operand(1)) : access.operand(1);
    const auto memory = [&](ir::ScalarKind unit, Expr* index) {
      return b_.make(ir::ExprKind::Index, ir::scalarType(unit), {b_.clone(buffer), index});
    };
    const auto layoutOf = [&](const ir::Type* type) -> const link::Layout& {
      return layouts_.of(type, ir::LayoutRule::Scalar, access.rowMajor || options_.vulkan.legacyBufferMatrixOrder);
    };
    if (access.is(Intrinsic::RawLoad)) {
      Expr* value = loadBytes(b_, block, memory, layoutOf(access.type), offset);
      return withStatus(access, std::move(block), value);
    }

    Expr* value = access.operand(2);
    const link::Layout& layout = layoutOf(value->type);
    if (!value->type->isScalar() || layout.size > 4) value = b_.reusable(block, value);
    storeBytes(b_, block, memory, layout, offset, value);
    return b_.sequence(std::move(block), nullptr);
  }

  Expr* withStatus(const Expr& load, ir::Block block, Expr* value) {
    if (load.operands.size() > 2 && load.given(2u)) {
      value = b_.save(block, value);
      block.push_back(b_.store(load.operand(2), b_.u32(1)));
    }
    return b_.sequence(std::move(block), value);
  }

  Expr* lowerStride(const Expr& query) {
    ir::Block block;
    Expr* buffer = query.operand(0);
    if (ir::hasSideEffects(buffer)) b_.pinPlace(block, buffer);
    const ir::LayoutRule rule = link::chosenRule(buffer->type, ir::ResourceRole::Plain, options_);
    return b_.sequence(std::move(block), b_.u32(layouts_.contentsOf(buffer->type, rule).stride));
  }

  const Options& options_;
  ir::Builder b_;
  link::Layouts layouts_;
};

}  // namespace

void lowerRawBuffers(Context& context) {
  if (!context.module.hasIntrinsic(ir::Family::BufferAccess) && !context.module.hasIntrinsic(Intrinsic::BufferStride) &&
      !context.module.hasIntrinsic(Intrinsic::BufferLength))
    return;
  RawLowering lowering(context);
  ir::forEachExpr(context.module, [&](Expr*& expr) { lowering.visit(expr); });
}

}  // namespace hlsl2x::lower
