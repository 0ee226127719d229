#include "lower/expressions/flatten_sequences.h"

#include <llvm/ADT/DenseSet.h>

#include "ir/cloner.h"
#include "ir/footprint.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/rewrites.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// The footprints of the two parts that flattening makes of an expression.
struct Split {
  Footprint hoisted;  ///< The statements that went ahead of it.
  Footprint left;     ///< What is left of it.

  bool increments = false;  ///< Outside any call, so that the store may come after the value is used.

  Footprint both() const { return hoisted | left; }
  void addBranch(const Split& branch) {
    left |= branch.both();
    increments |= branch.increments;
  }
};

/// An operand that is evaluated apart from its neighbours, at a fixed point in the order.
struct Step {
  Expr** operand;
  bool isPlace;    ///< It must stay the place that it names.
  size_t end = 0;  ///< Where its hoisted statements end.
  Split split;
};

/// Puts new statements before each `continue` of the loop around the block.
void beforeEachContinue(Block& block, llvm::function_ref<Block()> make) {
  HLSL2X_ENSURE_STACK(beforeEachContinue(block, make));
  for (size_t index = 0; index < block.size(); ++index) {
    Stmt* stmt = block[index];
    if (!stmt->isLoop()) forEachChildBlock(*stmt, [&](Block& inner) { beforeEachContinue(inner, make); });
    if (!stmt->is(StmtKind::Continue)) continue;
    const Block added = make();
    block.insert(block.begin() + static_cast<ptrdiff_t>(index), added.begin(), added.end());
    index += added.size();
  }
}

bool fitsLoopHeader(const Block& setup) {
  if (setup.size() == 1 && setup[0]->is(StmtKind::Expr)) return true;
  return llvm::all_of(setup, [&](const Stmt* stmt) {
    if (!stmt->is(StmtKind::Declare)) return false;
    // A read that gives a status may be printed as several statements.
    const Expr* value = stmt->variable->initialiser;
    const bool givesStatus =
        value && value->is(ExprKind::Intrinsic) && takesTexOperands(value->intrinsic) && value->given(Tex::Status);
    return !givesStatus && !stmt->variable->type->isArray() && stmt->variable->type == setup[0]->variable->type;
  });
}

bool isLongChain(const Expr* conditional) {
  constexpr unsigned kMostArms = 32;
  unsigned arms = 0;
  for (; conditional->is(ExprKind::Conditional) && arms <= kMostArms; conditional = conditional->operand(2)) ++arms;
  return arms > kMostArms;
}

/// WebGL refuses a comma between calls that have no result, or values that hold arrays.
bool fitsStep(const Block& step) {
  return llvm::all_of(step, [&](const Stmt* stmt) {
    return stmt->is(StmtKind::Expr) && (step.size() == 1 || stmt->expr->type->isNumeric());
  });
}

class Flattener {
 public:
  explicit Flattener(Module& module) : b_(module) {}

  void flatten(Function& function) { footprints_.remember(function, flatten(function.body)); }

 private:
  Footprint flatten(Block& block) {
    HLSL2X_ENSURE_STACK(flatten(block));
    Footprint footprint;
    Block source = std::exchange(block, {});
    block.reserve(source.size());
    for (Stmt* stmt : source) footprint |= flatten(stmt, block);
    return footprint;
  }

  Footprint flatten(Stmt* stmt, Block& out) {
    if (stmt->is(StmtKind::Expr)) return runAlone(stmt->expr, out, stmt);
    if (stmt->is(StmtKind::Declare)) return flattenDeclaration(stmt, out);
    if (stmt->isLoop()) return flattenLoop(stmt, out);
    Footprint footprint = stmt->is(StmtKind::Discard) ? Footprints::ofDiscard() : Footprint{};
    if (stmt->expr != nullptr)
      footprint = stmt->expr->type->isVoid() ? runAlone(std::exchange(stmt->expr, nullptr), out)
                                             : flatten(stmt->expr, out).both();
    forEachChildBlock(*stmt, [&](Block& inner) { footprint |= flatten(inner); });
    if (stmt->is(StmtKind::Switch)) hoistSharedDeclarations(*stmt, out);
    out.push_back(stmt);
    return footprint;
  }

