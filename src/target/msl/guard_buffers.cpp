#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/rewrites.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::ObjectKind;

bool isAtomic(const Expr* expr) { return expr->is(ExprKind::Intrinsic) && ir::isAtomic(expr->intrinsic); }

bool isWrite(const Expr* expr) { return expr->is(ExprKind::Assign) || ir::isIncrement(expr) || isAtomic(expr); }

/// What a buffer pointer points to is no part of the buffer that holds the pointer.
bool selectsPart(const Expr* expr) { return ir::isAccess(expr) && !expr->is(ExprKind::Contents); }

bool isElement(const Expr* expr) {
  if (!expr->is(ExprKind::Index)) return false;
  const ir::Type* base = expr->operand(0)->type;
  return base->is(ObjectKind::StructuredBuffer) || base->is(ObjectKind::ByteAddressBuffer);
}

/// What an access selects from, or what a write changes.
Expr* baseOf(const Expr* expr) {
  Expr* base = expr->operand(0);
  while (base->is(ExprKind::Sequence)) base = base->operand(0);
  return base;
}

/// The subscript of a buffer in a chain of accesses, or null.
const Expr* elementIn(const Expr* place) {
  for (; selectsPart(place); place = baseOf(place))
    if (isElement(place)) return place;
  return nullptr;
}

bool isInBuffer(const Expr* place) { return elementIn(place) != nullptr; }

bool writesBuffer(const Expr* expr) { return isWrite(expr) && isInBuffer(baseOf(expr)); }

/// Whether an index is plain and short enough to be written twice.
bool isRepeatable(const Expr* expr, int& budget) {
  const bool isPlain = expr->is(ExprKind::Literal) || expr->is(ExprKind::Variable) || expr->is(ExprKind::Binary) ||
                       expr->is(ExprKind::Convert) || ir::isAccess(expr);
  return isPlain && --budget >= 0 &&
         llvm::all_of(expr->operands, [&](const Expr* operand) { return isRepeatable(operand, budget); });
}

class FunctionGuard {
 public:
  FunctionGuard(ir::Module& module, ir::Block& body) : build_(module), body_(body) {}

  void run() {
    if (!separateReadsFromWrites()) return;
    ir::forEachExpr(body_, [&](Expr*& expr) {
      if (selectsPart(expr) || isWrite(expr)) bases_.insert(baseOf(expr));
    });
    ir::forEachExprWithUse(body_, [&](Expr*& expr, bool used) {
      build_.at(expr);
      if (writesBuffer(expr))
        expr = guardWrite(expr, used);
      else if (isInBuffer(expr) && !bases_.contains(expr))
        expr = guardRead(expr);
    });
    body_.insert(body_.begin(), declarations_.begin(), declarations_.end());
  }

 private:
  /// Leaves only writes that can be skipped whole. Returns whether the function has anything to guard.
  bool separateReadsFromWrites() {
    bool usesBuffers = false;
    ir::forEachExprWithUse(body_, [&](Expr*& expr, bool used) {
      usesBuffers |= isElement(expr);
      if (expr->is(ExprKind::Intrinsic) && !isAtomic(expr))
        expr = copyOutputs(build_, expr, isInBuffer);
      else if (used && writesBuffer(expr) && !isAtomic(expr) && ir::operationOfUpdate(expr) != BinaryOp::None)
        expr = lower::expandUpdate(build_, expr, used, [](Expr*&) {});
    });
    return usesBuffers;
  }

  /// How many of this element its buffer holds. Unless the buffer is one of an array, a local has the number.
  Expr* lengthOf(const Expr* element) {
    const Expr* buffer = element->operand(0);
    const unsigned unit = buffer->type->is(ObjectKind::ByteAddressBuffer) ? ir::bitWidth(element->type->scalar) / 8 : 0;
    const auto ask = [&] {
      Expr* length = build_.intrinsic(ir::Intrinsic::BufferLength, ir::uintType(), build_.clone(buffer));
      return unit == 0 ? length : build_.binary(BinaryOp::Divide, length, build_.u32(unit));
    };
    if (!buffer->is(ExprKind::Variable)) return ask();
    ir::Variable*& length = lengths_[{buffer->variable, unit}];
    // With no place in the source, it takes none of the source's comments.
    if (length == nullptr)
      length =
          ir::Builder(build_.module).local(declarations_, buffer->variable->name + "_length", ir::uintType(), ask());
    return build_.use(length);
  }

  /// Pins as much of the place as the test repeats, or all of it if something may change in between.
  Expr* testBounds(ir::Block& steps, Expr*& place, bool mayChange) {
    constexpr int kMostRepeatedNodes = 10;
    if (mayChange) place = build_.pinPlace(steps, place, false);
    const Expr* element = elementIn(place);
    element->operand(0) = build_.pinPlace(steps, element->operand(0));
    Expr*& index = element->operand(1);
    if (int budget = kMostRepeatedNodes; !isRepeatable(index, budget)) index = build_.save(steps, index);
    return build_.binary(BinaryOp::Less, build_.convert(build_.clone(index), ir::uintType()), lengthOf(element));
  }

  Expr* guardRead(Expr* read) {
    ir::Block steps;
    Expr* isInside = testBounds(steps, read, mustBeEvaluated(read));
    return build_.sequence(std::move(steps), build_.conditional(isInside, read, build_.zero(read->type)));
  }

  Expr* guardWrite(Expr* write, bool used) {
    ir::Block steps;
    const llvm::MutableArrayRef<Expr*> values = write->operands.drop_front();
    const bool placeHasEffects = mustBeEvaluated(write->operand(0));
    const bool valuesHaveEffects = llvm::any_of(values, mustBeEvaluated);
    const auto saveValues = [&] {
      for (Expr*& value : values) value = build_.save(steps, value);
    };
    // An assignment evaluates its value first, and an atomic its place.
    Expr* isInside = nullptr;
    if (isAtomic(write)) {
      isInside = testBounds(steps, write->operand(0), placeHasEffects || valuesHaveEffects);
      if (valuesHaveEffects) saveValues();
      if (used) return build_.sequence(std::move(steps), build_.conditional(isInside, write, build_.zero(write->type)));
    } else {
      if (used || placeHasEffects || valuesHaveEffects) saveValues();
      isInside = testBounds(steps, write->operand(0), placeHasEffects);
    }
    steps.push_back(build_.branch(isInside, {build_.run(write)}));
    return build_.sequence(std::move(steps), used ? build_.clone(values.front()) : nullptr);
  }

  ir::Builder build_;
  ir::Block& body_;
  ir::Block declarations_;
  llvm::DenseMap<std::pair<const ir::Variable*, unsigned>, ir::Variable*> lengths_;  ///< By buffer and unit.
  llvm::DenseSet<const Expr*> bases_;  ///< They are guarded with the access or write that they belong to.
};

}  // namespace

void guardBuffers(lower::Context& context) {
  const Options& options = context.options;
  const bool canBindSizes =
      options.convention != Convention::Dxc && options.metal.indices != MetalOptions::Indices::SdlGpu;
  if (!options.metal.boundsChecks.value_or(canBindSizes)) return;
  ir::Module& module = context.module;
  if (!module.hasObjectType(ObjectKind::StructuredBuffer) && !module.hasObjectType(ObjectKind::ByteAddressBuffer))
    return;
  for (ir::Function* function : module.functions) FunctionGuard(module, function->body).run();
}

}  // namespace hlsl2x::msl
