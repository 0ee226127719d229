#include "target/msl/avoid_compiler_faults.h"

#include <optional>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/MathExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/expressions/flatten_sequences.h"
#include "lower/rewrites.h"
#include "support/containers.h"

namespace hlsl2x::msl {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::Stmt;
using ir::StmtKind;

/// A zero that Metal's compiler cannot see to be one. It is declared when it is first used.
Expr* opaqueZero(ir::Builder& build, Program& program) {
  if (program.opaqueZero != nullptr) return build.use(program.opaqueZero);
  ir::Variable* zero = build.module.addVariable("opaqueZero", ir::uintType(), ir::Storage::Static);
  zero->generated = true;
  // A volatile constant disturbs the derivatives of helper lanes, so a pixel shader asks if it is left of its target.
  zero->isConst = program.entry.stage != Stage::Pixel;
  zero->initialiser = build.u32(0);
  if (!zero->isConst) {
    ir::Variable* position = program.builtin("position", "position", ir::vectorType(ir::ScalarKind::Float, 4));
    Expr* isOutside = build.binary(BinaryOp::Less, build.part(build.use(position), 0), build.f32(-1));
    zero->initialiser = build.convert(isOutside, ir::uintType());
  }
  return build.use(program.opaqueZero = zero);
}

/// Such a division is compiled to a shift, and such a remainder to a mask.
bool dividesByPowerOfTwo(const Expr* division) {
  const std::optional<ir::Constant> divisor = ir::evaluate(division->operand(1));
  return divisor && llvm::all_of(*divisor, [](ir::Scalar each) { return llvm::isPowerOf2_64(each.bits); });
}

/// Where values can go, whatever the order of the statements. A node is an expression, a variable or a function.
class ValueFlow {
 public:
  using Nodes = llvm::SetVector<const void*>;

  void add(const ir::Function& function) {
    const auto addStatement = [&](Stmt& stmt) {
      if (stmt.is(StmtKind::Declare)) connect(stmt.variable->initialiser, stmt.variable);
      if (stmt.is(StmtKind::Return)) connect(stmt.expr, &function);
    };
    ir::forEachNode(function.body, addStatement, [&](Expr*& expr) { add(expr); });
  }

  /// All that can hold something computed from a product that was then shifted right.
  Nodes reachedByShiftedProducts() const {
    const Nodes multiplied = reachedFrom(products_);
    Nodes shifted;
    for (const Expr* shift : shifts_)
      if (multiplied.contains(shift->operand(0))) shifted.insert(shift);
    return reachedFrom(std::move(shifted));
  }

 private:
  void connect(const void* from, const void* to) {
    if (from != nullptr && to != nullptr) next_[from].push_back(to);
  }

  void add(const Expr* expr) {
    if (expr->is(ExprKind::Variable)) return connect(expr->variable, expr);
    if (expr->is(ExprKind::Index)) return connect(expr->operand(0), expr);
    if (expr->is(ExprKind::Call)) {
      connect(expr->function, expr);
      for (const auto [argument, parameter] : llvm::zip(expr->operands, expr->function->parameters)) {
        connect(argument, parameter);
        if (parameter->direction != ir::Direction::In) connect(parameter, ir::rootVariable(argument));
      }
      return;
    }
    for (const Expr* operand : expr->operands) connect(operand, expr);
    if (expr->is(ExprKind::Assign)) connect(expr, ir::rootVariable(expr->operand(0)));
    const BinaryOp op = operationOnWords(*expr);
    if (op == BinaryOp::Multiply || (expr->is(Intrinsic::Mad) && ir::isInteger(expr->type->scalar)))
      products_.insert(expr);
    if (op == BinaryOp::ShiftRight || (op == BinaryOp::Divide && dividesByPowerOfTwo(expr))) shifts_.push_back(expr);
  }

  Nodes reachedFrom(Nodes nodes) const {
    for (size_t i = 0; i < nodes.size(); ++i)
      if (const auto found = next_.find(nodes[i]); found != next_.end()) insertAll(nodes, found->second);
    return nodes;
  }

