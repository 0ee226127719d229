#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/buffers/byte_access.h"
#include "support/platform/stack.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

class AtomicSeparator {
 public:
  explicit AtomicSeparator(Program& program) : program_(program), module_(program.module), b_(module_) {}

  void run() {
    forEachExpr(module_, [&](Expr*& expr) {
      if (expr->is(Family::Atomic)) mark(expr);
    });
    for (Variable* global : module_.globals)
      if (program_.atomicVariables.contains(global)) global->type = withAtomics(global->type);
    for (const Function* function : module_.functions) visit(function->body);
  }

 private:
  void mark(Expr*& atomic) {
    Expr* place = atomic->operand(0);
    if (!isPlace(place)) {
      Block setup;
      place = atomic->operand(0) = b_.at(atomic).pinPlace(setup, place, false);
      atomic = b_.sequence(std::move(setup), atomic);
    }
    program_.atomicVariables.insert(rootVariable(place));
    for (const Expr* step = place; isAccess(step); step = step->operand(0)) {
      const Type* base = step->operand(0)->type;
      if (base->isMatrix()) program_.refuse(place->range, "atomic operations on a matrix of floats");
      if (step->is(ExprKind::Member)) marked_.insert(&base->record->fields[step->field]);
    }
  }

  const Type* withAtomics(const Type* type) {
    HLSL2X_ENSURE_STACK(withAtomics(type));
    if (type->isArray()) return module_.arrayType(withAtomics(type->element), type->length);
    if (type->isObject() && type->element) return module_.objectType(type->object, withAtomics(type->element));
    if (!type->isStruct()) return type;
    if (const Type* known = copies_.lookup(type)) return known;
    const Struct& original = *type->record;
    Struct* copy = module_.addStruct(module_.arena.save(original.name + "_atomic"), original.range);
    copy->fields = original.fields;
    copy->annotations = original.annotations;
    for (auto [field, source] : llvm::zip(copy->fields, original.fields)) {
      if (!marked_.contains(&source)) continue;
      field.type = withAtomics(field.type);
      program_.atomicFields.insert(&field);
    }
    return copies_[type] = copy->type;
  }

  void visit(const Block& block) {
    forEachRootExpr(block, [&](Expr*& root, bool) { visit(root); });
  }

  bool startsAtAtomics(const Expr* expr) const { return program_.atomicVariables.contains(rootVariable(expr)); }

  void visit(Expr*& expr) {
    HLSL2X_ENSURE_STACK(visit(expr));
    const Type* type = expr->type;
    Block steps;
    if (startsAtAtomics(expr)) {
      retype(expr);
      if (!needsParts(expr)) return;
      Expr* value = load(b_.at(expr).pinPlace(steps, expr), type, steps);
      expr = b_.sequence(std::move(steps), value);
    } else if (isWrite(expr) && startsAtAtomics(expr->operand(0))) {
      retype(expr->operand(0));
      for (Expr*& value : expr->operands.drop_front()) visit(value);
      if (program_.isAtomic(*expr->operand(0))) expr = restateWrite(expr);
    } else {
      if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
      for (Expr*& operand : expr->operands) visit(operand);
      // A write that has become a Sequence has no value.
      if (expr->is(ExprKind::Sequence) || expr->is(BinaryOp::Comma))
        expr->type = expr->operands.empty() ? type : expr->operands.back()->type;
    }
  }

  void retype(Expr* place) {
    HLSL2X_ENSURE_STACK(retype(place));
    if (place->is(ExprKind::Variable)) {
      place->type = place->variable->type;
      return;
    }
    retype(place->operand(0));
    if (place->is(ExprKind::Index)) visit(place->operand(1));
    if (!place->is(ExprKind::Swizzle))
      place->type = partType(place->operand(0)->type, place->is(ExprKind::Member) ? place->field : 0);
  }

  bool needsParts(const Expr* place) const { return !place->type->isScalar() && program_.isAtomic(*place); }
  static bool needsLoop(const Type* type) { return type->isArray() && type->length > lower::kMaxUnrolledElements; }

  Expr* load(Expr* place, const Type* type, Block& steps) {
    HLSL2X_ENSURE_STACK(load(place, type, steps));
    if (!needsParts(place)) return place;
    if (!needsLoop(type))
      return b_.constructEach(
          type, [&](unsigned index) { return load(b_.part(b_.clone(place), index), partType(type, index), steps); });
    Variable* copy = b_.local(steps, suggestName(place) + "_copy", type);
    steps.push_back(b_.countedLoop(type->length, [&](Variable* index, Block& body) {
      Expr* element = load(b_.index(place, b_.use(index)), type->element, body);
      body.push_back(b_.store(b_.index(b_.use(copy), b_.use(index)), element));
    }));
    return b_.use(copy);
  }

