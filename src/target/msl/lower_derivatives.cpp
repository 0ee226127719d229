#include "ir/builder.h"
#include "ir/walk.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::Intrinsic;
using ir::SystemValue;
using ir::Tex;

Expr* withGradients(ir::Builder& build, Expr* sample) {
  const ir::Object& texture = sample->operand(Tex::Texture)->type->object;
  ir::Block before;
  Expr* coordinate = sample->operand(Tex::Coordinate) = build.reusable(before, sample->operand(Tex::Coordinate));
  Expr* scale = nullptr;
  if (Expr* bias = sample->given(Tex::Bias))
    scale = build.use(build.local(before, "scale", bias->type, build.intrinsic(Intrinsic::Exp2, bias->type, bias)));
  for (const auto& [operand, derivative] :
       {std::pair(Tex::GradientX, Intrinsic::Ddx), {Tex::GradientY, Intrinsic::Ddy}}) {
    Expr* position = build.slice(build.clone(coordinate), 0, texture.axes());
    Expr* gradient = build.intrinsic(derivative, position->type, position);
    sample->operand(operand) = scale ? build.binary(BinaryOp::Multiply, gradient, build.clone(scale)) : gradient;
  }
  sample->intrinsic = Intrinsic::SampleExplicit;
  sample->operand(Tex::Bias) = build.absent();
  return build.sequence(std::move(before), sample);
}

/// Makes the thread's ids locals of the entry point, which it works out from its place in Metal's order.
void numberThreadsByQuads(ir::Builder& build, Program& program) {
  const auto [width, height, depth] = program.entry.threadGroupSize;
  const ir::Type* uint3 = ir::vectorType(ir::ScalarKind::UInt, 3);
  const auto with = [&](Expr* left, BinaryOp op, uint32_t right) { return build.binary(op, left, build.u32(right)); };
  const auto add = [&](Expr* left, Expr* right) { return build.binary(BinaryOp::Add, left, right); };
  ir::Variable* lane = program.builtin("thread_index_in_threadgroup", "threadIndex", ir::uintType());
  ir::Variable* group = program.builtin("threadgroup_position_in_grid", "threadgroupId", uint3);
  const auto corner = [&](BinaryOp op) {
    return with(with(with(build.use(lane), BinaryOp::Divide, 4), op, width / 2), BinaryOp::Multiply, 2);
  };

  ir::Block start;
  ir::Variable* column = build.local(start, "column", ir::uintType(),
                                     add(corner(BinaryOp::Remainder), with(build.use(lane), BinaryOp::And, 1)));
  Expr* rowInQuad = with(with(build.use(lane), BinaryOp::ShiftRight, 1), BinaryOp::And, 1);
  ir::Variable* row = build.local(start, "row", ir::uintType(), add(corner(BinaryOp::Divide), rowInQuad));
  Expr* position = build.construct(uint3, {build.use(column), with(build.use(row), BinaryOp::Remainder, height),
                                           with(build.use(row), BinaryOp::Divide, height)});
  ir::Variable* inGroup = build.local(start, "groupThreadId", uint3, position);

  ir::Block& body = program.entry.function->body;
  ir::forEachExpr(body, [&](Expr*& expr) {
    if (!expr->is(ir::ExprKind::Variable) || expr->variable->storage != ir::Storage::Input) return;
    const SystemValue value = expr->variable->varying->systemValue;
    if (value == SystemValue::GroupThreadId) expr = build.use(inGroup);
    if (value == SystemValue::GroupId) expr = build.use(group);
    if (value == SystemValue::GroupIndex)
      expr = add(with(build.use(row), BinaryOp::Multiply, width), build.use(column));
    if (value != SystemValue::DispatchThreadId) return;
    Expr* size = build.construct(uint3, {build.u32(width), build.u32(height), build.u32(depth)});
    expr = add(build.binary(BinaryOp::Multiply, build.use(group), size), build.use(inGroup));
  });
  body.insert(body.begin(), start.begin(), start.end());
}

}  // namespace

void lowerDerivatives(lower::Context& context, Program& program) {
  const ir::Module& module = context.module;
  const bool mayUseQuads = module.hasIntrinsic(Intrinsic::Sample) || module.hasIntrinsic(ir::Family::Derivative) ||
                           module.hasIntrinsic(ir::Family::Quad);
  if (!program.hasThreadgroups() || !mayUseQuads) return;
  ir::Builder build(context.module);
  bool usesQuads = false;
  ir::forEachExpr(context.module, [&](Expr*& expr) {
    if (!expr->is(ir::ExprKind::Intrinsic)) return;
    const bool readsQuad = expr->is(ir::Family::Quad);
    // Before shader model 6.6, Direct3D does not say which threads make a quad.
    usesQuads |= readsQuad ? context.options.shaderModel >= kShaderModel6_6
                           : ir::infoOf(expr->intrinsic).stages == ir::traits::Derivatives;
    if (expr->is(Intrinsic::Sample)) expr = withGradients(build.at(expr), expr);
  });
  const std::array<uint32_t, 3>& size = program.entry.threadGroupSize;
  if (usesQuads && size[0] % 2 == 0 && size[1] % 2 == 0) numberThreadsByQuads(build, program);
}

}  // namespace hlsl2x::msl
