#include "target/glsl/long_zeros.h"

namespace hlsl2x::glsl {

using namespace ir;

namespace {

/// The zero of a type that has more elements than this, in any one array, comes from a loop.
constexpr uint64_t kMostZerosInline = 16;

bool hasLongArray(const Type* type) {
  return contains(type, [](const Type* part) {
    uint64_t elements = 1;
    for (; part->isArray(); part = part->element) elements *= part->length;
    return elements > kMostZerosInline;
  });
}

}  // namespace

Expr* LongZeros::legalise(Expr* zero) {
  b_.at(zero);
  return hasLongArray(zero->type) ? b_.call(zeroFunction(zero->type), {}) : zero;
}

void LongZeros::zeroInto(Block& block, Expr* place) {
  const Type* type = place->type;
  if (!hasLongArray(type)) {
    block.push_back(b_.store(place, b_.zero(type)));
  } else if (type->isArray()) {
    block.push_back(b_.countedLoop(
        type->length, [&](Variable* counter, Block& body) { zeroInto(body, b_.index(place, b_.use(counter))); }));
  } else {
    for (unsigned field = 0; field < partCount(type); ++field) zeroInto(block, b_.member(b_.clone(place), field));
  }
}

Function* LongZeros::zeroFunction(const Type* type) {
  Function*& function = functions_[type];
  if (function) return function;
  function = b_.module.addFunction(b_.module.arena.save("zero " + describe(type)), type, b_.range);
  function->defined = true;
  Variable* zero = b_.local(function->body, "zero", type);
  zeroInto(function->body, b_.use(zero));
  function->body.push_back(b_.statement(StmtKind::Return, b_.use(zero)));
  return function;
}

void LongZeros::legalise(Variable* global) {
  if (!global->initialiser->is(ExprKind::Zero) || !hasLongArray(global->type)) return;
  b_.range = global->range;
  global->initialiser = nullptr;
  global->isConst = false;
  for (const EntryPoint* entry : b_.module.entryPoints) {
    Block stores;
    zeroInto(stores, b_.use(global));
    entry->function->body.insert(entry->function->body.begin(), stores.begin(), stores.end());
  }
}

}  // namespace hlsl2x::glsl
