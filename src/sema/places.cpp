// Which expressions may be written to.
#include "ir/fold.h"
#include "ir/queries.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using ir::ExprKind;

HLSL2X_ERROR(NotAPlace, "not-assignable", "this is a value, not a variable, so it cannot be written");
HLSL2X_ERROR(ConstVariable, "not-assignable", "'{0}' is const, so it cannot be written");
HLSL2X_ERROR(UniformVariable, "not-assignable",
             "'{0}' is set by the application, so it cannot be written; declare it 'static' for a private copy");
HLSL2X_ERROR(ReadOnlyObject, "not-assignable", "a '{0}' is read-only");
HLSL2X_WARNING(ConstOutput, "parameter-usage",
               "'{0}' is const, but this method may write to it; pass a variable that is not");
HLSL2X_ERROR(RepeatedComponent, "not-assignable", "a swizzle that repeats a component cannot be written");

bool isBlockMember(const ir::Expr* expr) {
  if (!expr->is(ExprKind::Member) || !expr->operand(0)->is(ExprKind::Contents)) return false;
  const ir::Expr* buffer = expr->operand(0)->operand(0);
  const ir::Binding* binding = buffer->is(ExprKind::Variable) ? buffer->variable->binding : nullptr;
  return binding && (binding->role == ir::ResourceRole::Block || binding->role == ir::ResourceRole::Globals);
}

/// The node that keeps a place from being written, or null.
const ir::Expr* findObstacle(const Context& cx, const ir::Expr* place) {
  for (; ir::isAccess(place); place = place->operand(0)) {
    if ((place->is(ExprKind::Swizzle) || place->is(ExprKind::MatrixSwizzle)) && repeatsComponent(place)) return place;
    if (isBlockMember(place)) return place;
    const ir::Type* container = place->operand(0)->type;
    if (container->isObject())
      return container->object.writable() || container->is(ir::ObjectKind::BufferPointer) ? nullptr : place;
  }
  if (!place->is(ExprKind::Variable)) return place;
  const ir::Variable* variable = place->variable;
  const bool readOnly =
      variable->isConst || variable->storage == ir::Storage::Resource || cx.assignedConstants.contains(variable);
  return readOnly ? place : nullptr;
}

bool changesAndNames(const ir::Expr* expr) {
  HLSL2X_ENSURE_STACK(changesAndNames(expr));
  if (expr->is(ExprKind::Sequence)) return !expr->operands.empty() && changesAndNames(expr->operand(0));
  return expr->is(ExprKind::Assign) || (expr->is(ExprKind::Unary) && (expr->unary == ir::UnaryOp::PreIncrement ||
                                                                      expr->unary == ir::UnaryOp::PreDecrement));
}

void noteWrite(Context& cx, const ir::Expr* place) {
  if (!cx.body) return;
  while (ir::isAccess(place) && !place->operand(0)->type->isObject()) place = place->operand(0);
  if (!place->is(ExprKind::Variable)) return;
  if (place->variable == cx.body->self) cx.body->callable.writesThis = true;
  if (place->variable->direction == ir::Direction::Out) cx.body->writtenParameters.insert(place->variable);
}

/// The scalar at a position in the flattened value.
ir::Expr* leafAt(ir::Builder& build, ir::Expr* whole, ir::Variable* position) {
  for (bool isOutermost = true; !whole->type->isScalar(); isOutermost = false) {
    const auto stride = static_cast<int64_t>(ir::leafCount(ir::partType(whole->type)));
    ir::Expr* index = build.use(position);
    if (stride != 1) index = build.binary(ir::BinaryOp::Divide, index, build.i32(stride));
    if (!isOutermost) index = build.binary(ir::BinaryOp::Remainder, index, build.i32(ir::partCount(whole->type)));
    whole = build.index(whole, index);
  }
  return whole;
}

}  // namespace

