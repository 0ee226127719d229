#include "lower/expressions/lower_long_vectors.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/retype.h"
#include "lower/rewrites.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Only with constant indices can an array stay in registers. A longer one would not fit there anyway.
constexpr unsigned kLongestUnrolled = 64;

/// A long vector, or an array of scalars that a cast reads as one.
bool isSeries(const Type* type) { return type->isLongVector() || (type->isArray() && type->element->isScalar()); }

bool hasOutputs(const Expr* expr) {
  return llvm::any_of(llvm::seq<unsigned>(expr->operands.size()),
                      [&](unsigned index) { return writesOperand(expr, index); });
}

/// Whether each component of a long result comes from the same component of the long operands, with no other effect.
bool isComponentwise(const Expr* expr) {
  if (!expr->type->isLongVector()) return false;
  switch (expr->kind) {
    case ExprKind::Convert:
    case ExprKind::Splat: return true;
    case ExprKind::Unary: return !isIncrement(expr);
    case ExprKind::Binary: return !expr->is(BinaryOp::Comma);
    case ExprKind::Flatten: return expr->operands.size() == 1 && isSeries(expr->operand(0)->type);
    case ExprKind::Intrinsic:
      return (expr->is(Intrinsic::Bitcast) || infoOf(expr->intrinsic).shapes == traits::AnyShape) && !hasOutputs(expr);
    default: return false;
  }
}

/// How the results for each component are joined, if the intrinsic gives one result for a whole vector.
BinaryOp reductionOf(const Expr* use) {
  if (use->is(Intrinsic::Dot)) return BinaryOp::Add;
  if (use->is(Intrinsic::Any)) return BinaryOp::Or;
  return use->is(Intrinsic::All) || use->is(Intrinsic::WaveMatch) ? BinaryOp::And : BinaryOp::None;
}

/// A geometric intrinsic in terms of `dot` and operators, or null for any other.
Expr* restateGeometry(Builder& b, Expr* use) {
  if (!use->is(Family::Geometric) || use->is(Intrinsic::Dot)) return nullptr;
  using enum BinaryOp;
  Block setup;
  const Type* scalar = scalarType(use->type->scalar);
  if (use->is(Intrinsic::Distance)) use->operand(0) = b.binary(Subtract, use->operand(0), use->operand(1));
  makeReusable(b, setup, use->operands.take_front(use->is(Intrinsic::Distance) ? 1 : use->operands.size()));
  const auto operand = [&](unsigned index) { return b.clone(use->operand(index)); };
  const auto dot = [&](unsigned left, unsigned right) {
    Expr* first = operand(left);
    return b.intrinsic(Intrinsic::Dot, scalar, {first, operand(right)});
  };
  const auto number = [&](double value) { return b.number(scalar, value); };
  const auto scaled = [&](unsigned index, Expr* factor) { return b.binary(Multiply, operand(index), factor); };

  Expr* value = nullptr;
  if (use->is(Intrinsic::Length) || use->is(Intrinsic::Distance)) {
    value = b.intrinsic(Intrinsic::Sqrt, scalar, dot(0, 0));
  } else if (use->is(Intrinsic::Normalize)) {
    value = scaled(0, b.intrinsic(Intrinsic::Rsqrt, scalar, dot(0, 0)));
  } else if (use->is(Intrinsic::Reflect)) {
    value = b.binary(Subtract, operand(0), scaled(1, b.binary(Multiply, number(2), dot(0, 1))));
  } else if (use->is(Intrinsic::FaceForward)) {
    value = scaled(0, b.conditional(b.binary(Less, dot(1, 2), number(0)), number(1), number(-1)));
  } else {
    const auto square = [&](const Expr* factor) { return b.binary(Multiply, b.clone(factor), b.clone(factor)); };
    const auto oneMinus = [&](Expr* term) { return b.binary(Subtract, number(1), term); };
    Expr* cosine = b.save(setup, dot(0, 1));
    Expr* k = b.save(setup, oneMinus(b.binary(Multiply, square(use->operand(2)), oneMinus(square(cosine)))));
    Expr* bend =
        b.binary(Add, b.binary(Multiply, operand(2), cosine), b.intrinsic(Intrinsic::Sqrt, scalar, b.clone(k)));
    Expr* refracted = b.binary(Subtract, scaled(0, operand(2)), scaled(1, bend));
    value = b.conditional(b.binary(Less, k, number(0)), b.zero(use->type), refracted);
  }
  return b.sequence(std::move(setup), value);
}