  void store(Expr* place, Expr* value, Block& steps) {
    HLSL2X_ENSURE_STACK(store(place, value, steps));
    if (!needsParts(place)) return steps.push_back(b_.store(place, value));
    if (needsLoop(value->type))
      return steps.push_back(b_.countedLoop(value->type->length, [&](Variable* index, Block& body) {
        store(b_.index(place, b_.use(index)), b_.index(value, b_.use(index)), body);
      }));
    for (unsigned index = 0; index < partCount(value->type); ++index)
      store(b_.part(b_.clone(place), index), b_.part(b_.clone(value), index), steps);
  }

  Expr* restateWrite(Expr* write) {
    b_.at(write);
    if (write->is(Family::Atomic)) return restateAtomic(write);
    const BinaryOp op = operationOfUpdate(write);
    if (op == BinaryOp::None && write->type->isScalar()) return write;
    Block steps;
    Expr* value = b_.save(steps, isIncrement(write) ? b_.integer(write->type, 1) : write->operand(1));
    Expr* place = b_.pinPlace(steps, write->operand(0), write->type->isScalar());
    if (op != BinaryOp::None) value = b_.binary(op, load(b_.clone(place), write->type, steps), value);
    store(place, needsParts(place) ? b_.reusable(steps, value) : value, steps);
    return b_.sequence(std::move(steps), nullptr);
  }

  /// Floats are kept in atomic uints.
  Expr* restateAtomic(Expr* atomic) {
    const ScalarKind asked = atomic->type->scalar;
    const ScalarKind stored = atomic->operand(0)->type->scalar == ScalarKind::Int ? ScalarKind::Int : ScalarKind::UInt;
    for (Expr*& value : atomic->operands.drop_front()) value = b_.bitcast(value, stored);
    atomic->type = scalarType(stored);
    const bool hasOtherSign = asked != stored && (atomic->is(Intrinsic::AtomicMin) || atomic->is(Intrinsic::AtomicMax));
    const bool loops = hasOtherSign || atomic->is(Intrinsic::AtomicCompareExchange);
    return b_.bitcast(loops ? exchangeUntilDone(*atomic, asked) : atomic, asked);
  }

  const Type* exchangeResult(const Type* value) {
    const Type*& type = exchangeResults_[value];
    if (type == nullptr) {
      Struct* record = module_.addStruct("exchangeResult");
      record->fields = {{.name = "old_value", .type = value}, {.name = "exchanged", .type = boolType()}};
      program_.builtInStructs.insert(record);
      type = record->type;
    }
    return type;
  }

  /// WGSL's exchange may fail although the values are equal. A minimum or maximum goes by the sign of `asked`.
  Expr* exchangeUntilDone(const Expr& atomic, ScalarKind asked) {
    Block steps, body;
    const bool compares = atomic.is(Intrinsic::AtomicCompareExchange);
    Expr* place = b_.pinPlace(steps, atomic.operand(0), false);
    Expr* expected = compares ? b_.save(steps, atomic.operand(1)) : nullptr;
    Expr* value = b_.save(steps, atomic.operands.back());
    Variable* found = b_.local(steps, "found", atomic.type, compares ? nullptr : b_.clone(place));
    if (!compares) {
      expected = b_.use(found);
      value = b_.intrinsic(atomic.is(Intrinsic::AtomicMin) ? Intrinsic::Min : Intrinsic::Max, scalarType(asked),
                           {b_.bitcast(b_.use(found), asked), b_.bitcast(value, asked)});
      value = b_.bitcast(value, atomic.type->scalar);
    }
    Expr* exchange =
        b_.intrinsic(Intrinsic::AtomicCompareExchange, exchangeResult(atomic.type), {place, expected, value});
    Variable* attempt = b_.local(body, "attempt", exchange->type, exchange);
    body.push_back(b_.store(b_.use(found), b_.member(b_.use(attempt), 0)));
    Expr* isDone = b_.member(b_.use(attempt), 1);
    if (compares)
      isDone = b_.binary(BinaryOp::LogicalOr, isDone, b_.binary(BinaryOp::NotEqual, b_.use(found), b_.clone(expected)));
    body.push_back(b_.branch(isDone, {b_.statement(StmtKind::Break)}));
    steps.emplace_back(b_.statement(StmtKind::While, b_.boolean(true)))->body = std::move(body);
    return b_.sequence(std::move(steps), b_.use(found));
  }

  Program& program_;
  Module& module_;
  Builder b_;
  llvm::DenseSet<const Field*> marked_;
  llvm::DenseMap<const Type*, const Type*> copies_, exchangeResults_;
};

}  // namespace

void separateAtomics(lower::Context& context, Program& program) {
  if (context.module.hasIntrinsic(Family::Atomic)) AtomicSeparator(program).run();
}

}  // namespace hlsl2x::wgsl
