#include "lower/entry/bound_loop.h"

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/analysis/value_tracker.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// A bound beyond this is tested at run time, which costs less than proving that the loop stays under it.
constexpr uint32_t kMostFollowedIterations = 4096;

/// Follows the header of a `for` loop whose body leaves the counter alone.
class HeaderFollower final : public ValueTracker {
 public:
  HeaderFollower(Stmt& loop, const Variable* counter) : ValueTracker(VariableSet{counter}), counter_(counter) {
    Block block{&loop};
    follow(block);
  }

  std::optional<Scalar> start;
  bool endsInTime = false;

 private:
  void visit(Expr*&) override {}

  void visitLoop(Stmt*& loop) override {
    if (const Value value = read(counter_)) start = value->front();
    Block body;
    uint32_t left = std::min(loop->unrollCount, kMostFollowedIterations);
    endsInTime = followEachIteration(*loop, state(), [&] { return left-- != 0 ? &body : nullptr; });
  }

  const Variable* counter_;
};

void alsoRequire(Builder& b, Stmt& loop, Expr* test) {
  const bool isEndless = loop.expr == nullptr || literalValue(loop.expr).value_or(Scalar{0}).bits != 0;
  loop.expr = isEndless ? test : b.binary(BinaryOp::LogicalAnd, loop.expr, test);
}

/// Tests the loop's own counter, if that goes up by one from a constant and does not wrap before the bound.
bool boundByCounter(Builder& b, Stmt& loop, Scalar start) {
  Expr* counter = loop.step->operand(0);
  const ScalarKind kind = counter->type->scalar;
  if (!isIncrement(loop.step) || operationOfUpdate(loop.step) != BinaryOp::Add || !isInteger(kind)) return false;
  const Scalar end{start.bits + loop.unrollCount};
  if (convertScalar(end, kind, kind) != end || foldBinary(BinaryOp::Less, kind, start, end) == Scalar{0}) return false;
  alsoRequire(b, loop, b.binary(BinaryOp::Less, b.clone(counter), b.literal(counter->type, end)));
  return true;
}

}  // namespace

void boundLoop(Module& module, Stmt& loop) {
  Builder b(module, loop.range);
  if (const Variable* counter = counterOf(loop)) {
    const HeaderFollower header(loop, counter);
    if (header.endsInTime || (header.start && boundByCounter(b, loop, *header.start))) return;
  }
  Stmt* inner = b.statement(StmtKind::Block);
  std::swap(*inner, loop);
  Variable* done = b.local(loop.body, "iterations", uintType(), b.u32(0));
  const UnaryOp count = inner->is(StmtKind::DoWhile) ? UnaryOp::PreIncrement : UnaryOp::PostIncrement;
  alsoRequire(b, *inner, b.binary(BinaryOp::Less, b.unary(count, b.use(done)), b.u32(inner->unrollCount)));
  loop.body.push_back(inner);
}

}  // namespace hlsl2x::lower
