#include "lower/lower_stage_operations.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/entry_messages.h"
#include "lower/wrap_wires.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(UnknownStream, "stream-operand", "this is not one of the entry point's streams");
HLSL2X_ERROR(NotAnInterpolant, "interpolant-operand", "the operand of '{0}' must be an input of the pixel shader");
HLSL2X_ERROR(PartialDepth, "mesh-position", "to remap depth, a position's z and w must be written together");

/// One Member or Index of a chain of accesses.
struct Step {
  uint32_t index = 0;
  const Expr* computed = nullptr;  ///< In place of the index, if that is not constant.
};
using Steps = llvm::SmallVector<Step, 4>;

Step stepOf(const Expr* access) {
  if (access->is(ExprKind::Member)) return {access->field};
  const std::optional<int64_t> known = evaluateInteger(access->operand(1));
  return known ? Step{static_cast<uint32_t>(*known)} : Step{0, access->operand(1)};
}

Steps with(Steps steps, uint32_t index) {
  steps.push_back({index});
  return steps;
}

/// From a place's variable down, without a last swizzle.
Steps stepsTo(const Expr* place) {
  Steps steps;
  for (place = place->is(ExprKind::Swizzle) ? place->operand(0) : place; isAccess(place); place = place->operand(0))
    steps.insert(steps.begin(), stepOf(place));
  return steps;
}

/// Whether the steps are known to lead to the wire's part, or into it.
bool leadsThrough(const Wire& wire, llvm::ArrayRef<Step> steps) {
  return wire.path.size() <= steps.size() &&
         llvm::equal(wire.path, steps.take_front(wire.path.size()),
                     [](uint32_t index, const Step& step) { return !step.computed && step.index == index; });
}

class StageOperationLowering {
 public:
  StageOperationLowering(Context& context, EntryPoint& entry)
      : context_(context), module_(context.module), entry_(entry), b_(module_), change_(context.options, entry) {}

  void run() {
    for (Function* function : reachableFunctions(entry_.function)) {
      if (entry_.stage == Stage::Mesh)
        forEachRootExpr(function->body, [&](Expr*& root, bool used) {
          if (!used) lowerMeshWrite(root, false);
        });
      forEachExpr(function->body, [&](Expr*& expr) { lower(expr); });
      if (entry_.stage == Stage::Mesh)
        forEachExpr(function->body, [&](Expr*& expr) {
          if (expr->is(ExprKind::Variable) && standInFor(expr))
            context_.diagnostics.report(expr->range, link::entry_diag::MeshOutputRead);
        });
    }
    if (!perVertex_.empty()) replacePerVertexInputs();
    for (const StandIn& standIn : entry_.standIns)
      if (entry_.stage == Stage::Mesh) std::erase(module_.globals, standIn.variable);
    entry_.standIns.clear();
  }

 private:
  const StandIn* standInFor(const Expr* place) const {
    const Variable* root = rootVariable(place);
    const auto found = llvm::find_if(entry_.standIns, [&](const StandIn& each) { return each.variable == root; });
    return found == entry_.standIns.end() ? nullptr : &*found;
  }

  void lower(Expr*& expr) {
    if (entry_.stage == Stage::Mesh) return lowerMeshWrite(expr, true);
    if (!expr->is(ExprKind::Intrinsic)) return;
    if (expr->is(Intrinsic::StreamAppend) || expr->is(Intrinsic::StreamRestart)) return lowerStream(expr);
    if (readsInterpolant(expr)) lowerInterpolant(expr);
  }

  Expr* follow(Expr* base, llvm::ArrayRef<Step> steps) {
    for (const Step& step : steps)
      base = step.computed ? b_.index(base, b_.clone(step.computed)) : b_.part(base, step.index);
    return base;
  }

  const Expr* indexOf(const Step& step) { return step.computed ? step.computed : b_.u32(step.index); }

  Expr* isIndex(const Expr* computed, uint32_t index) {
    return b_.binary(BinaryOp::Equal, b_.clone(computed), b_.integer(computed->type, index));
  }

  // Streams.

  void lowerStream(Expr*& expr) {
    const StandIn* stream = standInFor(expr->operand(0));
    b_.at(expr);
    if (!stream)
      context_.diagnostics.report(expr->operand(0)->range, UnknownStream);
    else if (expr->is(Intrinsic::StreamRestart))
      expr = b_.intrinsic(Intrinsic::EndPrimitive, voidType(), b_.u32(stream->stream));
    else
      expr = b_.call(emitter(*stream), expr->operand(1));
  }

  Function* emitter(const StandIn& stream) {
    Function*& function = emitters_[&stream];
    if (function) return function;
    function = module_.addFunction(module_.arena.save("appendTo_" + stream.variable->name), voidType(), b_.range);
    function->defined = true;
    Variable* vertex = b_.addParameter(function, "v", stream.variable->type->element);
    for (const Wire& wire : stream.wires)
      storeWire(b_, function->body, wire, nullptr, partAt(b_, b_.use(vertex), wire.path), change_);
    function->body.push_back(b_.run(b_.intrinsic(Intrinsic::EmitVertex, voidType(), b_.u32(stream.stream))));
    return function;
  }

