#include "lower/rewrites.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Evaluates what a write must evaluate once: its value first, and then the indices of its destination.
void pinWrite(Builder& b, Block& setup, Expr* write) {
  if (write->is(ExprKind::Assign) && llvm::any_of(write->operands, hasSideEffects))
    write->operand(1) = b.save(setup, write->operand(1));
  write->operand(0) = b.pinPlace(setup, write->operand(0));
}

/// Whether a store to a part of `stored`, or another thread, could change the value.
bool mayChange(Expr* value, const Variable* stored) {
  bool found = false;
  forEachExpr(value, [&](Expr*& part) {
    found |= !isOneOf(addressSpaceOf(part), AddressSpace::Thread, AddressSpace::Constant) ||
             (part->is(ExprKind::Variable) && part->variable == stored);
  });
  return found;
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

Expr* asStatements(Builder& b, Expr* chain) {
  Block statements;
  Variable* chosen = b.at(chain).local(statements, "chosen", chain->type);
  Block* rest = &statements;
  for (; chain->is(ExprKind::Conditional); chain = chain->operand(2))
    rest = &rest->emplace_back(b.branch(chain->operand(0), {b.store(b.use(chosen), chain->operand(1))}))->otherwise;
  rest->push_back(b.store(b.use(chosen), chain));
  return b.sequence(std::move(statements), b.use(chosen));
}

Expr* storeEachComponent(Builder& b, Expr* store, bool used) {
  Block steps;
  Expr* value = store->operand(1);
  const Variable* root = rootVariable(store->operand(0));
  // The first store must not change what the later ones read.
  if (!isSimple(value) || mayChange(value, root) || hasSideEffects(store->operand(0))) value = b.save(steps, value);
  bool indexMayChange = false;
  for (const Expr* part = store->operand(0); isAccess(part); part = part->operand(0))
    indexMayChange |= part->is(ExprKind::Index) && mayChange(part->operand(1), root);
  Expr* place = b.pinPlace(steps, store->operand(0), /*keepSimpleIndices=*/!indexMayChange);
  for (unsigned i = 0; i < place->type->columns; ++i)
    steps.push_back(b.run(b.assign(b.part(b.clone(place), i), b.part(b.clone(value), i), store->binary)));
  return b.sequence(std::move(steps), !used ? nullptr : store->binary == BinaryOp::None ? value : place);
}

Expr* withStatusMapped(Builder& b, Expr& operation, Expr* texel) {
  Block setup;
  texel = b.save(setup, texel);
  setup.push_back(b.store(std::exchange(operation.operand(Tex::Status), b.absent()), b.u32(1)));
  return b.sequence(std::move(setup), texel);
}

Expr* findAccess(Expr* place, ExprKind kind) {
  for (; isAccess(place); place = place->operand(0))
    if (place->is(kind)) return place;
  return nullptr;
}

}  // namespace hlsl2x::lower
