#include "lower/rewrites.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Evaluates what a write must evaluate once: its value first, and then the indices of its destination.
void pinWrite(Builder& b, Block& setup, Expr* write) {
  if (write->is(ExprKind::Assign) && llvm::any_of(write->operands, hasSideEffects))
    write->operand(1) = b.save(setup, write->operand(1));
  write->operand(0) = b.pinPlace(setup, write->operand(0));
}

}  // namespace

void makeReusable(Builder& b, Block& setup, llvm::MutableArrayRef<Expr*> operands) {
  size_t beforeEffect = operands.size();
  while (beforeEffect > 0 && !hasSideEffects(operands[beforeEffect - 1])) --beforeEffect;
  for (size_t index = 0; index < operands.size(); ++index)
    operands[index] = index < beforeEffect ? b.save(setup, operands[index]) : b.reusable(setup, operands[index]);
}

Expr* shortened(Builder& b, Block& setup, Expr* value) {
  constexpr unsigned kLongChain = 16;
  unsigned length = 0;
  for (const Expr* part = value; isAccess(part) && length < kLongChain; part = part->operand(0)) ++length;
  return length == kLongChain ? b.save(setup, value) : value;
}

Expr* withoutIndex(Builder& b, Expr* subscript) {
  if (!hasSideEffects(subscript->operand(1))) return subscript->operand(0);
  Block effects;
  Expr* base = b.at(subscript).pinPlace(effects, subscript->operand(0), false);
  effects.push_back(b.run(subscript->operand(1)));
  return b.sequence(std::move(effects), base);
}

void indexThroughSwizzle(Builder& b, Expr& element) {
  const Expr* swizzle = element.operand(0);
  Expr* components = b.constructEach(withScalar(swizzle->type, ScalarKind::Int),
                                     [&](unsigned index) { return b.i32(swizzle->components[index]); });
  element.operand(0) = swizzle->operand(0);
  element.operand(1) = b.index(components, element.operand(1));
}

Expr* expandUpdate(Builder& b, Expr* update, bool used, llvm::function_ref<void(Expr*&)> finishOperation) {
  Block setup;
  pinWrite(b.at(update), setup, update);
  Expr* place = update->operand(0);
  Expr* before = b.clone(place);
  const auto store = [&](BinaryOp op, Expr* value) {
    Expr* operation = b.binary(op, b.convert(before, value->type), value);
    finishOperation(operation);
    return b.assign(place, b.convert(operation, place->type));
  };
  if (update->is(ExprKind::Assign)) {
    Expr* assignment = store(update->binary, update->operand(1));
    return b.sequence(std::move(setup), assignment);
  }

  const bool givesOld = used && isPostfix(update);
  if (givesOld) before = b.save(setup, before);
  Expr* assignment = store(operationOfUpdate(update), b.integer(place->type, 1));
  if (!givesOld) return b.sequence(std::move(setup), assignment);
  setup.push_back(b.run(assignment));
  return b.sequence(std::move(setup), b.clone(before));
}

Expr* storeThrough(Builder& b, Expr* write, Expr* special, bool used, StoreMaker makeStore) {
  Block setup;
  pinWrite(b.at(write), setup, write);
  Expr* result = nullptr;
  if (write->is(ExprKind::Assign) && write->binary == BinaryOp::None && write->operand(0) == special) {
    Expr* value = write->operand(1);
    if (used) {
      value = b.save(setup, value);
      result = b.clone(value);
    }
    setup.push_back(b.run(makeStore(special, value)));
  } else {
    Expr* place = b.clone(special);
    Expr* copy = b.save(setup, b.clone(special));
    *special = *b.clone(copy);
    if (used)
      result = b.save(setup, write);
    else
      setup.push_back(b.run(write));
    setup.push_back(b.run(makeStore(place, copy)));
  }
  return b.sequence(std::move(setup), result);
}

Expr* findAccess(Expr* place, ExprKind kind) {
  for (; isAccess(place); place = place->operand(0))
    if (place->is(kind)) return place;
  return nullptr;
}

}  // namespace hlsl2x::lower