  // Mesh outputs.

  void lowerMeshWrite(Expr*& expr, bool used) {
    if (!expr->is(ExprKind::Assign) || expr->binary != BinaryOp::None) return;
    const StandIn* output = standInFor(expr->operand(0));
    if (!output) return;
    b_.at(expr);
    Block block;
    Expr* place = withoutIndexedSwizzle(expr->operand(0));
    Expr* value = expr->operand(1);
    if (used || hasSideEffects(place) || !onlyWire(*output, stepsTo(place))) {
      value = hasSideEffects(place) ? b_.save(block, value) : b_.reusable(block, value);
      place = b_.pinPlace(block, place);
    }
    const Steps steps = stepsTo(place);
    const llvm::ArrayRef<uint8_t> components = place->is(ExprKind::Swizzle)
                                                   ? llvm::ArrayRef(place->components).take_front(place->type->columns)
                                                   : llvm::ArrayRef<uint8_t>();
    if (const Wire* wire = onlyWire(*output, steps)) {
      Expr* slot =
          follow(slotOf(b_, *wire, indexOf(steps[0])), llvm::ArrayRef(steps).drop_front(wire->path.size() + 1));
      if (!components.empty()) slot = b_.swizzle(slot, components);
      block.push_back(b_.store(slot, b_.convert(value, slot->type)));
    } else if (components.empty()) {
      storeMeshOutput(*output, steps, value, block);
    } else {
      storeComponents(*output, steps, components, value, block);
    }
    expr = b_.sequence(std::move(block), used ? b_.clone(value) : nullptr);
  }

  /// `v.zx[i]` as `v[uint2(2, 0)[i]]`.
  Expr* withoutIndexedSwizzle(Expr* place) {
    if (!place->is(ExprKind::Index) || !place->operand(0)->is(ExprKind::Swizzle)) return place;
    const Expr* swizzle = place->operand(0);
    Expr* table = b_.constructEach(withScalar(swizzle->type, ScalarKind::UInt),
                                   [&](unsigned index) { return b_.u32(swizzle->components[index]); });
    return b_.index(swizzle->operand(0), b_.index(table, place->operand(1)));
  }

  /// The wire that carries all of the place unchanged, if there is one.
  const Wire* onlyWire(const StandIn& output, llvm::ArrayRef<Step> steps) const {
    for (const Wire& wire : output.wires)
      if (!steps.empty() && leadsThrough(wire, steps.drop_front()) && !change_.appliesTo(wire)) return &wire;
    return nullptr;
  }

  void storeComponents(const StandIn& output, const Steps& steps, llvm::ArrayRef<uint8_t> components, const Expr* value,
                       Block& block) {
    const auto* w = llvm::find(components, 3);
    for (const auto [position, component] : llvm::enumerate(components)) {
      const Expr* wValue = w == components.end() ? nullptr : b_.part(b_.clone(value), w - components.begin());
      storeMeshOutput(output, with(steps, component), b_.part(b_.clone(value), position), block, wValue);
    }
  }

  /// `w` is what the same statement writes to the fourth component, if the place is another component of that vector.
  void storeMeshOutput(const StandIn& output, const Steps& steps, const Expr* value, Block& block,
                       const Expr* w = nullptr) {
    if (steps.empty()) {
      block.push_back(b_.countedLoop(value->type->length, [&](Variable* counter, Block& body) {
        storeMeshOutput(output, {{0, b_.use(counter)}}, b_.index(b_.clone(value), b_.use(counter)), body);
      }));
      return;
    }
    const Expr* vertex = indexOf(steps[0]);
    const llvm::ArrayRef<Step> inner = llvm::ArrayRef(steps).drop_front();
    for (const Wire& wire : output.wires) {
      const size_t shared = std::min(inner.size(), wire.path.size());
      if (llvm::any_of(llvm::seq(shared),
                       [&](size_t at) { return !inner[at].computed && inner[at].index != wire.path[at]; }))
        continue;
      Block stores;
      if (shared == inner.size())
        storeWire(b_, stores, wire, vertex, partAt(b_, b_.clone(value), llvm::ArrayRef(wire.path).drop_front(shared)),
                  change_);
      else
        storeInsideWire(wire, vertex, inner.drop_front(shared), value, w, stores);
      for (size_t at = 0; at < shared; ++at)
        if (inner[at].computed) stores = {b_.branch(isIndex(inner[at].computed, wire.path[at]), std::move(stores))};
      llvm::append_range(block, stores);
    }
  }