bool isPartialView(const ir::Type* place, const ir::Type* view) {
  const ir::Type* from = place->withoutArrays();
  const ir::Type* to = view->withoutArrays();
  if (place == view || !from->isNumeric() || !to->isNumeric() || from->scalar != to->scalar) return false;
  if (place->isMatrix() && view->isMatrix()) return view->rows <= place->rows && view->columns <= place->columns;
  return (place->isArray() || view->isArray()) && ir::leafCount(view) != 0 &&
         ir::leafCount(view) <= ir::leafCount(place);
}

void storeThroughView(Context& cx, const ir::Expr* place, const ir::Expr* value, ir::Block& block) {
  ir::Builder build = cx.at(place->range);
  if (place->type->isMatrix() && value->type->isMatrix()) {
    for (unsigned row = 0; row < value->type->rows; ++row) {
      ir::Expr* source = build.part(build.clone(value), row);
      ir::Expr* destination = build.convert(build.part(build.clone(place), row), source->type);
      block.push_back(build.store(destination, source));
    }
    return;
  }
  block.push_back(build.countedLoop(ir::leafCount(value->type), [&](ir::Variable* position, ir::Block& body) {
    body.push_back(
        build.store(leafAt(build, build.clone(place), position), leafAt(build, build.clone(value), position)));
  }));
}

ir::Expr* placeAfterEffects(Context& cx, ir::Expr* expr, ir::Block& before) {
  HLSL2X_ENSURE_STACK(placeAfterEffects(cx, expr, before));
  if (!changesAndNames(expr)) return expr;
  if (expr->is(ExprKind::Sequence)) {
    llvm::append_range(before, *expr->statements);
    return placeAfterEffects(cx, expr->operand(0), before);
  }
  ir::Builder build = cx.at(expr->range);
  expr->operand(0) = build.pinPlace(before, expr->operand(0), false);
  before.push_back(build.run(expr));
  return build.clone(expr->operand(0));
}

bool repeatsComponent(const ir::Expr* swizzle) {
  unsigned seen = 0;
  for (const uint8_t component : llvm::ArrayRef(swizzle->components.data(), swizzle->type->components())) {
    if ((seen >> component & 1) != 0) return true;
    seen |= 1U << component;
  }
  return false;
}

bool isWritable(const Context& cx, const ir::Expr* place) { return findObstacle(cx, place) == nullptr; }

ir::Expr* unlockForMethod(Context& cx, ir::Expr* argument, ir::Block& before) {
  const ir::Expr* obstacle = findObstacle(cx, argument);
  if (!obstacle || !obstacle->is(ExprKind::Variable) || argument->type->withoutArrays()->isResource()) return argument;
  ir::Variable* variable = obstacle->variable;
  if (cx.options.convention == Convention::Native) cx.report(argument->range, ConstOutput, variable->name);
  // Later reads of a constant have its first value, as in DXC, and those of any other local see the write.
  ir::Builder build = cx.at(argument->range);
  if (variable->isGlobal() || ir::evaluate(obstacle))
    return build.use(build.local(before, ir::suggestName(argument), argument->type, argument));
  variable->isConst = false;
  cx.assignedConstants.erase(variable);
  return argument;
}

bool requireWritable(Context& cx, const ir::Expr* place, SourceRange where) {
  const ir::Expr* obstacle = findObstacle(cx, place);
  if (!obstacle) {
    noteWrite(cx, place);
    return true;
  }
  if (obstacle->is(ExprKind::Variable)) {
    const ir::Variable* variable = obstacle->variable;
    cx.report(where, variable->storage == ir::Storage::Resource ? UniformVariable : ConstVariable, variable->name);
  } else if (isBlockMember(obstacle)) {
    cx.report(where, UniformVariable, obstacle->operand(0)->type->record->fields[obstacle->field].name);
  } else if (ir::isAccess(obstacle) && obstacle->operand(0)->type->isObject()) {
    cx.report(where, ReadOnlyObject, obstacle->operand(0)->type);
  } else if (!isError(obstacle)) {
    cx.report(where, ir::isAccess(obstacle) ? RepeatedComponent : NotAPlace);
  }
  return false;
}

}  // namespace hlsl2x::sema
