#include "lower/analysis/changed_copies.h"

#include <deque>

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Goes through the statements in order, with the writes that may have happened by then.
class Finder {
 public:
  Finder(Builder& b, IsTraced isTraced) : b_(b), isTraced_(isTraced) {}

  ChangedCopies found;

  void visit(const Block& block) {
    HLSL2X_ENSURE_STACK(visit(block));
    for (Stmt* stmt : block) visit(*stmt);
  }

 private:
  struct Write {
    const Expr* place;
    unsigned hidden = 0;  ///< By how many of the branches around it: it is on another path than the current one.
  };

  void visit(Stmt& stmt) {
    HLSL2X_ENSURE_STACK(visit(stmt));
    if (stmt.variable) return declare(*stmt.variable);
    if (stmt.isLoop()) {
      visit(stmt.setup);
      forEachExpr(stmt.body, [&](Expr*& expr) { noteWrites(expr); });
      if (stmt.step) forEachExpr(stmt.step, [&](Expr*& expr) { noteWrites(expr); });
      visit(stmt.expr);
      visit(stmt.body);
      return visit(stmt.step);
    }
    visit(stmt.expr);
    llvm::SmallVector<Write*> inOtherArms;
    forEachChildBlock(stmt, [&](Block& arm) {
      const size_t first = writes_.size();
      visit(arm);
      const bool returns = !arm.empty() && arm.back()->is(StmtKind::Return) && !hasJump(arm, StmtKind::Break);
      const bool hasNextArm = stmt.is(StmtKind::If) ? &arm == &stmt.body : !fallsThrough(arm);
      if (!returns && !hasNextArm) return;
      for (Write& write : llvm::drop_begin(writes_, first)) {
        ++write.hidden;
        if (!returns) inOtherArms.push_back(&write);
      }
    });
    for (Write* write : inOtherArms) --write->hidden;
  }

  void declare(Variable& local) {
    visit(local.initialiser);
    byVariable_.erase(&local);
    if (!local.initialiser || !(isPlace(local.initialiser) || local.initialiser->type->isNumeric())) return;
    for (const unsigned field : changedFields(local.initialiser))
      noteWrite(local.type->isStruct() ? b_.member(b_.use(&local), field) : b_.use(&local));
  }

  void visit(Expr* root) {
    if (!root) return;
    forEachExpr(root, [&](Expr*& expr) {
      for (const auto [index, operand] : llvm::enumerate(expr->operands))
        if (isTraced_(expr, index))
          if (auto fields = changedFields(operand); !fields.empty()) found[operand] = std::move(fields);
      noteWrites(expr);
    });
  }

  void noteWrites(const Expr* expr) {
    for (const auto [index, operand] : llvm::enumerate(expr->operands))
      if (writesOperand(expr, index)) noteWrite(operand);
  }

  void noteWrite(const Expr* place) {
    if (const Variable* root = rootVariable(place); root && !root->isGlobal())
      byVariable_[root].push_back(&writes_.emplace_back(Write{place}));
  }

  bool hasChanged(const Expr* value) const {
    HLSL2X_ENSURE_STACK(hasChanged(value));
    const Variable* root = rootVariable(value);
    if (!root) return llvm::any_of(value->operands, [&](const Expr* operand) { return hasChanged(operand); });
    const auto writes = byVariable_.find(root);
    return writes != byVariable_.end() && llvm::any_of(writes->second, [&](const Write* write) {
             return write->hidden == 0 && !areDisjoint(write->place, value);
           });
  }

  llvm::SmallVector<unsigned, 2> changedFields(Expr* value) {
    llvm::SmallVector<unsigned, 2> fields;
    if (!hasChanged(value)) return fields;
    if (!value->type->isStruct()) return {0};
    for (unsigned field = 0; field < partCount(value->type); ++field)
      if (hasChanged(b_.member(value, field))) fields.push_back(field);
    return fields;
  }

  Builder& b_;
  IsTraced isTraced_;
  std::deque<Write> writes_;
  llvm::DenseMap<const Variable*, llvm::SmallVector<const Write*, 2>> byVariable_;
};

}  // namespace

ChangedCopies findChangedCopies(Builder& b, const Function& function, IsTraced isTraced) {
  Finder finder(b, isTraced);
  finder.visit(function.body);
  return std::move(finder.found);
}

}  // namespace hlsl2x::lower
