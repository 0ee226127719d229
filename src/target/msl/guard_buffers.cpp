#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/rewrites.h"
#include "target/msl/buffer_elements.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;

/// Whether an index is short enough to be written twice, and no write to a resource, nor another thread, can change it.
bool isRepeatable(const Expr* expr, int& budget) {
  const Expr* buffer = ir::accessedBuffer(expr);
  const bool isPlain = expr->is(ExprKind::Literal) || expr->is(ExprKind::Variable) || expr->is(ExprKind::Binary) ||
                       expr->is(ExprKind::Convert) || (ir::isAccess(expr) && (!buffer || ir::isReadOnly(expr)));
  return isPlain && ir::addressSpaceOf(expr) != ir::AddressSpace::Groupshared && --budget >= 0 &&
         llvm::all_of(expr->operands, [&](const Expr* operand) { return isRepeatable(operand, budget); });
}

/// For the kinds of node that a test of bounds is made of.
bool areSame(const Expr* a, const Expr* b) {
  if (a->kind != b->kind || a->type != b->type || !llvm::equal(a->operands, b->operands, areSame)) return false;
  switch (a->kind) {
    case ExprKind::Literal: return a->value == b->value;
    case ExprKind::Variable: return a->variable == b->variable;
    case ExprKind::Member: return a->field == b->field;
    case ExprKind::Swizzle: return a->components == b->components;
    case ExprKind::Binary: return a->binary == b->binary;
    case ExprKind::Intrinsic: return a->intrinsic == b->intrinsic;
    default: return a->is(ExprKind::Index) || a->is(ExprKind::Contents) || a->is(ExprKind::Convert);
  }
}

/// A checked read gives a copy of the element. To index a large copy at run time would put it in scratch memory, and
/// Metal does not say that the copy of a struct is coherent.
bool needsReadInPlace(const Expr* read) {
  const Expr* element = elementIn(read);
  if (isReinterpreted(element) || (read != element && bufferOf(element)->annotations->globallyCoherent)) return true;
  for (; read != element; read = baseOf(read))
    if (read->is(ExprKind::Index) && !ir::evaluateInteger(read->operand(1))) return ir::isTable(element->type);
  return false;
}

class FunctionGuard {
 public:
  FunctionGuard(Program& program, ir::Block& body) : program_(program), build_(program.context.module), body_(body) {}

  void run() {
    if (!separateReadsFromWrites()) return;
    ir::forEachExprWithUse(body_, [&](Expr*& expr, bool used) {
      build_.at(expr);
      if (isWrite(expr) && isChecked(baseOf(expr)))
        expr = guardWrite(expr, used);
      else if (isChecked(expr) && !bases_.contains(expr) && needsReadInPlace(expr))
        expr = guardRead(expr);
    });
    if (guards_.size() > 1) ir::forEachBlock(body_, [&](ir::Block& block) { joinGuards(block); });
  }

 private:
  bool isChecked(const Expr* place) const { return program_.isChecked(elementIn(place)); }

  /// Leaves only writes that can be skipped whole, and fills `bases_`. Returns whether the function uses a buffer.
  bool separateReadsFromWrites() {
    const auto isInBuffer = [&](const Expr* place) { return isChecked(place); };
    bool usesBuffers = false;
    ir::forEachExprWithUse(body_, [&](Expr*& expr, bool used) {
      usesBuffers |= isElement(expr);
      if (!usesBuffers) return;
      if (expr->is(ExprKind::Intrinsic)) {
        if (!isWrite(expr)) expr = copyOutputs(build_, expr, isInBuffer);
      } else if (used && isWrite(expr) && isChecked(baseOf(expr)) && ir::operationOfUpdate(expr) != BinaryOp::None) {
        expr = lower::expandUpdate(build_, expr, used, [](Expr*&) {});
      }
    });
    if (!usesBuffers) return false;
    ir::forEachExpr(body_, [&](Expr*& expr) {
      if ((selectsPart(expr) || isWrite(expr)) && isChecked(baseOf(expr))) bases_.insert(baseOf(expr));
    });
    return true;
  }

