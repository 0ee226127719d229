#include "lower/entry/wrap_wires.h"

#include "link/coordinates.h"
#include "link/stage_links.h"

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
  if (link::feedsAnotherStage(entry)) return;
  const link::Coordinates coordinates = link::coordinatesOf(options);
  flipY = coordinates.flipY;
  remapDepth = coordinates.remapDepth;
}

PositionChange PositionChange::before(const Options& options, const EntryPoint& entry) {
  const bool followsChange = entry.stage == Stage::Hull || entry.stage == Stage::Geometry;
  if (!followsChange || link::isInProgram(entry) || options.convention == Convention::Dxc) return {};
  return {options, EntryPoint{.stage = Stage::Vertex}};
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

Expr* PositionChange::undo(Builder& b, const Expr* changed) const {
  return b.constructEach(changed->type, [&](unsigned index) {
    Expr* component = b.part(b.clone(changed), index);
    if (index == 1 && flipY) return b.unary(UnaryOp::Negate, component);
    if (index != 2 || !remapDepth) return component;
    return b.binary(BinaryOp::Multiply, b.f32(0.5), b.binary(BinaryOp::Add, component, b.part(b.clone(changed), 3)));
  });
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

void storePointSize(Builder& b, Block& block, const EntryPoint& entry) {
  for (Variable* output : entry.interface)
    if (output->varying && output->varying->systemValue == SystemValue::PointSize &&
        output->annotations->builtin.empty())
      block.push_back(b.store(b.use(output), b.f32(1)));
}

}  // namespace hlsl2x::lower
