#include "lower/lanes/exclude_helper_lanes.h"

#include <cmath>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

constexpr Family kWaveFamilies = Family::WaveVote | Family::WaveValue | Family::WavePartition;

/// The largest or the least value of a kind.
Scalar extremeOf(ScalarKind kind, bool largest) {
  if (isFloat(kind)) return Scalar::ofFloat(largest ? INFINITY : -INFINITY);
  if (isSigned(kind)) return Scalar::ofInt(largest ? llvm::maxIntN(bitWidth(kind)) : llvm::minIntN(bitWidth(kind)));
  return {largest ? llvm::maxUIntN(bitWidth(kind)) : 0};
}

class HelperExcluder {
 public:
  explicit HelperExcluder(Module& module) : b_(module) {}

  Expr* restate(Expr* use) {
    b_.at(use);
    if (use->is(Intrinsic::WaveIsFirstLane))
      return b_.binary(BinaryOp::Equal, b_.intrinsic(Intrinsic::WaveLaneIndex, uintType(), {}), firstLane());
    if (use->operands.empty()) return use;
    // An operand may discard.
    Block setup;
    for (Expr*& operand : use->operands)
      if (hasSideEffects(operand) || use->is(Intrinsic::WaveAllEqual)) operand = b_.save(setup, operand);
    Expr* result = restateOperands(use);
    return b_.sequence(std::move(setup), result);
  }

 private:
  Expr* restateOperands(Expr* use) {
    Expr*& value = use->operand(0);
    const Type* type = value->type;
    const auto helpersGive = [&](Expr* neutral) {
      value = b_.intrinsic(Intrinsic::Select, type,
                           {b_.splat(laneCounts(), withScalar(type, ScalarKind::Bool)), value, neutral});
      return use;
    };
    switch (use->intrinsic) {
      case Intrinsic::WaveAnyTrue:
      case Intrinsic::WaveBallot:
      case Intrinsic::WaveCountBits:
      case Intrinsic::WavePrefixCountBits:
        value = literalValue(value) == Scalar{1} ? laneCounts() : b_.binary(BinaryOp::And, laneCounts(), value);
        return use;
      case Intrinsic::WaveAllTrue:
        value = b_.binary(BinaryOp::Or, b_.unary(UnaryOp::Not, laneCounts()), value);
        return use;
      case Intrinsic::WaveReadLaneAt: return use;
      case Intrinsic::WaveReadLaneFirst: return readFirst(value);
      case Intrinsic::WaveAllEqual: return helpersGive(readFirst(b_.clone(value)));
      case Intrinsic::WaveMatch: return b_.binary(BinaryOp::And, use, countingLanes());
      case Intrinsic::WaveMultiPrefixBitAnd:
      case Intrinsic::WaveBitAnd: return helpersGive(b_.integer(type, -1));
      case Intrinsic::WaveMultiPrefixProduct:
      case Intrinsic::WavePrefixProduct:
      case Intrinsic::WaveProduct: return helpersGive(b_.integer(type, 1));
      case Intrinsic::WaveMin:
      case Intrinsic::WaveMax:
        return helpersGive(b_.literal(type, extremeOf(type->scalar, use->is(Intrinsic::WaveMin))));
      default: return helpersGive(b_.zero(type));
    }
  }

  Expr* readFirst(Expr* value) { return b_.intrinsic(Intrinsic::WaveReadLaneAt, value->type, {value, firstLane()}); }

  Expr* countingLanes() { return b_.intrinsic(Intrinsic::WaveBallot, vectorType(ScalarKind::UInt, 4), laneCounts()); }

  Expr* callOf(Function*& function, llvm::StringRef name, const Type* result,
               llvm::function_ref<Expr*(Block&)> makeBody) {
    if (function == nullptr) {
      function = b_.module.addFunction(name, result, b_.range);
      function->defined = true;
      Expr* value = makeBody(function->body);
      function->body.push_back(b_.statement(StmtKind::Return, value));
    }
    return b_.call(function, {});
  }

  Expr* laneCounts() {
    return callOf(laneCounts_, "hlsl_laneCounts", boolType(), [&](Block& body) {
      Variable* helper = b_.local(body, "isHelper", boolType(), b_.intrinsic(Intrinsic::IsHelperLane, boolType(), {}));
      Variable* all =
          b_.local(body, "onlyHelpers", boolType(), b_.intrinsic(Intrinsic::WaveAllTrue, boolType(), b_.use(helper)));
      return b_.binary(BinaryOp::LogicalOr, b_.unary(UnaryOp::Not, b_.use(helper)), b_.use(all));
    });
  }

  Expr* firstLane() {
    return callOf(firstLane_, "hlsl_firstLane", uintType(), [&](Block& body) {
      // In a word with no lane, firstbitlow sets every bit.
      const Type* words = vectorType(ScalarKind::UInt, 4);
      Expr* starts = b_.constructEach(words, [&](unsigned word) { return b_.u32(word * int64_t{32}); });
      Expr* firsts = b_.binary(BinaryOp::Or, b_.intrinsic(Intrinsic::FirstBitLow, words, countingLanes()), starts);
      Variable* lanes = b_.local(body, "lanes", words, firsts);
      Expr* first = b_.part(b_.use(lanes), 0);
      for (unsigned word = 1; word < 4; ++word)
        first = b_.intrinsic(Intrinsic::Min, uintType(), {first, b_.part(b_.use(lanes), word)});
      return first;
    });
  }

  Builder b_;
  Function* laneCounts_ = nullptr;
  Function* firstLane_ = nullptr;
};

}  // namespace

void excludeHelperLanes(Context& context) {
  Module& module = context.module;
  if (context.options.convention == Convention::Dxc || !module.hasIntrinsic(kWaveFamilies)) return;
  std::vector<Function*> roots;
  for (const EntryPoint* entry : module.entryPoints)
    if (entry->stage == Stage::Pixel && !entry->waveOpsIncludeHelperLanes) llvm::append_range(roots, rootsOf(*entry));
  HelperExcluder excluder(module);
  for (const Function* function : reachableFunctions(roots))
    forEachExpr(function->body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Intrinsic) && isIn(expr->intrinsic, kWaveFamilies)) expr = excluder.restate(expr);
    });
}

}  // namespace hlsl2x::lower