  Footprint flattenDeclaration(Stmt* stmt, Block& out) {
    Variable* variable = stmt->variable;
    const size_t start = out.size();
    const Footprint footprint =
        variable->initialiser != nullptr ? flatten(variable->initialiser, out).both() : Footprint{};
    if (!adoptTemporary(variable, llvm::ArrayRef(out).drop_front(start))) out.push_back(stmt);
    return footprint;
  }

  /// Where a variable would only copy a temporary that was made for its initialiser, it takes the temporary's place.
  static bool adoptTemporary(Variable* variable, llvm::ArrayRef<Stmt*> hoisted) {
    const Expr* value = variable->initialiser;
    if (value == nullptr || !value->is(ExprKind::Variable) || !value->variable->generated) return false;
    const Variable* temporary = value->variable;
    const auto* const declaration =
        llvm::find_if(hoisted, [&](const Stmt* stmt) { return stmt->variable == temporary; });
    if (declaration == hoisted.end()) return false;
    (*declaration)->variable = variable;
    variable->initialiser = temporary->initialiser;
    variable->isConst = false;
    forEachExpr(Block(declaration, hoisted.end()), [&](Expr*& expr) {
      if (expr->is(ExprKind::Variable) && expr->variable == temporary) expr->variable = variable;
    });
    return true;
  }

  Stmt* leaveUnless(Expr* condition) {
    return b_.at(condition).branch(b_.unary(UnaryOp::Not, condition), {b_.statement(StmtKind::Break)});
  }

  Footprint flattenLoop(Stmt* loop, Block& out) {
    Footprint footprint = flatten(loop->setup);
    footprint |= flatten(loop->body);
    if (loop->step != nullptr) footprint |= flattenStep(*loop);
    Block test;
    if (loop->expr != nullptr) footprint |= flatten(loop->expr, test).both();
    Block before;
    if (!test.empty()) {
      test.push_back(leaveUnless(loop->expr));
      moveTestIntoBody(*loop, std::move(test), before);
    }
    if (!fitsLoopHeader(loop->setup)) before = std::exchange(loop->setup, {});
    b_.range = loop->range;
    if (before.empty()) {
      out.push_back(loop);
    } else {
      before.push_back(loop);
      out.emplace_back(b_.statement(StmtKind::Block))->body = std::move(before);
    }
    return footprint;
  }

  void moveTestIntoBody(Stmt& loop, Block test, Block& before) {
    loop.expr = loop.is(StmtKind::For) ? nullptr : b_.boolean(true);
    if (!loop.is(StmtKind::DoWhile)) {
      loop.body.insert(loop.body.begin(), test.begin(), test.end());
    } else if (!hasJump(loop.body, StmtKind::Continue)) {
      llvm::append_range(loop.body, test);
    } else {
      Variable* again = b_.local(before, "again", boolType(), b_.boolean(false));
      loop.body.insert(loop.body.begin(),
                       {b_.branch(b_.use(again), std::move(test)), b_.store(b_.use(again), b_.boolean(true))});
    }
  }

  Footprint flattenStep(Stmt& loop) {
    Block step;
    const Footprint footprint = runAlone(std::exchange(loop.step, nullptr), step);
    if (fitsStep(step)) {
      for (const Stmt* stmt : step)
        loop.step =
            loop.step != nullptr ? b_.at(stmt->expr).binary(BinaryOp::Comma, loop.step, stmt->expr) : stmt->expr;
      return footprint;
    }
    beforeEachContinue(loop.body, [&] { return Cloner(b_.module).clone(step); });
    if (fallsThrough(loop.body)) llvm::append_range(loop.body, step);
    return footprint;
  }

