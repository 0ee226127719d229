#include "lower/entry/wrap_wires.h"

namespace hlsl2x::lower {

using namespace ir;

Expr* partAt(Builder& b, Expr* whole, llvm::ArrayRef<uint32_t> path) {
  for (const uint32_t index : path) whole = b.part(whole, index);
  return whole;
}

Expr* slotOf(Builder& b, const Wire& wire, const Expr* vertex) {
  Expr* slot = b.use(wire.variable);
  if (vertex) slot = b.index(slot, b.clone(vertex));
  return wire.element ? b.part(slot, *wire.element) : slot;
}

PositionChange::PositionChange(const Options& options, const EntryPoint& entry) {
  if (entry.direct3DSignature || entry.stage == Stage::Hull) return;
  flipY = options.stageInterface.flipY.value_or(false);
  remapDepth = options.stageInterface.depthMinusOneToOne.value_or(false);
}

bool PositionChange::appliesTo(const Wire& wire) const {
  return (flipY || remapDepth) && wire.variable->varying->systemValue == SystemValue::Position;
}

Expr* PositionChange::apply(Builder& b, unsigned index, llvm::function_ref<Expr*(unsigned)> component) const {
  Expr* old = component(index);
  if (index == 1 && flipY) return b.unary(UnaryOp::Negate, old);
  if (index != 2 || !remapDepth) return old;
  return b.binary(BinaryOp::Subtract, b.binary(BinaryOp::Multiply, b.f32(2), old), component(3));
}

void storeWire(Builder& b, Block& block, const Wire& wire, const Expr* vertex, Expr* value,
               const PositionChange& change) {
  Expr* slot = slotOf(b, wire, vertex);
  value = b.convert(value, slot->type);
  if (change.appliesTo(wire)) {
    const Expr* position = b.reusable(block, value);
    value = b.constructEach(slot->type, [&](unsigned index) {
      return change.apply(b, index, [&](unsigned which) { return b.part(b.clone(position), which); });
    });
  }
  block.push_back(b.store(slot, value));
}

}  // namespace hlsl2x::lower