/// Leaves long vectors only where an array may stand: in variables, calls, plain assignments and subscripts.
class Restater {
 public:
  explicit Restater(Module& module) : b_(module) {}

  void restate(Function& function) {
    forEachBlock(function.body, [&](Block& block) { separateInitialisers(block); });
    restate(function.body);
  }

  /// For an initialiser that extractEntry has left on a global, and which is therefore constant.
  void restateConstant(Expr*& value) {
    const std::optional<Constant> known = evaluate(value);
    if (!known) return;
    const bool isZero = llvm::all_of(*known, [](Scalar each) { return each.bits == 0; });
    value = isZero ? b_.at(value).make(ExprKind::Zero, value->type) : b_.at(value).constant(value->type, *known);
    forEachExpr(value, [&](Expr*& part) {
      if (!part->is(ExprKind::Splat) || !part->type->isLongVector()) return;
      part = b_.constructEach(part->type, [&](unsigned) { return b_.clone(part->operand(0)); });
    });
  }

 private:
  /// The operands that a loop reads, in the order of their evaluation.
  using Inputs = llvm::SmallVector<Expr**, 8>;

  /// Lets a loop fill the variable itself, not a temporary that is then copied to it.
  void separateInitialisers(Block& block) {
    Block separated;
    for (Stmt* stmt : block) {
      separated.push_back(stmt);
      Variable* local = stmt->variable;
      if (local == nullptr || local->initialiser == nullptr || !containsLongVector(local->type)) continue;
      if (local->isConst && evaluate(local->initialiser)) {
        restateConstant(local->initialiser);
      } else if (isComponentwise(local->initialiser)) {
        b_.range = stmt->range;
        separated.push_back(b_.store(b_.use(local), std::exchange(local->initialiser, nullptr)));
        local->isConst = false;
      }
    }
    block = std::move(separated);
  }

  void restate(const Block& block) {
    forEachRootExpr(block, [&](Expr*& root, bool used) { restate(root, used); });
  }

  /// Goes from a node to its operands, so that it meets the whole of a componentwise expression first.
  void restate(Expr*& expr, bool used) {
    HLSL2X_ENSURE_STACK(restate(expr, used));
    const auto isLong = [](const Expr* each) { return each->type->isLongVector(); };
    if (isLong(expr) || llvm::any_of(expr->operands, isLong)) {
      if (Expr* simpler = simplify(expr, used)) {
        expr = simpler;
        return restate(expr, used);
      }
    }
    if (expr->is(ExprKind::Sequence)) restate(*expr->statements);
    for (const auto [index, operand] : llvm::enumerate(expr->operands))
      restate(operand, index != 0 || !expr->is(BinaryOp::Comma));
  }

  /// One step towards loops over scalars, or null if the node needs none.
  Expr* simplify(Expr* expr, bool used) {
    b_.at(expr);
    const bool isLong = expr->type->isLongVector();
    if (isComponentwise(expr))
      return inTemporary(expr->type,
                         [&](Block& steps, Variable* result) { steps.push_back(b_.store(b_.use(result), expr)); });
    if (isLong && (expr->is(ExprKind::Assign) || isIncrement(expr))) return write(expr, used);
    if (isLong && expr->is(ExprKind::Conditional)) return choose(expr);
    if (isLong && (expr->is(ExprKind::Construct) || expr->is(ExprKind::Flatten))) return concatenate(expr);
    if (expr->is(ExprKind::Index) && isComponentwise(expr->operand(0))) return oneComponent(expr);
    if (!expr->is(ExprKind::Intrinsic) || !infoOf(expr->intrinsic).regular) return nullptr;
    if (Expr* restated = restateGeometry(b_, expr)) return restated;
    return reductionOf(expr) != BinaryOp::None ? reduce(expr) : withEffects(expr);
  }