  void storeInsideWire(const Wire& wire, const Expr* vertex, llvm::ArrayRef<Step> steps, const Expr* value,
                       const Expr* w, Block& block) {
    Expr* slot = follow(slotOf(b_, wire, vertex), steps);
    Expr* stored = b_.convert(b_.clone(value), slot->type);
    if (change_.appliesTo(wire)) {
      const Step step = steps[0];
      if (change_.remapDepth && (step.computed || (step.index == 2 && !w))) {
        context_.diagnostics.report(b_.range, PartialDepth);
        return;
      }
      Expr* changed = change_.apply(b_, step.computed ? 1 : step.index, [&](unsigned which) {
        return which == 3 && w ? b_.convert(b_.clone(w), floatType()) : b_.clone(stored);
      });
      stored = step.computed ? b_.conditional(isIndex(step.computed, 1), changed, stored) : changed;
    }
    block.push_back(b_.store(slot, stored));
  }

  // Interpolants.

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
  Expr* evaluateAt(const Expr& operation, const Expr* source, Steps steps, Block& block) {
    if (source->is(ExprKind::Member) || source->is(ExprKind::Index)) {
      Step step = stepOf(source);
      if (step.computed) step.computed = b_.reusable(block, b_.clone(step.computed));
      steps.insert(steps.begin(), step);
      return evaluateAt(operation, source->operand(0), std::move(steps), block);
    }
    if (source->is(ExprKind::Variable)) {
      const Variable& variable = *source->variable;
      if (const StandIn* input = standInFor(source)) return evaluateInput(operation, *input, steps);
      const bool isCopy =
          variable.storage == Storage::Local && variable.initialiser && rootVariable(variable.initialiser) != &variable;
      return isCopy ? evaluateAt(operation, variable.initialiser, std::move(steps), block) : nullptr;
    }
    // These only rearrange or convert, so they may as well follow the operation.
    if (!source->is(ExprKind::Swizzle) && !source->is(ExprKind::Convert) && !source->is(ExprKind::Splat) &&
        !source->is(ExprKind::Construct))
      return nullptr;
    Expr* copy = b_.clone(source);
    for (Expr*& operand : copy->operands)
      if (!literalValue(operand) && !(operand = evaluateAt(operation, operand, {}, block))) return nullptr;
    return follow(copy, steps);
  }

  Expr* evaluateInput(const Expr& operation, const StandIn& input, const Steps& steps) {
    const Type* type = follow(b_.use(input.variable), steps)->type;
    for (const Wire& wire : input.wires) {
      if (leadsThrough(wire, steps))
        return b_.convert(evaluateWire(operation, wire, llvm::ArrayRef(steps).drop_front(wire.path.size())), type);
    }
    const auto* computed = llvm::find_if(steps, [](const Step& step) { return step.computed != nullptr; });
    if (computed == steps.end()) {
      // A part with no wire is one that nothing reads.
      if (type->isScalar()) return b_.zero(type);
      return b_.constructEach(type,
                              [&](unsigned index) { return evaluateInput(operation, input, with(steps, index)); });
    }
    // The array is in separate variables. Every lane evaluates each of them, and then picks one.
    const size_t at = computed - steps.begin();
    Expr* chosen = nullptr;
    for (uint32_t index = partCount(follow(b_.use(input.variable), llvm::ArrayRef(steps).take_front(at))->type);
         index-- > 0;) {
      Steps fixed = steps;
      fixed[at] = {index};
      Expr* value = evaluateInput(operation, input, fixed);
      chosen = chosen ? b_.conditional(isIndex(computed->computed, index), value, chosen) : value;
    }
    return chosen;
  }

  Expr* evaluateWire(const Expr& operation, const Wire& wire, llvm::ArrayRef<Step> steps) {
    if (!wire.variable->varying) return follow(slotOf(b_, wire, nullptr), steps);
    if (operation.is(Intrinsic::AttributeAtVertex) && !entry_.direct3DSignature)
      return follow(slotOf(b_, {{}, perVertexInput(wire.variable), wire.element}, operation.operand(1)), steps);
    // The operation takes a scalar or a whole vector.
    Steps inside(steps);
    if (wire.element) inside.insert(inside.begin(), {*wire.element});
    Expr* operand = b_.use(wire.variable);
    while (!inside.empty() && !operand->type->isVector() && !operand->type->isScalar()) {
      operand = follow(operand, inside.front());
      inside.erase(inside.begin());
    }
    return follow(applyTo(operation, operand), inside);
  }

  Expr* applyTo(const Expr& operation, Expr* operand) {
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
  const PositionChange change_;
  llvm::DenseMap<const StandIn*, Function*> emitters_;
  llvm::DenseMap<const Variable*, Variable*> perVertex_;
};

}  // namespace

void lowerStageOperations(Context& context) {
  for (EntryPoint* entry : context.module.entryPoints)
    if (!entry->standIns.empty() || entry->stage == Stage::Geometry) StageOperationLowering(context, *entry).run();
}

}  // namespace hlsl2x::lower
