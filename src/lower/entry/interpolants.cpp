#include "lower/entry/interpolants.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/entry/stand_ins.h"
#include "lower/entry/wrap_wires.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(NotAnInterpolant, "interpolant-operand", "the operand of '{0}' must be an input of the pixel shader");
HLSL2X_ERROR(SystemValueAtVertex, "interpolant-operand", "only Direct3D can give a system value at a vertex");

bool onlyRearranges(const Expr* expr) {
  return isAccess(expr) || expr->is(ExprKind::Convert) || expr->is(ExprKind::Splat) || expr->is(ExprKind::Construct);
}

Expr* replayIndex(Builder& b, Expr*& index) {
  if (evaluate(index)) return b.clone(index);
  const Variable* kept = index->is(ExprKind::Assign) ? rootVariable(index->operand(0)) : nullptr;
  if (kept == nullptr || !kept->generated || kept->storage != Storage::Static) {
    Variable* variable = b.module.addVariable("inputIndex", index->type, Storage::Static, index->range);
    variable->generated = true;
    variable->initialiser = b.zero(index->type);
    index = b.assign(b.use(variable), index);
  }
  return b.clone(index->operand(0));
}

class Interpolants {
 public:
  Interpolants(Context& context, EntryPoint& entry)
      : context_(context), module_(context.module), entry_(entry), b_(module_) {}

  void run() {
    for (const Function* function : reachableFunctions(entry_.function))
      forEachExpr(function->body, [&](Expr*& expr) {
        if (readsInterpolant(expr)) lowerInterpolant(expr);
      });
    if (!perVertex_.empty()) replacePerVertexInputs();
  }

 private:
  void lowerInterpolant(Expr*& expr) {
    const Variable* root = rootVariable(expr->operand(0));
    if (root && root->annotations->spirv && root->annotations->spirv->builtinInput) return;
    b_.at(expr);
    Block block;
    if (expr->operands.size() > 1) expr->operand(1) = b_.reusable(block, expr->operand(1));
    if (Expr* value = evaluateAt(*expr, expr->operand(0), {}, block))
      expr = b_.sequence(std::move(block), b_.convert(value, expr->type));
    else
      context_.diagnostics.report(expr->operand(0)->range, NotAnInterpolant, infoOf(expr->intrinsic).name);
  }

  /// The operation on the part of `source` that the steps lead to, or null if that is no input.
  Expr* evaluateAt(const Expr& operation, const Expr* source, AccessSteps steps, Block& block) {
    HLSL2X_ENSURE_STACK(evaluateAt(operation, source, steps, block));
    if (source->is(ExprKind::Member) || source->is(ExprKind::Index)) {
      AccessStep step = stepOf(source);
      if (step.computed) step.computed = b_.reusable(block, b_.clone(step.computed));
      steps.insert(steps.begin(), step);
      return evaluateAt(operation, source->operand(0), std::move(steps), block);
    }
    if (source->is(ExprKind::Variable)) {
      const Variable& variable = *source->variable;
      if (const StandIn* input = standInFor(entry_, source)) return evaluateInput(operation, *input, steps);
      const bool isCopy =
          variable.storage == Storage::Local && variable.initialiser && rootVariable(variable.initialiser) != &variable;
      return isCopy ? evaluateAt(operation, replay(b_, variable.initialiser), std::move(steps), block) : nullptr;
    }
    // The rest may as well follow the operation.
    if (!onlyRearranges(source)) return nullptr;
    Expr* copy = b_.clone(source);
    for (Expr*& operand : copy->operands)
      if (!literalValue(operand) && !(operand = evaluateAt(operation, operand, {}, block))) return nullptr;
    return follow(b_, copy, steps);
  }

  Expr* evaluateInput(const Expr& operation, const StandIn& input, const AccessSteps& steps) {
    const Type* type = follow(b_, b_.use(input.variable), steps)->type;
    for (const Wire& wire : input.wires) {
      if (leadsThrough(wire, steps))
        return b_.convert(evaluateWire(operation, wire, llvm::ArrayRef(steps).drop_front(wire.path.size())), type);
    }
    const auto* computed = llvm::find_if(steps, [](const AccessStep& step) { return step.computed != nullptr; });
    if (computed == steps.end()) {
      // A part with no wire is one that nothing reads.
      if (type->isScalar()) return b_.zero(type);
      return b_.constructEach(type,
                              [&](unsigned index) { return evaluateInput(operation, input, with(steps, index)); });
    }
    // The array is in separate variables. Every lane evaluates each of them, and then picks one.
    const size_t at = computed - steps.begin();
    Expr* chosen = nullptr;
    for (uint32_t index = partCount(follow(b_, b_.use(input.variable), llvm::ArrayRef(steps).take_front(at))->type);
         index-- > 0;) {
      AccessSteps fixed = steps;
      fixed[at] = {index};
      Expr* value = evaluateInput(operation, input, fixed);
      chosen = chosen ? b_.conditional(isIndex(b_, computed->computed, index), value, chosen) : value;
    }
    return chosen;
  }