  Expr* inTemporary(const Type* type, llvm::function_ref<void(Block& steps, Variable* result)> fill) {
    Block steps;
    Variable* result = b_.local(steps, "value", type);
    fill(steps, result);
    return b_.sequence(std::move(steps), b_.use(result));
  }

  static void gatherInputs(Expr*& expr, Inputs& inputs) {
    HLSL2X_ENSURE_STACK(gatherInputs(expr, inputs));
    if (!isComponentwise(expr)) return inputs.push_back(&expr);
    for (Expr*& operand : expr->operands) gatherInputs(operand, inputs);
  }

  /// Evaluates what a loop over these values must not repeat. `changesLater` if there are side effects between here
  /// and the loop.
  void prepare(Block& setup, llvm::MutableArrayRef<Expr*> values, bool changesLater = false) {
    Inputs inputs;
    for (Expr*& value : values) gatherInputs(value, inputs);
    size_t beforeEffect = inputs.size();
    while (!changesLater && beforeEffect > 0 && !hasSideEffects(*inputs[beforeEffect - 1])) --beforeEffect;
    for (const auto [index, input] : llvm::enumerate(inputs)) {
      Expr*& value = *input;
      if (index < beforeEffect || (!isSeries(value->type) && !value->is(ExprKind::Variable)))
        value = b_.save(setup, value);  // A scalar may be a component that the loop changes.
      else
        value = pin(setup, b_.reusable(setup, value));
    }
  }

  /// The same place for the whole of a loop, which changes no variable that is a scalar.
  Expr* pin(Block& setup, Expr* place) {
    bool hasPlainIndices = true;
    for (const Expr* step = place; isAccess(step); step = step->operand(0))
      for (const Expr* index : step->operands.drop_front())
        hasPlainIndices &= isOneOf(index->kind, ExprKind::Variable, ExprKind::Literal);
    return b_.pinPlace(setup, place, hasPlainIndices);
  }

  /// Turns a prepared value into one of its components.
  Expr* component(Expr* expr, const Expr* index) {
    HLSL2X_ENSURE_STACK(component(expr, index));
    if (!isComponentwise(expr)) return isSeries(expr->type) ? b_.index(expr, b_.clone(index)) : expr;
    for (Expr*& operand : expr->operands) operand = component(operand, index);
    expr->type = scalarType(expr->type->scalar);
    if (!expr->is(ExprKind::Splat) && !expr->is(ExprKind::Flatten)) return expr;
    return b_.convert(expr->operand(0), expr->type);
  }

  void addLoop(Block& block, unsigned count, llvm::function_ref<void(const Expr* index, Block& body)> makeBody) {
    Stmt* loop = b_.countedLoop(count, [&](Variable* counter, Block& body) { makeBody(b_.use(counter), body); });
    if (count <= kLongestUnrolled) loop->hint = ControlHint::Unroll;
    block.push_back(loop);
  }

  /// A component is computed from the same component of its inputs, so the destination may be one of them.
  Expr* write(Expr* expr, bool used) {
    const bool isPlain = expr->is(ExprKind::Assign) && expr->binary == BinaryOp::None;
    if (isPlain && (used || !isComponentwise(expr->operand(1)))) return nullptr;
    if (used) return expandUpdate(b_, expr, used, [](Expr*&) {});
    Block steps;
    prepare(steps, expr->operands.drop_front(), hasSideEffects(expr->operand(0)));
    expr->operand(0) = pin(steps, expr->operand(0));
    addLoop(steps, expr->type->columns, [&](const Expr* index, Block& body) {
      for (Expr*& operand : expr->operands) operand = component(operand, index);
      expr->type = expr->operand(0)->type;
      body.push_back(b_.run(expr));
    });
    return b_.sequence(std::move(steps), nullptr);
  }

  Expr* choose(Expr* expr) {
    return inTemporary(expr->type, [&](Block& steps, Variable* result) {
      Stmt* then = b_.store(b_.use(result), expr->operand(1));
      steps.push_back(b_.branch(expr->operand(0), {then}, {b_.store(b_.use(result), expr->operand(2))}));
    });
  }