  llvm::DenseMap<const void*, llvm::SmallVector<const void*, 1>> next_;
  Nodes products_;
  std::vector<const Expr*> shifts_;
};

/// Before macOS 26.6, Apple's GPUs divide the upper bits of a product wrongly if it has overflowed, as in a hash.
/// Other divisions are left alone, since a hidden dividend cannot be folded when a loop is unrolled.
void hideDividends(lower::Context& context, Program& program) {
  ValueFlow flow;
  for (const ir::Function* function : context.module.functions) flow.add(*function);
  const ValueFlow::Nodes exposed = flow.reachedByShiftedProducts();
  if (exposed.empty()) return;
  ir::Builder build(context.module);
  const auto hide = [&](Expr*& division) {
    Expr* zero = build.convert(opaqueZero(build, program), division->type->scalar);
    division->operand(0) = build.binary(BinaryOp::Add, division->operand(0), zero);
  };
  bool addedSequences = false;
  for (const ir::Function* function : context.module.functions) {
    ir::forEachExprWithUse(function->body, [&](Expr*& expr, bool used) {
      if (!dividesWords(*expr) || !exposed.contains(expr->operand(0)) || dividesByPowerOfTwo(expr)) return;
      build.at(expr);
      if (!expr->is(ExprKind::Assign)) return hide(expr);
      expr = lower::expandUpdate(build, expr, used, hide);
      addedSequences |= expr->is(ExprKind::Sequence);
    });
  }
  if (addedSequences) lower::flattenSequences(context);
}

/// The function's last statement, apart from a `return` that computes nothing.
const Stmt* lastWork(const ir::Function& function) {
  llvm::ArrayRef<Stmt*> statements = function.body;
  const auto onlyReturns = [](const Stmt* stmt) {
    return stmt->is(StmtKind::Return) && (stmt->expr == nullptr || ir::isSimple(stmt->expr));
  };
  if (!statements.empty() && onlyReturns(statements.back())) statements = statements.drop_back();
  return statements.empty() ? nullptr : statements.back();
}

/// Apple's compiler can crash on a case that returns past the code after its switch. With no such code, returning is
/// the same as breaking.
void guardReturnsFromCases(const ir::Function& function, Program& program) {
  const Stmt* last = lastWork(function);
  ir::forEachOuterStmt(function.body, [&](Stmt& stmt) {
    if (&stmt == last) return;
    for (ir::SwitchCase& branch : stmt.cases) {
      ir::Block* body = &branch.body;
      while (!body->empty() && body->back()->is(StmtKind::Block)) body = &body->back()->body;
      if (body->empty() || !body->back()->is(StmtKind::Return)) continue;
      ir::Builder build(program.context.module, body->back()->range);
      Expr* always = build.binary(BinaryOp::Equal, opaqueZero(build, program), build.u32(0));
      body->back() = build.branch(always, {body->back()});
      body->push_back(build.statement(StmtKind::Break));
    }
  });
}

bool isWaveLimit(const Expr* expr) { return expr->is(Intrinsic::WaveMin) || expr->is(Intrinsic::WaveMax); }

/// AMD's compiler crashes on a wave's minimum or maximum of another, which every lane has already.
void dropNestedWaveLimits(const ir::Function& function) {
  std::optional<ir::VariableSet> written;
  const auto keepsInitialiser = [&](const ir::Variable* variable) {
    if (variable->isGlobal() || variable->initialiser == nullptr) return false;
    if (!written) written = ir::writtenVariables(function.body);
    return !written->contains(variable) && !llvm::is_contained(function.parameters, variable);
  };
  ir::forEachExpr(function.body, [&](Expr*& expr) {
    if (!isWaveLimit(expr)) return;
    const Expr* source = expr->operand(0);
    while (source->is(ExprKind::Variable) && keepsInitialiser(source->variable)) source = source->variable->initialiser;
    if (isWaveLimit(source)) expr = expr->operand(0);
  });
}

}  // namespace

void avoidCompilerFaults(lower::Context& context, Program& program) {
  if (program.hasWordDivision) hideDividends(context, program);
  const bool hasWaves = context.module.hasIntrinsic(ir::Family::WaveValue);
  for (const ir::Function* function : context.module.functions) {
    guardReturnsFromCases(*function, program);
    if (hasWaves) dropNestedWaveLimits(*function);
  }
}

}  // namespace hlsl2x::msl