  Expr* evaluateWire(const Expr& operation, const Wire& wire, llvm::ArrayRef<AccessStep> steps) {
    if (!wire.variable->varying) return follow(b_, slotOf(b_, wire, nullptr), steps);
    if (operation.is(Intrinsic::AttributeAtVertex) && !entry_.direct3DSignature) {
      if (wire.variable->varying->systemValue != SystemValue::None)
        context_.diagnostics.fatal(operation.range, SystemValueAtVertex);
      return follow(b_, slotOf(b_, {{}, perVertexInput(wire.variable), wire.element}, operation.operand(1)), steps);
    }
    // The operation takes a scalar or a whole vector.
    AccessSteps inside(steps);
    if (wire.element) inside.insert(inside.begin(), {*wire.element});
    Expr* operand = b_.use(wire.variable);
    while (!inside.empty() && !operand->type->isVector() && !operand->type->isScalar()) {
      operand = follow(b_, operand, inside.front());
      inside.erase(inside.begin());
    }
    return follow(b_, applyTo(operation, operand), inside);
  }

  Expr* applyTo(const Expr& operation, Expr* operand) {
    HLSL2X_ENSURE_STACK(applyTo(operation, operand));
    if (operand->type->isMatrix() || operand->type->isArray())
      return b_.constructEach(operand->type,
                              [&](unsigned index) { return applyTo(operation, b_.part(b_.clone(operand), index)); });
    // A value that is the same all over the primitive needs no interpolation, and only Direct3D lets it be asked for.
    if (!entry_.direct3DSignature && rootVariable(operand)->varying->interpolation.flat) return operand;
    ExprList operands{operand};
    if (operation.operands.size() > 1) operands.push_back(b_.clone(operation.operand(1)));
    return b_.intrinsic(operation.intrinsic, operand->type, operands);
  }

  Variable* perVertexInput(Variable* input) {
    Variable*& array = perVertex_[input];
    if (array) return array;
    array = module_.addVariable(input->name, module_.arrayType(input->type, 3), Storage::Input, input->range);
    array->generated = true;
    array->annotations = input->annotations;
    array->varying = module_.arena.make<Varying>(*input->varying);
    array->varying->rate = Rate::PerVertex;
    array->varying->interpolation = {};
    return array;
  }

  /// Such an input is not interpolated, so a plain read of it gives the provoking vertex's value.
  void replacePerVertexInputs() {
    for (Variable*& variable : entry_.interface)
      if (Variable* array = perVertex_.lookup(variable)) variable = array;
    forEachExpr(module_, [&](Expr*& expr) {
      if (Variable* array = expr->is(ExprKind::Variable) ? perVertex_.lookup(expr->variable) : nullptr)
        expr = b_.at(expr).part(b_.use(array), 0);
    });
  }

  Context& context_;
  Module& module_;
  EntryPoint& entry_;
  Builder b_;
  llvm::DenseMap<const Variable*, Variable*> perVertex_;
};

}  // namespace

void lowerInterpolants(Context& context, EntryPoint& entry) { Interpolants(context, entry).run(); }

Expr* replay(Builder& b, Expr* initialiser) {
  HLSL2X_ENSURE_STACK(replay(b, initialiser));
  if (!onlyRearranges(initialiser)) return b.clone(initialiser);
  Expr* copy = b.module.arena.make<Expr>(*initialiser);
  copy->operands = b.module.arena.copy<Expr*>(initialiser->operands);
  for (const auto [position, operand] : llvm::enumerate(initialiser->operands))
    copy->operand(position) = copy->is(ExprKind::Index) && position == 1 ? replayIndex(b, operand) : replay(b, operand);
  return copy;
}

}  // namespace hlsl2x::lower