  /// A list of short values becomes an array's list. Long ones are copied by loops.
  Expr* concatenate(Expr* expr) {
    const auto all = [&](auto test) {
      return llvm::all_of(expr->operands, [&](const Expr* operand) { return test(operand->type); });
    };
    if (all([](const Type* part) { return part->isScalar(); })) return nullptr;
    if (all([](const Type* part) { return !isSeries(part); }) ||
        !all([](const Type* part) { return isSeries(part) || part->isScalar() || part->isVector(); })) {
      expr->kind = ExprKind::Flatten;
      return nullptr;
    }
    return inTemporary(expr->type, [&](Block& steps, Variable* result) {
      unsigned filled = 0;
      const auto store = [&](Expr* index, Expr* value) {
        return b_.store(b_.index(b_.use(result), index), b_.convert(value, expr->type->scalar));
      };
      for (Expr*& operand : expr->operands) {
        const unsigned count = std::min(partCount(operand->type), expr->type->columns - filled);
        if (isSeries(operand->type)) {
          prepare(steps, operand);
          addLoop(steps, count, [&](const Expr* index, Block& body) {
            Expr* position = filled == 0 ? b_.clone(index) : b_.binary(BinaryOp::Add, b_.clone(index), b_.i32(filled));
            body.push_back(store(position, component(operand, index)));
          });
        } else {
          const Expr* parts = b_.reusable(steps, operand);
          for (unsigned index = 0; index < count; ++index)
            steps.push_back(store(b_.i32(filled + index), b_.part(b_.clone(parts), index)));
        }
        filled += count;
      }
    });
  }

  /// `(a + b)[2]` needs no loop.
  Expr* oneComponent(Expr* subscript) {
    const Expr* index = subscript->operand(1);
    if (!index->is(ExprKind::Literal)) return nullptr;
    Block setup;
    prepare(setup, subscript->operand(0));
    return b_.sequence(std::move(setup), component(subscript->operand(0), index));
  }

  Expr* reduce(Expr* use) {
    const BinaryOp join = reductionOf(use);
    const unsigned count = use->operand(0)->type->columns;
    Block steps;
    prepare(steps, use->operands);
    Variable* result = b_.local(steps, use->is(Intrinsic::Dot) ? "sum" : "result", use->type,
                                b_.integer(use->type, join == BinaryOp::And ? -1 : 0));
    addLoop(steps, count, [&](const Expr* index, Block& body) {
      for (Expr*& operand : use->operands) operand = component(operand, index);
      Expr* term = use->is(Intrinsic::Dot)         ? b_.binary(BinaryOp::Multiply, use->operand(0), use->operand(1))
                   : use->is(Intrinsic::WaveMatch) ? use
                                                   : use->operand(0);
      body.push_back(b_.store(b_.use(result), b_.binary(join, b_.use(result), term)));
    });
    return b_.sequence(std::move(steps), b_.use(result));
  }

  /// `clip`, and the intrinsics that have outputs, each of which must be a whole variable.
  Expr* withEffects(Expr* use) {
    Block steps;
    Expr*& input = use->operand(0);
    prepare(steps, input);
    Variable* result = use->type->isVoid() ? nullptr : b_.local(steps, "value", use->type);
    addLoop(steps, input->type->columns, [&](const Expr* index, Block& body) {
      input = component(input, index);
      Block stores;
      for (Expr*& output : use->operands.drop_front()) {
        Variable* part = b_.local(body, suggestName(output), partType(output->type));
        stores.push_back(b_.store(component(output, index), b_.use(part)));
        output = b_.use(part);
      }
      if (result != nullptr) use->type = partType(use->type);
      body.push_back(result != nullptr ? b_.store(component(b_.use(result), index), use) : b_.run(use));
      llvm::append_range(body, stores);
    });
    return b_.sequence(std::move(steps), result != nullptr ? b_.use(result) : nullptr);
  }

  Builder b_;
};

}  // namespace

void lowerLongVectors(Context& context) {
  Module& module = context.module;
  module.hasLongVectors = false;
  Restater restater(module);
  for (Variable* global : module.globals)
    if (global->initialiser != nullptr && containsLongVector(global->type))
      restater.restateConstant(global->initialiser);
  for (Function* function : module.functions) restater.restate(*function);
  retype(module, [&](const Type* type) {
    return type->isLongVector() ? module.arrayType(scalarType(type->scalar), type->columns) : type;
  });
}

}  // namespace hlsl2x::lower
