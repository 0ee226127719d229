#include "lower/non_uniform.h"

#include <llvm/ADT/BitVector.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Follows marked values through variables and calls. Marking too much is safe, so order and callers are ignored.
class Spread {
 public:
  explicit Spread(Module& module) : variables_(module.variableCount()), results_(module.functionCount()) {
    do {
      grew_ = false;
      for (const Function* function : llvm::reverse(module.functions)) follow(*function);
    } while (grew_);
  }

  bool isMarked(const Expr* expr) const {
    if (expr->is(Intrinsic::NonUniformIndex)) return true;
    if (expr->is(ExprKind::Variable)) return variables_[expr->variable->id];
    if (expr->is(ExprKind::Call)) return results_[expr->function->id];
    // What is read from a resource is not the index that chose it.
    return !expr->type->isResource() &&
           llvm::any_of(expr->operands, [&](const Expr* operand) { return isMarked(operand); });
  }

 private:
  void mark(llvm::BitVector& set, uint32_t id) {
    grew_ |= !set[id];
    set.set(id);
  }

  void markPlace(const Expr* place) {
    if (const Variable* root = rootVariable(place)) mark(variables_, root->id);
  }

  void follow(const Function& function) {
    forEachStmt(function.body, [&](Stmt& stmt) {
      const Variable* local = stmt.variable;
      if (local != nullptr && local->initialiser != nullptr && isMarked(local->initialiser))
        mark(variables_, local->id);
      if (stmt.is(StmtKind::Return) && stmt.expr != nullptr && isMarked(stmt.expr)) mark(results_, function.id);
    });
    forEachExpr(function.body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Assign) && isMarked(expr->operand(1))) markPlace(expr->operand(0));
      if (!expr->is(ExprKind::Call)) return;
      for (const auto [argument, parameter] : llvm::zip(expr->operands, expr->function->parameters)) {
        if (isMarked(argument)) mark(variables_, parameter->id);
        if (parameter->direction != Direction::In && variables_[parameter->id]) markPlace(argument);
      }
    });
  }

  llvm::BitVector variables_, results_;
  bool grew_ = false;
};

}  // namespace

void placeNonUniformMarks(Module& module) {
  bool hasMarks = false;
  std::vector<Expr*> subscripts;
  forEachExpr(module, [&](Expr*& expr) {
    hasMarks |= expr->is(Intrinsic::NonUniformIndex);
    if (expr->is(ExprKind::Index) && expr->type->withoutArrays()->isResource()) subscripts.push_back(expr);
  });
  if (!hasMarks) return;

  const Spread spread(module);
  std::erase_if(subscripts, [&](const Expr* subscript) { return !spread.isMarked(subscript->operand(1)); });
  forEachExpr(module, [&](Expr*& expr) {
    if (expr->is(Intrinsic::NonUniformIndex)) expr = expr->operand(0);
  });
  Builder b(module);
  for (const Expr* subscript : subscripts) {
    Expr*& index = subscript->operand(1);
    if (!index->is(ExprKind::Literal)) index = b.at(index).intrinsic(Intrinsic::NonUniformIndex, index->type, index);
  }
}

}  // namespace hlsl2x::lower
