#include "lower/entry/mesh_outputs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "link/entry_messages.h"
#include "lower/entry/stand_ins.h"
#include "lower/entry/wrap_wires.h"
#include "lower/rewrites.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(PartialDepth, "mesh-position", "to remap depth, a position's z and w must be written together");

/// From a place's variable down, without a last swizzle.
AccessSteps stepsTo(const Expr* place) {
  AccessSteps steps;
  for (place = place->is(ExprKind::Swizzle) ? place->operand(0) : place; isAccess(place); place = place->operand(0))
    steps.insert(steps.begin(), stepOf(place));
  return steps;
}

class MeshOutputs {
 public:
  MeshOutputs(Context& context, const EntryPoint& entry)
      : context_(context), entry_(entry), b_(context.module), change_(context.options, entry) {}

  void lower(const Function& function) {
    forEachExprWithUse(function.body, [&](Expr*& expr, bool used) { lowerWrite(expr, used); });
    forEachExpr(function.body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Variable) && standInFor(entry_, expr))
        context_.diagnostics.report(expr->range, link::entry_diag::MeshOutputRead);
    });
  }

 private:
  const Expr* indexOf(const AccessStep& step) { return step.computed ? step.computed : b_.u32(step.index); }

  void lowerWrite(Expr*& expr, bool used) {
    if (!expr->is(ExprKind::Assign) || expr->binary != BinaryOp::None) return;
    const StandIn* output = standInFor(entry_, expr->operand(0));
    if (!output) return;
    b_.at(expr);
    Block block;
    Expr* place = expr->operand(0);
    if (place->is(ExprKind::Index) && place->operand(0)->is(ExprKind::Swizzle)) indexThroughSwizzle(b_, *place);
    Expr* value = expr->operand(1);
    if (used || hasSideEffects(place) || !onlyWire(*output, stepsTo(place))) {
      value = hasSideEffects(place) ? b_.save(block, value) : b_.reusable(block, value);
      place = b_.pinPlace(block, place);
    }
    const AccessSteps steps = stepsTo(place);
    const llvm::ArrayRef<uint8_t> components = place->is(ExprKind::Swizzle)
                                                   ? llvm::ArrayRef(place->components).take_front(place->type->columns)
                                                   : llvm::ArrayRef<uint8_t>();
    if (const Wire* wire = onlyWire(*output, steps)) {
      Expr* slot =
          follow(b_, slotOf(b_, *wire, indexOf(steps[0])), llvm::ArrayRef(steps).drop_front(wire->path.size() + 1));
      if (!components.empty()) slot = b_.swizzle(slot, components);
      block.push_back(b_.store(slot, b_.convert(value, slot->type)));
    } else if (components.empty()) {
      storeMeshOutput(*output, steps, value, block);
    } else {
      storeComponents(*output, steps, components, value, block);
    }
    expr = b_.sequence(std::move(block), used ? b_.clone(value) : nullptr);
  }

  /// The wire that carries all of the place unchanged, if there is one.
  const Wire* onlyWire(const StandIn& output, llvm::ArrayRef<AccessStep> steps) const {
    for (const Wire& wire : output.wires)
      if (!steps.empty() && leadsThrough(wire, steps.drop_front()) && !change_.appliesTo(wire)) return &wire;
    return nullptr;
  }

  void storeComponents(const StandIn& output, const AccessSteps& steps, llvm::ArrayRef<uint8_t> components,
                       const Expr* value, Block& block) {
    const auto* w = llvm::find(components, 3);
    for (const auto [position, component] : llvm::enumerate(components)) {
      const Expr* wValue = w == components.end() ? nullptr : b_.part(b_.clone(value), w - components.begin());
      storeMeshOutput(output, with(steps, component), b_.part(b_.clone(value), position), block, wValue);
    }
  }

  /// `w` is what the same statement writes to the fourth component, if the place is another component of that vector.
  void storeMeshOutput(const StandIn& output, const AccessSteps& steps, const Expr* value, Block& block,
                       const Expr* w = nullptr) {
    if (steps.empty()) {
      block.push_back(b_.countedLoop(value->type->length, [&](Variable* counter, Block& body) {
        storeMeshOutput(output, {{0, b_.use(counter)}}, b_.index(b_.clone(value), b_.use(counter)), body);
      }));
      return;
    }
    const Expr* vertex = indexOf(steps[0]);
    const llvm::ArrayRef<AccessStep> inner = llvm::ArrayRef(steps).drop_front();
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
        if (inner[at].computed) stores = {b_.branch(isIndex(b_, inner[at].computed, wire.path[at]), std::move(stores))};
      llvm::append_range(block, stores);
    }
  }

  void storeInsideWire(const Wire& wire, const Expr* vertex, llvm::ArrayRef<AccessStep> steps, const Expr* value,
                       const Expr* w, Block& block) {
    Expr* slot = follow(b_, slotOf(b_, wire, vertex), steps);
    Expr* stored = b_.convert(b_.clone(value), slot->type);
    if (change_.appliesTo(wire)) {
      const AccessStep step = steps[0];
      if (change_.remapDepth && (step.computed || (step.index == 2 && !w))) {
        context_.diagnostics.report(b_.range, PartialDepth);
        return;
      }
      Expr* changed = change_.apply(b_, step.computed ? 1 : step.index, [&](unsigned which) {
        return which == 3 && w ? b_.convert(b_.clone(w), floatType()) : b_.clone(stored);
      });
      stored = step.computed ? b_.conditional(isIndex(b_, step.computed, 1), changed, stored) : changed;
    }
    block.push_back(b_.store(slot, stored));
  }

  Context& context_;
  const EntryPoint& entry_;
  Builder b_;
  const PositionChange change_;
};

}  // namespace

void lowerMeshOutputs(Context& context, const EntryPoint& entry) {
  MeshOutputs outputs(context, entry);
  for (const Function* function : reachableFunctions(entry.function)) outputs.lower(*function);
  for (const StandIn& standIn : entry.standIns) std::erase(context.module.globals, standIn.variable);
}

}  // namespace hlsl2x::lower