  void hoistSharedDeclarations(Stmt& choice, Block& out) {
    llvm::DenseSet<const Variable*> earlier, shared;
    for (SwitchCase& branch : choice.cases) {
      if (!earlier.empty())
        forEachExpr(branch.body, [&](Expr*& expr) {
          if (expr->is(ExprKind::Variable) && earlier.contains(expr->variable)) shared.insert(expr->variable);
        });
      for (const Stmt* stmt : branch.body)
        if (stmt->variable != nullptr) earlier.insert(stmt->variable);
    }
    if (shared.empty()) return;
    for (SwitchCase& branch : choice.cases)
      for (Stmt* stmt : std::exchange(branch.body, {})) {
        Variable* variable = stmt->variable;
        (shared.contains(variable) ? out : branch.body).push_back(stmt);
        if (!shared.contains(variable) || variable->initialiser == nullptr) continue;
        variable->isConst = false;
        branch.body.push_back(b_.store(b_.at(variable->initialiser).use(variable), variable->initialiser));
        variable->initialiser = nullptr;
      }
  }

  /// Flattens an expression whose value is not used.
  Footprint runAlone(Expr* expr, Block& out, Stmt* original = nullptr) {
    HLSL2X_ENSURE_STACK(runAlone(expr, out, original));
    Footprint footprint;
    if (expr->is(ExprKind::Sequence) || expr->is(BinaryOp::Comma)) {
      if (expr->is(ExprKind::Sequence))
        for (Stmt* stmt : *expr->statements) footprint |= flatten(stmt, out);
      for (Expr* operand : expr->operands) footprint |= runAlone(operand, out);
      return footprint;
    }
    b_.at(expr);
    if (expr->is(ExprKind::Conditional))
      return flatten(b_.branch(expr->operand(0), {b_.run(expr->operand(1))}, {b_.run(expr->operand(2))}), out);
    if (expr->is(ExprKind::Convert) && expr->type->isVoid()) return runAlone(expr->operand(0), out);
    const Split split = flatten(expr, out);
    if (hasSideEffects(expr)) out.emplace_back(original != nullptr ? original : b_.at(expr).run(expr))->expr = expr;
    return split.both();
  }

  Split flatten(Expr*& expr, Block& out) {
    HLSL2X_ENSURE_STACK(flatten(expr, out));
    if (expr->operands.empty() && !expr->is(ExprKind::Sequence)) return {{}, footprints_.ofNode(expr)};
    if (isLongChain(expr)) expr = asStatements(b_, expr);
    if (expr->is(ExprKind::Conditional)) return flattenConditional(expr, out);
    if (isLogic(expr)) return flattenLogic(expr, out);
    if (!expr->is(ExprKind::Sequence) && !expr->is(BinaryOp::Comma)) return flattenOperands(expr, out);

    Footprint before;
    if (expr->is(BinaryOp::Comma))
      before = runAlone(expr->operand(0), out);
    else
      for (Stmt* stmt : *expr->statements) before |= flatten(stmt, out);
    expr = expr->operands.back();
    Split split = flatten(expr, out);
    split.hoisted |= before;
    return split;
  }

  Split flattenConditional(Expr*& expr, Block& out) {
    Split split = flatten(expr->operand(0), out);
    Block then, otherwise;
    split.addBranch(flatten(expr->operand(1), then));
    split.addBranch(flatten(expr->operand(2), otherwise));
    if (then.empty() && otherwise.empty() && expr->type->isNumeric()) return split;
    Variable* chosen = b_.at(expr).local(out, "chosen", expr->type);
    then.push_back(b_.store(b_.use(chosen), expr->operand(1)));
    otherwise.push_back(b_.store(b_.use(chosen), expr->operand(2)));
    out.push_back(b_.branch(expr->operand(0), std::move(then), std::move(otherwise)));
    expr = b_.use(chosen);
    return {split.both(), {}};
  }