  /// Pins as much of the place as the test repeats, or all of it if something may change in between.
  Expr* testBounds(ir::Block& steps, Expr*& place, bool mayChange) {
    constexpr int kMostRepeatedNodes = 10;
    if (mayChange) place = build_.pinPlace(steps, place, false);
    Expr* element = place;
    while (!isElement(element)) element = baseOf(element);
    element->inBounds = true;
    element->operand(0) = build_.pinPlace(steps, element->operand(0));
    Expr*& index = element->operand(1);
    if (int budget = kMostRepeatedNodes; !isRepeatable(index, budget)) index = build_.save(steps, index);

    Expr* position = build_.convert(build_.clone(index), ir::uintType());
    Expr* length = build_.intrinsic(ir::Intrinsic::BufferLength, ir::uintType(), build_.clone(element->operand(0)));
    // The length of a byte-address buffer counts words.
    const unsigned bits = isReinterpreted(element) ? ir::bitWidth(element->type->scalar) : 32;
    if (bits != 32) length = build_.binary(bits < 32 ? BinaryOp::Multiply : BinaryOp::Divide, length, build_.u32(2));
    return build_.binary(BinaryOp::Less, position, length);
  }

  Expr* guardRead(Expr* read) {
    ir::Block steps;
    Expr* isInside = testBounds(steps, read, mustBeEvaluated(read));
    return build_.sequence(std::move(steps), build_.conditional(isInside, read, build_.zero(read->type)));
  }

  Expr* guardWrite(Expr* write, bool used) {
    if (!used && storesElement(write)) return write;
    ir::Block steps;
    const llvm::MutableArrayRef<Expr*> values = write->operands.drop_front();
    const bool placeHasEffects = mustBeEvaluated(write->operand(0));
    const bool valuesHaveEffects = llvm::any_of(values, mustBeEvaluated);
    const auto saveValues = [&] {
      for (Expr*& value : values) value = build_.save(steps, value);
    };
    // An assignment evaluates its value first, and an atomic its place.
    if (write->is(ExprKind::Intrinsic)) {
      Expr* isInside = testBounds(steps, write->operand(0), placeHasEffects || valuesHaveEffects);
      if (valuesHaveEffects) saveValues();
      if (used) return build_.sequence(std::move(steps), build_.conditional(isInside, write, build_.zero(write->type)));
      steps.push_back(guard(isInside, write));
    } else {
      if (used || placeHasEffects || valuesHaveEffects) saveValues();
      ir::Stmt* last = storesElement(write) ? build_.run(write)
                                            : guard(testBounds(steps, write->operand(0), placeHasEffects), write);
      steps.push_back(last);
    }
    return build_.sequence(std::move(steps), used ? build_.clone(values.front()) : nullptr);
  }

  ir::Stmt* guard(Expr* isInside, Expr* write) {
    return *guards_.insert(build_.branch(isInside, {build_.run(write)})).first;
  }

  /// The guard that a statement ends with, or null.
  ir::Stmt* lastGuardOf(const ir::Stmt* stmt) const {
    if (!stmt->is(ir::StmtKind::Expr) || !stmt->expr->is(ExprKind::Sequence)) return nullptr;
    const ir::Block& steps = *stmt->expr->statements;
    return stmt->expr->operands.empty() && !steps.empty() && guards_.contains(steps.back()) ? steps.back() : nullptr;
  }

  /// Writes in a row to one element share a test.
  void joinGuards(ir::Block& block) {
    ir::Stmt* open = nullptr;
    std::erase_if(block, [&](const ir::Stmt* stmt) {
      ir::Stmt* next = lastGuardOf(stmt);
      const bool joins = open && next && stmt->expr->statements->size() == 1 && areSame(open->expr, next->expr);
      if (joins)
        llvm::append_range(open->body, next->body);
      else
        open = next;
      return joins;
    });
  }

  Program& program_;
  ir::Builder build_;
  ir::Block& body_;
  llvm::DenseSet<const Expr*> bases_;  ///< They are guarded with the access or write that they belong to.
  llvm::DenseSet<ir::Stmt*> guards_;
};

}  // namespace

void guardBuffers(lower::Context& context, Program& program) {
  if (program.checkedBuffers.empty()) return;
  for (ir::Function* function : context.module.functions) FunctionGuard(program, function->body).run();
}

}  // namespace hlsl2x::msl