  Split flattenLogic(Expr*& expr, Block& out) {
    Split split = flatten(expr->operand(0), out);
    Block rest;
    split.addBranch(flatten(expr->operand(1), rest));
    if (rest.empty()) return split;
    Variable* holds = b_.at(expr).local(out, "holds", boolType(), expr->operand(0));
    rest.push_back(b_.store(b_.use(holds), expr->operand(1)));
    Expr* undecided = expr->is(BinaryOp::LogicalAnd) ? b_.use(holds) : b_.unary(UnaryOp::Not, b_.use(holds));
    out.push_back(b_.branch(undecided, std::move(rest)));
    expr = b_.use(holds);
    return {split.both(), {}};
  }

  /// A place is read or written only after all its indices, so the steps are those, and not the place.
  static void addStepsOfPlace(Expr*& place, bool written, llvm::SmallVectorImpl<Step>& steps) {
    HLSL2X_ENSURE_STACK(addStepsOfPlace(place, written, steps));
    if (!isAccess(place)) {
      if (!place->is(ExprKind::Variable)) steps.push_back({&place, written});
      return;
    }
    if (place->operand(0)->type->is(ObjectKind::BufferPointer))
      steps.push_back({&place->operand(0), false});
    else
      addStepsOfPlace(place->operand(0), written, steps);
    for (Expr*& index : place->operands.drop_front()) steps.push_back({&index, false});
  }

  static llvm::SmallVector<Step, 4> stepsOf(Expr*& expr) {
    llvm::SmallVector<Step, 4> steps;
    if (isAccess(expr)) {
      addStepsOfPlace(expr, false, steps);
      return steps;
    }
    for (unsigned turn = 0; turn < expr->operands.size(); ++turn) {
      const unsigned index = expr->is(ExprKind::Assign) ? 1 - turn : turn;
      Expr*& operand = expr->operand(index);
      if (operand->is(ExprKind::Absent) || operand->is(ExprKind::Literal)) continue;
      if (writesOperand(expr, index) || operand->type->isHandle())
        addStepsOfPlace(operand, true, steps);
      else
        steps.push_back({&operand, false});
    }
    return steps;
  }

  Split flattenOperands(Expr*& expr, Block& out) {
    llvm::SmallVector<Step, 4> steps = stepsOf(expr);
    bool increments = false;
    for (Step& step : steps) {
      step.split = flatten(*step.operand, out);
      increments |= step.split.increments;
      step.end = out.size();
    }
    Split result = {{}, footprints_.ofNode(expr), isIncrement(expr) || (increments && !expr->is(ExprKind::Call))};
    if (expr->is(ExprKind::Assign) || isIncrement(expr)) result.left |= Footprints::ofReading(expr->operand(0));
    // An access or an assignment does not wait for the side effects of its operands, as a call does.
    const bool waits = expr->is(ExprKind::Call) || expr->is(ExprKind::Intrinsic) ||
                       (expr->is(ExprKind::Assign) && expr->binary == BinaryOp::None && !increments);
    Footprint later = {waits ? 0 : result.left.reads, 0};
    Block reversed;  // What follows the earliest save so far.
    for (Step& step : llvm::reverse(steps)) {
      const bool saved = step.split.left.conflictsWith(later);
      if (saved) save(step, out, reversed);
      later |= step.split.both();
      result.hoisted |= step.split.hoisted;
      (saved ? result.hoisted : result.left) |= step.split.left;
    }
    llvm::append_range(out, llvm::reverse(reversed));
    return result;
  }

  void save(const Step& step, Block& out, Block& reversed) {
    for (; out.size() > step.end; out.pop_back()) reversed.push_back(out.back());
    Expr*& operand = *step.operand;
    operand = step.isPlace ? b_.at(operand).pinPlace(out, operand, false) : b_.at(operand).save(out, operand);
  }

  Builder b_;
  Footprints footprints_;
};

}  // namespace

void flattenSequences(Context& context) {
  Flattener flattener(context.module);
  for (Function* function : context.module.functions) flattener.flatten(*function);
}

}  // namespace hlsl2x::lower
